/* Settling a cell that can be read two ways, by searching its file for one that cannot. */
#pragma once

#include "sim/input/trace/csv/layout.h"

/* Sets the clock's order of day and month, or reports that nothing in the file settles `cell`. */
bool habits_settle_order(Context *ctx, const Source *source, Layout *layout, const char *cell,
                         int line);

/* The same for the decimal mark, where `cell` is such as "1,234". */
bool habits_settle_mark(Context *ctx, const Source *source, Layout *layout, const char *cell,
                        int line);
