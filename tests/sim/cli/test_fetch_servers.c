/* The numbers that hpasim fetch gives, from a real Prometheus and a real VictoriaMetrics on
 * loopback. Both are filled with one made-up hour, whose truth is in the tables below. */
#include "sim/base/text.h"
#include "tests/support/program.h"
#include "tests/support/stand_in.h"
#include "tests/support/table.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { START = 1767225600, DEPLOY = 1800, PODS = 4 };

/* Each pod's `app` uses 0.25 cores and 500 MB. */
typedef struct {
    const char *namespace, *name, *hash;
    int from, to; /* of the first pod */
    int stagger;  /* by which each further pod starts or ends later, where that is at the deploy */
    int scrape;
    const char *labels;
    bool has_sidecar; /* which uses 0.05 cores and 100 MB */
} ReplicaSet;

#define LONG_NAME "a-workload-whose-name-is-too-long-to-fit-in-the-names-of-its-pods"

static const ReplicaSet SETS[] = {
    {"shop", "web", "5d4f8b7c9", 0, DEPLOY + 15, 15, 15, ""},
    {"shop", "web", "7c9d6b5f4", DEPLOY, HOUR, 15, 15, ""},
    {"shop", "web-admin", "5d4f8b7c9", 0, HOUR, 0, 15, "", true},
    {"shop", LONG_NAME, "", 0, HOUR, 0, 15, ""},
    {"minute", "web", "5d4f8b7c9", 0, HOUR, 0, 60, ""},
    {"argo", "web", "5d4f8b7c9", 0, HOUR, 0, 15, ""},
    {"argo", "told", "5d4f8b7c9", 0, HOUR, 0, 15, ""},
    {"multi", "web", "5d4f8b7c9", 0, HOUR, 0, 15, ",cluster=\"eu\""},
    {"multi", "web", "7c9d6b5f4", 0, HOUR, 0, 15, ",cluster=\"us\""},
};

#define ADMIN_POD "namespace=\"shop\",pod=\"web-admin-5d4f8b7c9-bbbb0\""
#define ADMIN_HPA "namespace=\"shop\",horizontalpodautoscaler=\"other-name\""

static const char *const CONSTANTS[] = {
    "kube_deployment_spec_replicas{namespace=\"shop\",deployment=\"web\"} 4",
    "kube_deployment_spec_replicas{namespace=\"shop\",deployment=\"web-admin\"} 5",
    "kube_deployment_spec_replicas{namespace=\"argo\",deployment=\"web\"} 0",
    "kube_deployment_spec_replicas{namespace=\"argo\",deployment=\"told\"} 0",
    "rollout_info_replicas_desired{namespace=\"system\",exported_namespace=\"argo\",name=\"told\"} "
    "3",
    "kube_pod_container_resource_requests{" ADMIN_POD ",container=\"app\",resource=\"cpu\"} 0.5",
    "kube_pod_init_container_resource_requests{" ADMIN_POD
    ",container=\"proxy\",resource=\"cpu\"} 0.1",
    "kube_pod_init_container_resource_requests{" ADMIN_POD
    ",container=\"setup\",resource=\"cpu\"} 2",
    "kube_pod_status_scheduled_time{" ADMIN_POD "} 1767220000",
    "kube_pod_container_state_started{" ADMIN_POD ",container=\"app\"} 1767220007",
    "kube_pod_status_ready_time{" ADMIN_POD "} 1767220047",
    "kube_horizontalpodautoscaler_info{" ADMIN_HPA ",scaletargetref_name=\"web-admin\"} 1",
    "kube_horizontalpodautoscaler_status_target_metric{" ADMIN_HPA
    ",metric_name=\"jobs\",metric_target_type=\"average\"} 12",
    "kube_horizontalpodautoscaler_spec_max_replicas{" ADMIN_HPA "} 9",
    "kube_horizontalpodautoscaler_spec_target_metric{" ADMIN_HPA ",metric_name=\"cpu\"} 60",
    "kube_horizontalpodautoscaler_spec_max_replicas{namespace=\"shop\",horizontalpodautoscaler="
    "\"keda-hpa-web\"} 7",
};

/* OpenMetrics counts in seconds, and VictoriaMetrics' import in milliseconds. */
typedef struct {
    FILE *file;
    const char *time_suffix;
} Writer;

static void put(Writer writer, const char *metric, const char *labels, double value, int second)
{
    fprintf(writer.file, "%s{%s} %.4f %d%s\n", metric, labels, value, START + second,
            writer.time_suffix);
}

