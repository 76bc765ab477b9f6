/* `hpasim tune`: the cheapest configuration that meets the requirements. */
#pragma once

#include "sim/cli/command.h"

extern const Command TUNE_COMMAND;
