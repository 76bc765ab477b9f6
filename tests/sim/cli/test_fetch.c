/* hpasim fetch against a stand-in on loopback that misbehaves in each way that a server can. */
#include "tests/support/program.h"
#include "tests/support/stand_in.h"

#include <stdlib.h>
#include <string.h>

#define TOKEN "made-up-token-for-a-test"
#define MATRIX(series)                                                                             \
    "{\"status\":\"success\",\"data\":{\"resultType\":\"matrix\",\"result\":[" series "]}}"
#define TWO_POINTS "{\"metric\":{},\"values\":[[1700000000,\"5\"],[1700000060,\"7.5\"]]}"
#define TWO_ROWS "# load: up\ntime,load\n2023-11-14T22:13:20Z,5\n2023-11-14T22:14:20Z,7.5\n"
#define REPLIES(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *ok(Context *ctx, const char *body)
{
    return http_reply(ctx, "200 OK", "", body);
}

/* Fetches two points into out.csv, over an earlier one, and logs the requests in `requests`. */
static Outcome fetch(Context *ctx, const char *const *replies, const char *options)
{
    StandIn server = stand_in_start(ctx, "127.0.0.1", "requests", replies);
    write_file("out.csv", "earlier");
    Outcome outcome =
        shell(ctx,
              "HPASIM_TOKEN=" TOKEN " hpasim fetch --prometheus http://%s/ --from 1700000000 "
              "--to 2023-11-14T22:15:20Z %s -o out.csv --force --parallel 1 %s",
              server.address, strstr(options, "--step") ? "" : "--step 1m", options);
    stand_in_stop(server);
    assert_lacks(outcome.err, TOKEN);
    assert_lacks(read_file(ctx, "out.csv"), TOKEN);
    return outcome;
}

static size_t requests_made(Context *ctx)
{
    size_t count = 0;
    for (const char *at = read_file(ctx, "requests"); (at = strstr(at, "GET ")); at++)
        count++;
    return count;
}

static void assert_fails_cleanly(Context *ctx, Outcome outcome, const char *cause, size_t requests)
{
    assert_status(outcome, 2);
    assert_contains(outcome.err, cause);
    assert_int_equal(requests_made(ctx), requests);
    assert_string_equal(read_file(ctx, "out.csv"), "earlier");
    assert_string_equal(shell(ctx, "ls -A | grep -v '^.std'").out, "out.csv\nrequests\n");
}

static void sends_the_token_and_headers_and_writes_a_trace(void **state)
{
    Context *ctx = *state;
    write_file("token", "from-a-file\n");
    Outcome outcome = fetch(ctx, REPLIES(ok(ctx, MATRIX(TWO_POINTS))),
                            "--query up --token-file token --header 'X-Scope-OrgID: shop'");
    assert_status(outcome, 0);
    assert_string_equal(read_file(ctx, "out.csv"), TWO_ROWS);
    assert_contains(outcome.err, "request 1 of 1");
    const char *request = read_file(ctx, "requests");
    assert_contains(request,
                    "GET /api/v1/query_range?query=up&start=1700000000&end=1700000060&step=60 ");
    assert_contains(request, "Authorization: Bearer from-a-file\r\n");
    assert_contains(request, "X-Scope-OrgID: shop\r\n");
}

static void a_refused_token_is_neither_retried_nor_repeated(void **state)
{
    Context *ctx = *state;
    const char *refusal = http_reply(ctx, "401 Unauthorized", "", "bad token " TOKEN "\n");
    assert_fails_cleanly(ctx, fetch(ctx, REPLIES(refusal), "--query up"), "HTTP 401: bad token ***",
                         1);
}

/* The token is made-up/to+ken=="é&1, and the spellings are Python's: quote, json.dumps,
 * html.escape and b64encode. */
