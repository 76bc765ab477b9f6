/* Figures rounded for a person to read. Files that programs read do not use these. */
#pragma once

#include "sim/base/arena.h"

/* Three or more significant digits with thousands marked: "12,345", "12.3", "0.0123". */
const char *format_number(Arena *arena, double number);

/* A share as a percentage: 0.123 gives "12.3%". */
const char *format_percent(Arena *arena, double share);

/* The two largest units: "45s", "12m 30s", "3d 4h". */
const char *format_time_span(Arena *arena, double seconds);

/* "1 pod", "1,200 pods". */
const char *format_count(Arena *arena, double count, const char *noun);
