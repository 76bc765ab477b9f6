/* hpasim scan on the made-up cluster of scripts/demo/fleet.py, whose truth is known, from a real
 * Prometheus and a real VictoriaMetrics on loopback. A scan takes far longer than its checks, so
 * each server's test makes many. */
#include "sim/base/text.h"
#include "tests/support/browser.h"
#include "tests/support/stand_in.h"
#include "tests/support/studies.h"

#include <stdlib.h>

#define PERIOD "--last 12h --to 1767225600"

static const char *fleet(Context *ctx, const char *action)
{
    return shell_ok(ctx, "'%s' %s .", source_path(ctx, "scripts/demo/fleet.py"), action).out;
}

/* A server that is still starting answers 503, which the retries wait out. */
static Outcome scan(Context *ctx, StandIn server, const char *options)
{
    return shell(ctx, "hpasim scan --prometheus http://%s --retries 7 " PERIOD " %s",
                 server.address, options);
}

static json_t *row_of(json_t *summary, const char *name)
{
    json_t *rows = json_at(summary, "workloads");
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (text_equal(text_at(json_array_get(rows, i), "name"), name))
            return json_array_get(rows, i);
    fail_msg("the scan has no row for %s", name);
    return NULL;
}

static void check_findings(json_t *summary)
{
    assert_int_equal(json_array_size(json_at(summary, "workloads")), 7);

    /* 8 pods of 4 cores for 12 hours, which use 0.65 cores of demand and 8 × 0.01 when idle. */
    json_t *idle = row_of(summary, "data/reports");
    assert_near(number_at(idle, "core_hours"), 384, 1);
    assert_near(number_at(idle, "idle_core_hours"), 384 - 12 * 0.73, 2);
    assert_string_equal(text_at(idle, "verdict"), "unsure");
    for (size_t i = 0; i < 7; i++)
        assert_true(number_at(json_array_get(json_at(summary, "workloads"), i),
                              "idle_core_hours") <= number_at(idle, "idle_core_hours"));

    json_t *starved = row_of(summary, "shop/search");
    assert_string_equal(text_at(starved, "verdict"), "unsure");
    assert_string_equal(text_at(starved, "needs_more.0.kind"), "overloaded");
    assert_string_equal(text_at(starved, "needs_more.1.kind"), "at_maximum");

    assert_true(number_at(row_of(summary, "shop/checkout"), "backtest.within_one_share") >= 0.9);
    assert_true(number_at(row_of(summary, "shop/catalog"), "backtest.within_one_share") >= 0.9);
    assert_string_equal(text_at(row_of(summary, "shop/api"), "verdict"), "change");
    assert_string_equal(text_at(row_of(summary, "shop/checkout"), "verdict"), "change");

    /* A backlog depends on the pods, and nothing has said how fast they drain it. */
    json_t *worker = row_of(summary, "shop/mailer");
    assert_string_equal(text_at(worker, "verdict"), "unsure");
    assert_contains(text_at(worker, "reason"), "drain_per_pod");

    /* Its maxReplicas changed just after 15:00. The next of the points 10 minutes apart shows that,
     * and a change is given 20 minutes to settle. */
    assert_contains(text_at(worker, "notes.0"), "Its HPA changed");
    assert_string_equal(text_at(worker, "from"), "2025-12-31T15:30:00Z");
}

/* The generator runs the same load again, under the patched manifests. */
static void check_savings_come_true(Context *ctx, json_t *summary)
{
    json_t *before = parse_json(fleet(ctx, "cost"));
    assert_status(shell(ctx, "cp -r k8s unpatched && git apply out/tuned.patch"), 0);
    json_t *after = parse_json(fleet(ctx, "cost"));
    assert_status(shell(ctx, "rm -r k8s && mv unpatched k8s"), 0);
    for (size_t i = 0; i < 7; i++) {
        json_t *row = json_array_get(json_at(summary, "workloads"), i);
        double was = json_number_value(json_object_get(before, text_at(row, "name")));
        double is = json_number_value(json_object_get(after, text_at(row, "name")));
        double saving = (was - is) / was * number_at(row, "monthly_cost");
        assert_near(number_at(row, "monthly_saving"), saving, 0.1 * saving);
    }
    json_decref(before);
    json_decref(after);
}

