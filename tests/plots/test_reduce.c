#include "plots/reduce.h"
#include "tests/support/testing.h"

#include <math.h>

static void a_column_tells_what_happened_within_it(void **state)
{
    (void)state;
    const PlotPoint points[] = {{0, 4}, {12, 0}, {15, 9}, {16, 2}};
    PlotColumn columns[3];
    plot_reduce((PlotSteps){points, LENGTH(points)}, 0, 30, columns, 3);

    assert_near(columns[0].least, 4, 0);
    assert_near(columns[0].most, 4, 0);
    assert_near(columns[1].first, 4, 0);
    assert_near(columns[1].least, 0, 0);
    assert_near(columns[1].most, 9, 0);
    assert_near(columns[1].last, 2, 0);
    assert_near(columns[1].mean, (4 * 2 + 9 + 2 * 4) / 10.0, 1e-12);
    assert_near(columns[1].share, 0.7, 1e-12);
    assert_near(columns[2].first, 2, 0);
}

static void gaps_and_the_time_before_the_first_point_have_no_value(void **state)
{
    (void)state;
    const PlotPoint points[] = {{10, 1}, {20, NAN}, {35, 3}};
    PlotColumn columns[4];
    plot_reduce((PlotSteps){points, LENGTH(points)}, 0, 40, columns, 4);
    assert_true(isnan(columns[0].most));
    assert_near(columns[1].most, 1, 0);
    assert_true(isnan(columns[2].most));
    assert_near(columns[3].first, 3, 0);

    plot_reduce((PlotSteps){0}, 0, 40, columns, 1);
    assert_true(isnan(columns[0].most));
}

static void columns_agree_with_a_scan_of_every_second(void **state)
{
    (void)state;
    enum { COLUMNS = 50, WIDTH = 40, FROM = 100, SECONDS = FROM + COLUMNS * WIDTH };
    for (uint64_t round = 0; round < 50; round++) {
        uint64_t seed = round;
        PlotPoint points[SECONDS];
        double values[SECONDS];
        size_t count = 0;
        for (int second = 0; second < SECONDS; second++) {
            if (second == 0 || random_between(&seed, 0, (int64_t)round * 3) == 0)
                points[count++] = (PlotPoint){second, (double)random_between(&seed, 0, 1000)};
            values[second] = points[count - 1].y;
        }
        PlotColumn columns[COLUMNS];
        plot_reduce((PlotSteps){points, count}, FROM, SECONDS, columns, COLUMNS);
        for (size_t i = 0; i < COLUMNS; i++) {
            double least = INFINITY, most = 0;
            for (size_t second = FROM + i * WIDTH; second < FROM + (i + 1) * WIDTH; second++) {
                least = fmin(least, values[second]);
                most = fmax(most, values[second]);
            }
            assert_near(columns[i].least, least, 0);
            assert_near(columns[i].most, most, 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_column_tells_what_happened_within_it),
        TEST(gaps_and_the_time_before_the_first_point_have_no_value),
        TEST(columns_agree_with_a_scan_of_every_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