static void write_container(Context *ctx, Writer writer, const ReplicaSet *set, int pod,
                            bool is_app)
{
    static uint64_t seed = 1;
    const char *prefix = arena_printf(&ctx->arena, "%s-%s-", set->name, set->hash);
    const char *labels =
        arena_printf(&ctx->arena, "namespace=\"%s\",pod=\"%.58sbbbb%d\",container=\"%s\"%s",
                     set->namespace, prefix, pod, is_app ? "app" : "proxy", set->labels);
    int from = set->from + (set->from > 0 ? pod * set->stagger : 0);
    int to = set->to + (set->to < HOUR ? pod * set->stagger : 0);
    for (int scraped = from; scraped < to; scraped += set->scrape) {
        /* cAdvisor stamps a sample with its last round of housekeeping. */
        int second = scraped -
                     (set->scrape == MINUTE && scraped > 0 ? (int)random_between(&seed, 0, 19) : 0);
        put(writer, "container_cpu_usage_seconds_total", labels,
            (is_app ? 0.25 : 0.05) * (second - from), second);
        put(writer, "container_memory_working_set_bytes", labels, is_app ? 5e8 : 1e8, second);
        if (set->has_sidecar && is_app) {
            put(writer, "container_cpu_cfs_periods_total", labels, 10.0 * second, second);
            put(writer, "container_cpu_cfs_throttled_periods_total", labels, 2.0 * second, second);
        }
    }
}

static void write_series(Context *ctx, const char *time_suffix)
{
    Writer writer = {fopen("series.txt", "w"), time_suffix};
    assert_non_null(writer.file);
    for (const ReplicaSet *set = SETS; set < SETS + LENGTH(SETS); set++)
        for (int i = 0; i < PODS * (1 + set->has_sidecar); i++)
            write_container(ctx, writer, set, i % PODS, i < PODS);
    for (size_t i = 0; i < LENGTH(CONSTANTS); i++)
        for (int second = 0; second < HOUR; second += 30)
            fprintf(writer.file, "%s %d%s\n", CONSTANTS[i], START + second, time_suffix);
    for (int second = 0; second < HOUR; second++)
        put(writer, "elapsed", "job=\"clock\"", second, second);
    fputs("# EOF\n", writer.file);
    assert_int_equal(fclose(writer.file), 0);
}

/* From 00:10 to 00:55. A server that is still starting answers 503, which the retries wait out. */
static Outcome fetch(Context *ctx, StandIn server, const char *options)
{
    return shell(ctx, "hpasim fetch --prometheus http://%s --retries 7 --from %d --to %d %s",
                 server.address, START + 600, START + 3300, options);
}

static Table fetched(Context *ctx, StandIn server, const char *options)
{
    assert_status(fetch(ctx, server, arena_printf(&ctx->arena, "%s -o out.csv", options)), 0);
    return table_read(ctx, "out.csv", ',');
}

static void assert_column(const Table *table, const char *column, double least, double most)
{
    assert_int_equal(table->rows, 90);
    for (size_t row = 0; row < table->rows; row++) {
        double value = table_number(table, row, column);
        if (!(value >= least * (1 - 1e-6) && value <= most * (1 + 1e-6)))
            fail_msg("%s is %g in row %zu, not from %g to %g", column, value, row, least, most);
    }
}

/* Prometheus extrapolates each pod's counter by up to half a scrape at either end. */
static void check_a_deploy_counts_no_pod_twice(Context *ctx, StandIn server)
{
    Table table = fetched(ctx, server, "--workload shop/web");
    assert_column(&table, "cpu", 1, 1.125);
    assert_column(&table, "memory", 2e9, 2.5e9);
    assert_column(&table, "replicas", 4, 4);
    assert_near(table_number(&table, 42, "memory"), 2e9, 0); /* a minute into the deploy */
    assert_contains(read_file(ctx, "out.csv"), "# averaged_over cpu: 2m\n");
}

static void check_the_window_suits_the_scrapes(Context *ctx, StandIn server, double margin)
{
    Table table = fetched(ctx, server, "--workload minute/web");
    assert_column(&table, "cpu", 1 - margin, 1 + margin);
    assert_column(&table, "memory", 2e9, 2e9);
    assert_contains(read_file(ctx, "out.csv"), "# averaged_over cpu: 4m\n");
    Outcome outcome = fetch(ctx, server, "--workload minute/web --window 1m");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "a window of 1m would show dips");
}

static void check_rollouts_and_clusters(Context *ctx, StandIn server)
{
    Table table = fetched(ctx, server, "--workload argo/web");
    assert_column(&table, "replicas", 4, 4);
    table = fetched(ctx, server, "--workload argo/told");
    assert_column(&table, "replicas", 3, 3);

    Outcome outcome = fetch(ctx, server, "--workload multi/web");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "--label cluster=eu");
    table = fetched(ctx, server, "--workload multi/web --label cluster=eu");
    assert_column(&table, "cpu", 1, 1);
}