static void check_whole_scan(Context *ctx, StandIn server)
{
    Outcome outcome = scan(ctx, server, "k8s --json -o out");
    assert_status(outcome, 0);
    json_t *summary = parse_json(outcome.out);
    check_findings(summary);
    check_savings_come_true(ctx, summary);
    json_decref(summary);
}

static void check_scenarios_work(Context *ctx)
{
    static const char *const COMMANDS[] = {
        "explain out/workloads/shop.checkout.yaml",
        "compare out/workloads/data.api.yaml --vary setpoint=60%",
        "explain out/scenario.yaml",
        "tune out/scenario.yaml --workload shop/api --budget 5",
    };
    for (size_t i = 0; i < LENGTH(COMMANDS); i++)
        assert_status(shell(ctx, "hpasim %s", COMMANDS[i]), 0);
}

/* The 8 pods of data/reports use 0.73 of their 32 cores, and a request falls to an eighth
 * at most. */
static void check_right_sizing(Context *ctx, StandIn server)
{
    Outcome outcome = scan(ctx, server, "k8s/data/reports.yaml --search requests --json");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "Set resources.requests.cpu=500m, maxReplicas=160.");
    assert_status(scan(ctx, server, "k8s --search setpoint"), 2);
}

static void check_shards_merge(Context *ctx, StandIn server)
{
    assert_status(scan(ctx, server, "k8s --shard 1/2 --no-charts -o one"), 0);
    assert_status(scan(ctx, server, "k8s --shard 2/2 --no-charts -o two"), 0);
    Outcome partial = shell(ctx, "hpasim scan k8s --merge one -o merged");
    assert_status(partial, 2);
    assert_contains(partial.err, "no shard has shop/");
    assert_contains(shell(ctx, "hpasim scan k8s --merge two one --header 'X-Key: swordfish'").err,
                    "a merge asks no server; drop --header");
    Outcome merged = shell(ctx, "hpasim scan k8s --merge two one --no-charts -o merged");
    assert_status(merged, 0);
    assert_contains(merged.err, "To make the change: git apply merged/tuned.patch");
    /* Prometheus adds series up in any order, so a trace's last digits differ between fetches. */
    assert_status(shell(ctx, "for each in tuned.patch scenario.yaml workloads; do "
                             "diff -r out/$each merged/$each || exit; done"),
                  0);
    assert_string_equal(shell(ctx, "cut -d, -f1-4 merged/workloads.csv").out,
                        shell(ctx, "cut -d, -f1-4 out/workloads.csv").out);
}

/* The stand-in for kubectl lists the files of one namespace, with a secret added. */
static void check_live_cluster(Context *ctx, StandIn server)
{
    write_file("bin/kubectl",
               "#!/bin/sh\necho \"$@\" >>asked\ncase $2 in horizontal*) cat listing.yaml;;\n"
               "*) echo \"error: the server doesn't have a resource type\" >&2; exit 1;; esac\n");
    write_file("listing.yaml",
               "items:\n"
               "- {apiVersion: apps/v1, kind: Deployment, metadata: {name: api, namespace: shop, "
               "uid: a},\n   spec: {template: {spec: {containers: [{name: app, resources: "
               "{requests: {cpu: 500m, memory: 512Mi}}, env: [{name: KEY, value: hunter2}]}]}}}}\n"
               "- {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: "
               "api, namespace: shop, uid: b},\n   spec: {scaleTargetRef: {apiVersion: apps/v1, "
               "kind: Deployment, name: api},\n     minReplicas: 2, maxReplicas: 60, "
               "targetCPUUtilizationPercentage: 35}}\n"
               "- {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: "
               "catalog, namespace: shop, uid: c},\n   spec: {scaleTargetRef: {apiVersion: "
               "apps/v1, kind: Deployment, name: catalog},\n     maxReplicas: 9, metrics: [{type: "
               "External, external: {metric: {name: lag}, target: {type: Value, value: 1}}}]}}\n");
    Outcome outcome = shell(ctx,
                            "chmod +x bin/kubectl && PATH=$PWD/bin:$PATH hpasim scan --context "
                            "prod -n shop --prometheus http://me:sesame@%s " PERIOD
                            " --header 'X-Key: swordfish' --no-charts -o live",
                            server.address);
    assert_status(outcome, 0);
    assert_contains(read_file(ctx, "asked"), "--namespace=shop --context=prod");
    assert_contains(read_file(ctx, "live/tuned.sh"), "kubectl patch");
    assert_contains(read_file(ctx, "live/tuned.sh"), " --context=prod\n");
    assert_contains(read_file(ctx, "live/workloads.csv"), "shop/catalog,skipped");
    assert_contains(outcome.out, "no data for its metric \"lag\"");
    assert_status(shell(ctx, "grep -r -e hunter2 -e sesame -e swordfish live"), 1);
    assert_status(shell(ctx, "hpasim run live/scenario.yaml"), 0);
}

