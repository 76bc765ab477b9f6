#include "sim/scenario/trace.h"

#include "sim/base/duration.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/base/timestamp.h"

#include <math.h>

const Column *trace_column(const Trace *trace, const char *name)
{
    if (trace->by_name.count > 0)
        return name ? index_find(&trace->by_name, name) : NULL;
    for (size_t i = 0; i < trace->column_count; i++)
        if (text_equal(trace->columns[i].name, name))
            return &trace->columns[i];
    return NULL;
}

size_t trace_row_at(const Trace *trace, Seconds moment)
{
    size_t low = 0, high = trace->rows;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (trace->seconds[middle] <= moment)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* The moments at which the clocks showed `time`, or none where they skipped it. */
static int instants_of(const Trace *trace, WrittenTime time, Seconds moments[2])
{
    moments[0] = (Seconds)floor(time.seconds);
    int count = trace->zone && !time.zoned ? zone_instants(trace->zone, moments[0], moments) : 1;
    for (int i = 0; i < count; i++)
        moments[i] -= trace->start;
    return count;
}

static bool find_time_of_day(Context *ctx, const Trace *trace, const char *text, WrittenTime clock,
                             Origin origin, Seconds *moment)
{
    size_t found = 0;
    for (Seconds day = date_midnight(date_at(trace->start)) - DAY;
         day <= trace->start + trace->duration + DAY; day += DAY) {
        Seconds moments[2];
        int count =
            instants_of(trace, (WrittenTime){(double)day + clock.seconds, clock.zoned}, moments);
        for (int i = 0; i < count; i++)
            if (moments[i] >= 0 && moments[i] < trace->duration && found++ == 0)
                *moment = moments[i];
    }
    if (found > 1)
        return fail(ctx, origin, "%s comes %zu times in the trace; add the day, as in '%s'", text,
                    found, trace_format_moment(&ctx->arena, trace, *moment));
    return found == 1 || fail(ctx, origin, "%s is not in the trace, which runs from %s to %s %s",
                              text, trace_format_moment(&ctx->arena, trace, 0),
                              trace_format_moment(&ctx->arena, trace, trace->duration),
                              trace->zone_name ? trace->zone_name : "UTC");
}

bool trace_parse_moment(Context *ctx, const Trace *trace, const char *text, Origin origin,
                        Seconds *moment)
{
    double unix_time;
    if (duration_parse(text, moment)) {
        /* No run is as long as Unix time is old, so such a number can only be a date. */
        if (trace->dated && trace->start > trace->duration && *moment >= trace->start &&
            number_parse(text, &unix_time))
            *moment -= trace->start;
        return true;
    }
    WrittenTime time;
    bool has_day = timestamp_parse_written(text, &time);
    if (!has_day && !timestamp_parse_clock(text, &time))
        return fail(ctx, origin,
                    "\"%s\" is not a time; write whole seconds from the start, such as 2h30m, or "
                    "a date, such as 2026-03-02T09:00:00Z",
                    text);
    if (!trace->dated)
        return fail(ctx, origin,
                    "\"%s\" is a date, but the trace has none; count from its start, as in 2h30m",
                    text);
    if (!has_day)
        return find_time_of_day(ctx, trace, text, time, origin, moment);

    Seconds moments[2];
    int count = instants_of(trace, time, moments);
    if (count != 1)
        return fail(ctx, origin, "the clocks of %s %s %s; add the offset from UTC, as in +01:00",
                    trace->zone_name, count == 0 ? "skipped" : "twice showed", text);
    *moment = moments[0];
    return *moment >= 0 || fail(ctx, origin, "%s is before the trace; name a time from %s %s on",
                                text, trace_format_moment(&ctx->arena, trace, 0),
                                trace->zone_name ? trace->zone_name : "UTC");
}

const char *trace_format_moment(Arena *arena, const Trace *trace, Seconds moment)
{
    if (!trace->dated)
        return duration_format(arena, moment);
    char stamp[TIMESTAMP_SIZE];
    Seconds unix_time = trace->start + moment;
    timestamp_format(unix_time + (trace->zone ? zone_offset(trace->zone, unix_time) : 0), stamp);
    return arena_printf(arena, "%.10s %.8s", stamp, stamp + 11);
}
