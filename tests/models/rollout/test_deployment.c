#include "tests/support/table.h"
#include "world.h"

#include "sim/base/text.h"

#include <stdlib.h>

static Portion portion_of(const char *text)
{
    return (Portion){(Count)strtol(text, NULL, 10), text_ends_with(text, "%")};
}

static Strategy recorded_strategy(const Table *steps, size_t row)
{
    Strategy strategy = STRATEGY_DEFAULT;
    strategy.kind =
        *table_cell(steps, row, "max_surge") ? STRATEGY_ROLLING_UPDATE : STRATEGY_RECREATE;
    strategy.max_surge = portion_of(table_cell(steps, row, "max_surge"));
    strategy.max_unavailable = portion_of(table_cell(steps, row, "max_unavailable"));
    return strategy;
}

static void assert_row(Context *ctx, const Rollout *rollout, const Table *steps, size_t row)
{
    Words sizes = text_split(&ctx->arena, table_cell(steps, row, "sizes"), ' ');
    Words ready = text_split(&ctx->arena, table_cell(steps, row, "ready"), ' ');
    for (size_t i = 0; i < sizes.count; i++) {
        ReplicaSet set = set_of(rollout, (int)i);
        if (set.size != strtol(sizes.items[i], NULL, 10) ||
            set.status.ready != strtol(ready.items[i], NULL, 10))
            fail_msg("line %zu: version %zu has %d pods, %d Ready", row + 2, i + 1, set.size,
                     set.status.ready);
    }
}

static void every_recorded_step_is_reproduced(void **state)
{
    Context *ctx = *state;
    Table steps = table_read(ctx, source_path(ctx, "tests/recordings/deployment/steps.csv"), ',');
    assert_true(steps.rows > 900);
    Strategy strategy;
    Rollout rollout = {0};
    for (size_t row = 0; row < steps.rows; row++) {
        const char *action = table_cell(&steps, row, "action");
        Count value = (Count)table_number(&steps, row, "value");
        if (text_equal(action, "start")) {
            strategy = recorded_strategy(&steps, row);
            rollout_free(&rollout);
            rollout_init(&rollout, &strategy, value);
        } else if (text_equal(action, "deploy")) {
            deploy(&rollout, value - 1, 0);
        } else if (text_equal(action, "scale")) {
            scale_to(&rollout, value, 0);
        } else {
            become_available(&rollout, value - 1, 1, 0);
        }
        assert_row(ctx, &rollout, &steps, row);
    }
    rollout_free(&rollout);
}

static Rollout ten_pods_deploying(const Strategy *strategy)
{
    Rollout rollout;
    rollout_init(&rollout, strategy, 10);
    deploy(&rollout, 1, 0);
    return rollout;
}

static void ten_pods_are_replaced_in_two_waves(void **state)
{
    (void)state;
    Rollout rollout = ten_pods_deploying(&STRATEGY_DEFAULT);
    assert_sizes(&rollout, 8, 5);
    assert_int_equal(rollout_wait(&rollout).kind, WAIT_READINESS);
    assert_int_equal(rollout_wait(&rollout).pods, 5);
    become_available(&rollout, 1, 5, 30);
    assert_sizes(&rollout, 3, 10);
    assert_changed(become_available(&rollout, 1, 5, 60), ROLLOUT_COMPLETED);
    assert_sizes(&rollout, 0, 10);
    assert_int_equal(rollout_wait(&rollout).kind, WAIT_NOTHING);
    rollout_free(&rollout);
}

static void a_scale_up_in_mid_rollout_starts_old_pods_too(void **state)
{
    (void)state;
    Rollout rollout = ten_pods_deploying(&STRATEGY_DEFAULT);
    scale_to(&rollout, 15, 10);
    assert_sizes(&rollout, 12, 7);
    rollout_free(&rollout);
}

static void bounds_that_both_round_to_zero_allow_one_unavailable_pod(void **state)
{
    (void)state;
    Strategy strategy = STRATEGY_DEFAULT;
    strategy.max_surge = (Portion){0, false};
    strategy.max_unavailable = (Portion){5, true};
    Rollout rollout = ten_pods_deploying(&strategy);
    assert_sizes(&rollout, 9, 1);
    rollout_free(&rollout);
}

static void recreate_waits_until_the_old_pods_are_gone(void **state)
{
    (void)state;
    Strategy strategy = STRATEGY_DEFAULT;
    strategy.kind = STRATEGY_RECREATE;
    Rollout rollout;
    rollout_init(&rollout, &strategy, 10);
    rollout.sets[0].status.terminating = 10;
    deploy(&rollout, 1, 0);
    assert_sizes(&rollout, 0, 0);
    assert_int_equal(rollout_wait(&rollout).kind, WAIT_TERMINATION);
    rollout.sets[0].status.terminating = 0;
    settle(&rollout, 30);
    assert_sizes(&rollout, 0, 10);
    rollout_free(&rollout);
}

static void a_paused_deployment_scales_but_does_not_progress(void **state)
{
    (void)state;
    Rollout rollout = ten_pods_deploying(&STRATEGY_DEFAULT);
    rollout.paused = true;
    become_available(&rollout, 1, 5, 30);
    assert_sizes(&rollout, 8, 5);
    scale_to(&rollout, 15, 40);
    assert_sizes(&rollout, 12, 7);
    assert_int_equal(rollout_wait(&rollout).kind, WAIT_RESUME);
    assert_int_equal(rollout_next_timer(&rollout, 40), NEVER);
    rollout_free(&rollout);
}

static void past_its_deadline_a_deployment_is_marked_and_carries_on(void **state)
{
    (void)state;
    Rollout rollout = ten_pods_deploying(&STRATEGY_DEFAULT);
    become_available(&rollout, 1, 1, 100);
    rollout.sets[1].status.unscheduled = 5;
    assert_int_equal(rollout_wait(&rollout).kind, WAIT_NODES);
    assert_int_equal(rollout_next_timer(&rollout, 100), 701);
    assert_int_equal(settle(&rollout, 700), 0);
    assert_changed(settle(&rollout, 701), ROLLOUT_DEADLINE_PASSED);
    become_available(&rollout, 1, 10, 900);
    assert_changed(become_available(&rollout, 1, 10, 930), ROLLOUT_COMPLETED);
    rollout_free(&rollout);
}

static void a_rollback_revives_the_old_set(void **state)
{
    (void)state;
    Rollout rollout = ten_pods_deploying(&STRATEGY_DEFAULT);
    deploy(&rollout, 0, 10);
    assert_sizes(&rollout, 10, 0);
    assert_changed(become_available(&rollout, 0, 2, 40), ROLLOUT_COMPLETED);
    rollout_free(&rollout);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_recorded_step_is_reproduced),
        TEST(ten_pods_are_replaced_in_two_waves),
        TEST(a_scale_up_in_mid_rollout_starts_old_pods_too),
        TEST(bounds_that_both_round_to_zero_allow_one_unavailable_pod),
        TEST(recreate_waits_until_the_old_pods_are_gone),
        TEST(a_paused_deployment_scales_but_does_not_progress),
        TEST(past_its_deadline_a_deployment_is_marked_and_carries_on),
        TEST(a_rollback_revives_the_old_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
