#include "world.h"

#include "models/rollout/canary_size.h"

#define WEIGHT(percent) ((CanaryStep){.kind = STEP_SET_WEIGHT, .weight = (percent)})
#define SCALE(pods, percent)                                                                       \
    ((CanaryStep){.kind = STEP_SET_CANARY_SCALE, .replicas = (pods), .weight = (percent)})
#define PAUSE(seconds) ((CanaryStep){.kind = STEP_PAUSE, .pause = (seconds)})
#define ANALYSIS(seconds, verdict)                                                                 \
    ((CanaryStep){.kind = STEP_ANALYSIS, .analysis = {(seconds), (verdict)}})

/* Ten pods and a canary strategy, which a test adjusts before it deploys. */
typedef struct {
    Strategy strategy;
    Rollout rollout;
} Fixture;

static Rollout *prepare(Fixture *fixture, const CanaryStep *steps, size_t count, bool routed)
{
    fixture->strategy = STRATEGY_DEFAULT;
    fixture->strategy.kind = STRATEGY_CANARY;
    fixture->strategy.canary.steps = steps;
    fixture->strategy.canary.step_count = count;
    fixture->strategy.canary.routing.enabled = routed;
    rollout_init(&fixture->rollout, &fixture->strategy, 10);
    return &fixture->rollout;
}

/* Deploys at 0; the canary's first pods are available at 30. */
static unsigned reach_second_step(Rollout *rollout)
{
    deploy(rollout, 1, 0);
    return become_available(rollout, 1, 10, 30);
}

static void pod_counts_approximate_the_weight(void **state)
{
    (void)state;
    const struct {
        Count replicas, weight;
        bool may_surge;
        Split split;
    } cases[] = {
        {10, 5, true, {1, 10}}, {10, 10, true, {1, 9}},   {10, 15, true, {2, 9}},
        {10, 25, true, {3, 8}}, {10, 41, true, {4, 6}},   {10, 99, true, {10, 1}},
        {10, 0, true, {0, 10}}, {10, 100, true, {10, 0}}, {10, 99, false, {9, 1}},
        {10, 1, false, {1, 9}}, {1, 49, false, {0, 1}},   {1, 50, false, {1, 0}},
        {1, 5, true, {1, 1}},   {0, 50, true, {0, 0}},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        Split split = canary_split(cases[i].replicas, cases[i].weight, cases[i].may_surge);
        assert_int_equal(split.canary, cases[i].split.canary);
        assert_int_equal(split.stable, cases[i].split.stable);
    }
}

static void steps_wait_for_pods_then_timers_then_promotion(void **state)
{
    (void)state;
    const CanaryStep steps[] = {WEIGHT(20), PAUSE(60), ANALYSIS(120, ANALYSIS_SUCCESSFUL)};
    Fixture fixture;
    Rollout *rollout = prepare(&fixture, steps, LENGTH(steps), false);
    deploy(rollout, 1, 0);
    assert_sizes(rollout, 8, 2);
    become_available(rollout, 1, 1, 20);
    assert_int_equal(rollout_wait(rollout).kind, WAIT_READINESS);
    become_available(rollout, 1, 1, 30);
    assert_int_equal(rollout_wait(rollout).kind, WAIT_PAUSE);
    assert_int_equal(rollout_next_timer(rollout, 30), 91);
    assert_int_equal(settle(rollout, 90), 0);
    settle(rollout, 91);
    assert_true(rollout_is_analysing(rollout));
    assert_int_equal(rollout_wait(rollout).until, 211);
    settle(rollout, 211);
    assert_sizes(rollout, 6, 7);
    become_available(rollout, 1, 5, 241);
    assert_sizes(rollout, 1, 10);
    assert_changed(become_available(rollout, 1, 3, 271), ROLLOUT_COMPLETED);
    assert_sizes(rollout, 0, 10);
    rollout_free(rollout);
}

