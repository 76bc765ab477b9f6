/* A recorded utilization on its way to being demand. */
#include "tests/support/samples.h"

#define WEB "web.yaml --trace load.csv --capacity 100 "

static void a_utilization_needs_the_replicas_that_ran(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file("cpu.csv", "seconds,CPU %,pods\n0,70,10\n60,35,20\n");
    assert_refused(ctx, "hpasim run web.yaml cpu.csv --column 'CPU %'", "--recorded-replicas");

    /* Seven requests' worth in both rows, which is 14 pods at 50%. */
    Table timeline = timeline_of(ctx, "web.yaml cpu.csv --recorded-replicas pods");
    assert_near(timeline_at(&timeline, 0, "needed"), 7, 0);
    assert_near(timeline_at(&timeline, 105, "replicas"), 14, 0);
    timeline = timeline_of(ctx, "hpa.yaml cpu.csv --column 'CPU %' --recorded-replicas 20");
    assert_near(timeline_at(&timeline, 0, "replicas"), 28, 0);
    timeline = timeline_of(ctx, "web.yaml cpu.csv --recorded-replicas pods --recorded-as limit");
    assert_near(timeline_at(&timeline, 0, "needed"), 14, 0);
    assert_refused(ctx, "hpasim run hpa.yaml cpu.csv --recorded-replicas pods --recorded-as core",
                   "add its Deployment");
}

static void a_recorded_utilization_is_the_same_demand_under_other_settings(void **state)
{
    static const struct {
        const char *options;
        double replicas;
    } CASES[] = {
        {"--set resources.requests.cpu=250m", 20},
        {"--set resources.requests.cpu=1", 5},
        {"--set metrics.cpu.per_unit=5m", 10},
        {"--set metrics.cpu.idle=100m", 10},
        {"--set metrics.cpu.idle=100m --set setpoint=80%", 5}, /* 1.5 busy cores at 300m a pod */
    };
    Context *ctx = *state;
    write_samples(ctx);
    write_file("cpu.csv", "seconds,CPU %,pods\n0,50,10\n600,50,10\n"); /* 2.5 cores */
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        Table timeline = timeline_of(
            ctx, arena_printf(&ctx->arena, "web.yaml cpu.csv --recorded-replicas pods %s",
                              CASES[i].options));
        assert_near(timeline_at(&timeline, 1185, "replicas"), CASES[i].replicas, 0);
    }
    assert_contains(shell(ctx, "hpasim run " WEB "--set resources.requests.cpu=1").out,
                    "the capacity of");
    assert_refused(ctx, "hpasim run " WEB "--recorded-as limit", "--recorded-replicas");
}

static void a_fraction_is_told_from_a_percentage_or_asked_about(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file("low.csv", "seconds,utilization\n0,0.7\n60,0.7\n");
    write_file("doubt.csv", "seconds,utilization\n0,2\n60,2\n");
    Table timeline = timeline_of(ctx, "web.yaml low.csv --recorded-replicas 10");
    assert_near(timeline_at(&timeline, 0, "needed"), 7, 0);
    assert_refused(ctx, "hpasim run web.yaml doubt.csv --recorded-replicas 10", "--recorded-unit");
    timeline =
        timeline_of(ctx, "web.yaml doubt.csv --recorded-replicas 10 --recorded-unit fraction");
    assert_near(timeline_at(&timeline, 0, "needed"), 20, 0);
}

static void a_saturated_recording_gets_a_warning(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file("cpu.csv", "seconds,CPU %\n0,100\n60,199\n120,200\n180,60\n");
    assert_contains(shell(ctx, "hpasim run web.yaml cpu.csv --recorded-replicas 2").err,
                    "saturated for 2m (longest: 2m from 1m)");
    write_file("cpu.csv", "seconds,CPU %\n0,100\n60,150\n");
    assert_lacks(shell_ok(ctx, "hpasim run web.yaml cpu.csv --recorded-replicas 2").err,
                 "saturated");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_utilization_needs_the_replicas_that_ran),
        TEST(a_recorded_utilization_is_the_same_demand_under_other_settings),
        TEST(a_fraction_is_told_from_a_percentage_or_asked_about),
        TEST(a_saturated_recording_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
