/* hpasim fetch against a real Prometheus, filled with made-up series and served over TLS on
 * loopback. Starting it takes longer than all the rest, so one test goes through every case. */
#include "sim/base/timestamp.h"
#include "tests/support/program.h"
#include "tests/support/stand_in.h"
#include "tests/support/table.h"

#include <stdio.h>
#include <stdlib.h>

enum { START = 1699999200, SECONDS = 12500, SCRAPE = 20 };

/* The Deployment "web.v2" uses 0.5 + 0.25 cores. Every other series here must be left out. */
static const struct {
    const char *namespace, *pod, *container, *job;
    double cores;
} CONTAINERS[] = {
    {"shop", "web.v2-7d9f8b6c5-x7k2p", "app", "a", 0.5},
    {"shop", "web.v2-66b5dc4f48-q4w9z", "app", "a", 0.25},
    {"shop", "web.v2-7d9f8b6c5-x7k2p", "app", "scraped-twice", 0.5},
    {"shop", "web.v2-7d9f8b6c5-x7k2p", "", "a", 1},
    {"shop", "web.v2-7d9f8b6c5-x7k2p", "POD", "a", 2},
    {"shop", "web-v2-7d9f8b6c5-x7k2p", "app", "a", 4},
    {"shop", "web.v2-admin-7d9f8b6c5-x7k2p", "app", "a", 8},
    {"shop", "web.v2-agent-x7k2p", "app", "a", 16},
    {"test", "web.v2-7d9f8b6c5-x7k2p", "app", "a", 32},
};

static void write_series(void)
{
    FILE *file = fopen("series.txt", "w");
    assert_non_null(file);
    for (int second = 0; second < SECONDS; second++)
        fprintf(file, "elapsed %d %d\n", second, START + second);
    for (int second = -10 * SCRAPE; second < HOUR; second += SCRAPE) {
        for (size_t i = 0; i < 2 * LENGTH(CONTAINERS); i++) {
            size_t row = i / 2;
            fprintf(file, "%s{namespace=\"%s\",pod=\"%s\",container=\"%s\",job=\"%s\"} %f %d\n",
                    i % 2 ? "container_memory_working_set_bytes"
                          : "container_cpu_usage_seconds_total",
                    CONTAINERS[row].namespace, CONTAINERS[row].pod, CONTAINERS[row].container,
                    CONTAINERS[row].job, CONTAINERS[row].cores * (i % 2 ? 1e9 : DAY + second),
                    START + second);
        }
        fprintf(file,
                "kube_deployment_spec_replicas{namespace=\"shop\",deployment=\"web.v2\"} 2 %d\n",
                START + second);
    }
    fputs("# EOF\n", file);
    assert_int_equal(fclose(file), 0);
}

static StandIn start_prometheus(Context *ctx)
{
    write_series();
    write_file("prometheus.yaml", "scrape_configs: []\n");
    write_file("tls.yaml", "tls_server_config: {cert_file: server.pem, key_file: server.key}\n");
    assert_status(shell(ctx, "promtool tsdb create-blocks-from openmetrics series.txt data && "
                             "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes "
                             "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 "
                             "-keyout server.key -out server.pem"),
                  0);
    return stand_in_run(ctx, "prometheus --config.file=prometheus.yaml --web.config.file=tls.yaml "
                             "--storage.tsdb.path=data --web.listen-address=$ADDRESS >log 2>&1");
}

/* The server answers 503 until it has opened its blocks, which the retries wait out. */
static Outcome fetch(Context *ctx, StandIn server, int seconds, const char *options)
{
    return shell(ctx,
                 "hpasim fetch --prometheus https://%s --ca-file server.pem --retries 7 --from %d "
                 "--to %d -o out.csv %s",
                 server.address, START, START + seconds, options);
}

static void check_pages_meet(Context *ctx, StandIn server)
{
    Outcome outcome = fetch(ctx, server, SECONDS, "--query elapsed --step 1s");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "request 2 of 2");
    Table table = table_read(ctx, "out.csv", ',');
    assert_int_equal(table.rows, SECONDS);
    for (size_t row = 0; row < table.rows; row++) {
        double time;
        assert_true(timestamp_parse(table_cell(&table, row, "time"), &time));
        assert_near(time, START + (double)row, 0);
        assert_near(table_number(&table, row, "load"), (double)row, 0);
    }
}

static void check_workload_runs(Context *ctx, StandIn server)
{
    assert_status(fetch(ctx, server, HOUR, "--workload shop/web.v2"), 0);
    Outcome read = shell(ctx, "hpasim trace out.csv --json");
    assert_near(json_number_in(read.out, "columns.0.samples"), 120, 0);
    assert_near(json_number_in(read.out, "columns.0.mean"), 0.75, 1e-6);
    assert_near(json_number_in(read.out, "columns.1.mean"), 0.75e9, 0);
    assert_near(json_number_in(read.out, "columns.2.mean"), 2, 0);

    /* 750m at 50% of 100m a pod calls for 15 pods. */
    write_file("web.yaml",
               "apiVersion: autoscaling/v1\nkind: HorizontalPodAutoscaler\nmetadata: {name: web}\n"
               "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web},\n"
               "       maxReplicas: 30, targetCPUUtilizationPercentage: 50}\n---\n"
               "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n"
               "spec: {template: {spec: {containers: [{name: app, resources: {requests: {cpu: "
               "100m}}}]}}}\n");
    Outcome run = shell(ctx, "hpasim run web.yaml --trace out.csv --json");
    assert_status(run, 0);
    assert_near(json_number_in(run.out, "workloads.0.peak_replicas"), 15, 0);
}

static void check_refusals(Context *ctx, StandIn server)
{
    static const char *const CASES[][2] = {
        {"--query 'sum('", "parse error: unclosed left parenthesis"},
        {"--query container_cpu_usage_seconds_total", "is a counter"},
        {"--query 'elapsed{job=\"$job\"}'", "a dashboard's $variable"},
        /* These are names that nothing has, not syntax and not patterns. */
        {"--workload 'shop/web.*'", "has no data"},
        {"--workload 'sh\"op\\/web\"}('", "has no data"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        Outcome outcome = fetch(ctx, server, HOUR, CASES[i][0]);
        assert_status(outcome, 2);
        assert_contains(outcome.err, CASES[i][1]);
    }
    Outcome untrusted =
        shell(ctx, "hpasim fetch --prometheus https://%s --query up --last 1h", server.address);
    assert_status(untrusted, 2);
    assert_contains(untrusted.err, "--ca-file");
}

static void fetches_in_pages_a_trace_that_runs(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "prometheus");
    require_program(ctx, "promtool");
    require_program(ctx, "openssl");
    StandIn server = start_prometheus(ctx);
    check_pages_meet(ctx, server);
    check_workload_runs(ctx, server);
    check_refusals(ctx, server);
    stand_in_stop(server);
}

int main(void)
{
    setenv("no_proxy", "*", 1);
    unsetenv("HPASIM_TOKEN");
    const struct CMUnitTest tests[] = {TEST(fetches_in_pages_a_trace_that_runs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
