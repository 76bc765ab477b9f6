#include "sim/study/measure.h"

#include <math.h>

/* Runs that are repeated to hear what they had to say. */
enum { MOST_RETOLD = 10 };

typedef enum { RUN_SKIPPED, RUN_QUIET, RUN_WARNED, RUN_FAILED } RunEnd;

typedef struct {
    Crew *crew;
    const Scenario *baseline;
    Measurement *items;
    size_t conditions;
    RunEnd *ends;
} Batch;

static bool is_wanted(void *self, const RunResult *so_far, Seconds now)
{
    (void)so_far, (void)now;
    return !crew_is_interrupted(self);
}

/* The run's own diagnostics go to `notes`. Those of building it have been told before. */
static RunEnd run_once(const Batch *batch, size_t index, Context *notes)
{
    Measurement *item = &batch->items[index / batch->conditions];
    Condition condition = (Condition)(index % batch->conditions);
    Context scratch = {0};
    const Scenario *scenario = variant_build(&scratch, &item->variant, batch->baseline);
    RunEnd end = RUN_FAILED;
    if (scenario) {
        RunOptions options = {.proceed = is_wanted, .self = batch->crew};
        RunResult result =
            engine_run(notes, condition_apply(&scratch.arena, scenario, condition), &options);
        RunResult *kept = &item->results[condition];
        kept->cluster = result.cluster;
        for (size_t i = 0; i < item->outline->workload_count; i++)
            kept->workloads[i].scores = result.workloads[i].scores;
        if (condition == AS_GIVEN && !result.stopped)
            item->unfinished_deploys = totals_unfinished_deploys(scenario, &result);
        if (notes->errors == 0 && result.stopped)
            end = RUN_SKIPPED;
        else if (notes->errors == 0)
            end = condition == AS_GIVEN && notes->diagnostics.count > 0 ? RUN_WARNED : RUN_QUIET;
    } else {
        context_absorb(notes, &scratch, SEVERITY_ERROR);
    }
    context_free(&scratch);
    return end;
}

static void run_task(void *self, size_t index)
{
    Batch *batch = self;
    if (crew_is_interrupted(batch->crew))
        return;
    Context notes = {0};
    batch->ends[index] = run_once(batch, index, &notes);
    context_free(&notes);
    crew_advance(batch->crew, 1);
}

static void retell(Context *ctx, Batch batch, size_t index)
{
    Context notes = {0};
    Crew steady = {0};
    batch.crew = &steady;
    run_once(&batch, index, &notes);
    const char *label = variant_label(&ctx->arena, &batch.items[index / batch.conditions].variant);
    for (size_t i = 0; i < notes.diagnostics.count; i++) {
        const Diagnostic *note = &notes.diagnostics.items[i];
        report(ctx, note->severity, note->check, note->origin, "%s: %s", label, note->message);
    }
    context_free(&notes);
}

static void summarize(Measurement *item, size_t phases)
{
    item->totals = measurement_totals(item, AS_GIVEN);
    Scores lowest = item->totals, highest = item->totals;
    for (size_t phase = 1; phase < phases; phase++) {
        Scores totals = measurement_totals(item, (Condition)phase);
        for (int score = 0; score < SCORE_COUNT; score++) {
            lowest.of[score] = fmin(lowest.of[score], totals.of[score]);
            highest.of[score] = fmax(highest.of[score], totals.of[score]);
        }
    }
    for (int score = 0; score < SCORE_COUNT; score++)
        item->spread.of[score] = highest.of[score] - lowest.of[score];
}

bool measure_all(Context *ctx, Crew *crew, const Scenario *baseline, Measurement *items,
                 size_t count, size_t conditions)
{
    Arena *arena = &ctx->arena;
    for (Measurement *item = items; item < items + count; item++) {
        item->is_done = true;
        item->results = ARENA_ARRAY(arena, RunResult, conditions);
        for (size_t i = 0; i < conditions; i++)
            item->results[i].workloads =
                ARENA_ARRAY(arena, WorkloadResult, item->outline->workload_count);
    }
    size_t runs = count * conditions, retold = 0;
    Batch batch = {crew, baseline, items, conditions, ARENA_ARRAY(arena, RunEnd, runs)};
    crew_run(crew, runs, run_task, &batch);

    for (size_t i = 0; i < runs; i++) {
        RunEnd end = batch.ends[i];
        items[i / conditions].is_done &= end != RUN_SKIPPED;
        if (end == RUN_FAILED || (end == RUN_WARNED && retold++ < MOST_RETOLD))
            retell(ctx, batch, i);
        if (end == RUN_FAILED)
            return false;
    }
    if (retold > MOST_RETOLD)
        warn(ctx, "more-warnings", NOWHERE,
             "the runs of %zu more variants gave warnings; `hpasim run --set` shows those of one",
             retold - MOST_RETOLD);
    for (size_t i = 0; i < count; i++)
        summarize(&items[i], LESSER(conditions, PHASE_COUNT));
    return true;
}

Scores measurement_totals(const Measurement *measurement, Condition condition)
{
    return totals_of_run(&measurement->results[condition], measurement->outline->workload_count);
}

bool measurements_tie(const Measurement *a, const Measurement *b, Score score)
{
    return fabs(a->totals.of[score] - b->totals.of[score]) <=
           fmax(a->spread.of[score], b->spread.of[score]);
}

Backchecks measure_backchecks(Context *ctx, const Scenario *baseline)
{
    Backchecks checks = {0};
    for (size_t i = 0; i < baseline->workload_count; i++) {
        const Workload *workload = &baseline->workloads[i];
        if (!workload->observed_replicas || workload->followed_replicas)
            continue;
        Context scratch = {0};
        Backcheck check = {.workload = i};
        if (agreement_measure(&scratch, agreement_start_as_observed(&scratch.arena, baseline), i,
                              &check.agreement))
            LIST_ADD(&ctx->arena, checks, check);
        context_free(&scratch);
    }
    return checks;
}
