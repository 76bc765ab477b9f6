#include "sim/base/duration.h"
#include "sim/base/quantity.h"
#include "tests/support/samples.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void agreement_is_weighted_by_time(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);

    /* The simulation stays at 4: equal for 60 s, one apart for 30 s, three apart for 30 s. */
    write_file("seen.csv", "seconds,rps,pods\n0,200,4\n30,200,4\n60,200,5\n90,200,1\n");
    Outcome outcome = shell(ctx, "hpasim backtest web.yaml seen.csv --observed pods --capacity 100 "
                                 "--json --no-charts -o out");
    assert_status(outcome, 0);
    assert_near(json_number_in(outcome.out, "equal_share"), 0.5, 0);
    assert_near(json_number_in(outcome.out, "within_one_share"), 0.75, 0);
    assert_near(json_number_in(outcome.out, "mean_error"), 1, 0);
    assert_near(json_number_in(outcome.out, "bias"), 0.5, 0);
    assert_near(json_number_in(outcome.out, "disagreements.0.from"), 90, 0);
    assert_near(json_number_in(outcome.out, "disagreements.0.observed"), 1, 0);
    assert_contains(read_file(ctx, "out/backtest.csv"), "\n90,,200,4,1,3\n");
    assert_contains(read_file(ctx, "out/report.html"), "75%");
}

static void ready_pods_are_scored_too(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);

    /* Four simulated pods are Ready throughout, and the cluster lacked two for half of the time. */
    write_file("seen.csv", "seconds,rps,replicas,ready\n0,200,4,4\n60,200,4,2\n");
    Outcome outcome = shell(ctx, "hpasim backtest web.yaml seen.csv --capacity 100 --json");
    assert_near(json_number_in(outcome.out, "mean_error"), 0, 0);
    assert_near(json_number_in(outcome.out, "ready_mean_error"), 1, 0);
    assert_near(json_number_in(outcome.out, "ready_bias"), 1, 0);
    assert_near(json_number_in(outcome.out, "doubts.unready"), 0.25, 0);
}

static void a_recording_that_cannot_vouch_is_named_with_the_cause(void **state)
{
    /* Each has rows of ten minutes: cores, replicas, and the busiest pod's cores. */
    static const struct {
        const char *rows, *doubt;
        double measure;
    } CASES[] = {
        {"1,4,.25 2,8,.25 1,4,.25 2,8,.25 1,4,.25", "poor_match", 0},
        {"1,4,.25 1,4,.25 2,8,.25 2,8,.25", "few_changes", 0},
        {"13,50,.3 13,50,.3 13,50,.3 1,4,.25", "pinned", 0.75},
        {"1,4,.25 4,4,1 1,4,.25 1,4,.25", "saturated", 0.25},
        {"1,4,.25 1,4,.25 1,4,.7 1,4,.7 1,4,.25", "uneven", 0.5},
    };
    Context *ctx = *state;
    write_samples(ctx);
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        Outcome outcome = shell(ctx,
                                "(echo seconds,cpu,replicas,busiest_pod_cpu; printf '%%s\\n' %s | "
                                "awk '{print (NR - 1) * 600 \",\" $0}') >seen.csv && "
                                "hpasim backtest web.yaml seen.csv --json %s",
                                CASES[i].rows, i == 0 ? "--set setpoint=10%" : "");
        const char *path = arena_printf(&ctx->arena, "doubts.%s", CASES[i].doubt);
        assert_contains(outcome.out, "\"vouches\": false");
        assert_near(json_number_in(outcome.out, path), CASES[i].measure, i == 0 ? INFINITY : 1e-9);
    }
    assert_contains(shell(ctx, "hpasim backtest web.yaml seen.csv").out, "cannot vouch");
}

