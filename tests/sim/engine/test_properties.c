/* What must hold of any run, tried on seeded random ones. */
#include "tests/support/worlds.h"

#include <gsl/gsl_sort.h>
#include <math.h>

enum { RUNS = 150, SKIPPING_RUNS = 1500 };

typedef struct {
    Arena *arena;
    LIST(SyncRow) syncs;
    LIST(Change) changes;
} Log;

static void log_sync(void *self, const SyncRow *row)
{
    Log *log = self;
    LIST_ADD(log->arena, log->syncs, *row);
}

static void log_change(void *self, const Change *change)
{
    Log *log = self;
    if (change->to != NO_COUNT)
        LIST_ADD(log->arena, log->changes, *change);
}

static RunResult run_logged(Context *ctx, const Scenario *scenario, Log *log)
{
    *log = (Log){.arena = &ctx->arena};
    Observer observer = {.self = log, .sync = log_sync, .change = log_change};
    return engine_run(ctx, scenario, &(RunOptions){.observers = &observer, .observer_count = 1});
}

static void replicas_stay_in_bounds_after_every_sync(void **state)
{
    (void)state;
    for (uint64_t run = 0; run < RUNS; run++) {
        Context ctx = {0};
        uint64_t seed = run;
        Log log;
        const Scenario *scenario = random_scenario(&ctx.arena, &seed);
        run_logged(&ctx, scenario, &log);
        assert_int_equal(log.syncs.count, (scenario->duration - scenario->phase + 14) / 15);
        for (const SyncRow *row = log.syncs.items; row < log.syncs.items + log.syncs.count; row++)
            assert_in_range(row->census.replicas, row->autoscaler->min_replicas,
                            row->autoscaler->max_replicas);
        context_free(&ctx);
    }
}

static void assert_skipping_changes_nothing(Context *ctx, const Scenario *scenario, uint64_t run)
{
    Observer idle = {0};
    RunResult stepped =
        engine_run(ctx, scenario, &(RunOptions){.observers = &idle, .observer_count = 1});
    RunResult skipped = engine_run(ctx, scenario, NULL);
    for (int score = 0; score < SCORE_COUNT; score++) {
        double a = stepped.workloads->scores.of[score], b = skipped.workloads->scores.of[score];
        if (a != b && !(isnan(a) && isnan(b)))
            fail_msg("seed %d: %s is %g, but %g", (int)run, SCORES[score].name, a, b);
    }
}

static void skipping_steady_syncs_changes_no_score(void **state)
{
    (void)state;
    for (uint64_t run = 0; run < SKIPPING_RUNS; run++) {
        Context ctx = {0};
        uint64_t seed = run;
        assert_skipping_changes_nothing(&ctx, random_scenario(&ctx.arena, &seed), run);
        context_free(&ctx);
    }
}

/* Each second's pods, worked out pod by pod from the changes of the count alone. */
typedef struct {
    Count *replicas, *ready;
} Supply;

static Supply supply_by_second(Arena *arena, const Scenario *scenario, const Log *log, Count first)
{
    Supply supply = {ARENA_ARRAY(arena, Count, (size_t)scenario->duration),
                     ARENA_ARRAY(arena, Count, (size_t)scenario->duration)};
    Seconds born[128] = {0};
    Count count = 0;
    while (count < first)
        born[count++] = -DAY;
    size_t next = 0;
    for (Seconds now = 0; now < scenario->duration; now++) {
        for (; next < log->changes.count && log->changes.items[next].at == now; next++) {
            while (count < log->changes.items[next].to)
                born[count++] = now;
            count = log->changes.items[next].to;
        }
        supply.replicas[now] = count;
        for (Count pod = 0; pod < count; pod++)
            supply.ready[now] += now - born[pod] >= scenario->workloads->pod.ready_after;
    }
    return supply;
}

