/* `hpasim explain`: why the autoscalers did what they did, and what would have changed it. */
#pragma once

#include "sim/cli/command.h"

extern const Command EXPLAIN_COMMAND;
