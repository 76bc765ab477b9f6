/* `hpasim trace`: how a trace was read, and synthetic ones. */
#pragma once

#include "sim/cli/command.h"

extern const Command TRACE_COMMAND;
