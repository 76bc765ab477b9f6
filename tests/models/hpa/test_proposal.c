#include "models/hpa/hpa.h"
#include "tests/support/testing.h"

static HpaProposal propose(const HpaMetric *metric, const HpaView *view, HpaBand band, Milli value)
{
    HpaReading reading = {true, value, (Milli[]){value, NO_QUANTITY}, .request = 250};
    HpaProposal proposal;
    hpa_propose(metric, &reading, view, &HPA_DEFAULT_FLAGS, band, &proposal);
    return proposal;
}

/* Each reading of the range that is tried proposes from `least` to `most`. */
static void assert_proposes(const HpaMetric *metric, const HpaView *view, HpaBand band,
                            HpaRange range, Count least, Count most, uint64_t *seed)
{
    if (range.least > range.most)
        return;
    const Milli readings[] = {range.least, range.most,
                              random_between(seed, range.least, range.most)};
    for (size_t i = 0; i < LENGTH(readings); i++)
        assert_in_range(propose(metric, view, band, readings[i]).replicas, least, most);
}

static void readings_propose_what_is_said_of_them(void **state)
{
    (void)state;
    static const HpaSource SOURCES[] = {HPA_RESOURCE, HPA_PODS, HPA_EXTERNAL, HPA_EXTERNAL};
    static const HpaTarget TARGETS[] = {HPA_UTILIZATION, HPA_AVERAGE_VALUE, HPA_AVERAGE_VALUE,
                                        HPA_VALUE};
    uint64_t seed = 1;
    int ranges = 0;
    for (int trial = 0; trial < 20000; trial++) {
        HpaMetric metric = {SOURCES[trial % 4], TARGETS[trial % 4], "cpu"};
        metric.target = random_between(&seed, 1, 120);
        Count pods = (Count)random_between(&seed, 1, 30),
              most = (Count)random_between(&seed, 0, 31);
        HpaPods group = {pods, .ready = true, .started = LONG_AGO, .readiness_changed = LONG_AGO};
        HpaView view = {0, pods, pods, pods, &group, 1};
        HpaBand band = {1 - (double)random_between(&seed, 0, 11) / 10,
                        1 + (double)random_between(&seed, 0, 3) / 10};
        HpaRange low = hpa_readings_up_to(&metric, 250, band, pods, most);
        HpaRange kept = hpa_readings_that_keep(&metric, 250, band, pods);
        assert_proposes(&metric, &view, band, low, 0, most, &seed);
        assert_proposes(&metric, &view, band, kept, pods, pods, &seed);
        ranges += (low.least < low.most) + (kept.least < kept.most);

        Milli usage = random_between(&seed, 0, 5 * metric.target);
        if (hpa_metric_is_per_pod(&metric))
            assert_int_equal(hpa_count_for_usage(&metric, 250, band, pods, usage),
                             propose(&metric, &view, band, usage).replicas);
    }
    assert_true(ranges > 30000);
}

static void an_hpa_waits_for_starting_pods_within_the_range_said(void **state)
{
    (void)state;
    uint64_t seed = 1;
    int ranges = 0;
    for (int trial = 0; trial < 5000; trial++) {
        HpaMetric metric = {HPA_RESOURCE, trial % 2 ? HPA_UTILIZATION : HPA_AVERAGE_VALUE, "cpu",
                            .target = random_between(&seed, 1, 120)};
        Count old = (Count)random_between(&seed, 1, 30);
        Count pods = old + (Count)random_between(&seed, 1, 30);
        HpaPods groups[] = {
            {old, .ready = true, .started = LONG_AGO, .readiness_changed = LONG_AGO},
            {pods - old, .pending = trial % 3 == 0}};
        HpaView view = {0, pods, pods, old, groups, 2};
        HpaBand band = {1 - (double)random_between(&seed, 0, 5) / 10,
                        1 + (double)random_between(&seed, 0, 3) / 10};
        HpaRange range = hpa_readings_that_wait(
            &metric, 250, hpa_readings_that_keep(&metric, 250, band, pods), old, pods);
        assert_proposes(&metric, &view, band, range, pods, pods, &seed);
        ranges += range.least < range.most;
    }
    assert_true(ranges > 4500);
}

/* kubernetes/kubernetes#108354: from 4 pods, up by 4 and down by 2 within the period. 300% more
 * than the 4 at its start is 16, but a controller that forgets the fall takes that start for 2. */
static void before_1_26_a_policy_counts_only_its_own_direction(void **state)
{
    (void)state;
    static const HpaMetric QUEUE = {HPA_EXTERNAL, HPA_AVERAGE_VALUE, "queue", .target = 1000};
    static const HpaPolicy UP = {HPA_POLICY_PERCENT, 300, 300}, DOWN = {HPA_POLICY_PODS, 10, 300};
    const HpaSpec spec = {1,
                          50,
                          &QUEUE,
                          1,
                          true,
                          {0, HPA_SELECT_MAX, &UP, 1, HPA_FROM_FLAG},
                          {0, HPA_SELECT_MAX, &DOWN, 1, HPA_FROM_FLAG}};
    for (int release = 25; release <= 26; release++) {
        HpaFlags flags = HPA_DEFAULT_FLAGS;
        flags.release = release;
        HpaState hpa = hpa_state_new(&spec, &flags, false);
        static const Milli TOTALS[] = {8000, 6000, 24000};
        HpaDecision decision = {.replicas = 4};
        for (size_t i = 0; i < LENGTH(TOTALS); i++) {
            Count pods = decision.replicas;
            HpaView view = {15 * (Seconds)i, pods, pods, pods,
                            .readings = &(HpaReading){true, TOTALS[i]}};
            hpa_sync(&hpa, &view, &decision);
        }
        assert_int_equal(decision.replicas, release == 25 ? 8 : 16);
        hpa_state_free(&hpa);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(readings_propose_what_is_said_of_them),
        TEST(an_hpa_waits_for_starting_pods_within_the_range_said),
        TEST(before_1_26_a_policy_counts_only_its_own_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
