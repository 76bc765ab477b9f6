#include "tests/support/traces.h"

#include "tests/support/documents.h"
#include <unistd.h>

static void reads_seconds_unix_times_and_iso_dates_alike(void **state)
{
    Context *ctx = *state;
    assert_load(ctx, "seconds,rps\n0,5\n60,7.5\n", "", "0:5 60:7.5 |120");
    assert_load(ctx, "time,rps\n1700000000,5\n1700000060,7.5\n", "", "0:5 60:7.5 |120");
    const Trace *trace =
        trace_from_text(ctx, "time,rps\n2023-11-14T22:13:20Z,5\n2023-11-14T23:14:20+01:00,7.5", "");
    assert_string_equal(trace_spelled(ctx, trace, NULL), "0:5 60:7.5 |120");
    assert_true(trace->dated);
    assert_int_equal(trace->start, 1700000000);
    assert_int_equal(trace->step, 60);
    assert_string_equal(diagnostics_text(ctx), "");
}

static void one_row_is_a_trace_of_a_minute(void **state)
{
    assert_load(*state, "seconds,web\n0,3\n", "", "0:3 |60");
    assert_load(*state, "seconds,web\n0,3\n", "step: 1h", "0:3 |3600");
}

static void uneven_offsets_hold_without_remark(void **state)
{
    assert_load(*state, "seconds,web\n0,1\n100,7\n1800,2\n1900,0\n", "",
                "0:1 100:7 1800:2 1900:0 |2000");
    assert_string_equal(diagnostics_text(*state), "");
}

static void every_recorded_load_is_read_without_remark(void **state)
{
    Context *ctx = *state;
    Words paths = paths_matching(ctx, source_path(ctx, "tests/recordings/[ch]*/*/load.csv"));
    assert_true(paths.count > 100);
    for (size_t i = 0; i < paths.count; i++) {
        const char *setting = arena_printf(&ctx->arena, "{file: '%s', sum: true}", paths.items[i]);
        assert_non_null(trace_from_setting(ctx, setting, ""));
    }
    assert_lacks(diagnostics_text(ctx), "warning");
    assert_lacks(diagnostics_text(ctx), "gap");
}

static void each_mistake_gets_one_error_at_its_line(void **state)
{
    (void)state;
    assert_trace_refused("", "", "load.csv:0: error: the trace is empty");
    assert_trace_refused("time,rps\n", "", "the trace has no samples");
    assert_trace_refused("time,rps\n0,1\n60,-2\n120,-3\n", "", "load.csv:3: error: -2 in column");
    assert_trace_refused("time,rps\r\n0,1\r\n\r\n60,lots\r\n", "", "load.csv:4: error: \"lots\"");
    assert_trace_refused("time,rps\n0,high\n60,low\n", "", "load.csv:2: error: \"high\"");
    assert_trace_refused("time,rps\n0,1\nnoon,2\n", "", "load.csv:3: error: cannot read \"noon\"");
    assert_trace_refused("time,rps\n0,\n60,NaN\n", "", "no usable sample");
    assert_trace_refused("time,rps\n0,1\n", "column: rpm", "did you mean \"rps\"?");
    assert_trace_refused("time,a,b\n0,1,2\n", "", "choose among a and b with --column");
    assert_trace_refused("time,rps\n0,1\n", "gap: zero", "did you mean \"gaps\"?");
    assert_trace_refused("time,rps\n0,1\n400000000,1\n", "", "the limit is ten years");
}

static void a_missing_file_is_reported_where_it_was_named(void **state)
{
    Context *ctx = *state;
    assert_null(trace_from_setting(ctx, "absent.csv", ""));
    assert_int_equal(ctx->errors, 1);
    assert_contains(diagnostics_text(ctx), ":1: error: cannot open the trace \"absent.csv\"");
}

