#include "sim/study/history/history.h"
#include "tests/support/testing.h"

static const HpaMetric CPU = {HPA_RESOURCE, HPA_UTILIZATION, "cpu", .target = 50};
static const HpaMetric QUEUE = {HPA_EXTERNAL, HPA_VALUE, "queue", .target = 30000};

static Scenario *scenario_of(Context *ctx, size_t workloads)
{
    Scenario *scenario = ARENA_NEW(&ctx->arena, Scenario);
    *scenario = (Scenario){.duration = DAY,
                           .flags = HPA_DEFAULT_FLAGS,
                           .workloads = ARENA_ARRAY(&ctx->arena, Workload, workloads),
                           .workload_count = workloads};
    return scenario;
}

/* Ten pods are Ready, and `lacking` more are needed. */
static void tell_span(History *history, size_t workload, Seconds from, Seconds until, Count lacking)
{
    Span span = {workload, from, until, {(double)from, 10 + lacking, .ready = 10}, lacking > 0};
    history_observer(history).span(history, &span);
}

static void tell_sync(History *history, SyncRow row)
{
    history_observer(history).sync(history, &row);
}

static void near_stretches_make_one_episode_and_the_worst_comes_first(void **state)
{
    History *history = history_new(scenario_of(*state, 1));
    tell_span(history, 0, 0, 30, 1);
    tell_span(history, 0, 30, 151, 0);
    tell_span(history, 0, 151, 161, 2);
    tell_span(history, 0, 161, 281, 0);
    tell_span(history, 0, 281, 286, 4);
    history_finish(history);

    const Episodes *episodes = &history->workloads[0].episodes[EPISODE_OVERLOAD];
    assert_int_equal(episodes->count, 2);
    assert_int_equal(episodes->seconds, 45);
    const Episode *worst = &episodes->worst[0];
    assert_int_equal(worst->from, 151);
    assert_int_equal(worst->until, 286);
    assert_int_equal(worst->seconds, 15);
    assert_int_equal(worst->pod_seconds, 2 * 10 + 4 * 5);
    assert_int_equal(worst->most_pods, 4);
    assert_int_equal(worst->worst_at, 281);
    assert_int_equal(episodes->worst[1].pod_seconds, 30);
    history_free(history);
}

static void only_the_worst_episodes_are_kept_but_all_are_counted(void **state)
{
    History *history = history_new(scenario_of(*state, 1));
    for (Seconds i = 0; i < 50; i++)
        tell_span(history, 0, i * 1000, i * 1000 + 1, (Count)(i * 7 % 50 + 1));
    history_finish(history);

    const Episodes *episodes = &history->workloads[0].episodes[EPISODE_OVERLOAD];
    assert_int_equal(episodes->count, 50);
    assert_int_equal(episodes->pod_seconds, 50 * 51 / 2);
    assert_int_equal(episodes->worst_count, WORST_EPISODES);
    for (size_t i = 0; i < WORST_EPISODES; i++)
        assert_int_equal(episodes->worst[i].pod_seconds, 50 - i);
    history_free(history);
}

static void an_episode_names_what_held_the_count_longest_after_the_warm_up(void **state)
{
    Scenario *scenario = scenario_of(*state, 1);
    scenario->warmup = 100;
    History *history = history_new(scenario);
    tell_sync(history, (SyncRow){.at = 0, .hold = HOLD_UP_RATE});
    tell_sync(history, (SyncRow){.at = 120, .hold = HOLD_MAX});
    tell_span(history, 0, 0, 150, 1);
    tell_sync(history, (SyncRow){.at = 150, .census.replicas = 10, .desired = 7, HOLD_DOWN_WINDOW});
    tell_span(history, 0, 150, 450, 0);
    history_finish(history);

    const WorkloadHistory *workload = history->workloads;
    assert_int_equal(workload->episodes[EPISODE_OVERLOAD].worst[0].seconds, 50);
    assert_int_equal(workload->episodes[EPISODE_OVERLOAD].worst[0].hold, HOLD_MAX);
    assert_int_equal(workload->episodes[EPISODE_EXCESS].worst[0].pod_seconds, 3 * 300);
    assert_int_equal(workload->episodes[EPISODE_EXCESS].worst[0].hold, HOLD_DOWN_WINDOW);
    assert_int_equal(workload->held[HOLD_UP_RATE], 20);
    assert_int_equal(workload->held[HOLD_MAX], 30);
    history_free(history);
}