static void a_scale_up_moves_the_goal_of_a_waiting_step(void **state)
{
    (void)state;
    const CanaryStep steps[] = {WEIGHT(20), PAUSE(60)};
    Fixture fixture;
    Rollout *rollout = prepare(&fixture, steps, LENGTH(steps), false);
    deploy(rollout, 1, 0);
    scale_to(rollout, 15, 10);
    assert_sizes(rollout, 12, 3);
    assert_false(rollout_waits_beyond(rollout, 10));
    become_available(rollout, 1, 2, 30);
    assert_int_equal(rollout->canary.step, 0);
    assert_true(rollout_waits_beyond(rollout, 10));
    become_available(rollout, 1, 1, 40);
    assert_int_equal(rollout->canary.step, 1);

    scale_to(rollout, 20, 50);
    assert_sizes(rollout, 16, 4);
    assert_int_equal(rollout_wait(rollout).until, 101);
    rollout_free(rollout);
}

static void a_pause_with_no_duration_waits_for_a_person(void **state)
{
    (void)state;
    const CanaryStep steps[] = {WEIGHT(20), PAUSE(NEVER), PAUSE(NEVER), PAUSE(10)};
    Fixture fixture;
    Rollout *rollout = prepare(&fixture, steps, LENGTH(steps), false);
    reach_second_step(rollout);
    assert_int_equal(rollout_wait(rollout).kind, WAIT_PROMOTION);
    assert_int_equal(rollout_next_timer(rollout, 30), NEVER);
    assert_int_equal(rollout_promote(rollout, false, 5000), ROLLOUT_STEPPED);

    fixture.strategy.canary.promote_after = 300;
    assert_int_equal(rollout_next_timer(rollout, 5000), 5300);
    settle(rollout, 5300);
    assert_int_equal(rollout->canary.step, 3);
    rollout_free(rollout);
}

static void a_full_promotion_skips_the_steps(void **state)
{
    (void)state;
    const CanaryStep steps[] = {WEIGHT(20), PAUSE(NEVER), WEIGHT(90), PAUSE(NEVER)};
    Fixture fixture;
    Rollout *rollout = prepare(&fixture, steps, LENGTH(steps), true);
    reach_second_step(rollout);
    rollout_promote(rollout, true, 100);
    settle(rollout, 100);
    assert_sizes(rollout, 10, 10);
    assert_int_equal(rollout->canary.routed_weight, 20);
    assert_changed(become_available(rollout, 1, 8, 130), ROLLOUT_COMPLETED);
    rollout_free(rollout);
}

static void a_failed_analysis_returns_every_pod_to_stable(void **state)
{
    (void)state;
    const CanaryStep steps[] = {WEIGHT(20), ANALYSIS(60, ANALYSIS_FAILED)};
    Fixture fixture;
    Rollout *rollout = prepare(&fixture, steps, LENGTH(steps), false);
    reach_second_step(rollout);
    assert_changed(settle(rollout, 90), ROLLOUT_ABORTED);
    assert_int_equal(rollout->canary.abort_cause, ABORT_BY_ANALYSIS);
    assert_sizes(rollout, 10, 0);
    scale_to(rollout, 12, 100);
    assert_sizes(rollout, 12, 0);
    rollout_free(rollout);
}

static void a_halted_rollout_ignores_its_replicas(void **state)
{
    (void)state;
    const CanaryStep steps[] = {WEIGHT(20), ANALYSIS(60, ANALYSIS_INCONCLUSIVE), PAUSE(10)};
    Fixture fixture;
    Rollout *rollout = prepare(&fixture, steps, LENGTH(steps), false);
    reach_second_step(rollout);
    assert_changed(settle(rollout, 90), ROLLOUT_HALTED);
    assert_false(rollout_is_analysing(rollout));
    scale_to(rollout, 20, 100);
    assert_sizes(rollout, 8, 2);
    assert_int_equal(rollout_wait(rollout).kind, WAIT_INCONCLUSIVE);
    rollout_promote(rollout, false, 200);
    settle(rollout, 200);
    assert_sizes(rollout, 16, 4);
    assert_int_equal(rollout->canary.step, 2);
    rollout_free(rollout);
}

