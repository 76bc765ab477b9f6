/* The program: picks a command from the table and runs it. */
#pragma once

#include "sim/cli/command.h"

/* Each is in the file of its name. */
extern const Command BACKTEST_COMMAND, COMPARE_COMMAND, CONVERT_COMMAND, EXPLAIN_COMMAND,
    FETCH_COMMAND, INIT_COMMAND, RUN_COMMAND, SCAN_COMMAND, TRACE_COMMAND, TUNE_COMMAND,
    VALIDATE_COMMAND;

/* In the order that help lists them; ends with null. */
extern const Command *const COMMANDS[];

ExitStatus hpasim_main(int count, char **words);