static void a_token_is_masked_in_every_spelling(void **state)
{
    static const char *const ECHOES[] = {
        "made-up%2Fto%2Bken%3D%3D%22%C3%A9%261", "made-up%2fto%2bken%3d%3d%22%c3%a9%261",
        "made-up\\/to+ken==\\\"\\u00e9\\u00261", "made-up&#x2F;to&#43;ken==&quot;é&amp;1",
        "bWFkZS11cC90bytrZW49PSLDqSYx",          "made-up/to+ke",
    };
    Context *ctx = *state;
    write_file("token", "made-up/to+ken==\"é&1");
    for (size_t i = 0; i < LENGTH(ECHOES); i++) {
        const char *said = arena_printf(&ctx->arena, "bad <%s>", ECHOES[i]);
        const char *warned =
            arena_printf(&ctx->arena, "{\"status\":\"error\",\"error\":\"%s\"}", said);
        const char *replies[] = {http_reply(ctx, "401 Unauthorized", "", said), ok(ctx, warned)};
        for (size_t j = 0; j < LENGTH(replies); j++)
            assert_contains(fetch(ctx, REPLIES(replies[j]), "--query up --token-file token").err,
                            "bad <***>");
    }
}

static void a_login_is_masked_in_the_form_that_it_was_not_given_in(void **state)
{
    Context *ctx = *state;
    const char *echo = http_reply(ctx, "401 Unauthorized", "", "d2ViOmh1c2gtaHVzaA== is hush-hush");
    StandIn server = stand_in_start(ctx, "127.0.0.1", "requests", REPLIES(echo));
    Outcome in_address =
        shell(ctx, "hpasim fetch --prometheus http://web:hush-hush@%s --query up --last 1h",
              server.address);
    Outcome in_header = shell(ctx,
                              "hpasim fetch --prometheus http://%s --query up --last 1h "
                              "--header 'Authorization: Basic d2ViOmh1c2gtaHVzaA=='",
                              server.address);
    stand_in_stop(server);
    assert_lacks(in_address.err, "hush");
    assert_lacks(in_address.err, "1c2g");
    assert_contains(in_header.err, "401: *** is ***;");
}

static void a_busy_server_is_asked_again(void **state)
{
    Context *ctx = *state;
    const char *busy = http_reply(ctx, "429 Too Many Requests", "Retry-After: 1\r\n", "");
    assert_status(fetch(ctx, REPLIES(busy, ok(ctx, MATRIX(TWO_POINTS))), "--query up"), 0);
    assert_int_equal(requests_made(ctx), 2);
    assert_string_equal(read_file(ctx, "out.csv"), TWO_ROWS);
}

static void retries_are_bounded(void **state)
{
    Context *ctx = *state;
    const char *down = http_reply(ctx, "503 Service Unavailable", "", "{\"error\":\"overloaded\"}");
    assert_fails_cleanly(ctx, fetch(ctx, REPLIES(down), "--query up --retries 1"),
                         "HTTP 503: overloaded (2 attempts)", 2);
}

static void a_stall_ends_at_the_timeout(void **state)
{
    Context *ctx = *state;
    assert_fails_cleanly(ctx, fetch(ctx, REPLIES(""), "--query up --timeout 1s --retries 0"),
                         "--timeout", 1);
}

static void a_cut_off_reply_leaves_no_file_though_earlier_ones_were_whole(void **state)
{
    Context *ctx = *state;
    const char *whole = ok(ctx, MATRIX(TWO_POINTS));
    const char *cut = arena_text(&ctx->arena, whole, strlen(whole) - 20);
    assert_fails_cleanly(ctx,
                         fetch(ctx, REPLIES(whole, cut), "--query a=up --query b=up --retries 0"),
                         "cut off", 2);
    assert_fails_cleanly(
        ctx, fetch(ctx, REPLIES("HTTP/1.0 200 OK\r\n\r\n{\"status\":"), "--query up --retries 0"),
        "cut off", 1);
}

static void a_redirect_carries_the_token_on_the_same_host_only(void **state)
{
    Context *ctx = *state;
    StandIn other =
        stand_in_start(ctx, "127.0.0.2", "elsewhere", REPLIES(ok(ctx, MATRIX(TWO_POINTS))));
    const char *away = arena_printf(&ctx->arena, "Location: http://%s/away\r\n", other.address);
    Outcome outcome = fetch(ctx,
                            REPLIES(http_reply(ctx, "302 Found", "Location: /moved\r\n", ""),
                                    http_reply(ctx, "307 Temporary Redirect", away, "")),
                            "--query up --header 'X-Api-Key: hush'");
    stand_in_stop(other);
    assert_status(outcome, 0);
    assert_contains(strstr(read_file(ctx, "requests"), "GET /moved"), TOKEN);
    assert_contains(read_file(ctx, "elsewhere"), "GET /away");
    assert_lacks(read_file(ctx, "elsewhere"), TOKEN);
    assert_lacks(read_file(ctx, "elsewhere"), "hush");
}