static void the_minimum_is_not_blamed_for_an_overload(void **state)
{
    History *history = history_new(scenario_of(*state, 1));
    tell_sync(history, (SyncRow){.at = 0, .hold = HOLD_MIN});
    tell_span(history, 0, 0, 30, 1);
    history_finish(history);
    assert_int_equal(history->workloads[0].episodes[EPISODE_OVERLOAD].worst[0].hold, HOLD_NONE);
    history_free(history);
}

static void a_new_spec_ends_the_old_metrics_and_begins_its_own(void **state)
{
    HpaSpec before = {1, 9, &CPU, 1, false, HPA_DEFAULT_SCALE_UP, HPA_DEFAULT_SCALE_DOWN};
    HpaSpec after = before;
    after.metrics = &QUEUE;
    after.up.tolerance = 0.5;
    const Autoscaler first = {&before, .links = &(MetricLink){0}, 1, 9};
    const Autoscaler second = {&after, .links = &(MetricLink){1}, 1, 20};
    History *history = history_new(scenario_of(*state, 1));
    tell_sync(history, (SyncRow){.at = 0, .autoscaler = &first, &(double){0.75}});
    tell_sync(history, (SyncRow){.at = 60, .autoscaler = &second, &(double){12}});

    const WorkloadHistory *workload = history->workloads;
    assert_int_equal(workload->metrics.count, 2);
    const MetricHistory *cpu = &workload->metrics.items[0], *queue = &workload->metrics.items[1];
    assert_near(track_at(&cpu->reading, 59), 0.75, 0);
    assert_near(track_at(&cpu->low, 59), 0.45, 1e-6);
    assert_true(isnan(track_at(&cpu->reading, 60)) && isnan(track_at(&cpu->target, 60)));
    assert_near(track_at(&queue->target, 60), 30, 0);
    assert_near(track_at(&queue->high, 60), 45, 0);
    assert_near(track_at(&workload->tracks[TRACK_MAX], 60), 20, 0);
    history_free(history);
}

static void many_workloads_keep_to_the_budget_and_lose_no_episode(void **state)
{
    Context *ctx = *state;
    enum { WORKLOADS = 500, SPANS = 2500, TROUBLED = 480 };
    History *history = history_new(scenario_of(ctx, WORKLOADS));
    for (Seconds at = 0; at < SPANS; at++)
        for (size_t i = 0; i < WORKLOADS; i++)
            tell_span(history, i, at, at + 1, (Count)(at % 2) * (i == TROUBLED ? 2 : 1));
    history_finish(history);

    size_t points = 0;
    for (size_t i = 0; i < WORKLOADS; i++) {
        assert_int_equal(history->workloads[i].episodes[EPISODE_OVERLOAD].seconds, SPANS / 2);
        for (TrackKind kind = 0; kind < TRACK_COUNT; kind++)
            points += history->workloads[i].tracks[kind].count;
    }
    assert_in_range(points, HISTORY_MOST_POINTS / 2, HISTORY_MOST_POINTS);
    assert_int_equal(history->workloads[0].tracks[TRACK_LOAD].count, SPANS);
    assert_false(history->workloads[TROUBLED].has_tracks);
    assert_int_equal(history_ranking(&ctx->arena, history)[0], TROUBLED);
    history_free(history);
}

static void a_flood_of_one_event_does_not_crowd_out_another(void **state)
{
    History *history = history_new(scenario_of(*state, 1));
    Observer observer = history_observer(history);
    for (Seconds at = 0; at < 5000; at++) {
        observer.change(history, &(Change){at, 0, "web", CHANGE_SCALE_UP, 1, 2, "why"});
        observer.change(history, &(Change){at, 0, "web", CHANGE_PODS_EVICTED, 1, 2, "why"});
    }
    observer.change(history, &(Change){5000, 0, "web", CHANGE_APPLY, .reason = "why"});
    assert_int_equal(history->changes.count, HISTORY_CHANGES_OF_A_KIND + 1);
    assert_int_equal(history->changes.items[HISTORY_CHANGES_OF_A_KIND].kind, CHANGE_APPLY);
    history_free(history);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(near_stretches_make_one_episode_and_the_worst_comes_first),
        TEST(only_the_worst_episodes_are_kept_but_all_are_counted),
        TEST(an_episode_names_what_held_the_count_longest_after_the_warm_up),
        TEST(the_minimum_is_not_blamed_for_an_overload),
        TEST(a_new_spec_ends_the_old_metrics_and_begins_its_own),
        TEST(many_workloads_keep_to_the_budget_and_lose_no_episode),
        TEST(a_flood_of_one_event_does_not_crowd_out_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
