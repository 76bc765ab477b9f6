/* Choosing, summing, differentiating, filling, joining and cutting. */
#include "tests/support/traces.h"

#define PODS "time,pod,rps\n0,a,1\n0,b,10\n60,a,2\n60,b,20\n120,b,30\n"
#define GAPPY                                                                                      \
    "time,rps\n1700000000,2\n1700000010,4\n1700000020,\n1700000030,NaN\n1700000040,"               \
    "10\n1700000060,20\n"

static void a_series_is_chosen_by_label_or_all_are_summed(void **state)
{
    Context *ctx = *state;
    assert_trace_refused(PODS, "", "rps{pod=a} and rps{pod=b}; choose one with --series");
    assert_trace_refused(PODS, "series: pod=c", "no series in load.csv has pod=c");
    assert_trace_refused(PODS, "series: node=a", "no series in load.csv has node=a");
    assert_load(ctx, PODS, "series: pod=a", "0:1 60:2 |120");
    assert_load(ctx, PODS, "column: a", "0:1 60:2 |120");
    assert_load(ctx, PODS, "column: 'rps{pod=a}'", "0:1 60:2 |120");
    assert_load(ctx, PODS, "sum: true", "0:11 60:22 120:30 |180");
}

static void columns_are_summed_by_pattern(void **state)
{
    assert_load(*state, "time,web-1,web-2,db\n0,1,,100\n60,2,10,100\n120,,20,100\n",
                "column: 'web-*', sum: true", "0:1 60:12 120:20 |180");
}

static void a_counter_becomes_its_rate_across_a_reset(void **state)
{
    assert_load(*state, "time,n\n0,100\n10,150\n20,30\n30,\n40,70\n", "read_as: counter",
                "0:5 10:3 20:2 |30");
    assert_trace_refused("time,n\n0,100\n", "read_as: counter", "a rate needs two");
}

static void a_total_is_a_counter_only_if_it_behaves_as_one(void **state)
{
    Context *ctx = *state;
    const char *rising = "time,requests_total\n", *swinging = rising;
    for (int i = 0; i < 12; i++) {
        rising = arena_printf(&ctx->arena, "%s%d,%d\n", rising, 10 * i, 1000 + 50 * i);
        swinging = arena_printf(&ctx->arena, "%s%d,%d\n", swinging, 10 * i, 1000 + 50 * (i % 3));
    }
    assert_near(trace_from_text(ctx, rising, "")->load->values[3], 5, 0);
    assert_near(trace_from_text(ctx, rising, "read_as: gauge")->load->values[3], 1150, 0);
    assert_near(trace_from_text(ctx, swinging, "")->load->values[3], 1000, 0);
}

static void events_are_counted_into_a_rate(void **state)
{
    const char *log = "time,bytes\n0.1,10\n4.5,40\n0.7,20\n5,5\n";
    assert_load(*state, log, "read_as: events", "0:2 1:0 4:1 5:1 |6");
    assert_load(*state, log, "read_as: events, step: 5s", "0:0.6 5:0.2 |10");
    assert_load(*state, log, "read_as: events, column: bytes", "0:30 1:0 4:40 5:5 |6");
}

static void samples_within_a_step_are_averaged(void **state)
{
    assert_load(*state, "time,rps\n0,1\n0.5,3\n1,5\n", "", "0:2 1:5 |2");
    assert_load(*state, "time,rps\n0,1\n30,3\n60,5\n90,9\n", "step: 1m", "0:2 60:7 |120");
}

static void gaps_are_filled_by_the_rule_and_reported(void **state)
{
    Context *ctx = *state;
    assert_load(ctx, GAPPY, "", "0:2 10:4 40:10 60:20 |70");
    assert_contains(
        diagnostics_text(ctx),
        "warning: \"rps\" has 2 gaps, 30s in all, the longest 20s from 2023-11-14T22:13:40Z");
    assert_load(ctx, GAPPY, "gaps: zero", "0:2 10:4 20:0 40:10 50:0 60:20 |70");
    assert_load(ctx, GAPPY, "gaps: linear", "0:2 10:4 20:6 30:8 40:10 50:15 60:20 |70");
    assert_trace_refused(GAPPY, "gaps: error", "no value for 20s from 2023-11-14T22:13:40Z");
    assert_load(ctx, GAPPY, "gaps: error, to: 20s", "0:2 10:4 |20");
}

static void empty_ends_are_cut_unless_they_count_as_zero(void **state)
{
    const char *text = "time,rps\n0,\n60,5\n120,null\n";
    assert_load(*state, text, "", "0:5 |60");
    assert_contains(diagnostics_text(*state), "no value in 2 rows at the start and end");
    assert_load(*state, text, "gaps: zero", "0:0 60:5 120:0 |180");
    assert_trace_refused(text, "gaps: error", "no value for 1m from 0s");
}