static void a_password_is_neither_shown_nor_sent_on(void **state)
{
    Context *ctx = *state;
    StandIn other = stand_in_start(ctx, "127.0.0.2", "elsewhere",
                                   REPLIES(http_reply(ctx, "401 Unauthorized", "", "")));
    const char *away = arena_printf(&ctx->arena, "Location: http://%s/away\r\n", other.address);
    StandIn server = stand_in_start(ctx, "127.0.0.1", "requests",
                                    REPLIES(http_reply(ctx, "302 Found", away, "")));
    Outcome outcome = shell(
        ctx, "HPASIM_TOKEN= hpasim fetch --prometheus http://web:hush@%s --query up --last 1h",
        server.address);
    stand_in_stop(server);
    stand_in_stop(other);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "redirected to http://127.0.0.2");
    assert_lacks(outcome.err, "hush");
    assert_contains(read_file(ctx, "requests"), "Authorization: Basic d2ViOmh1c2g=");
    assert_lacks(read_file(ctx, "elsewhere"), "Authorization");
}

static void a_workload_at_zero_replicas_used_nothing(void **state)
{
    Context *ctx = *state;
    const char *usage = ok(ctx, MATRIX("{\"values\":[[1700000000,\"5\"]]}"));
    const char *none = ok(ctx, MATRIX(""));
    const char *replicas = ok(
        ctx,
        MATRIX(
            "{\"metric\":{\"owner\":\"web\"},\"values\":[[1700000000,\"1\"],[1700000060,\"0\"]]}"));
    Outcome outcome = fetch(ctx, REPLIES(none, usage, none, replicas), "--workload shop/web");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "none of cAdvisor's series for \"memory\"");
    assert_contains(
        read_file(ctx, "out.csv"),
        "time,cpu,replicas,ready\n2023-11-14T22:13:20Z,5,1,1\n2023-11-14T22:14:20Z,0,0,0\n");
}

static void endless_redirects_and_login_pages_are_refused(void **state)
{
    Context *ctx = *state;
    const char *loop = http_reply(ctx, "302 Found", "Location: /again\r\n", "");
    assert_fails_cleanly(ctx, fetch(ctx, REPLIES(loop), "--query up"), "HTTP 302", 6);
    assert_fails_cleanly(ctx, fetch(ctx, REPLIES(ok(ctx, "<html>")), "--query up"), "login page",
                         1);
}

static void the_servers_warnings_are_shown(void **state)
{
    Context *ctx = *state;
    const char *warned = ok(ctx, "{\"warnings\":[\"a store is down\"],\"data\":{\"resultType\":"
                                 "\"matrix\",\"result\":[" TWO_POINTS "]}}");
    Outcome outcome = fetch(ctx, REPLIES(warned), "--query up");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "Prometheus warned: a store is down");
    assert_contains(shell(ctx, "hpasim trace out.csv").err,
                    "when this was fetched: a store is down");
}

static void an_incomplete_answer_is_refused_unless_allowed(void **state)
{
    Context *ctx = *state;
    const char *partial = ok(ctx, "{\"isPartial\":true,\"data\":{\"resultType\":\"matrix\","
                                  "\"result\":[" TWO_POINTS "]}}");
    assert_fails_cleanly(ctx, fetch(ctx, REPLIES(partial), "--query up"), "--allow-partial", 1);
    assert_status(fetch(ctx, REPLIES(partial), "--query up --allow-partial"), 0);
    assert_contains(read_file(ctx, "out.csv"), "# warning: the answer was incomplete");
}

