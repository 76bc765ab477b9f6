#include "plots/axis.h"
#include "tests/support/testing.h"

#include <math.h>

/* Thursday 1 January 2026, 00:00 UTC. */
#define NEW_YEAR 1767225600.0

static const char *labels_of(Context *ctx, PlotAxis axis)
{
    const char *text = "";
    for (size_t i = 0; i < axis.tick_count; i++)
        text = arena_printf(&ctx->arena, "%s%s%s", text, i ? "|" : "", axis.ticks[i].label);
    return text;
}

static void values_tick_at_round_figures_in_their_unit(void **state)
{
    static const struct {
        double high;
        PlotUnit unit;
        const char *labels;
    } CASES[] = {
        {0.75, PLOT_NUMBER, "0|0.2|0.4|0.6"},
        {2.2, PLOT_WHOLE, "0|1|2"},
        {230000, PLOT_NUMBER, "0|50k|100k|150k|200k"},
        {1.3, PLOT_SHARE, "0%|50%|100%"},
        {50, PLOT_SECONDS, "0|10 s|20 s|30 s|40 s|50 s"},
        {4000, PLOT_SECONDS, "0|20 min|40 min|60 min"},
        {3.2 * 0x1p30, PLOT_BYTES, "0|1 Gi|2 Gi|3 Gi"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_string_equal(labels_of(*state, plot_value_axis(0, CASES[i].high, CASES[i].unit, 5)),
                            CASES[i].labels);
}

static void an_empty_range_is_widened(void **state)
{
    (void)state;
    PlotAxis axis = plot_value_axis(7, 7, PLOT_NUMBER, 5);
    assert_true(axis.low <= 7 && axis.high > 7 && axis.tick_count > 1);
}

static void times_tick_on_the_clock_and_the_calendar(void **state)
{
    static const struct {
        PlotPeriod period;
        const char *labels;
    } CASES[] = {
        {{0, 2 * HOUR, false}, "0|30m|1h|1h30m|2h"},
        {{DAY, 2 * DAY, false}, "1d|1d6h|1d12h|1d18h|2d"},
        {{0, 50, true, NEW_YEAR + 5}, "00:00:15|00:00:30|00:00:45"},
        {{0, 4 * HOUR, true, NEW_YEAR - 100 * MINUTE}, "23:00|1 Jan|01:00|02:00"},
        {{0, 3 * DAY, true, NEW_YEAR + HOUR}, "Fri 2 Jan|Sat 3 Jan|Sun 4 Jan"},
        {{0, 28 * DAY, true, NEW_YEAR}, "5 Jan|12 Jan|19 Jan|26 Jan"},
        {{0, 365 * DAY, true, NEW_YEAR + DAY}, "Apr 2026|Jul 2026|Oct 2026|Jan 2027"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_string_equal(labels_of(*state, plot_time_axis(&CASES[i].period, 400)),
                            CASES[i].labels);
}

static void any_period_gets_ticks_within_it_that_do_not_crowd(void **state)
{
    (void)state;
    uint64_t seed = 8;
    for (int round = 0; round < 2000; round++) {
        double from = (double)random_between(&seed, 0, DAY);
        double length = ceil(pow(1.2, (double)random_between(&seed, 0, 107)));
        PlotPeriod period = {from, from + length, round % 2,
                             (double)random_between(&seed, 0, 2000000000)};
        PlotAxis axis = plot_time_axis(&period, 1100);
        assert_true(axis.tick_count >= 2);
        assert_true(axis.ticks[0].at >= period.from);
        assert_true(axis.ticks[axis.tick_count - 1].at <= period.to);
        for (size_t i = 1; i < axis.tick_count; i++)
            assert_true((axis.ticks[i].at - axis.ticks[i - 1].at) / length * 1100 > 75);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(values_tick_at_round_figures_in_their_unit),
        TEST(an_empty_range_is_widened),
        TEST(times_tick_on_the_clock_and_the_calendar),
        TEST(any_period_gets_ticks_within_it_that_do_not_crowd),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
