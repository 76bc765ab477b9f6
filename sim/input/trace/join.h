/* Putting settled series on one axis of seconds, cut to the period that was asked for. */
#pragma once

#include "sim/input/trace/series.h"

typedef struct {
    const char *name;
    Series *series; /* may stand in several members */
    bool passive;   /* came unasked, so it neither shapes the period nor has its gaps reported */
} Member;

typedef LIST(Member) Members;

/* A Trace with a column for each member, in order. Passive ones come last, and never alone. The
 * series are left without samples. Null on failure. */
Trace *trace_join(Context *ctx, const Members *members, const TraceFiles *files);