/* The query frontends of Thanos and Mimir can move every point to a multiple of the step. */
static void the_period_moves_to_where_a_frontend_puts_its_points(void **state)
{
    Context *ctx = *state;
    const char *moved =
        ok(ctx, MATRIX("{\"values\":[[1699999980,\"1\"],[1700000040,\"2\"],[1700000100,\"3\"]]}"));
    assert_status(fetch(ctx, REPLIES(moved), "--query up"), 0);
    assert_contains(read_file(ctx, "out.csv"), "2023-11-14T22:14:00Z,2\n2023-11-14T22:15:00Z,3\n");
}

/* Signature Version 4, worked out with openssl from the request that arrived. */
static const char CHECK_SIGNATURE[] =
    "tr -d '\\r' <requests >request\n"
    "sha() { openssl dgst -sha256 -r \"$@\" | cut -c1-64; }\n"
    "mac() { printf %s \"$2\" | sha -mac HMAC -macopt \"$1\"; }\n"
    "header() { grep -i \"^$1:\" request | cut -d' ' -f2-; }\n"
    "names=$(grep -o 'SignedHeaders=[^,]*' request | cut -d= -f2)\n"
    "time=$(header x-amz-date); scope=${time%T*}/eu-west-1/aps/aws4_request\n"
    "canonical=$(printf 'POST\\n/workspaces/w/api/v1/query_range\\n\\n'\n"
    "  for name in $(echo $names | tr ';' ' '); do echo \"$name:$(header $name)\"; done\n"
    "  printf '\\n%s\\n' $names; tail -n 1 request | sha)\n"
    "key=key:AWS4made-up-secret\n"
    "for part in $(echo $scope | tr / ' '); do key=hexkey:$(mac $key $part); done\n"
    "signed=$(printf 'AWS4-HMAC-SHA256\\n%s\\n%s\\n' $time $scope; printf %s \"$canonical\" | "
    "sha)\n"
    "grep \"Credential=MADEUPKEY/$scope.*Signature=$(mac $key \"$signed\")$\" request\n";

static void a_request_is_signed_for_amazon_with_the_key_in_the_environment(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "openssl");
    const char *echo = http_reply(ctx, "403 Forbidden", "", "made-up-session is out of date");
    StandIn server = stand_in_start(ctx, "127.0.0.1", "requests", REPLIES(echo));
    const char *command = arena_printf(
        &ctx->arena,
        "AWS_ACCESS_KEY_ID=MADEUPKEY AWS_SESSION_TOKEN=made-up-session HPASIM_TOKEN=" TOKEN
        " hpasim fetch --prometheus http://%s/workspaces/w --aws-region eu-west-1 --last 1h "
        "--query 'sum(up{a=\"b c\"})'",
        server.address);
    Outcome keyless = shell(ctx, "AWS_SECRET_ACCESS_KEY= %s", command);
    assert_string_equal(read_file(ctx, "requests"), "");
    Outcome refused = shell(ctx, "AWS_SECRET_ACCESS_KEY=made-up-secret %s", command);
    stand_in_stop(server);
    assert_contains(keyless.err, "signing needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
    assert_contains(refused.err, "HTTP 403: *** is out of date");
    assert_contains(read_file(ctx, "requests"), "X-Amz-Security-Token: made-up-session\r\n");
    assert_lacks(read_file(ctx, "requests"), TOKEN);
    assert_status(shell(ctx, "%s", CHECK_SIGNATURE), 0);
}

static void several_series_are_summed_only_when_asked(void **state)
{
    Context *ctx = *state;
    const char *two = ok(ctx, MATRIX(TWO_POINTS "," TWO_POINTS));
    assert_fails_cleanly(ctx, fetch(ctx, REPLIES(two), "--query up"), "several series", 1);
    assert_status(fetch(ctx, REPLIES(two), "--query up --sum"), 0);
    assert_contains(read_file(ctx, "out.csv"), "20Z,10\n2023-11-14T22:14:20Z,15\n");
}

