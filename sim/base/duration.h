/* Lengths of time as people write them: "90s", "1h30m", "14d", "80ms", or bare seconds. */
#pragma once

#include "models/common/units.h"
#include "sim/base/arena.h"

/* False unless the text is a duration from zero to a hundred years. */
bool duration_parse_exact(const char *text, double *seconds);

/* As above, and false too for a fraction of a second. */
bool duration_parse(const char *text, Seconds *seconds);

/* The exact spelling that duration_parse reads back: "0s", "1m30s", "2d6h". */
const char *duration_format(Arena *arena, Seconds seconds);