static void a_background_analysis_holds_up_no_step_but_can_abort(void **state)
{
    (void)state;
    const CanaryStep steps[] = {WEIGHT(20), PAUSE(10), PAUSE(600)};
    Fixture fixture;
    Rollout *rollout = prepare(&fixture, steps, LENGTH(steps), false);
    fixture.strategy.canary.has_background = true;
    fixture.strategy.canary.background = (Analysis){100, ANALYSIS_FAILED};
    fixture.strategy.canary.background_step = 1;
    assert_changed(reach_second_step(rollout), ROLLOUT_BACKGROUND_BEGAN);
    assert_changed(settle(rollout, 41), ROLLOUT_STEPPED);
    assert_true(rollout_is_analysing(rollout));
    assert_int_equal(rollout_next_timer(rollout, 41), 130);
    assert_changed(settle(rollout, 130), ROLLOUT_ABORTED);
    assert_false(rollout_is_analysing(rollout));
    rollout_free(rollout);
}

static void the_deadline_spares_pauses_and_aborts_only_when_asked(void **state)
{
    (void)state;
    const CanaryStep steps[] = {PAUSE(1000), WEIGHT(20)};
    for (int aborts = 0; aborts < 2; aborts++) {
        Fixture fixture;
        Rollout *rollout = prepare(&fixture, steps, LENGTH(steps), false);
        fixture.strategy.canary.abort_at_deadline = aborts;
        deploy(rollout, 1, 0);
        assert_int_equal(rollout_next_timer(rollout, 0), 1001);
        settle(rollout, 1001);
        assert_int_equal(rollout_next_timer(rollout, 1001), 1602);
        assert_changed(settle(rollout, 1602), ROLLOUT_DEADLINE_PASSED);
        assert_int_equal(rollout->phase, aborts ? PHASE_ABORTED : PHASE_PROGRESSING);
        rollout_free(rollout);
    }
}

static void a_second_deploy_restarts_the_steps_and_a_return_skips_them(void **state)
{
    (void)state;
    const CanaryStep steps[] = {WEIGHT(20), PAUSE(NEVER)};
    Fixture fixture;
    Rollout *rollout = prepare(&fixture, steps, LENGTH(steps), false);
    reach_second_step(rollout);
    deploy(rollout, 2, 100);
    assert_sizes(rollout, 8, 0);
    assert_int_equal(set_of(rollout, 2).size, 2);
    assert_int_equal(rollout->canary.step, 0);
    deploy(rollout, 0, 110);
    assert_changed(become_available(rollout, 0, 2, 140), ROLLOUT_COMPLETED);
    assert_int_equal(set_of(rollout, 2).size, 0);
    rollout_free(rollout);
}

static void with_routing_stable_stays_whole_and_lingers(void **state)
{
    (void)state;
    const CanaryStep steps[] = {WEIGHT(25), PAUSE(9)};
    Fixture fixture;
    Rollout *rollout = prepare(&fixture, steps, LENGTH(steps), true);
    deploy(rollout, 1, 0);
    assert_sizes(rollout, 10, 3);
    become_available(rollout, 1, 2, 20);
    assert_int_equal(rollout->canary.routed_weight, 0);
    become_available(rollout, 1, 1, 30);
    assert_int_equal(rollout->canary.routed_weight, 25);
    settle(rollout, 40);
    assert_sizes(rollout, 10, 10);
    assert_int_equal(rollout->canary.routed_weight, 25);
    assert_changed(become_available(rollout, 1, 7, 70), ROLLOUT_COMPLETED);
    assert_sizes(rollout, 10, 10);
    assert_int_equal(rollout_next_timer(rollout, 70), 100);
    settle(rollout, 100);
    assert_sizes(rollout, 0, 10);
    rollout_free(rollout);
}

static void set_canary_scale_overrides_the_weight_until_it_is_matched(void **state)
{
    (void)state;
    const CanaryStep steps[] = {SCALE(1, NO_COUNT), WEIGHT(50),   PAUSE(NEVER),
                                SCALE(NO_COUNT, 5), PAUSE(NEVER), SCALE(NO_COUNT, NO_COUNT)};
    Fixture fixture;
    Rollout *rollout = prepare(&fixture, steps, LENGTH(steps), true);
    fixture.strategy.canary.routing.min_pods_per_set = 2;
    reach_second_step(rollout);
    assert_sizes(rollout, 10, 1);
    assert_int_equal(rollout->canary.routed_weight, 50);
    rollout_promote(rollout, false, 100);
    settle(rollout, 100);
    assert_sizes(rollout, 10, 2);
    become_available(rollout, 1, 1, 130);
    rollout_promote(rollout, false, 200);
    settle(rollout, 200);
    assert_sizes(rollout, 10, 5);
    rollout_free(rollout);
}