static void wrong_usage_is_refused_before_any_request(void **state)
{
    static const char *const CASES[][2] = {
        {"", "say what to fetch"},
        {"--workload web", "NAMESPACE/NAME"},
        {"--query up --last 1h", "either"},
        {"--query up --pods web", "need --workload"},
        {"--query up --query down", "two columns"},
        {"--query up --header nonsense", "Name: value"},
        {"--query up --token-file " TOKEN, "cannot open"},
        {"--workload a/b --label 'x}=1'", "NAME=VALUE"},
        {"--workload a/b --workload a/c --query up", "one --workload"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_fails_cleanly(ctx, fetch(ctx, REPLIES(ok(ctx, "")), CASES[i][0]), CASES[i][1], 0);
    StandIn server = stand_in_start(ctx, "127.0.0.1", "requests", REPLIES(ok(ctx, "")));
    const char *command =
        arena_printf(&ctx->arena, "hpasim fetch --prometheus http://%s --query up", server.address);
    assert_contains(shell(ctx, "%s --last 1h -o out.csv", command).err, "--force");
    assert_contains(shell(ctx, "%s --last 3000d --step 1s", command).err, "100,000,000 samples");
    stand_in_stop(server);
    assert_int_equal(requests_made(ctx), 0);
}

static void a_missing_tenant_is_named(void **state)
{
    Context *ctx = *state;
    const char *refusal = http_reply(ctx, "401 Unauthorized", "", "no org id\n");
    assert_fails_cleanly(ctx, fetch(ctx, REPLIES(refusal), "--query up"), "X-Scope-OrgID", 1);
}

static void a_page_over_a_limit_is_halved_until_it_is_clear_that_none_fits(void **state)
{
    /* From the sources of Mimir, Cortex and Thanos. */
    static const char *const ERRORS[] = {
        "the query exceeded the aggregated chunks size limit (limit: 9 bytes)",
        "the query hit the max number of chunks limit (limit: 9 chunks)",
        "exceeded chunks limit: limit 9 violated (got 10)",
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(ERRORS); i++) {
        const char *refusal = http_reply(ctx, "422 Unprocessable Entity", "", ERRORS[i]);
        /* Pages of 120, 60, 30 and 15 points. */
        assert_fails_cleanly(ctx, fetch(ctx, REPLIES(refusal), "--query up --step 1s"), ERRORS[i],
                             4);
    }
}

static void a_detail_that_is_refused_in_part_is_left_out_whole(void **state)
{
    Context *ctx = *state;
    const char *none = ok(ctx, MATRIX(""));
    const char *some =
        ok(ctx, MATRIX("{\"metric\":{\"container\":\"app\"},\"values\":[[1700000000,\"5\"]]}"));
    const char *refusal = http_reply(ctx, "422 Unprocessable Entity", "", "too many samples");
    /* The probe, the CPU and four absent columns. Then the CPU by container: its whole period of 20
     * points, and each half. */
    Outcome outcome =
        fetch(ctx, REPLIES(none, some, none, none, none, none, refusal, some, refusal, none),
              "--workload shop/web --detailed --step 6s ");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "is left out");
    assert_contains(read_file(ctx, "out.csv"), "\ntime,cpu\n");
}

int main(void)
{
    setenv("no_proxy", "*", 1);
    const struct CMUnitTest tests[] = {
        TEST(sends_the_token_and_headers_and_writes_a_trace),
        TEST(a_refused_token_is_neither_retried_nor_repeated),
        TEST(a_token_is_masked_in_every_spelling),
        TEST(a_login_is_masked_in_the_form_that_it_was_not_given_in),
        TEST(a_busy_server_is_asked_again),
        TEST(retries_are_bounded),
        TEST(a_stall_ends_at_the_timeout),
        TEST(a_cut_off_reply_leaves_no_file_though_earlier_ones_were_whole),
        TEST(a_redirect_carries_the_token_on_the_same_host_only),
        TEST(a_password_is_neither_shown_nor_sent_on),
        TEST(a_workload_at_zero_replicas_used_nothing),
        TEST(endless_redirects_and_login_pages_are_refused),
        TEST(the_servers_warnings_are_shown),
        TEST(an_incomplete_answer_is_refused_unless_allowed),
        TEST(the_period_moves_to_where_a_frontend_puts_its_points),
        TEST(a_request_is_signed_for_amazon_with_the_key_in_the_environment),
        TEST(several_series_are_summed_only_when_asked),
        TEST(wrong_usage_is_refused_before_any_request),
        TEST(a_missing_tenant_is_named),
        TEST(a_page_over_a_limit_is_halved_until_it_is_clear_that_none_fits),
        TEST(a_detail_that_is_refused_in_part_is_left_out_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
