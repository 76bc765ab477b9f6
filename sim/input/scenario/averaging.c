#include "sim/input/scenario/averaging.h"

#include "models/common/alloc.h"
#include "sim/base/duration.h"

#include <stdlib.h>

/* Each round restores more of a short peak, and also more of the noise. */
enum { SHARPENING_ROUNDS = 3 };

/* Each row gets the mean whose window is centred on the time that the row holds for. */
static double *centred(Arena *arena, const Trace *trace, const double *means, Seconds window)
{
    double *values = ARENA_ARRAY(arena, double, trace->rows);
    for (size_t row = 0, before = 0; row < trace->rows; row++) {
        Seconds end = row + 1 < trace->rows ? trace->seconds[row + 1] : trace->duration;
        double at = (double)(trace->seconds[row] + end + window) / 2;
        while (before + 1 < trace->rows && (double)trace->seconds[before + 1] <= at)
            before++;
        values[row] = means[before];
        if (before + 1 < trace->rows)
            values[row] += (means[before + 1] - means[before]) *
                           (at - (double)trace->seconds[before]) /
                           (double)(trace->seconds[before + 1] - trace->seconds[before]);
    }
    return values;
}

/* The mean of `values` from `from` until `until`, where `row` is in force at `from`. The first
 * value also holds before the trace, and the last after it. */
static double mean_between(const Trace *trace, const double *values, size_t row, Seconds from,
                           Seconds until)
{
    double area = 0;
    for (Seconds at = from; at < until; row++) {
        Seconds end = row + 1 < trace->rows ? LESSER(trace->seconds[row + 1], until) : until;
        area += values[row] * (double)(end - at);
        at = end;
    }
    return area / (double)(until - from);
}

/* A round of Richardson-Lucy deconvolution. It compares each recorded mean with the one that
 * `demand` would give, and corrects each row by the ratios of the means that cover it. That keeps
 * the total, and leaves no row below 0. */
static void sharpen(const Trace *trace, const double *means, Seconds window, double *demand)
{
    double *ratios = alloc_zeroed(trace->rows, sizeof *ratios);
    for (size_t row = 0, first = 0; row < trace->rows; row++) {
        size_t next = LESSER(row + 1, trace->rows - 1);
        Seconds until = trace->seconds[next];
        while (first + 1 < trace->rows && trace->seconds[first + 1] <= until - window)
            first++;
        double mean = mean_between(trace, demand, first, until - window, until);
        ratios[row] = mean > 0 ? means[next] / mean : 1;
    }
    for (size_t row = 0; row < trace->rows; row++)
        demand[row] *=
            mean_between(trace, ratios, row, trace->seconds[row], trace->seconds[row] + window);
    free(ratios);
}

/* Only means that overlap say anything of the time within a window. */
static const double *demand_behind(const Draft *draft, const double *means, Seconds window)
{
    const Trace *trace = draft->scenario->trace;
    double *demand = centred(&draft->ctx->arena, trace, means, window);
    for (int round = 0; round < SHARPENING_ROUNDS && window > trace->step; round++)
        sharpen(trace, means, window, demand);
    return demand;
}

void undo_averaging(Draft *draft)
{
    Workload *workload = draft->workload;
    const Column *load = draft->load;
    if (load && load->averaged_over > 0) {
        workload->load = demand_behind(draft, workload->load, load->averaged_over);
        assume(draft->ctx, "%s\"%s\" is a mean over %s, so the demand is worked back from it",
               draft->prefix, load->name, duration_format(&draft->ctx->arena, load->averaged_over));
    }
    for (size_t i = 0; i < draft->models.count; i++) {
        Demand *demand = &draft->models.items[i].demand;
        const Column *column =
            demand->kind == DEMAND_OWN ? trace_column(draft->scenario->trace, demand->name) : NULL;
        if (column && column->averaged_over > 0)
            demand->values = demand_behind(draft, demand->values, column->averaged_over);
    }
}