static void a_gap_in_the_replicas_is_never_zero(void **state)
{
    Context *ctx = *state;
    write_file("load.csv", "time,rps,replicas\n0,1,3\n60,,\n120,2,4\n");
    const Trace *trace = trace_from_setting(ctx, "{file: load.csv, gaps: zero}", "replicas");
    assert_string_equal(trace_spelled(ctx, trace, "replicas"), "0:3 60:3 120:4 |180");
    assert_string_equal(trace_spelled(ctx, trace, NULL), "0:1 60:0 120:2 |180");
}

static void files_are_joined_by_time(void **state)
{
    Context *ctx = *state;
    write_file("rps.csv", "time,rps\n1700000000,1\n1700000060,2\n1700000120,3\n");
    write_file("pods.csv", "time,pods\n2023-11-14T22:13:50Z,4\n2023-11-14T22:14:50Z,5\n");
    const Trace *trace = trace_from_setting(ctx, "[rps.csv, pods.csv]", "pods");
    assert_string_equal(trace_spelled(ctx, trace, NULL), "0:1 30:2 60:2 90:3 |150");
    assert_string_equal(trace_spelled(ctx, trace, "pods"), "0:4 30:4 60:5 90:5 |150");
    assert_int_equal(trace->start, 1700000030);

    write_file("later.csv", "time,pods\n1800000000,1\n1800000060,1\n");
    write_file("undated.csv", "time,pods\n0,1\n");
    assert_null(trace_from_setting(ctx, "[rps.csv, later.csv]", "pods"));
    assert_null(trace_from_setting(ctx, "[rps.csv, undated.csv]", "pods"));
    assert_contains(diagnostics_text(ctx), "no time in common");
    assert_contains(diagnostics_text(ctx), "rps.csv has dates and undated.csv has none");
}

static void a_column_goes_on_in_the_next_file(void **state)
{
    write_file("one.csv", "time,rps\n0,1\n60,2\n");
    write_file("two.csv", "time,RPS\n60,2\n120,3\n");
    assert_string_equal(
        trace_spelled(*state, trace_from_setting(*state, "[two.csv, one.csv]", ""), NULL),
        "0:1 60:2 120:3 |180");
}

static void columns_called_value_are_told_apart_by_file_or_given_name(void **state)
{
    Context *ctx = *state;
    write_file("rps.csv", "time,value\n0,10\n60,20\n");
    write_file("replicas.csv", "time,value\n0,1\n60,2\n");
    const Trace *trace = trace_from_setting(ctx, "{file: [rps.csv, replicas.csv], scale: 2}", "");
    assert_string_equal(trace_spelled(ctx, trace, NULL), "0:20 60:40 |120");
    assert_near(trace->replicas->values[1], 2, 0);
    trace =
        trace_from_setting(ctx, "[{file: rps.csv, name: a}, {file: replicas.csv, name: b}]", "a,b");
    assert_string_equal(trace_spelled(ctx, trace, "b"), "0:1 60:2 |120");
}

static void a_period_is_cut_by_date_or_offset(void **state)
{
    Context *ctx = *state;
    const char *text = "time,rps\n2026-01-05 10:00,1\n2026-01-05 11:00,2\n2026-01-05 12:00,3\n";
    assert_load(ctx, text, "from: 30m, to: 2h", "0:1 1800:2 |5400");
    assert_load(ctx, text, "from: -1h", "0:3 |3600");
    assert_load(ctx, text, "from: '2026-01-05 11:00', timezone: Asia/Tokyo", "0:2 3600:3 |7200");
    assert_load(ctx, text, "to: 1767610800", "0:1 |3600");
    assert_trace_refused(text, "from: 2027-01-01", "runs from 2026-01-05T10:00:00Z to");
    assert_trace_refused("time,rps\n0,1\n", "from: 2027-01-01", "has no dates");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_series_is_chosen_by_label_or_all_are_summed),
        TEST(columns_are_summed_by_pattern),
        TEST(a_counter_becomes_its_rate_across_a_reset),
        TEST(a_total_is_a_counter_only_if_it_behaves_as_one),
        TEST(events_are_counted_into_a_rate),
        TEST(samples_within_a_step_are_averaged),
        TEST(gaps_are_filled_by_the_rule_and_reported),
        TEST(empty_ends_are_cut_unless_they_count_as_zero),
        TEST(a_gap_in_the_replicas_is_never_zero),
        TEST(files_are_joined_by_time),
        TEST(a_column_goes_on_in_the_next_file),
        TEST(columns_called_value_are_told_apart_by_file_or_given_name),
        TEST(a_period_is_cut_by_date_or_offset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