/* A relay fails the queries for the second namespace, the first time round. At last it hides
 * kube-state-metrics. */
static void check_resuming(Context *ctx, StandIn server)
{
    write_file("relay.py",
               "import http.server, os, sys, urllib.request\n"
               "class Relay(http.server.BaseHTTPRequestHandler):\n"
               "    def do_GET(self):\n"
               "        body = self.rfile.read(int(self.headers.get('Content-Length', 0)))\n"
               "        asked = self.path + body.decode()\n"
               "        print(asked, file=open('relayed', 'a'))\n"
               "        if 'shop' in asked and os.path.exists('broken'):\n"
               "            return self.send_error(500)\n"
               "        if os.path.exists('bare'):\n"
               "            self.path = self.path.replace('kube_', 'none_')\n"
               "            body = body.replace(b'kube_', b'none_')\n"
               "        answer = urllib.request.urlopen(sys.argv[2] + self.path, body or None)\n"
               "        self.send_response(200)\n"
               "        self.end_headers()\n"
               "        self.wfile.write(answer.read())\n"
               "    do_POST = do_GET\n"
               "port = int(sys.argv[1].split(':')[1])\n"
               "http.server.HTTPServer(('127.0.0.1', port), Relay).serve_forever()\n");
    StandIn relay = stand_in_run(
        ctx, arena_printf(&ctx->arena, "/usr/bin/python3 relay.py $ADDRESS http://%s 2>/dev/null",
                          server.address));
    const char *command = arena_printf(&ctx->arena,
                                       "hpasim scan k8s/data k8s/shop/api.yaml --prometheus "
                                       "http://%s --retries 0 --no-charts " PERIOD " -o resumed",
                                       relay.address);
    Outcome broken = shell(ctx, "touch broken && %s", command);
    assert_status(broken, 2);
    assert_contains(broken.err, "2 of 3 workloads are done and kept");
    assert_status(shell(ctx, "rm broken relayed && %s", command), 0);
    assert_lacks(read_file(ctx, "relayed"), "%22data%22");
    assert_contains(read_file(ctx, "resumed/workloads.csv"), "data/reports,unsure");
    assert_contains(read_file(ctx, "resumed/workloads.csv"), "shop/api,change");
    assert_status(shell(ctx, "test -e resumed/.unfinished"), 1);

    Outcome bare = shell(ctx, "touch bare && %s", command);
    assert_contains(bare.out, "kube-state-metrics");
    assert_contains(read_file(ctx, "resumed/workloads.csv"), "shop/api,skipped");
    stand_in_stop(relay);
}

#define COLUMN(position) ".listing > tbody > tr:first-child > :nth-child(" #position ")"

