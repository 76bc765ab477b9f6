/* The recorded values are checked in tests/sim/input/paasta, where a config picks the rule. */
#include "models/paasta/rule.h"
#include "tests/support/testing.h"

#include <math.h>

static double after(const MetricRule *rule, const RuleInput *inputs, size_t count, Seconds wait)
{
    SampleWindow history = {0};
    for (size_t i = 0; i < count; i++)
        rule_sample(rule, &history, (Seconds)i * RULE_INTERVAL, &inputs[i]);
    Seconds now = (Seconds)(count - 1) * RULE_INTERVAL + wait;
    double value = rule_evaluate(rule, &history, now, &inputs[count - 1]);
    sample_window_free(&history);
    return value;
}

static void counts_a_sample_exactly_one_window_old(void **state)
{
    (void)state;
    MetricRule rule = {RULE_REQUESTS, .scale = 1, .window = 60};
    RuleInput inputs[] = {{.total = 10}, {.total = 30}};
    assert_near(after(&rule, inputs, 2, 0), 20, 0);
    assert_near(after(&rule, inputs, 2, 1), 30, 0);
    assert_true(isnan(after(&rule, inputs, 2, 61)));
}

static void leaves_out_instants_when_no_pod_reports(void **state)
{
    (void)state;
    MetricRule rule = {RULE_BUSY_PODS, .scale = 1, .window = 600, .divisor = RULE_PER_READY_POD};
    RuleInput inputs[] = {{3, 4, 4}, {0, 0, 0}, {1, 2, 2}};
    assert_near(after(&rule, inputs, 3, 0), 1, 0);
    assert_true(isnan(after(&rule, inputs, 2, 0)));
}

static void net_load_takes_off_each_pods_offset_and_stops_at_zero(void **state)
{
    (void)state;
    MetricRule rule = {RULE_NET_LOAD, 0.25, 0.5, 600, RULE_PER_CURRENT_REPLICA};
    assert_near(after(&rule, &(RuleInput){3, 4, 4, 4, 8}, 1, 0), 0.5, 0);
    assert_near(after(&rule, &(RuleInput){0.5, 4, 4, 4, 8}, 1, 0), 0, 0);
}

static void mean_utilization_lags_a_change_of_count(void **state)
{
    (void)state;
    MetricRule rule = {RULE_UTILIZATION, .scale = 1, .window = 900};
    assert_near(after(&rule, (RuleInput[]){{4, 4, 4}, {4, 8, 8}}, 2, 0), 0.75, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(counts_a_sample_exactly_one_window_old),
        TEST(leaves_out_instants_when_no_pod_reports),
        TEST(net_load_takes_off_each_pods_offset_and_stops_at_zero),
        TEST(mean_utilization_lags_a_change_of_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
