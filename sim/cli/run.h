/* hpasim run: one simulation. */
#pragma once

#include "sim/cli/command.h"

extern const Command RUN_COMMAND;