static void check_report_in_a_browser(Context *ctx)
{
    json_t *summary = parse_json(read_file(ctx, "out/summary.json"));
    Browser *browser = browser_open_report(ctx);
    Words names = text_split(&ctx->arena, browser_text(browser, COLUMN(1)), '|');
    Words savings =
        text_split(&ctx->arena,
                   browser_evaluate(browser, "[...document.querySelectorAll('" COLUMN(
                                                 3) "')].map(cell => cell.dataset.number ?? 0)"),
                   ',');
    assert_int_equal(names.count, 7);
    for (size_t i = 0; i < names.count; i++)
        assert_near(strtod(savings.items[i], NULL),
                    number_at(row_of(summary, names.items[i]), "monthly_saving"), 0.01);

    browser_press(browser, ".listing th button", "Enter");
    assert_contains(browser_text(browser, COLUMN(1)), "data/api|data/reports|shop/api|");
    browser_reload_report(browser, "#filter=shop/api&open=shop/api&from=3600&to=7200");
    assert_string_equal(browser_text(browser, COLUMN(1)), "shop/api");
    assert_contains(browser_text(browser, ".open .diff"), "averageUtilization");
    assert_contains(browser_text(browser, ".open .period"), "Zoomed to 1h");

    /* On a phone every verdict is still in view. */
    browser_reload_report(browser, "");
    browser_assert_fits_a_phone(browser);
    Words verdicts = text_split(&ctx->arena, browser_text(browser, COLUMN(2)), '|');
    assert_int_equal(verdicts.count, 7);
    for (size_t i = 0; i < verdicts.count; i++)
        assert_string_equal(verdicts.items[i], text_at(row_of(summary, names.items[i]), "verdict"));
    assert_string_equal(browser_complaints(browser), "");
    browser_close(browser);
    json_decref(summary);
}

static void a_scan_of_prometheus_finds_the_truth(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "prometheus");
    require_program(ctx, "promtool");
    fleet(ctx, "write");
    write_file("prometheus.yaml", "scrape_configs: []\n");
    assert_status(shell(ctx,
                        "promtool tsdb create-blocks-from openmetrics --max-block-duration=48h "
                        "series.om data"),
                  0);
    StandIn server =
        stand_in_run(ctx, "prometheus --config.file=prometheus.yaml --storage.tsdb.path=data "
                          "--web.listen-address=$ADDRESS >log 2>&1");
    check_whole_scan(ctx, server);
    check_scenarios_work(ctx);
    check_right_sizing(ctx, server);
    check_shards_merge(ctx, server);
    check_live_cluster(ctx, server);
    check_resuming(ctx, server);
    stand_in_stop(server);
    check_report_in_a_browser(ctx);
}

static void a_scan_of_victoriametrics_finds_the_truth(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "victoria-metrics");
    require_program(ctx, "curl");
    fleet(ctx, "write");
    StandIn server =
        stand_in_run(ctx, "victoria-metrics -httpListenAddr=$ADDRESS -storageDataPath=data "
                          "-retentionPeriod=100y -memory.allowedBytes=300MB >log 2>&1");
    assert_status(
        shell(ctx,
              "v=http://%s; sed '/^#/d; s/$/000/' series.om | curl -sf --data-binary @- "
              "$v/api/v1/import/prometheus && for try in $(seq 100); do curl -sf "
              "$v/internal/force_flush; curl -sf -d 'query=count(kube_deployment_spec_replicas)' "
              "-d time=1767225590 -d nocache=1 $v/api/v1/query | grep -q '\"7\"' && exit; sleep "
              "0.2; done; false",
              server.address),
        0);
    check_whole_scan(ctx, server);
    stand_in_stop(server);
}

static void what_is_missing_is_named(void **state)
{
    Context *ctx = *state;
    StandIn server = stand_in_start(ctx, "127.0.0.1", "asked",
                                    (const char *[]){http_reply(ctx, "500 Unused", "", ""), NULL});
    Outcome alone = shell(ctx,
                          "PATH=$(dirname $(command -v hpasim)) hpasim scan --prometheus "
                          "http://%s -o out",
                          server.address);
    assert_status(alone, 2);
    assert_contains(alone.err, "kubectl is not on the PATH");

    write_file("bin/kubectl", "#!/bin/sh\necho '{\"kind\": \"List\", \"items\": []}'\n");
    Outcome empty = shell(ctx,
                          "chmod +x bin/kubectl && PATH=$PWD/bin:$PATH hpasim scan -n shpo "
                          "--prometheus http://%s -o out",
                          server.address);
    stand_in_stop(server);
    assert_status(empty, 2);
    assert_contains(empty.err, "no workloads in shpo");
    assert_status(shell(ctx, "test -e out"), 1);
}

int main(void)
{
    setenv("no_proxy", "*", 1);
    unsetenv("HPASIM_TOKEN");
    const struct CMUnitTest tests[] = {
        TEST(a_scan_of_prometheus_finds_the_truth),
        TEST(a_scan_of_victoriametrics_finds_the_truth),
        TEST(what_is_missing_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
