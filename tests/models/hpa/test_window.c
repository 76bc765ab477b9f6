#include "models/hpa/window.h"
#include "tests/support/testing.h"

#include <stdlib.h>

enum { ENTRIES = 400 };

static Count naive_extreme(const HpaRecommendation *all, size_t newest, Seconds length, bool lowest)
{
    Count extreme = all[newest].replicas;
    for (size_t i = 0; i < newest; i++)
        if (all[newest].at - all[i].at < length)
            extreme = lowest ? LESSER(extreme, all[i].replicas) : GREATER(extreme, all[i].replicas);
    return extreme;
}

static void a_window_agrees_with_a_naive_scan(void **state)
{
    (void)state;
    for (uint64_t run = 0; run < 200; run++) {
        uint64_t seed = run;
        HpaWindow window = {.length = 15 * random_between(&seed, 0, run % 2 ? 4 : 240),
                            .lowest = run % 3 == 0};
        HpaRecommendation all[ENTRIES] = {{0, 500}};
        for (size_t i = 0; i < ENTRIES; i++) {
            if (i > 0)
                all[i] = (HpaRecommendation){
                    all[i - 1].at + 15 * random_between(&seed, 0, 2),
                    all[i - 1].replicas + (Count)random_between(&seed, -1, (int64_t)run % 4)};
            hpa_window_add(&window, all[i]);
            assert_int_equal(hpa_window_extreme(&window).replicas,
                             naive_extreme(all, i, window.length, window.lowest));
        }
        free(window.entries);
    }
}

static void an_entry_leaves_when_it_is_exactly_a_window_old(void **state)
{
    (void)state;
    HpaWindow window = {.length = 300};
    hpa_window_add(&window, (HpaRecommendation){0, 9});
    hpa_window_add(&window, (HpaRecommendation){299, 4});
    assert_int_equal(hpa_window_extreme(&window).replicas, 9);
    assert_int_equal(hpa_window_expiry(&window), 300);
    hpa_window_add(&window, (HpaRecommendation){300, 4});
    assert_int_equal(hpa_window_extreme(&window).replicas, 4);
    free(window.entries);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_window_agrees_with_a_naive_scan),
        TEST(an_entry_leaves_when_it_is_exactly_a_window_old),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
