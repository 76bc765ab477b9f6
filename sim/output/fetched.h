/* What a Prometheus server gave, as a trace's file. */
#pragma once

#include "sim/input/fetch/usage.h"

#include <stdio.h>

/* CSV, after comments that hold the windows, the server's warnings and the queries. */
void fetched_write_csv(Arena *arena, FILE *file, const RangeRequest *request, const Usage *usage);