static Scores count_by_second(Arena *arena, const Scenario *scenario, Supply supply)
{
    Scores scores = {0};
    double *of = scores.of, seconds = (double)(scenario->duration - scenario->warmup);
    double *utilizations = ARENA_ARRAY(arena, double, (size_t)scenario->duration);
    double demand = 0, streak = 0;
    size_t served = 0;
    for (Seconds now = scenario->warmup; now < scenario->duration; now++) {
        double load = scenario->workloads->load[trace_row_at(scenario->trace, now)];
        double ready = supply.ready[now], spare = ready - ceil(load / 100);
        streak = spare < 0 ? streak + 1 : 0;
        demand += load;
        of[SCORE_POD_HOURS] += supply.replicas[now] / 3600.0;
        of[SCORE_MEAN_REPLICAS] += supply.replicas[now] / seconds;
        of[SCORE_PEAK_REPLICAS] = fmax(of[SCORE_PEAK_REPLICAS], supply.replicas[now]);
        of[SCORE_OVERLOADED_SECONDS] += spare < 0;
        of[SCORE_LONGEST_OVERLOAD_SECONDS] = fmax(of[SCORE_LONGEST_OVERLOAD_SECONDS], streak);
        of[SCORE_UNSERVED_SHARE] += fmax(0, load - 100 * ready);
        of[SCORE_UNDER_ACCURACY] += fmax(0, -spare) / seconds;
        of[SCORE_OVER_ACCURACY] += fmax(0, spare) / seconds;
        of[SCORE_UNDER_TIMESHARE] += (spare < 0) / seconds;
        of[SCORE_OVER_TIMESHARE] += (spare > 0) / seconds;
        of[SCORE_AT_MAX_SECONDS] +=
            supply.replicas[now] >= scenario->workloads->autoscaler.max_replicas;
        if (ready > 0)
            utilizations[served++] = load / (100 * ready);
    }
    gsl_sort(utilizations, 1, served);
    of[SCORE_PEAK_UTILIZATION] = utilizations[served - 1];
    of[SCORE_P99_UTILIZATION] = utilizations[(99 * served + 99) / 100 - 1];
    of[SCORE_UNSERVED_SHARE] /= demand;
    of[SCORE_COST] = of[SCORE_POD_HOURS] / 2;
    return scores;
}

static void count_changes(const Scenario *scenario, const Log *log, Scores *scores)
{
    for (size_t i = 0; i < log->changes.count; i++) {
        const Change *change = &log->changes.items[i];
        bool is_up = change->to > change->from;
        if (change->at < scenario->warmup)
            continue;
        scores->of[is_up ? SCORE_SCALE_UPS : SCORE_SCALE_DOWNS]++;
        scores->of[SCORE_REVERSALS] += i > 0 && is_up != (change[-1].to > change[-1].from);
    }
}

static void scores_agree_with_a_count_of_each_second(void **state)
{
    (void)state;
    for (uint64_t run = 0; run < RUNS / 3; run++) {
        Context ctx = {0};
        uint64_t seed = run;
        Log log;
        Scenario *scenario = random_scenario(&ctx.arena, &seed);
        scenario->event_count = 0;
        WorkloadResult result = *run_logged(&ctx, scenario, &log).workloads;
        Supply supply = supply_by_second(&ctx.arena, scenario, &log, result.first_replicas);
        Scores counted = count_by_second(&ctx.arena, scenario, supply);
        count_changes(scenario, &log, &counted);
        for (int score = 0; score <= SCORE_OVER_TIMESHARE; score++)
            if (score < SCORE_CORE_HOURS ||
                score > SCORE_RESERVED_COST) /* its pods request nothing */
                assert_near(result.scores.of[score], counted.of[score],
                            1e-9 * (1 + counted.of[score]));
        context_free(&ctx);
    }
}

static bool stop_at_once(void *self, const RunResult *so_far, Seconds now)
{
    *(Seconds *)self = now;
    return so_far->workloads->scores.of[SCORE_POD_HOURS] <= 0;
}

static void a_run_stops_when_told_not_to_proceed(void **state)
{
    Context *ctx = *state;
    uint64_t seed = 1;
    Scenario *scenario = random_scenario(&ctx->arena, &seed);
    scenario->duration = 2 * (Seconds)DAY;
    Seconds asked_at = 0;
    RunResult whole = engine_run(ctx, scenario, NULL);
    RunResult cut =
        engine_run(ctx, scenario, &(RunOptions){.proceed = stop_at_once, .self = &asked_at});
    assert_true(cut.stopped && !whole.stopped);
    assert_in_range(asked_at, 1, DAY);
    assert_true(cut.workloads->scores.of[SCORE_POD_HOURS] <
                whole.workloads->scores.of[SCORE_POD_HOURS]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(replicas_stay_in_bounds_after_every_sync),
        TEST(skipping_steady_syncs_changes_no_score),
        TEST(scores_agree_with_a_count_of_each_second),
        TEST(a_run_stops_when_told_not_to_proceed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
