/* Diagnostics on the terminal. */
#pragma once

#include "sim/output/terminal.h"

/* Prints the errors on standard error, or without any the warnings, and takes both out of `ctx`.
 * A command calls this to have them appear before its own output; otherwise they come after. */
void print_diagnostics(Context *ctx);

/* Lists the assumptions in `ctx` under a heading, if there are any. */
void print_assumptions(const Terminal *terminal, const Context *ctx);

/* Says on standard error which files were written where. */
void print_written(Context *ctx, const char *folder, const Words *names);
