#include "sim/study/history/track.h"
#include "tests/support/testing.h"

static void only_changes_take_room(void **state)
{
    (void)state;
    const double values[] = {NAN, 2, 2, 2, NAN, NAN, 3, 3};
    Track track = {0};
    for (size_t i = 0; i < LENGTH(values); i++)
        track_set(&track, (Seconds)i * 10, values[i]);
    assert_int_equal(track.count, 3);
    assert_true(isnan(track_at(&track, 9)));
    assert_near(track_at(&track, 39), 2, 0);
    assert_true(isnan(track_at(&track, 40)));
    assert_near(track_at(&track, NEVER), 3, 0);
    track_free(&track);
}

static void the_last_value_of_a_second_stands(void **state)
{
    (void)state;
    Track track = {0};
    track_set(&track, 5, 1);
    track_set(&track, 5, 2);
    assert_int_equal(track.count, 1);
    assert_near(track_at(&track, 5), 2, 0);
    track_free(&track);
}

static void check_window(const Track *track, const double *values, Seconds from, Seconds until)
{
    TrackSummary expected = {INFINITY, -1};
    Seconds at_two = 0;
    for (Seconds second = from; second < until; second++) {
        if (values[second] > expected.most)
            expected.most_at = second;
        expected.most = fmax(expected.most, values[second]);
        expected.least = fmin(expected.least, values[second]);
        expected.integral += values[second];
        expected.seconds_above_zero += values[second] > 0;
        at_two += values[second] == 2;
    }
    TrackSummary summary = track_summary(track, from, until);
    assert_near(summary.least, expected.least, 0);
    assert_near(summary.most, expected.most, 0);
    assert_int_equal(summary.most_at, expected.most_at);
    assert_near(summary.integral, expected.integral, 0);
    assert_int_equal(summary.seconds_above_zero, expected.seconds_above_zero);
    assert_int_equal(track_seconds_at(track, 2, from, until), at_two);
}

static void summaries_agree_with_a_scan_of_every_second(void **state)
{
    (void)state;
    enum { SECONDS = 500 };
    uint64_t seed = 3;
    double values[SECONDS];
    Track track = {0};
    for (int second = 0; second < SECONDS; second++) {
        bool changes = second == 0 || random_between(&seed, 0, 6) == 0;
        values[second] = changes ? (double)random_between(&seed, 0, 5) : values[second - 1];
        track_set(&track, second, values[second]);
    }
    for (int round = 0; round < 2000; round++) {
        Seconds from = random_between(&seed, 0, SECONDS - 1);
        check_window(&track, values, from, random_between(&seed, from + 1, SECONDS));
    }
    track_free(&track);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(only_changes_take_room),
        TEST(the_last_value_of_a_second_stands),
        TEST(summaries_agree_with_a_scan_of_every_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
