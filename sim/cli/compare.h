/* `hpasim compare`: variants on the same load. */
#pragma once

#include "sim/cli/command.h"

extern const Command COMPARE_COMMAND;
