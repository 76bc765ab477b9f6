/* hpasim backtest: the simulation beside what the cluster really did. */
#pragma once

#include "sim/cli/command.h"

extern const Command BACKTEST_COMMAND;
