#include "sim/study/compare/sweep.h"

#include "sim/base/format.h"
#include "sim/base/text.h"

#include <math.h>

static bool check_size(Context *ctx, Sweep *sweep)
{
    double count = (double)sweep->sides.count;
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const Axis *axis = &sweep->axes.items[i];
        count *= (double)axis->values.count;
        for (size_t j = 0; j < i; j++)
            if (text_equal(axis->key, sweep->axes.items[j].key))
                return fail(ctx, axis->origin, "%s is varied twice; list all its values at once",
                            axis->key);
    }
    if (count > MOST_VARIANTS)
        return fail(ctx, NOWHERE,
                    "the grid has %s, past the limit of %s; vary less, or let `hpasim tune "
                    "--search` look through it",
                    format_count(&ctx->arena, count, "variant"),
                    format_number(&ctx->arena, MOST_VARIANTS));
    sweep->planned = sweep->count = (size_t)count;
    return true;
}

static Measurement variant_at(Arena *arena, const Sweep *sweep, size_t index)
{
    size_t count = sweep->axes.count;
    Setting *settings = ARENA_ARRAY(arena, Setting, count);
    for (size_t i = count; i-- > 0;) {
        const Axis *axis = &sweep->axes.items[i];
        settings[i] = (Setting){axis->key, axis->values.items[index % axis->values.count]};
        index /= axis->values.count;
    }
    const SweepSide *side = &sweep->sides.items[index];
    return (Measurement){{&side->inputs, side->name, settings, count}, side->scenario};
}

static bool same_load(const Scenario *a, const Scenario *b)
{
    const Workload *own = a->workloads, *other = b->workloads;
    if (a->duration != b->duration || a->warmup != b->warmup || a->trace->rows != b->trace->rows)
        return false;
    for (size_t row = 0; a->trace != b->trace && own->load && other->load && row < a->trace->rows;
         row++)
        if (own->load[row] != other->load[row])
            return false;
    return true;
}

bool sweep_plan(Context *ctx, Sweep *sweep)
{
    const SweepSide *first = &sweep->sides.items[0];
    if (!check_size(ctx, sweep))
        return false;
    for (const SweepSide *side = first + 1; side < first + sweep->sides.count; side++)
        if (!same_load(first->scenario, side->scenario))
            warn(ctx, "other-load", (Origin){.file = side->name},
                 "this replays another load or period than the baseline, so the scores do not "
                 "compare; give both the same with --trace");

    sweep->baseline = (Measurement){{&first->inputs, first->name}, first->scenario};
    sweep->variants = ARENA_ARRAY(&ctx->arena, Measurement, sweep->count);
    sweep->phases = sweep->count <= MOST_PHASED_VARIANTS ? PHASE_COUNT : 1;
    for (size_t i = 0; i < sweep->count; i++) {
        sweep->variants[i] = variant_at(&ctx->arena, sweep, i);
        const Variant *variant = &sweep->variants[i].variant;
        variant_warn_of_applies(ctx, variant, &first->inputs, first->scenario);
        if (variant_check(ctx, variant, first->scenario))
            continue;
        if (sweep->axes.count > 1 || sweep->sides.count > 1)
            fail(ctx, NOWHERE, "that is in the variant %s", variant_label(&ctx->arena, variant));
        return false;
    }
    return true;
}

static bool scores_equal(const Scores *a, const Scores *b)
{
    for (int score = 0; score < SCORE_COUNT; score++)
        if (a->of[score] != b->of[score] && !(isnan(a->of[score]) && isnan(b->of[score])))
            return false;
    return true;
}

static void keep_finished(Sweep *sweep)
{
    const Measurement *baseline = &sweep->baseline;
    sweep->count = 0;
    sweep->unchanged = SIZE_MAX;
    for (size_t i = 0; i < sweep->planned; i++) {
        const Measurement *variant = &sweep->variants[i];
        if (!variant->is_done)
            continue;
        if (sweep->unchanged == SIZE_MAX && scores_equal(&variant->totals, &baseline->totals) &&
            variant_matches(&variant->variant, baseline->variant.inputs))
            sweep->unchanged = sweep->count;
        sweep->variants[sweep->count++] = *variant;
    }
}

static void find_front(Arena *arena, Sweep *sweep)
{
    size_t count = sweep->count;
    Tradeoff *points = ARENA_ARRAY(arena, Tradeoff, count + 1);
    for (size_t i = 0; i <= count; i++) {
        const Measurement *one = i < count ? &sweep->variants[i] : &sweep->baseline;
        bool counts = !measurement_strands_deploys(one, &sweep->baseline);
        points[i] =
            (Tradeoff){one->totals.of[sweep->cost], counts ? one->totals.of[sweep->risk] : NAN};
    }
    Positions front = pareto_front(arena, points, count + 1);
    sweep->is_on_front = ARENA_ARRAY(arena, bool, count + 1);
    for (size_t i = 0; i < front.count; i++) {
        sweep->is_on_front[front.items[i]] = true;
        if (front.items[i] < count)
            LIST_ADD(arena, sweep->front, front.items[i]);
    }
    sweep->is_baseline_on_front = sweep->is_on_front[count];
}

bool sweep_run(Context *ctx, Executor *executor, Sweep *sweep)
{
    Measurement *baseline = &sweep->baseline;
    const Scenario *scenario = baseline->outline;
    Executor steady = {.jobs = executor->jobs};
    if (!measure_all(ctx, &steady, scenario, baseline, 1, sweep->phases))
        return false;
    sweep->cost = totals_cost_score(scenario, &baseline->totals);
    if (sweep->risk == SCORE_COUNT)
        sweep->risk = totals_risk_score(&baseline->totals);
    if (isnan(baseline->totals.of[sweep->risk]))
        return fail(ctx, (Origin){.file = "--risk"},
                    "this scenario has no %s; pick a score that `hpasim run` shows for it",
                    SCORES[sweep->risk].name);

    executor->expected = sweep->count * sweep->phases;
    if (!measure_all(ctx, executor, scenario, sweep->variants, sweep->count, sweep->phases))
        return false;
    keep_finished(sweep);
    for (size_t i = 0; i < sweep->count; i++)
        if (isnan(sweep->variants[i].totals.of[sweep->cost]))
            sweep->cost = SCORE_POD_HOURS;
    find_front(&ctx->arena, sweep);
    sweep->backchecks = measure_backchecks(ctx, scenario);
    return true;
}

static const Measurement *lowest_in(const Sweep *sweep, Score gain, Score other)
{
    const Measurement *baseline = &sweep->baseline, *best = NULL;
    for (size_t i = 0; i < sweep->count; i++) {
        const Measurement *variant = &sweep->variants[i];
        const double *own = variant->totals.of;
        bool is_no_worse =
            own[other] <= baseline->totals.of[other] || measurements_tie(variant, baseline, other);
        if (is_no_worse && own[gain] < (best ? best : baseline)->totals.of[gain] &&
            !measurements_tie(variant, baseline, gain) &&
            !measurement_strands_deploys(variant, baseline))
            best = variant;
    }
    return best;
}

const Measurement *sweep_winner(const Sweep *sweep)
{
    const Measurement *cheaper = lowest_in(sweep, sweep->cost, sweep->risk);
    return cheaper ? cheaper : lowest_in(sweep, sweep->risk, sweep->cost);
}