static void a_saving_has_a_range_that_is_narrower_where_a_recording_vouches(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    assert_status(
        shell(ctx, "hpasim trace --generate 6h --base 900 --daily 60%% --noise 8%% -o made.csv"),
        0);
    timeline_of(ctx, "web.yaml made.csv --capacity 80");
    double widths[2];
    for (size_t i = 0; i < LENGTH(widths); i++) {
        Outcome outcome =
            shell(ctx, "hpasim compare web.yaml %s --capacity 80 --vary setpoint=70%% --json",
                  i ? "made.csv"
                    : "out/timeline.csv --time-column seconds --column load --observed replicas");
        double least = json_number_in(outcome.out, "variants.0.saving_range.least");
        double most = json_number_in(outcome.out, "variants.0.saving_range.most");
        assert_true(least < 1 - 50.0 / 70 && 1 - 50.0 / 70 < most);
        widths[i] = most - least;
    }
    assert_true(widths[0] < widths[1]);
    assert_contains(
        shell(ctx, "hpasim compare web.yaml made.csv --capacity 80 --vary setpoint=70%%").out,
        "likely");
}

static void a_backtest_needs_observed_replicas(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    assert_refused(ctx, "hpasim backtest web.yaml load.csv --capacity 100", "--observed");
}

typedef struct {
    double idle, warming; /* in cores */
    Seconds warm_for, start_up, scrape_period;
} Truth;

/* Half a day of a workload whose parameters are known, as a monitor would have recorded it: the CPU
 * with up to 5% of noise. It samples between two syncs, and a request costs 4m. */
static void record_known_workload(Context *ctx, const Truth *truth)
{
    assert_status(shell(ctx, "hpasim trace --generate 12h --step 15s --base 600 --daily 60%% "
                             "--noise 12%% --spike 3h,20m,2 --spike 8h,10m,3 -o made.csv"),
                  0);
    Table run = timeline_of(
        ctx, arena_printf(
                 &ctx->arena,
                 "web.yaml made.csv --set 'pod={ready_after: %lld, warm_for: %lld}' --set "
                 "sampling.every=%lld --set 'metrics.cpu={per_unit: 4m, idle: %g, warming: %g}'",
                 (long long)truth->start_up, (long long)truth->warm_for,
                 (long long)truth->scrape_period, truth->idle, truth->warming));
    FILE *file = fopen("seen.csv", "w");
    uint64_t seed = 7;
    fputs("seconds,rps,cpu,pods,ready\n", file);
    for (size_t row = 0; row < run.rows; row++) {
        double load = table_number(&run, row, "load"), ready = table_number(&run, row, "ready");
        double pods = table_number(&run, row, "replicas"), warm = pods;
        for (size_t back = 1; back <= row && 15 * (Seconds)back <= truth->warm_for; back++)
            warm = fmin(warm, table_number(&run, row - back, "replicas"));
        double cores = 0.004 * load + truth->idle * ready + truth->warming * (pods - warm);
        fprintf(file, "%zu,%g,%g,%s,%g\n", 15 * row, load,
                cores * (double)random_between(&seed, 950, 1050) / 1000,
                table_cell(&run, row, "replicas"), ready);
    }
    fclose(file);
}

static const char *fitted(Context *ctx, const char *text, const char *key)
{
    json_t *root = parse_json(text);
    const char *value = json_string_value(json_object_get(json_at(root, "calibration"), key));
    value = arena_printf(&ctx->arena, "%s", value ? value : "");
    json_decref(root);
    return value;
}

/* `usual` where the key was not fitted. */
static double fitted_number(Context *ctx, const char *text, const char *key, double usual)
{
    const char *value = fitted(ctx, text, key);
    Seconds seconds = 0;
    double number = usual;
    if (*value && strstr(key, "metrics.cpu."))
        assert_true(quantity_parse_exact(value, &number));
    else if (*value)
        number = duration_parse(value, &seconds) ? (double)seconds : NAN;
    return number;
}

