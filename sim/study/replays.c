#include "sim/study/replays.h"

enum { FEW_VARIANTS = 10, FEATURED_OF_MANY = 5 };

/* Histories take a few megabytes for each simulated month. */
enum { MOST_HISTORIES = 64, MOST_RECORDED_DAYS = 2000 };

typedef LIST(const Measurement *) Chosen;

/* Copies of a measurement share its results. */
static void choose(Arena *arena, Chosen *chosen, const Measurement *variant)
{
    if (!variant)
        return;
    for (size_t i = 0; i < chosen->count; i++)
        if (chosen->items[i]->results == variant->results)
            return;
    LIST_ADD(arena, *chosen, variant);
}

static double pod_hours_of(const Measurement *variant, size_t workload)
{
    return variant->results->workloads[workload].scores.of[SCORE_POD_HOURS];
}

static size_t most_changed_workload(Chosen variants)
{
    size_t workloads = SIZE_MAX, found = 0;
    for (size_t i = 0; i < variants.count; i++)
        workloads = LESSER(workloads, variants.items[i]->outline->workload_count);
    double largest = 0;
    for (size_t workload = 0; workload < workloads; workload++) {
        for (size_t i = 1; i < variants.count; i++) {
            double change = fabs(pod_hours_of(variants.items[i], workload) -
                                 pod_hours_of(variants.items[0], workload));
            if (change > largest) {
                largest = change;
                found = workload;
            }
        }
    }
    return found;
}

/* The variant has been built and run once already, so neither can fail now. */
static History *record(Replay *replay, const Scenario *baseline, size_t workload)
{
    const Scenario *scenario = variant_build(&replay->ctx, &replay->measurement->variant, baseline);
    History *history = history_record(&replay->ctx, scenario, &workload, 1, NULL);
    const WorkloadHistory *own = &history->workloads[workload];
    for (size_t i = 0; i < own->metrics.count; i++)
        track_free(&own->metrics.items[i].reading);
    return history;
}

static Replays replay_all(Arena *arena, Chosen variants, size_t featured, ExportDepth depth,
                          bool with_histories)
{
    const Scenario *baseline = variants.items[0]->outline;
    Replays replays = {ARENA_ARRAY(arena, Replay, variants.count), variants.count, featured,
                       most_changed_workload(variants)};
    size_t affordable =
        (size_t)((Seconds)MOST_RECORDED_DAYS * DAY / GREATER(baseline->duration, 1));
    size_t recorded = with_histories ? GREATER(featured, LESSER(affordable, MOST_HISTORIES)) : 0;
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < variants.count; i++) {
        Replay *replay = &replays.items[i];
        replay->measurement = variants.items[i];
        if (!export_variants(&replay->ctx, &replay->measurement->variant, 1, depth,
                             &replay->export))
            replay->export = (Export){0};
        if (i < recorded)
            replay->history = record(replay, baseline, replays.workload);
    }
    return replays;
}

static void choose_at(Arena *arena, Chosen *chosen, const Sweep *sweep, Positions positions)
{
    for (size_t i = 0; i < positions.count; i++)
        if (positions.items[i] != sweep->unchanged)
            choose(arena, chosen, &sweep->variants[positions.items[i]]);
}

Replays replays_of_sweep(Arena *arena, const Sweep *sweep, bool with_histories)
{
    Positions all = {0};
    for (size_t i = 0; i < sweep->count && sweep->count <= MOST_REPLAYS; i++)
        LIST_ADD(arena, all, i);
    Chosen chosen = {0};
    choose(arena, &chosen, &sweep->baseline);
    choose(arena, &chosen, sweep_winner(sweep));
    choose_at(arena, &chosen, sweep,
              sweep->count <= FEW_VARIANTS
                  ? all
                  : positions_thinned(arena, sweep->front, FEATURED_OF_MANY - chosen.count));
    size_t featured = chosen.count;
    choose_at(arena, &chosen, sweep,
              positions_thinned(arena, sweep->front, MOST_HISTORIES - featured));
    choose_at(arena, &chosen, sweep, all);
    return replay_all(arena, chosen, featured, EXPORT_YAML, with_histories);
}

static Chosen baseline_and_choice(Arena *arena, const Tuning *tuning)
{
    Chosen chosen = {0};
    choose(arena, &chosen, &tuning->baseline);
    if (tuning->choice.variant.setting_count > 0)
        choose(arena, &chosen, &tuning->choice);
    return chosen;
}

Replays replays_of_choice(Arena *arena, const Tuning *tuning, bool with_histories)
{
    Chosen chosen = baseline_and_choice(arena, tuning);
    return replay_all(arena, chosen, chosen.count, EXPORT_REVISIONS, with_histories);
}

Replays replays_of_tuning(Arena *arena, const Tuning *tuning, bool with_histories)
{
    Chosen chosen = baseline_and_choice(arena, tuning);
    size_t featured = chosen.count;
    for (AnswerKind answer = 0; answer < ANSWER_COUNT; answer++)
        choose(arena, &chosen, tuning->answers[answer]);
    for (size_t i = 0; i < tuning->frontier.count; i++)
        if (tuning->frontier.items[i].variant.setting_count > 0)
            choose(arena, &chosen, &tuning->frontier.items[i]);
    return replay_all(arena, chosen, featured, EXPORT_YAML, with_histories);
}

const Replay *replays_find(const Replays *replays, const Measurement *measurement)
{
    for (size_t i = 0; i < replays->count; i++)
        if (replays->items[i].measurement->results == measurement->results)
            return &replays->items[i];
    return NULL;
}

void replays_free(Replays *replays)
{
    for (size_t i = 0; i < replays->count; i++) {
        history_free(replays->items[i].history);
        context_free(&replays->items[i].ctx);
    }
    *replays = (Replays){0};
}

History *replay_most_troubled(Context *ctx, History *history, size_t most)
{
    const Scenario *scenario = history->scenario;
    const size_t *ranking = history_ranking(&ctx->arena, history);
    size_t count = LESSER(scenario->workload_count, most);
    bool has_all = true;
    for (size_t i = 0; i < count; i++)
        has_all &= history->workloads[ranking[i]].has_tracks;
    if (has_all)
        return history;
    history_free(history);
    Checkpoint mark = context_mark(ctx);
    history = history_record(ctx, scenario, ranking, count, NULL);
    context_rewind(ctx, mark);
    return history;
}
