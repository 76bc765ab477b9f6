#include "sim/engine/engine.h"
#include "tests/support/inputs.h"
#include "tests/support/program.h"
#include "tests/support/table.h"

static Table timeline_of(Context *ctx, const char *provider, const char *load, const char *options)
{
    write_file("load.csv", load);
    write_file("section.yaml",
               arena_printf(&ctx->arena,
                            "{max_instances: 99, metrics_providers: [{type: %s, setpoint: 0.5,"
                            " moving_average_window_seconds: 300}]}",
                            provider));
    assert_status(shell(ctx,
                        "hpasim run section.yaml --trace load.csv --capacity 1 --set replicas=10 "
                        "-o out --no-charts %s",
                        options),
                  0);
    return table_read(ctx, "out/timeline.csv", ',');
}

static int desired_at(const Table *timeline, size_t seconds)
{
    return (int)table_number(timeline, seconds / 15, "desired");
}

/* On the minute the window holds six samples, and between minutes five. The means below are 35/6,
 * 40/6, 45/6 (within tolerance of 14 pods' 7) and 40/5. */
static void the_average_takes_in_a_step_minute_by_minute(void **state)
{
    Table timeline = timeline_of(*state, "worker-load", "seconds,load\n0,5\n600,10\n",
                                 "--set sampling.delay=0s");
    assert_int_equal(desired_at(&timeline, 585), 10);
    assert_int_equal(desired_at(&timeline, 600), 12);
    assert_int_equal(desired_at(&timeline, 660), 14);
    assert_int_equal(desired_at(&timeline, 720), 14);
    assert_int_equal(desired_at(&timeline, 735), 16);
}

static void a_late_scrape_misses_a_step_on_the_minute(void **state)
{
    Table timeline = timeline_of(*state, "worker-load", "seconds,load\n0,5\n600,10\n", "");
    assert_int_equal(desired_at(&timeline, 645), 10);
    assert_int_equal(desired_at(&timeline, 660), 12);
}

static void busy_pods_cannot_outnumber_the_pods(void **state)
{
    const char *load = "seconds,load\n0,40\n600,40\n";
    Table capped = timeline_of(*state, "uwsgi", load, "");
    assert_int_equal(desired_at(&capped, 0), 20);
    Table ideal = timeline_of(*state, "uwsgi", load, "--set sampling.ideal=true");
    assert_int_equal(desired_at(&ideal, 0), 80);
}

/* 8 pods' worth of load calls for 16, but only 10 of 20 replicas are Ready. */
static void starting_pods_dilute_a_rule_that_divides_by_replicas(void **state)
{
    const char *load = "seconds,load\n0,8\n600,8\n";
    const char *doubled = "--set 'events=[{at: 0s, replicas: 20}]'";
    Table by_ready = timeline_of(*state, "uwsgi", load, doubled);
    assert_int_equal(desired_at(&by_ready, 0), 16);
    Table by_replicas = timeline_of(*state, "gunicorn", load, doubled);
    assert_int_equal(desired_at(&by_replicas, 0), 8);
}

static void write_random_case(Context *ctx, uint64_t seed)
{
    static const char *const PROVIDERS[] = {"uwsgi", "gunicorn", "worker-load", "active-requests"};
    const char *load = "seconds,load\n";
    for (int64_t time = 0; time < 12 * (int64_t)HOUR; time += random_between(&seed, 1, HOUR))
        load = arena_printf(&ctx->arena, "%s%d,%g\n", load, (int)time,
                            (double)random_between(&seed, 0, 3000) / 100);
    write_file("load.csv", load);
    write_file("section.yaml",
               arena_printf(&ctx->arena,
                            "{max_instances: 25, metrics_providers: [{type: %s,"
                            " moving_average_window_seconds: %d}]}",
                            PROVIDERS[random_between(&seed, 0, LENGTH(PROVIDERS) - 1)],
                            (int)random_between(&seed, 60, 1800)));
    write_file("scenario.yaml",
               arena_printf(&ctx->arena,
                            "{version: 1, trace: load.csv, sampling: {delay: %ds}, workloads:"
                            " [{name: main, manifests: [section.yaml], capacity: 1}]}",
                            (int)random_between(&seed, 0, 2) * 20));
}

static void sleeping_through_steady_syncs_changes_no_score(void **state)
{
    static const Score COMPARED[] = {SCORE_POD_HOURS, SCORE_OVERLOADED_SECONDS, SCORE_SCALE_UPS,
                                     SCORE_ALERT_SECONDS};
    Context *ctx = *state;
    for (uint64_t seed = 0; seed < 60; seed++) {
        write_random_case(ctx, seed);
        const Scenario *scenario = scenario_of(ctx, "scenario.yaml");
        RunResult watched = engine_run(ctx, scenario, &(RunOptions){&(Observer){0}, 1});
        RunResult alone = engine_run(ctx, scenario, NULL);
        for (size_t i = 0; i < LENGTH(COMPARED); i++)
            assert_near(alone.workloads->scores.of[COMPARED[i]],
                        watched.workloads->scores.of[COMPARED[i]], 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_average_takes_in_a_step_minute_by_minute),
        TEST(a_late_scrape_misses_a_step_on_the_minute),
        TEST(busy_pods_cannot_outnumber_the_pods),
        TEST(starting_pods_dilute_a_rule_that_divides_by_replicas),
        TEST(sleeping_through_steady_syncs_changes_no_score),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