static void a_progress_threshold_lets_a_step_end_early(void **state)
{
    (void)state;
    const CanaryStep steps[] = {WEIGHT(500), PAUSE(NEVER)};
    Fixture fixture;
    Rollout *rollout = prepare(&fixture, steps, LENGTH(steps), true);
    fixture.strategy.canary.max_weight = 1000;
    fixture.strategy.canary.progress_threshold = (Portion){70, true};
    deploy(rollout, 1, 0);
    assert_sizes(rollout, 10, 5);
    assert_int_equal(become_available(rollout, 1, 3, 30), 0);
    assert_changed(become_available(rollout, 1, 1, 31), ROLLOUT_STEPPED);
    rollout_free(rollout);
}

static void an_aborted_routed_canary_loses_its_traffic_before_its_pods(void **state)
{
    (void)state;
    const CanaryStep steps[] = {WEIGHT(40), PAUSE(NEVER)};
    Fixture fixture;
    Rollout *rollout = prepare(&fixture, steps, LENGTH(steps), true);
    reach_second_step(rollout);
    rollout_abort(rollout);
    settle(rollout, 100);
    assert_int_equal(rollout->canary.routed_weight, 0);
    assert_sizes(rollout, 10, 4);
    assert_int_equal(rollout_next_timer(rollout, 100), 130);
    settle(rollout, 130);
    assert_sizes(rollout, 10, 0);
    rollout_free(rollout);
}

static void a_dynamic_stable_set_follows_the_traffic_both_ways(void **state)
{
    (void)state;
    const CanaryStep steps[] = {WEIGHT(40), PAUSE(NEVER)};
    Fixture fixture;
    Rollout *rollout = prepare(&fixture, steps, LENGTH(steps), true);
    fixture.strategy.canary.routing.dynamic_stable_scale = true;
    fixture.strategy.canary.routing.abort_scale_down_delay = 0;
    deploy(rollout, 1, 0);
    assert_sizes(rollout, 10, 4);
    become_available(rollout, 1, 4, 30);
    assert_sizes(rollout, 6, 4);
    rollout_abort(rollout);
    settle(rollout, 100);
    assert_sizes(rollout, 10, 4);
    assert_int_equal(rollout->canary.routed_weight, 40);
    become_available(rollout, 0, 3, 130);
    assert_int_equal(rollout->canary.routed_weight, 10);
    assert_sizes(rollout, 10, 1);
    rollout_free(rollout);
}

static void the_sets_together_never_pass_32_bits(void **state)
{
    (void)state;
    Fixture fixture;
    Rollout *rollout = prepare(&fixture, NULL, 0, true);
    scale_to(rollout, 2000000000, 0);
    deploy(rollout, 1, 0);
    assert_sizes(rollout, 2000000000, INT32_MAX - 2000000000);
    rollout_free(rollout);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(pod_counts_approximate_the_weight),
        TEST(steps_wait_for_pods_then_timers_then_promotion),
        TEST(a_scale_up_moves_the_goal_of_a_waiting_step),
        TEST(a_pause_with_no_duration_waits_for_a_person),
        TEST(a_full_promotion_skips_the_steps),
        TEST(a_failed_analysis_returns_every_pod_to_stable),
        TEST(a_halted_rollout_ignores_its_replicas),
        TEST(a_background_analysis_holds_up_no_step_but_can_abort),
        TEST(the_deadline_spares_pauses_and_aborts_only_when_asked),
        TEST(a_second_deploy_restarts_the_steps_and_a_return_skips_them),
        TEST(with_routing_stable_stays_whole_and_lingers),
        TEST(set_canary_scale_overrides_the_weight_until_it_is_matched),
        TEST(a_progress_threshold_lets_a_step_end_early),
        TEST(an_aborted_routed_canary_loses_its_traffic_before_its_pods),
        TEST(a_dynamic_stable_set_follows_the_traffic_both_ways),
        TEST(the_sets_together_never_pass_32_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