static void keeps_only_the_columns_asked_for_and_lists_the_rest(void **state)
{
    Context *ctx = *state;
    write_file("load.csv", "time,RPS,errors,queue\n0,5,bad,1\n60,7,2,-1\n120,7,2,3\n");
    TraceRequest asked = {.load = true};
    LIST_ADD(&ctx->arena, asked.columns, (ColumnRequest){"rps"});
    LIST_ADD(&ctx->arena, asked.columns, (ColumnRequest){"cpu", .optional = true});
    Words files = {0}, unchosen = {0};
    const Trace *trace =
        trace_load(ctx, node_string(&ctx->arena, NOWHERE, "load.csv"), &asked, &files, &unchosen);
    assert_string_equal(trace_spelled(ctx, trace, "rps"), "0:5 60:7 120:7 |180");
    assert_int_equal(trace->column_count, 1);
    assert_null(trace->load);
    assert_int_equal(unchosen.count, 2);
    assert_string_equal(unchosen.items[1], "queue");
    assert_string_equal(files.items[0], "load.csv");
}

static void scaling_leaves_replica_counts_alone(void **state)
{
    Context *ctx = *state;
    const Trace *trace = trace_from_text(ctx, "time,rps,replicas\n0,5,2\n60,7,3\n", "scale: 2");
    assert_string_equal(trace_spelled(ctx, trace, NULL), "0:10 60:14 |120");
    assert_near(trace->replicas->values[1], 3, 0);
    assert_near(trace->load->scale, 2, 0);
    assert_near(trace->replicas->scale, 1, 0);

    write_file("load.csv", "time,rps,n\n0,5,2\n");
    TraceRequest asked = {.load = true};
    LIST_ADD(&ctx->arena, asked.columns, (ColumnRequest){"n", .counts_replicas = true});
    trace = trace_load(ctx, yaml_document(ctx, "{file: load.csv, scale: 3}"), &asked, &(Words){0},
                       &(Words){0});
    assert_string_equal(trace_spelled(ctx, trace, "n"), "0:2 |60");
    assert_string_equal(trace_spelled(ctx, trace, NULL), "0:15 |60");
}

static void a_utilization_is_known_by_its_cells_name_or_file(void **state)
{
    static const struct {
        const char *file, *column, *cell;
        ColumnUnit unit;
    } CASES[] = {
        {"load.csv", "busy", "45%", COLUMN_PERCENT},
        {"load.csv", "CPU %", "45", COLUMN_PERCENT},
        {"load.csv", "cpu_percent", "45", COLUMN_PERCENT},
        {"load.csv", "CPUUtilization", "45", COLUMN_UTILIZATION},
        {"load.csv", "cpu_util", "0.45", COLUMN_UTILIZATION},
        {"cpu_utilization.csv", "value", "45", COLUMN_UTILIZATION},
        {"ec2-cpu.csv", "value", "45", COLUMN_PERCENT},
        {"ec2_cpu_utilization.csv", "value", "450", COLUMN_PLAIN},
        {"load.csv", "cpu", "45", COLUMN_PLAIN},
        {"load.csv", "utility_requests", "45", COLUMN_PLAIN},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        write_file(CASES[i].file,
                   arena_printf(&ctx->arena, "time,%s\n0,%s\n", CASES[i].column, CASES[i].cell));
        assert_int_equal(trace_from_setting(ctx, CASES[i].file, "")->load->unit, CASES[i].unit);
    }
}

static void a_pipe_can_be_read_again_for_another_column(void **state)
{
    static const char TEXT[] = "time,a,b\n0,1,2\n";
    Context *ctx = *state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], TEXT, sizeof TEXT - 1), sizeof TEXT - 1);
    close(ends[1]);
    const char *path = arena_printf(&ctx->arena, "/dev/fd/%d", ends[0]);
    assert_string_equal(trace_spelled(ctx, trace_from_setting(ctx, path, "a"), "a"), "0:1 |60");
    assert_string_equal(trace_spelled(ctx, trace_from_setting(ctx, path, "b"), "b"), "0:2 |60");
    close(ends[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(reads_seconds_unix_times_and_iso_dates_alike),
        TEST(one_row_is_a_trace_of_a_minute),
        TEST(uneven_offsets_hold_without_remark),
        TEST(every_recorded_load_is_read_without_remark),
        TEST(each_mistake_gets_one_error_at_its_line),
        TEST(a_missing_file_is_reported_where_it_was_named),
        TEST(keeps_only_the_columns_asked_for_and_lists_the_rest),
        TEST(scaling_leaves_replica_counts_alone),
        TEST(a_utilization_is_known_by_its_cells_name_or_file),
        TEST(a_pipe_can_be_read_again_for_another_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