static void check_recovery(Context *ctx, const Truth *truth)
{
    write_samples(ctx);
    record_known_workload(ctx, truth);
    Outcome outcome = shell(ctx, "hpasim backtest web.yaml seen.csv --column rps --observed pods "
                                 "--calibrate --json --no-charts -o fit");
    const char *out = outcome.out;
    assert_status(outcome, 0);
    assert_near(fitted_number(ctx, out, "metrics.cpu.per_unit", 0), 0.004, 0.0001);
    assert_near(fitted_number(ctx, out, "metrics.cpu.idle", 0), truth->idle, truth->idle / 10);
    assert_near(fitted_number(ctx, out, "metrics.cpu.warming", 0), truth->warming,
                truth->warming / 10);
    assert_near(fitted_number(ctx, out, "pod.warm_for", 0), (double)truth->warm_for,
                (double)truth->warm_for / 8);
    assert_near(fitted_number(ctx, out, "pod.ready_after", 0), (double)truth->start_up, 5);
    assert_near(fitted_number(ctx, out, "sampling.every", 15), (double)truth->scrape_period, 0);
    assert_string_equal(fitted(ctx, out, "connection_life"), "");
    assert_contains(out, "\"vouches\": true");

    Outcome again = shell(ctx, "hpasim backtest fit/calibrated.yaml --json");
    assert_near(json_number_in(again.out, "mean_error"), json_number_in(out, "mean_error"), 0);
}

static void calibration_recovers_known_parameters_from_a_noisy_run(void **state)
{
    check_recovery(*state, &(Truth){0.04, 0.2, 120, 90, 60});
}

static void calibration_invents_nothing_where_there_is_nothing(void **state)
{
    Context *ctx = *state;
    check_recovery(ctx, &(Truth){0, 0, 0, 30, 15});

    /* With CPU alone, the rises in demand that made pods start must not pass for their warm-up. */
    Outcome outcome = shell(ctx, "hpasim backtest web.yaml seen.csv --column cpu --observed pods "
                                 "--calibrate --json");
    assert_status(outcome, 0);
    assert_string_equal(fitted(ctx, outcome.out, "metrics.cpu.warming"), "");
}

static void the_cost_is_fitted_and_sticky_load_found_whatever_the_autoscaler_reads(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    assert_status(
        shell(ctx, "awk 'BEGIN {print \"seconds,rps,cpu,replicas,busiest_pod_cpu\"; for (i = 0; "
                   "i < 20; i++) print 60 * i \",\" 100 + i \",\" 0.005 * (100 + i) \",4,0.4\"}' "
                   ">seen.csv"),
        0);
    Outcome outcome = shell(
        ctx,
        "hpasim backtest web.yaml seen.csv --calibrate --json --set 'metrics=[{type: "
        "Pods, pods: {metric: {name: rps}, target: {type: AverageValue, averageValue: 30}}}]'");
    assert_status(outcome, 0);
    assert_near(fitted_number(ctx, outcome.out, "metrics.cpu.per_unit", 0), 0.005, 1e-6);
    assert_string_equal(fitted(ctx, outcome.out, "connection_life"), "never");
}

/* Four pods share 2 cores and then four more come, so each old pod's 500m falls toward 250m. */
static void the_life_of_connections_is_read_from_how_the_busiest_pod_calms_down(void **state)
{
    static const char *const LIVES[][2] = {{"600", "10m"}, {"1e12", "never"}, {"1", ""}};
    Context *ctx = *state;
    write_samples(ctx);
    for (size_t i = 0; i < LENGTH(LIVES); i++) {
        Outcome outcome = shell(
            ctx,
            "awk 'BEGIN {print \"seconds,cpu,replicas,ready,busiest_pod_cpu\"; for (t = 0; t < "
            "2400; t += 30) {n = t < 300 ? 4 : 8; print t \",2,\" n \",\" n \",\" (t < 300 ? 0.5 "
            ": 0.25 + 0.25 * exp((270 - t) / %s))}}' >seen.csv && "
            "hpasim backtest web.yaml seen.csv --calibrate --json",
            LIVES[i][0]);
        assert_status(outcome, 0);
        assert_string_equal(fitted(ctx, outcome.out, "connection_life"), LIVES[i][1]);
    }
}

/* A request costs 5m, so two pods at their limit of one core could serve 400. */
static void a_collapse_is_what_pods_served_at_their_limit(void **state)
{
    static const char *const SERVED[][2] = {{"120", "30%"}, {"390", ""}};
    Context *ctx = *state;
    write_samples(ctx);
    for (size_t i = 0; i < LENGTH(SERVED); i++) {
        Outcome outcome =
            shell(ctx,
                  "awk 'BEGIN {print \"seconds,rps,cpu,replicas\"; for (i = 0; i < 20; i++) print "
                  "60 * i \",\" (i < 16 ? 100 + 10 * i \",\" 0.5 + 0.05 * i : \"%s,2\") \",2\"}' "
                  ">seen.csv && hpasim backtest web.yaml seen.csv --column rps --calibrate --json",
                  SERVED[i][0]);
        assert_near(fitted_number(ctx, outcome.out, "metrics.cpu.per_unit", 0), 0.005, 1e-6);
        assert_string_equal(fitted(ctx, outcome.out, "collapses_to"), SERVED[i][1]);
    }
}

