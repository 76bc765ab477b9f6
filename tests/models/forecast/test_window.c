#include "models/forecast/window.h"
#include "tests/support/testing.h"

#include <math.h>

static void keeps_the_samples_from_the_earliest_on(void **state)
{
    (void)state;
    SampleWindow window = {0};
    for (Seconds time = 0; time <= 6000; time += 300) {
        sample_window_add(&window, time, (double)time);
        sample_window_trim(&window, time - 1800, SIZE_MAX);
    }
    assert_int_equal(window.count, 7);
    assert_near(sample_window_mean(&window).value, 5100, 0);

    sample_window_trim(&window, 0, 3);
    sample_window_retract(&window);
    assert_int_equal(sample_window_at(&window, 0).time, 5400);
    assert_near(sample_window_mean(&window).value, 5550, 0);
    sample_window_free(&window);
}

static void ordered_mean_lies_within_the_margin(void **state)
{
    (void)state;
    uint64_t seed = 1;
    SampleWindow window = {0};
    for (Seconds time = 0; time < 100000; time++) {
        double scale = pow(10, (double)random_between(&seed, -3, time % 1000 < 5 ? 15 : 2));
        sample_window_trim(&window, time - 1 - time / 1000, SIZE_MAX);
        sample_window_add(&window, time, scale * (double)random_between(&seed, -100, 1000) / 7);
        Estimate mean = sample_window_mean(&window);
        assert_near(mean.value, sample_window_ordered_mean(&window), mean.margin);
        if (random_between(&seed, 0, 9) == 0)
            sample_window_retract(&window);
    }
    sample_window_free(&window);
}

static void forgets_the_error_that_a_spike_left(void **state)
{
    (void)state;
    SampleWindow window = {0};
    for (Seconds time = 0; time < 200; time++) {
        sample_window_add(&window, time, time == 0 ? 1e18 : 0.1);
        sample_window_trim(&window, time - 9, SIZE_MAX);
    }
    assert_near(sample_window_mean(&window).value, 0.1, 1e-15);
    assert_true(sample_window_mean(&window).margin < 1e-12);
    sample_window_free(&window);
}

static void round_values_have_no_margin(void **state)
{
    (void)state;
    SampleWindow window = {0};
    for (Seconds time = 0; time < 1000; time++) {
        sample_window_add(&window, time, time % 2 ? 1.25 : 3);
        sample_window_trim(&window, time - 99, SIZE_MAX);
    }
    assert_near(sample_window_mean(&window).value, 2.125, 0);
    assert_near(sample_window_mean(&window).margin, 0, 0);
    sample_window_free(&window);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(keeps_the_samples_from_the_earliest_on),
        TEST(ordered_mean_lies_within_the_margin),
        TEST(forgets_the_error_that_a_spike_left),
        TEST(round_values_have_no_margin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
