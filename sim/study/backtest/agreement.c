#include "sim/study/backtest/agreement.h"

#include <math.h>
#include <stdlib.h>

/* Alternate blocks make the halves, so that each sees rises and falls. */
enum { BLOCKS = 16 };

typedef struct {
    const Scenario *scenario;
    size_t workload, row;
    Seconds seconds, equal, within_one;
    double error, bias, observed, half_errors[2], half_biases[2], ready_error, ready_bias;
    Disagreement open; /* its counts are equal while there is none */
    Agreement *agreement;
} ErrorSums;

static Count size_of(const Disagreement *disagreement)
{
    return abs(disagreement->simulated - disagreement->observed);
}

static bool outranks(const Disagreement *a, const Disagreement *b)
{
    if (size_of(a) != size_of(b))
        return size_of(a) > size_of(b);
    return a->until - a->from > b->until - b->from;
}

static void close_disagreement(ErrorSums *tally)
{
    Agreement *agreement = tally->agreement;
    if (size_of(&tally->open) == 0)
        return;
    size_t at = agreement->disagreement_count;
    for (; at > 0 && outranks(&tally->open, &agreement->largest[at - 1]); at--)
        if (at < MOST_DISAGREEMENTS)
            agreement->largest[at] = agreement->largest[at - 1];
    if (at < MOST_DISAGREEMENTS)
        agreement->largest[at] = tally->open;
    agreement->disagreement_count = LESSER(agreement->disagreement_count + 1, MOST_DISAGREEMENTS);
    tally->open = (Disagreement){0};
}

static void add_stretch(ErrorSums *tally, Disagreement stretch)
{
    Seconds seconds = stretch.until - stretch.from;
    Count size = size_of(&stretch);
    tally->seconds += seconds;
    tally->equal += size == 0 ? seconds : 0;
    tally->within_one += size <= 1 ? seconds : 0;
    tally->error += (double)(size * seconds);
    tally->bias += (double)((stretch.simulated - stretch.observed) * seconds);
    tally->observed += (double)(stretch.observed * seconds);

    if (size == 0 || (size > 1) != (size_of(&tally->open) > 1))
        close_disagreement(tally);
    if (size == 0)
        return;
    if (size_of(&tally->open) > 0)
        stretch.from = tally->open.from;
    if (size > size_of(&tally->open))
        tally->open = stretch;
    tally->open.until = stretch.until;
}

/* A count is seen up to a step after it changed. A load that is held from row to row is as late,
 * but one that was worked out from means is not, so then only the moments of the rows compare. */
static void add_to_half(ErrorSums *tally, Seconds from, const Span *span, Count observed)
{
    const Scenario *scenario = tally->scenario;
    Seconds seconds = span->until - from;
    if (scenario->workloads[tally->workload].observed.averaged_over > 0)
        seconds = from == scenario->trace->seconds[tally->row]
                      ? row_length(scenario->trace, tally->row)
                      : 0;
    size_t half = (size_t)(from * BLOCKS / scenario->duration % 2);
    double excess = (double)((span->census.replicas - observed) * seconds);
    tally->half_errors[half] += fabs(excess);
    tally->half_biases[half] += excess;
}

/* The engine ends a span at every row of the trace, so one observed count covers it. */
static void take_span(void *self, const Span *span)
{
    ErrorSums *tally = self;
    const Scenario *scenario = tally->scenario;
    const Trace *trace = scenario->trace;
    Seconds from = GREATER(span->from, scenario->warmup);
    if (span->workload != tally->workload || from >= span->until)
        return;
    while (tally->row + 1 < trace->rows && trace->seconds[tally->row + 1] <= from)
        tally->row++;
    const Workload *workload = &scenario->workloads[tally->workload];
    Count observed = count_ceil(round(workload->observed_replicas[tally->row]));
    add_stretch(tally, (Disagreement){from, span->until, from, span->census.replicas, observed});
    add_to_half(tally, from, span, observed);

    const double *ready = workload->observed.ready;
    double excess = ready ? span->census.ready - ready[tally->row] : NAN;
    tally->ready_error += fabs(excess) * (double)(span->until - from);
    tally->ready_bias += excess * (double)(span->until - from);
}

const Scenario *agreement_start_as_observed(Arena *arena, const Scenario *scenario)
{
    Scenario *copy = arena_copy(arena, scenario, 1, sizeof *copy);
    Workload *workloads =
        arena_copy(arena, scenario->workloads, scenario->workload_count, sizeof *workloads);
    for (size_t i = 0; i < scenario->workload_count; i++) {
        const double *observed = workloads[i].observed_replicas;
        if (observed && observed[0] >= 1 && workloads[i].replicas == NO_COUNT)
            workloads[i].replicas = count_ceil(round(observed[0]));
    }
    copy->workloads = workloads;
    return copy;
}

RunResult agreement_run(Context *ctx, const Scenario *scenario, size_t workload,
                        const Observer *beside, Agreement *agreement)
{
    *agreement = (Agreement){0};
    ErrorSums tally = {.scenario = scenario, .workload = workload, .agreement = agreement};
    const Observer observers[] = {{.self = &tally, .span = take_span},
                                  beside ? *beside : (Observer){0}};
    RunResult outcome = engine_run(
        ctx, scenario, &(RunOptions){.observers = observers, .observer_count = beside ? 2 : 1});
    close_disagreement(&tally);

    double seconds = (double)GREATER(tally.seconds, 1);
    agreement->equal_share = (double)tally.equal / seconds;
    agreement->within_one_share = (double)tally.within_one / seconds;
    agreement->mean_error = tally.error / seconds;
    agreement->bias = tally.bias / seconds;
    agreement->mean_observed = tally.observed / seconds;
    for (size_t i = 0; i < LENGTH(tally.half_errors); i++) {
        agreement->half_errors[i] = tally.half_errors[i] / seconds;
        agreement->half_biases[i] = tally.half_biases[i] / seconds;
    }
    agreement->ready_error = tally.ready_error / seconds;
    agreement->ready_bias = tally.ready_bias / seconds;
    return outcome;
}

bool agreement_measure(Context *ctx, const Scenario *scenario, size_t workload,
                       Agreement *agreement)
{
    return !agreement_run(ctx, scenario, workload, NULL, agreement).stopped;
}
