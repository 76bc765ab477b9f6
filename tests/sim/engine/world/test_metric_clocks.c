/* When each metric is sampled, and what a sample covers. Figures are worked out in the comments. */
#include "tests/support/shop.h"

/* Samples of the minute before 630 and 690 s can be read from 640 and 700 s. The first is half at
 * 50% and half at 200%. */
static void a_reading_holds_until_the_next_sample(void **state)
{
    write_samples(*state);
    Table timeline = timeline_of(*state, WEB "--set maxReplicas=4 --set "
                                             "'metrics.cpu={every: 1m, phase: 40s, delay: 10s}'");
    assert_near(timeline_at(&timeline, 630, "reading"), 0.5, 0);
    assert_near(timeline_at(&timeline, 645, "reading"), 1.25, 0);
    assert_near(timeline_at(&timeline, 690, "reading"), 1.25, 0);
    assert_near(timeline_at(&timeline, 705, "reading"), 2, 0);
}

/* The pods that are Ready at 630 s are set aside until a sample begins after that. The one read at
 * 675 s covers 615 to 675 s, so it is of the four old pods alone: 15 s at 200% and 45 s at 100%. */
static void a_cpu_sample_claims_the_time_since_the_one_before(void **state)
{
    write_samples(*state);
    Table timeline =
        timeline_of(*state, WEB "--set 'metrics.cpu={every: 1m, phase: 15s, delay: 0s}' "
                                "--set 'events=[{at: 10m, replicas: 8}]' --set maxReplicas=8");
    assert_near(timeline_at(&timeline, 675, "reading"), 1.25, 0);
}

static void the_default_pipelines_are_printed(void **state)
{
    Context *ctx = *state;
    write_shop(ctx, (Shop){APP("requests: {cpu: 1}"), UTILIZATION("cpu", 50) "," RATE(140), 2, 60},
               1000, 2500);
    timeline_of(ctx, SHOP "--capacity 200 --set metrics.http_requests.column=load");
    assert_contains(summary(ctx), "cpu is sampled every 15s, 7s late, and is averaged over 15s");
    assert_contains(summary(ctx), "http_requests is sampled every 30s, and is averaged over 1m");
    assert_contains(summary(ctx), "share the load evenly");
    timeline_of(ctx, SHOP
                "--capacity 200 --set metrics.http_requests.column=load --set sampling.delay=15s");
    assert_contains(summary(ctx), "http_requests is read 15s late, and is not averaged");
}

static void a_longer_rate_window_reacts_later_and_overshoots(void **state)
{
    Context *ctx = *state;
    write_shop(ctx, (Shop){APP(""), RATE(140), 2, 60}, 1000, 2500);
    timeline_of(ctx, SHOP "--capacity 200 --set sampling.delay=15s");
    assert_near(score(ctx, "overloaded_seconds"), 45, 0);
    assert_near(score(ctx, "peak_replicas"), 18, 0);
    timeline_of(ctx, SHOP "--capacity 200");
    assert_true(score(ctx, "overloaded_seconds") > 45);
    timeline_of(
        ctx,
        SHOP "--capacity 200 --set sampling.delay=15s --set metrics.http_requests.average_over=5m");
    assert_near(score(ctx, "overloaded_seconds"), 150, 0);
    assert_near(score(ctx, "peak_replicas"), 27, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_reading_holds_until_the_next_sample),
        TEST(a_cpu_sample_claims_the_time_since_the_one_before),
        TEST(the_default_pipelines_are_printed),
        TEST(a_longer_rate_window_reacts_later_and_overshoots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
