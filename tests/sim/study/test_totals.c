#include "sim/study/condition.h"
#include "sim/study/totals.h"
#include "tests/support/testing.h"

static void the_front_holds_exactly_the_points_that_none_beats(void **state)
{
    Context *ctx = *state;
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        Tradeoff points[20];
        bool is_listed[LENGTH(points)] = {0};
        for (size_t i = 0; i < LENGTH(points); i++)
            points[i] = (Tradeoff){(double)random_between(&seed, 0, 6),
                                   (double)random_between(&seed, 0, 6)};
        Positions front = pareto_front(&ctx->arena, points, LENGTH(points));
        for (size_t i = 0; i < front.count; i++)
            is_listed[front.items[i]] = true;
        for (size_t i = 0; i < LENGTH(points); i++) {
            bool is_beaten = false;
            for (const Tradeoff *other = points; other < points + LENGTH(points); other++)
                is_beaten |= other->cost <= points[i].cost && other->risk <= points[i].risk &&
                             other->cost + other->risk < points[i].cost + points[i].risk;
            assert_int_equal(is_listed[i], !is_beaten);
        }
    }
}

static void hours_add_up_and_peaks_do_not(void **state)
{
    (void)state;
    WorkloadResult workloads[] = {{scores_unknown()}, {scores_unknown()}};
    workloads[0].scores.of[SCORE_POD_HOURS] = workloads[0].scores.of[SCORE_PEAK_UTILIZATION] = 2;
    workloads[1].scores.of[SCORE_POD_HOURS] = workloads[1].scores.of[SCORE_PEAK_UTILIZATION] = 3;
    workloads[1].scores.of[SCORE_OVERLOADED_SECONDS] = 60;
    Scores totals = totals_of_run(&(RunResult){workloads, scores_unknown()}, 2);
    assert_near(totals.of[SCORE_POD_HOURS], 5, 0);
    assert_near(totals.of[SCORE_PEAK_UTILIZATION], 3, 0);
    assert_near(totals.of[SCORE_OVERLOADED_SECONDS], 60, 0);
}

static void the_split_is_seventy_percent_in_whole_days(void **state)
{
    (void)state;
    static const Seconds HOURS[][3] = {
        {0, 95, 95}, {0, 96, 48}, {0, 240, 168}, {0, 336, 216}, {1, 96, 96}, {1, 169, 97},
    };
    for (size_t i = 0; i < LENGTH(HOURS); i++) {
        Scenario scenario = {.warmup = HOURS[i][0] * HOUR, .duration = HOURS[i][1] * HOUR};
        assert_int_equal(condition_split(&scenario), HOURS[i][2] * HOUR);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_front_holds_exactly_the_points_that_none_beats),
        TEST(hours_add_up_and_peaks_do_not),
        TEST(the_split_is_seventy_percent_in_whole_days),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