static void check_a_namespace_at_once(Context *ctx, StandIn server)
{
    static const struct {
        const char *column;
        double value;
    } ADMIN[] = {
        {"cpu", 1.2},
        {"cpu.app", 1},
        {"cpu.proxy", 0.2},
        {"memory", 2.4e9},
        {"memory.proxy", 4e8},
        {"replicas", 5},
        {"pods", 4},
        {"busiest_pod_cpu", 0.3},
        {"throttled", 0.2},
        {"hpa_max", 9},
        {"hpa_target.cpu", 60},
        {"cpu_request.app", 0.5},
        {"hpa_average.jobs", 12},
        {"pending_for", 7},
        {"ready_after", 40},
        {"cpu_request.proxy", 0.1},
    };
    Outcome outcome =
        fetch(ctx, server,
              "--workload shop/web --workload shop/web-admin --workload shop/gone "
              "--workload shop/" LONG_NAME " --workload minute/web --detailed -o all");
    assert_status(outcome, 1);
    assert_contains(outcome.err, "no data in this period for the CPU of shop/gone");
    Table table = table_read(ctx, "all/shop/web-admin.csv", ',');
    for (size_t i = 0; i < LENGTH(ADMIN); i++)
        assert_column(&table, ADMIN[i].column, ADMIN[i].value, ADMIN[i].value);
    assert_lacks(text_join_by(&ctx->arena, table.header, ","), "setup");
    table = table_read(ctx, "all/shop/web.csv", ',');
    assert_column(&table, "cpu", 1, 1.125);
    assert_column(&table, "hpa_max", 7, 7);
    table = table_read(ctx, "all/shop/" LONG_NAME ".csv", ',');
    assert_column(&table, "cpu", 1, 1);
    assert_contains(shell(ctx, "hpasim trace all/shop/web-admin.csv --json").out,
                    "\"load\": \"cpu\"");
    assert_contains(read_file(ctx, "all/minute/web.csv"), "# averaged_over cpu: 4m\n");
}

/* Both servers are started with a limit that the whole period passes, so it comes in pages. */
static void check_pages_meet_off_the_step(Context *ctx, StandIn server)
{
    Outcome outcome = shell(ctx,
                            "hpasim fetch --prometheus http://%s --from %d --to %d --step 2s "
                            "--query 'sum(elapsed)' -o out.csv",
                            server.address, START + 7, START + 3507);
    assert_status(outcome, 0);
    assert_contains(outcome.err, "request 2 of");
    Table table = table_read(ctx, "out.csv", ',');
    assert_int_equal(table.rows, 1750);
    for (size_t row = 0; row < table.rows; row++)
        assert_near(table_number(&table, row, "load"), 7 + 2 * (double)row, 0);
}

static void check_all(Context *ctx, StandIn server, double margin_of_uneven_samples)
{
    check_a_deploy_counts_no_pod_twice(ctx, server);
    check_the_window_suits_the_scrapes(ctx, server, margin_of_uneven_samples);
    check_rollouts_and_clusters(ctx, server);
    check_a_namespace_at_once(ctx, server);
    check_pages_meet_off_the_step(ctx, server);
    stand_in_stop(server);
}

static void prometheus_gives_the_truth(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "prometheus");
    require_program(ctx, "promtool");
    write_series(ctx, "");
    write_file("prometheus.yaml", "scrape_configs: []\n");
    assert_status(shell(ctx, "promtool tsdb create-blocks-from openmetrics series.txt data"), 0);
    check_all(ctx,
              stand_in_run(ctx, "prometheus --config.file=prometheus.yaml --storage.tsdb.path=data "
                                "--query.max-samples=1500 --web.listen-address=$ADDRESS >log 2>&1"),
              0.001);
}

/* Its increase() does not correct for samples that are up to 19 s off in a window of 240 s. */
static void victoriametrics_gives_the_truth(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "victoria-metrics");
    require_program(ctx, "curl");
    write_series(ctx, "000");
    StandIn server =
        stand_in_run(ctx, "victoria-metrics -httpListenAddr=$ADDRESS -storageDataPath=data "
                          "-retentionPeriod=100y -memory.allowedBytes=300MB "
                          "-search.maxPointsPerTimeseries=1000 >log 2>&1");
    assert_status(
        shell(ctx,
              "v=http://%s; curl -sf --data-binary @series.txt $v/api/v1/import/prometheus && "
              "for try in $(seq 100); do curl -sf $v/internal/force_flush; "
              "curl -sf \"$v/api/v1/query?query=elapsed&time=%d&nocache=1\" | grep -q '\"3599' && "
              "exit; "
              "sleep 0.2; done; false",
              server.address, START + HOUR - 1),
        0);
    check_all(ctx, server, 19.0 / 240);
}

int main(void)
{
    setenv("no_proxy", "*", 1);
    unsetenv("HPASIM_TOKEN");
    const struct CMUnitTest tests[] = {
        TEST(prometheus_gives_the_truth),
        TEST(victoriametrics_gives_the_truth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