/* Five pods' CPU is off by 400m either way. The rows in which one of them touched its limit are
 * among the high ones, and no higher than the rest of those. */
static void noise_is_no_collapse(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    Outcome outcome = shell(
        ctx, "awk 'BEGIN {print \"seconds,rps,cpu,replicas,busiest_pod_cpu\"; for (i = 0; i < 40; "
             "i++) print 60 * i \",\" 700 + i \",\" 3.5 + 0.005 * i + (i %% 2 ? 0.4 : -0.4) "
             "\",5,\" (i %% 10 == 9 ? 1 : 0.85)}' >seen.csv && "
             "hpasim backtest web.yaml seen.csv --column rps --calibrate --json");
    assert_contains(outcome.out, "\"saturated\"");
    assert_string_equal(fitted(ctx, outcome.out, "collapses_to"), "");
}

/* Three times, two pods start and burn their limit of one core each for two minutes. */
static void a_warm_up_at_the_limit_is_no_collapse(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    Outcome outcome = shell(
        ctx,
        "awk 'BEGIN {print \"seconds,rps,cpu,replicas,busiest_pod_cpu\"; for (i = 0; i < 120; "
        "i++) {n = 2 + 2 * int(i / 30); warms = i >= 30 && i %% 30 < 4; print 30 * i \",\" 20 "
        "+ i / 4 \",\" 0.1 + i / 800 + 2 * warms \",\" n \",\" (warms ? 1 : (0.1 + i / 800) / "
        "n)}}' >seen.csv && hpasim backtest web.yaml seen.csv --column rps --calibrate --json");
    assert_near(fitted_number(ctx, outcome.out, "metrics.cpu.warming", 0), 1, 0.01);
    assert_near(fitted_number(ctx, outcome.out, "pod.warm_for", 0), 120, 15);
    assert_string_equal(fitted(ctx, outcome.out, "collapses_to"), "");
    assert_string_equal(fitted(ctx, outcome.out, "connection_life"), "");
}

static void a_warm_up_is_presumed_only_where_nothing_speaks_against_it(void **state)
{
    static const char *const AGAINST[] = {"--set pod.warm_for=0s",
                                          "--column busy --observed-cpu busy", "--observed more",
                                          "probed.yaml", "--set resources.limits.memory=64Mi"};
    static const char COMMAND[] = "hpasim backtest roomy.yaml seen.csv --calibrate --json";
    Context *ctx = *state;
    write_samples(ctx);
    write_file("roomy.yaml",
               arena_printf(&ctx->arena,
                            "%s\n---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: "
                            "web}, spec: {template: {spec: {containers: [{name: app, resources: "
                            "{requests: {cpu: 500m}, limits: {cpu: 2}}}]}}}}\n",
                            read_file(ctx, "hpa.yaml")));
    write_file("seen.csv", "seconds,cpu,replicas,busy,more\n0,0.2,1,0.6,1\n60,0.2,1,0.6,2\n");
    shell(ctx,
          "sed 's/name: app,/& readinessProbe: {tcpSocket: {port: 80}},/' roomy.yaml >probed.yaml");
    Outcome outcome = shell(ctx, "%s --no-charts -o fit", COMMAND);
    assert_string_equal(fitted(ctx, outcome.out, "pod.warm_for"), "1m");
    assert_contains(outcome.out, "presumed to burn");
    assert_contains(read_file(ctx, "fit/calibrated.yaml"), "presumed, not measured");
    for (size_t i = 0; i < LENGTH(AGAINST); i++) {
        outcome = shell(ctx, "%s %s", COMMAND, AGAINST[i]);
        assert_status(outcome, 0);
        assert_string_equal(fitted(ctx, outcome.out, "metrics.cpu.warming"), "");
    }
}

