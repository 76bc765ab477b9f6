/* Logs: of web servers, of `kubectl get hpa -w`, and of tools whose rows are not all samples. */
#include "tests/support/traces.h"

#define HEADER "NAME REFERENCE TARGETS MINPODS MAXPODS REPLICAS AGE\n"

static void an_access_log_gives_requests_per_second(void **state)
{
    Context *ctx = *state;
    const Trace *trace =
        trace_from_text(ctx,
                        "2026/03/03 08:00:00 [notice] 1#1: start worker processes\n"
                        "192.0.2.1 - - [03/Mar/2026:09:00:00 +0100] \"GET /a,b HTTP/1.1\" 200 512\n"
                        "shop:443 2001:db8::1 - ann [03/Mar/2026:08:00:02 +0000] \"GET /\" 200 1 "
                        "\"-\" \"x [y]\"\r\n"
                        "[2026-03-03T08:00:00.310Z] \"POST /api HTTP/2\" 204 - 154 0\n",
                        "");
    assert_string_equal(trace_spelled(ctx, trace, NULL), "0:2 1:0 2:1 |3");
    assert_int_equal(trace->start, 1772524800); /* date -d 2026-03-03T08:00Z +%s */
    assert_contains(diagnostics_text(ctx), "load.csv:1: warning: this line is no request");
#define REQUEST "a - - [03/Mar/2026:09:00:00 +0100] \"GET /\" 200 1\r"
    assert_load(ctx, REQUEST REQUEST, "", "0:2 |1");
}

static void a_watched_hpa_gives_its_readings_and_replicas(void **state)
{
    Context *ctx = *state;
    const Trace *trace =
        trace_from_text(ctx,
                        HEADER "shop Deployment/shop cpu: <unknown>/60% 2 9 0 39m\n"
                               "shop Deployment/shop cpu: 10%/60%   2 9 2 40m\n"
                               "shop Deployment/shop cpu: 120%/60%   2 9 2 41m\n"
                               "shop Deployment/shop cpu: 90%/60%   2 9 4 41m\n"
                               "shop Deployment/shop cpu: 58%/60%   2 9 6 45m\n",
                        "");
    assert_string_equal(trace_spelled(ctx, trace, NULL), "0:10 60:120 90:90 300:58 |360");
    assert_string_equal(trace_spelled(ctx, trace, "replicas"), "0:2 60:2 90:4 300:6 |360");
    assert_int_equal(trace->load->unit, COLUMN_PERCENT);
}

static void other_forms_of_a_watch_are_read_too(void **state)
{
    Context *ctx = *state;
    assert_load(ctx,
                "web Deployment/web 5% / 50% 1 9 1 90s\nweb Deployment/web 7% / 50% 1 9 1 2m\n", "",
                "0:5 30:7 |60");
    assert_load(ctx,
                "NAMESPACE " HEADER "a web Deployment/web 500m/1 (avg), 1/2 + 1 more... 1 9 4 1s\n"
                "b web Deployment/web 9/1 (avg), 1/2 + 1 more... 1 9 4 1s\n",
                "series: namespace=a", "0:2 |60");
    assert_load(ctx,
                "2026-03-03T09:00:00+0100 " HEADER
                "2026-03-03T09:00:00+0100 web Rollout/web cpu: 5%/50%, memory: 1Mi/2Mi 1 9 3 41d\n"
                "2026-03-03T09:00:15+0100 web Rollout/web cpu: 7%/50%, memory: 2Mi/2Mi 1 9 3 41d\n",
                "column: memory", "0:3145728 15:6291456 |30");
    assert_load(ctx,
                "Mar 03 23:59:50 web Deployment/web 5%/50% 1 9 1 2y\n"
                "Mar 04 00:00:10 web Deployment/web 7%/50% 1 9 1 2y\n",
                "", "0:5 20:7 |40");
    assert_trace_refused(HEADER "web Deployment/web 5%/50% 1 9 1 41d\n", "",
                         "load.csv:2: error: this is the output of kubectl get hpa");
}

static void a_jmeter_transaction_is_no_further_request(void **state)
{
#define JMETER "timeStamp,elapsed,label,responseMessage\n"
#define VISIT "1767225600000,20,visit,\"Number of samples in transaction : 1, number of failing\"\n"
    assert_load(*state, JMETER "1767225600000,20,get,OK\n" VISIT, "", "0:1 |1");
    assert_load(*state, JMETER VISIT VISIT, "", "0:2 |1");
}

static void each_influxdb_result_is_a_series(void **state)
{
    static const char TEXT[] = "#default,mean,,,\n,result,table,_time,_value\n"
                               ",,0,2026-01-01T00:00:00Z,100\n\n"
                               "#default,max,,,\n,result,table,_time,_value\n"
                               ",,0,2026-01-01T00:00:00Z,300\n";
    assert_load(*state, TEXT, "series: result=max", "0:300 |60");
    assert_load(*state, TEXT, "column: mean", "0:100 |60");
    assert_trace_refused(TEXT, "", "mean and max");
}

static void a_watch_runs_on_past_midnight_the_new_year_and_february(void **state)
{
    static const char *const STAMPS[][2] = {
        {"23:59:50", "00:00:10"},
        {"Dec 31 23:59:50", "Jan 01 00:00:10"},
        {"Feb 28 23:59:50", "Mar  1 00:00:10"},
        {"Feb 28 23:59:50", "Feb 29 00:00:10"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(STAMPS); i++)
        assert_load(ctx,
                    arena_printf(&ctx->arena,
                                 "%s web Deployment/web 5%%/50%% 1 9 1 2y\n"
                                 "%s web Deployment/web 7%%/50%% 1 9 1 2y\n",
                                 STAMPS[i][0], STAMPS[i][1]),
                    "", "0:5 20:7 |40");
}

static void the_other_lines_of_a_watch_get_one_warning(void **state)
{
    Context *ctx = *state;
    assert_load(ctx, "web Deployment/web 5%/50% 1 9 1 90s\nconnection lost\nconnection lost\n", "",
                "0:5 |60");
    assert_int_equal(ctx->diagnostics.count, 1);
    assert_contains(diagnostics_text(ctx),
                    "load.csv:2: warning: this line is about no HPA, and is left out (2 lines");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_access_log_gives_requests_per_second),
        TEST(a_watched_hpa_gives_its_readings_and_replicas),
        TEST(other_forms_of_a_watch_are_read_too),
        TEST(a_jmeter_transaction_is_no_further_request),
        TEST(each_influxdb_result_is_a_series),
        TEST(a_watch_runs_on_past_midnight_the_new_year_and_february),
        TEST(the_other_lines_of_a_watch_get_one_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
