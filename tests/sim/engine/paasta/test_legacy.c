#include "tests/support/paasta.h"
#include "tests/support/program.h"

static bool is_even_and_healthy(const Table *load)
{
    for (size_t row = 0; row < load->rows; row++)
        if (table_number(load, row, "unhealthy") > 0 ||
            table_number(load, row, "time") != table_number(load, 0, "time") + 300 * (double)row)
            return false;
    return true;
}

static void the_command_gives_the_recorded_runs(void **state)
{
    Context *ctx = *state;
    Words folders = recorded_folders(ctx, "runs/*");
    size_t compared = 0;
    for (size_t i = 0; i < folders.count; i++) {
        const char *folder = folders.items[i];
        Table load = table_read(ctx, arena_printf(&ctx->arena, "%s/load.csv", folder), ',');
        if (!is_even_and_healthy(&load))
            continue;
        assert_status(shell(ctx,
                            "hpasim run '%s/config.yaml' --paasta legacy --trace '%s/load.csv' "
                            "--column load --capacity 1 --set sampling.ideal=true "
                            "-o out --no-charts",
                            folder, folder),
                      0);
        Table expected = table_read(ctx, arena_printf(&ctx->arena, "%s/expected.csv", folder), ',');
        Table timeline = table_read(ctx, "out/timeline.csv", ',');
        assert_int_equal(timeline.rows, expected.rows);
        for (size_t row = 0; row < expected.rows; row++)
            if (table_number(&timeline, row, "replicas") != table_number(&expected, row, "new"))
                fail_msg("%s, line %zu", folder, row + 2);
        compared++;
    }
    assert_int_equal(compared, 25);
}

/* The count after each run of the loop, on 4 busy tasks with a spike to 16 in the second minute. */
static const char *counts_of(Context *ctx, const char *provider, const char *options)
{
    write_file("load.csv", "seconds,load\n0,4\n60,16\n120,4\n840,4\n");
    write_file("section.yaml", "{max_instances: 20, setpoint: 0.5}");
    assert_status(shell(ctx,
                        "hpasim run section.yaml --paasta legacy --trace load.csv --capacity 1 "
                        "--set metrics_provider=%s --set replicas=10 --set duration=15m "
                        "-o out --no-charts %s",
                        provider, options),
                  0);
    Table timeline = table_read(ctx, "out/timeline.csv", ',');
    const char *counts = "";
    for (size_t row = 0; row < timeline.rows; row++)
        counts = arena_printf(&ctx->arena, "%s%s ", counts, table_cell(&timeline, row, "replicas"));
    return counts;
}

/* The first five minutes average 6.4, for 13 tasks. Then 8 would do, but 70% of 13 is 9. */
static void cpu_is_the_mean_since_the_last_run(void **state)
{
    assert_string_equal(counts_of(*state, "mesos_cpu", ""), "10 13 9 ");
}

static void workers_are_read_at_the_instant(void **state)
{
    assert_string_equal(counts_of(*state, "uwsgi", ""), "8 8 8 ");
}

static void an_overloaded_task_reports_no_more_than_all_its_workers(void **state)
{
    assert_string_equal(counts_of(*state, "uwsgi", "--set replicas=1"), "2 4 8 ");
}

static void an_outage_leaves_the_count_alone(void **state)
{
    assert_string_equal(
        counts_of(*state, "uwsgi", "--set 'events=[{at: 0s, for: 6m, metric_outage: uwsgi}]'"),
        "10 10 8 ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_command_gives_the_recorded_runs),
        TEST(cpu_is_the_mean_since_the_last_run),
        TEST(workers_are_read_at_the_instant),
        TEST(an_overloaded_task_reports_no_more_than_all_its_workers),
        TEST(an_outage_leaves_the_count_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