static void a_stated_start_up_stands_where_the_recording_is_too_coarse_to_deny_it(void **state)
{
    static const char *const STATED[][2] = {{"45s", ""}, {"3m", "1m"}};
    Context *ctx = *state;
    write_samples(ctx);
    write_file("seen.csv", "seconds,cpu,replicas,ready\n0,1,4,4\n60,2,8,4\n120,2,8,8\n");
    for (size_t i = 0; i < LENGTH(STATED); i++) {
        Outcome outcome = shell(
            ctx, "hpasim backtest web.yaml seen.csv --calibrate --json --set pod.ready_after=%s",
            STATED[i][0]);
        assert_string_equal(fitted(ctx, outcome.out, "pod.ready_after"), STATED[i][1]);
    }
}

static void without_a_record_of_cpu_the_capacity_is_searched_for(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    assert_status(
        shell(ctx, "hpasim trace --generate 6h --base 900 --daily 60%% --noise 8%% -o made.csv"),
        0);
    timeline_of(ctx, "web.yaml made.csv --capacity 80");
    Outcome outcome =
        shell(ctx, "hpasim backtest web.yaml out/timeline.csv --time-column seconds "
                   "--column load --observed replicas --capacity 200 --calibrate --json");
    double capacity = 0;
    assert_status(outcome, 0);
    assert_true(number_parse(fitted(ctx, outcome.out, "capacity"), &capacity));
    assert_near(capacity, 80, 2);
}

static void calibrated_runs_follow_real_clusters_within_one_replica(void **state)
{
    static const char OLD_CLUSTER[] =
        "hpa.yaml recording.csv --column cpu_cores --observed hpa_desired "
        "--set 'resources={limits: {cpu: 100m}}' --set \"controller={sync-period: $T, "
        "downscale-stabilization: $T, cpu-initialization-period: $T, initial-readiness-delay: "
        "$T}\"";
    static const char *const RECORDINGS[][3] = {
        {"k8s113-steady-load", "60s", OLD_CLUSTER},
        {"k8s113-replayed-traffic", "90s", OLD_CLUSTER},
        {"kind-request-rate", "",
         "hpa.yaml deployment.yaml http_rps.csv podcount.csv --column total_rps --observed "
         "pod_count"},
        {"flask-default-cpu", "",
         "hpa.yaml deployment.yaml cpu.csv replicas.csv --series deployment=hpa-flask-app "
         "--column cpu --recorded-replicas desired_replicas --recorded-as limit"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(RECORDINGS); i++) {
        Outcome outcome =
            shell(ctx, "cd '%s/%s' && T=%s && hpasim backtest %s --calibrate --json",
                  data_path(ctx, "observed"), RECORDINGS[i][0], RECORDINGS[i][1], RECORDINGS[i][2]);
        assert_status(outcome, 0);
        assert_true(json_number_in(outcome.out, "within_one_share") >= 0.95);
        assert_true(json_number_in(outcome.out, "mean_error") <
                    json_number_in(outcome.out, "uncalibrated.mean_error"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(agreement_is_weighted_by_time),
        TEST(ready_pods_are_scored_too),
        TEST(a_recording_that_cannot_vouch_is_named_with_the_cause),
        TEST(a_saving_has_a_range_that_is_narrower_where_a_recording_vouches),
        TEST(a_backtest_needs_observed_replicas),
        TEST(calibration_recovers_known_parameters_from_a_noisy_run),
        TEST(calibration_invents_nothing_where_there_is_nothing),
        TEST(the_cost_is_fitted_and_sticky_load_found_whatever_the_autoscaler_reads),
        TEST(the_life_of_connections_is_read_from_how_the_busiest_pod_calms_down),
        TEST(a_collapse_is_what_pods_served_at_their_limit),
        TEST(noise_is_no_collapse),
        TEST(a_warm_up_at_the_limit_is_no_collapse),
        TEST(a_warm_up_is_presumed_only_where_nothing_speaks_against_it),
        TEST(a_stated_start_up_stands_where_the_recording_is_too_coarse_to_deny_it),
        TEST(without_a_record_of_cpu_the_capacity_is_searched_for),
        TEST(calibrated_runs_follow_real_clusters_within_one_replica),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
