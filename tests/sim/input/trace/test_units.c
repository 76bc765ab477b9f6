/* What a file's numbers mean: units, statistics, counters, holes and answers that
 * are incomplete. */
#include "sim/base/text.h"
#include "tests/support/traces.h"

#define T0 "\"2026-01-01T00:00:00Z\""
#define T1 "\"2026-01-01T00:01:00Z\""
#define T3 "\"2026-01-01T00:03:00Z\""
#define T5 "\"2026-01-01T00:05:00Z\""

static void a_header_states_the_unit(void **state)
{
    static const char *const CASES[][2] = {
        {"CPU (millicores)", "3"},
        {"cpu_m", "3"},
        {"CPU\u00A0\uFF08millicores\uFF09", "3"},
        {"cpu (m)", "3"},
        {"UsageNanoCores", "3e-06"},
        {"memory_KiB", "3072000"},
        {"Memory (kB)", "3000000"},
        {"requests/min", "50"},
        {"Requests per minute (web)", "50"},
        {"rpm", "50"},
        {"requests_per_5m", "10"},
        {"MessagesPerMinute", "50"},
        {"sent (kB/min)", "50000"},
        {"requests/s", "3000"},
        {"cpu_5m", "3000"},
        {"shop-gb", "3000"},
        {"perm", "3000"},
        {"prod/m3db", "3000"},
        {"shop/day-planner", "3000"},
        {"requests/5m", "10"},
        {"requests per pod", "3000"},
        {"distance (m)", "3000"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_load(ctx, arena_printf(&ctx->arena, "time,%s\n0,3000\n", CASES[i][0]), "",
                    arena_printf(&ctx->arena, "0:%s |60", CASES[i][1]));
    assert_load(ctx, "time,cpu,other\ns,millicores,\n0,500,1\n", "column: cpu", "0:0.5 |60");
    assert_load(ctx, "time,CPU (millicores),x\n0,500,1\n", "column: cpu", "0:0.5 |60");
    assert_contains(diagnostics_text(ctx), "is in millicores, and is replayed in cores");
}

static void a_cell_states_its_own_unit(void **state)
{
    assert_load(*state, "time,a\n0,600 req/m\n60,20 req/s\n120,3600 req/h\n", "",
                "0:10 60:20 120:1 |180");
    assert_load(*state, "time,cpu (millicores)\n0,250m\n60,2 cores\n120,1.5K\n", "",
                "0:0.25 60:2 120:1.5 |180");
}

static void a_scale_that_converts_by_hand_is_not_applied_twice(void **state)
{
    static const char TEXT[] = "time,CPU (millicores)\n0,500\n";
    assert_load(*state, TEXT, "scale: 0.001", "0:0.5 |60");
    assert_load(*state, TEXT, "scale: 0.002", "0:1 |60");
    assert_load(*state, TEXT, "scale: 2", "0:1 |60");
}

static void joined_files_are_each_in_their_own_unit(void **state)
{
    Context *ctx = *state;
    write_file("a.csv", "time,requests/s\n0,10\n60,20\n");
    write_file("b.csv", "time,requests/min\n120,1800\n180,2400\n");
    write_file("c.csv", "time,requests\n240,50\n300,60\n");
    assert_string_equal(trace_spelled(ctx, trace_from_setting(ctx, "[a.csv, b.csv]", ""), NULL),
                        "0:10 60:20 120:30 180:40 |240");
    assert_contains(trace_spelled(ctx, trace_from_setting(ctx, "[b.csv, c.csv]", ""), NULL),
                    "is per minute in b.csv, but has no unit in c.csv");
}

static void an_export_states_its_unit_and_period(void **state)
{
    static const char *const CASES[][2] = {
        {"{\"series\":[{\"metric\":\"cpu\",\"unit\":[{\"name\":\"nanocore\"},null],"
         "\"pointlist\":[[1767225600000,2e9]]}]}",
         "0:2 |60"},
        {"{\"series\":[{\"metric\":\"hits\",\"unit\":[{\"name\":\"hit\"},{\"name\":\"minute\"}],"
         "\"pointlist\":[[1767225600000,120]]}]}",
         "0:2 |60"},
        {"{\"series\":[{\"metric\":\"hits\",\"expression\":\"sum:hits{*}.as_count()\","
         "\"interval\":20,\"pointlist\":[[1767225600000,120]]}]}",
         "0:6 |60"},
        {"{\"Label\":\"RequestCount\",\"Datapoints\":[{\"Timestamp\":" T0 ",\"Average\":1,"
         "\"Sum\":3000},{\"Timestamp\":" T5 ",\"Average\":1,\"Sum\":6000}]}",
         "0:10 300:20 |600"},
        {"{\"Label\":\"Orders\",\"Datapoints\":[{\"Timestamp\":" T0 ",\"Sum\":60},"
         "{\"Timestamp\":" T1 ",\"Sum\":120},{\"Timestamp\":" T3 ",\"Sum\":180}]}",
         "0:1 60:2 120:0 180:3 |240"},
        {"{\"Label\":\"ApproximateNumberOfMessagesVisible\",\"Datapoints\":[{\"Timestamp\":" T0
         ",\"Average\":7,\"Sum\":35}]}",
         "0:7 |60"},
        {"{\"MetricDataResults\":[{\"Label\":\"RequestCount\",\"Timestamps\":[" T1 "," T0
         "],\"Values\":[120,60]}]}",
         "0:1 60:2 |120"},
        {"{\"value\":[{\"name\":{\"value\":\"Requests\"},\"unit\":\"Count\",\"timeseries\":[{"
         "\"data\":[{\"timeStamp\":" T0 ",\"total\":60},{\"timeStamp\":" T1 ",\"total\":120}]}]}]}",
         "0:1 60:2 |120"},
        {"{\"value\":[{\"name\":{\"value\":\"Usage\"},\"unit\":\"NanoCores\",\"timeseries\":[{"
         "\"data\":[{\"timeStamp\":" T0 ",\"total\":3e9}]}]}]}",
         "0:3 |60"},
        {"{\"timeSeries\":[{\"metricKind\":\"DELTA\",\"points\":[{\"interval\":{\"startTime\":" T0
         ",\"endTime\":" T5 "},\"value\":{\"int64Value\":\"900\"}}]}]}",
         "0:3 |60"},
        {"{\"unit\":\"10^2.%\",\"timeSeries\":[{\"points\":[{\"interval\":{\"endTime\":" T0
         "},\"value\":{\"doubleValue\":0.5}}]}]}",
         "0:50 |60"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_load(*state, CASES[i][0], "", CASES[i][1]);
    assert_contains(diagnostics_text(*state), "\"RequestCount\" is read from the statistic Sum");
    assert_trace_refused("{\"Label\":\"RequestCount\",\"Datapoints\":[{\"Timestamp\":" T0
                         ",\"Average\":1},{\"Timestamp\":" T1 ",\"Average\":1}]}",
                         "", "export its Sum");
}

static void an_incomplete_answer_is_refused_unless_allowed(void **state)
{
    static const char *const CASES[][2] = {
        {"{\"isPartial\":true,\"data\":{\"resultType\":\"matrix\",\"result\":[{\"values\":"
         "[[1767225600,\"5\"]]}]}}",
         "isPartial"},
        {"{\"warnings\":[\"results truncated due to limit\"],\"data\":{\"resultType\":\"matrix\","
         "\"result\":[{\"values\":[[1767225600,\"5\"]]}]}}",
         "truncated"},
        {"{\"MetricDataResults\":[{\"Timestamps\":[" T0 "],\"Values\":[5],"
         "\"StatusCode\":\"PartialData\"}]}",
         "PartialData"},
        {"{\"NextToken\":\"x\",\"MetricDataResults\":[{\"Timestamps\":[" T0 "],\"Values\":[5]}]}",
         "one page of several"},
        {"{\"timeSeries\":[{\"points\":[{\"interval\":{\"endTime\":" T0 "},\"value\":{"
         "\"doubleValue\":5}}]}],\"executionErrors\":[{\"message\":\"one region is down\"}]}",
         "one region is down"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        assert_trace_refused(CASES[i][0], "", CASES[i][1]);
        assert_load(ctx, CASES[i][0], "allow_partial: true", "0:5 |60");
    }
    write_file("1.json", CASES[3][0]);
    write_file("2.json",
               "{\"MetricDataResults\":[{\"Timestamps\":[" T1 "," T3 "],\"Values\":[6,7]}]}");
    assert_non_null(trace_from_setting(ctx, "[1.json, 2.json]", ""));
}

/* Forty readings a minute apart, which rise by 600 and, in turn, by 600 + `wobble`. */
static const char *rising(Context *ctx, const char *name, int wobble)
{
    const char *text = arena_printf(&ctx->arena, "time,%s\n", name);
    for (int i = 0; i < 40; i++)
        text = arena_printf(&ctx->arena, "%s%d,%d\n", text, 1767225600 + 60 * i,
                            5000 + 600 * i + i / 2 * wobble);
    return text;
}

static double first_value(Context *ctx, const char *text)
{
    const Trace *trace = trace_from_text(ctx, text, "");
    assert_non_null(trace);
    return trace->load->values[0];
}

static void a_counter_is_known_by_its_name_or_its_behaviour(void **state)
{
    Context *ctx = *state;
    assert_near(first_value(ctx, rising(ctx, "http_server_requests_seconds_count", 0)), 10, 0);
    assert_near(first_value(ctx, rising(ctx, "served", 90)), 10, 0);
    assert_near(first_value(ctx, rising(ctx, "rps", 90)), 5000, 0);
    assert_near(first_value(ctx, rising(ctx, "queue_length", 90)), 5000, 0);
    assert_near(first_value(ctx, rising(ctx, "request_count", -1100)), 5000, 0);
    assert_trace_refused(rising(ctx, "served", 0), "", "--read-as counter or --read-as gauge");
}

static void a_hole_in_a_summed_column_is_a_gap(void **state)
{
    static const char TEXT[] = "time,a,b\n0,5,1\n600,,2\n1200,,3\n1800,8,4\n";
    assert_load(*state, TEXT, "sum: true", "0:6 600:7 1200:8 1800:12 |2400");
    assert_load(*state, TEXT, "sum: true, gaps: zero", "0:6 600:2 1200:3 1800:12 |2400");
    assert_load(*state, TEXT, "sum: true, gaps: linear", "0:6 600:8 1200:10 1800:12 |2400");
    assert_trace_refused(TEXT, "sum: true, gaps: error", "\"a\" has no value for 20m");
}

static void a_stray_date_is_refused_with_its_line(void **state)
{
    Context *ctx = *state;
    const char *rows = text_after(rising(ctx, "rps", 0), "time,rps\n");
    const char *early = arena_printf(&ctx->arena, "time,rps\n1735689600,1\n%s", rows);
    assert_trace_refused(early, "", "load.csv:2: error: \"rps\" has a sample at 2025-01-01");
    assert_trace_refused(arena_printf(&ctx->arena, "time,rps\n%s1798761600,1\n", rows), "",
                         "load.csv:42: error");
    assert_int_equal(trace_from_text(ctx, early, "from: 2026-01-01")->duration, 2400);
}

static void the_name_of_a_workload_or_container_is_no_unit(void **state)
{
    static const char *const CASES[][2] = {
        {"prod/m3db.", "cpu"},          {"shop/day-planner.", "cpu"}, {"shop/util-api.", "cpu"},
        {"shop/redis-replica.", "cpu"}, {"a/web.", "cpu.rpm-mirror"}, {"", "cpu.util"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        const char *column = arena_printf(&ctx->arena, "%s%s", CASES[i][0], CASES[i][1]);
        const Trace *trace =
            trace_from_text(ctx,
                            arena_printf(&ctx->arena, "# averaged_over %scpu: 2m\ntime,%s\n0,6\n",
                                         CASES[i][0], column),
                            arena_printf(&ctx->arena, "column: %s, scale: 2", column));
        assert_string_equal(trace_spelled(ctx, trace, NULL), "0:12 |60");
        assert_int_equal(trace->load->unit, COLUMN_PLAIN);
    }
    assert_load(ctx, "# averaged_over a/web.cpu: 2m\ntime,a/web.metric.jobs_per_minute\n0,120\n",
                "", "0:2 |60");
}

static void load_that_mentions_replicas_is_scaled_like_any_other(void **state)
{
    assert_load(*state, "time,read_replica_qps,ReplicaCount\n0,5,3\n", "scale: 2", "0:10 |60");
    assert_load(*state, "time,rps_all_replicas\n0,5\n", "scale: 2, column: rps_all_replicas",
                "0:10 |60");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_header_states_the_unit),
        TEST(a_cell_states_its_own_unit),
        TEST(a_scale_that_converts_by_hand_is_not_applied_twice),
        TEST(joined_files_are_each_in_their_own_unit),
        TEST(an_export_states_its_unit_and_period),
        TEST(an_incomplete_answer_is_refused_unless_allowed),
        TEST(a_counter_is_known_by_its_name_or_its_behaviour),
        TEST(a_hole_in_a_summed_column_is_a_gap),
        TEST(a_stray_date_is_refused_with_its_line),
        TEST(the_name_of_a_workload_or_container_is_no_unit),
        TEST(load_that_mentions_replicas_is_scaled_like_any_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
