#include "tests/support/studies.h"

#define COMPARE "hpasim compare web.yaml --trace load.csv --capacity 100"
#define WINDOW "behavior.scaleDown.stabilizationWindowSeconds"

/* An hour at 1,200, which takes 12 pods at 100%. */
static Context *steady(void **state)
{
    write_cpu_hpa(*state, "web.yaml", "web", 60, "");
    write_file("load.csv", "seconds,rps\n0,1200\n1800,1200\n");
    return *state;
}

static Context *restless(void **state)
{
    write_cpu_hpa(*state, "web.yaml", "web", 60, "");
    generate_load(*state, "6h --step 10s --base 1000 --noise 25% --spike 3h,10m,3 --seed 1");
    return *state;
}

static void each_setpoint_costs_what_arithmetic_says(void **state)
{
    json_t *result = result_of(steady(state), 0, COMPARE " --vary setpoint=40%%..80%%:20%%");
    assert_int_equal(json_array_size(json_at(result, "variants")), 3);
    assert_string_equal(text_at(result, "variants.0.settings.setpoint"), "40%");
    assert_near(number_at(result, "variants.0.workloads.0.pod_hours"), 30, 0);
    assert_near(number_at(result, "variants.2.workloads.0.pod_hours"), 15, 0);
    assert_near(number_at(result, "baseline.workloads.0.pod_hours"), 20, 0);
    assert_true(json_is_true(json_at(result, "variants.1.baseline")));
    assert_true(json_is_false(json_at(result, "variants.1.pareto")));
    assert_true(json_is_true(json_at(result, "variants.2.pareto")));
}

static void the_table_and_the_csv_show_differences_from_the_baseline(void **state)
{
    Context *ctx = steady(state);
    Outcome outcome = shell(ctx, COMPARE " --vary setpoint=40%%,80%% --no-charts -o out");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "+50.0%");
    assert_contains(outcome.out, "setpoint=80% is the cheapest");
    assert_contains(read_file(ctx, "out/summary.md"), "-25.0%");
    outcome =
        shell(ctx, "awk -F, 'NR == 1 {for (i = 1; i <= NF; i++) at[$i] = i} "
                   "NR > 1 {print $at[\"setpoint\"], $at[\"pod_hours_change\"]}' out/compare.csv");
    assert_string_equal(outcome.out, "40% 10\n80% -5\n");
}

static void a_variant_that_the_baseline_beats_is_not_on_the_front(void **state)
{
    json_t *result = result_of(steady(state), 0, COMPARE " --vary setpoint=40%%,50%%");
    assert_true(json_is_false(json_at(result, "variants.1.pareto")));
    assert_true(json_is_true(json_at(result, "baseline.pareto")));
    Outcome outcome = shell(*state, COMPARE " --vary setpoint=40%%,50%% --no-charts -o out");
    assert_contains(outcome.out, "*  as given");
    assert_contains(outcome.out, "No variant is cheaper or safer");
}

static void several_keys_multiply_and_each_variant_equals_its_run(void **state)
{
    Context *ctx = restless(state);
    json_t *result =
        result_of(ctx, 0, COMPARE " --vary setpoint=50%%,70%% --vary " WINDOW "=0,60,600");
    json_t *run = result_of(ctx, 0,
                            "hpasim run web.yaml --trace load.csv --capacity 100 "
                            "--set setpoint=70%% --set " WINDOW "=60");
    assert_int_equal(json_array_size(json_at(result, "variants")), 6);
    assert_true(json_equal(json_at(result, "variants.4.workloads"), json_at(run, "workloads")));
    assert_contains(text_at(result, "warnings.0"), "first behavior");
}

/* The load swings between 1,200 and 800 each minute, which a window of 5 minutes sits out. */
static void the_headline_owns_up_to_another_risk_that_its_variant_multiplies(void **state)
{
    Context *ctx = steady(state);
    assert_status(shell(ctx,
                        "(echo seconds,rps; for m in $(seq 0 59); do echo $((m * 60)),$((1200 - "
                        "m %% 2 * 400)); done) >load.csv"),
                  0);
    const char *out = shell(ctx, COMPARE " --vary " WINDOW "=0 | tr '\\n' ' '").out;
    assert_contains(out, "is the cheapest with no more risk");
    assert_contains(out, "But it takes reversals from 0 to 58.");
}

static void the_threads_change_no_byte(void **state)
{
    assert_status(shell(restless(state),
                        "for n in 1 8; do " COMPARE " --vary setpoint=40%%..90%%:5%% --json "
                        "--jobs $n > $n.json; done; cmp 1.json 8.json"),
                  0);
}

static void a_difference_within_the_spread_of_the_phases_is_a_tie(void **state)
{
    Context *ctx = steady(state);
    /* The load doubles at 601 s. The next sync is 14, 4 or 9 s later, as the phase has it. */
    write_file("load.csv", "seconds,rps\n0,1200\n601,2400\n1800,2400\n");
    Outcome outcome =
        shell(ctx, COMPARE " --set sampling.ideal=true --vary pod.ready_after=35s,60s "
                           "| grep -E ' (35|60)s ' | head -2");
    assert_contains(outcome.out, "49s     tie");
    assert_contains(outcome.out, "1m 14s  +68.2%");
}

static void files_of_another_dialect_take_the_place_of_the_baselines(void **state)
{
    Context *ctx = steady(state);
    write_file("values.yaml", "autoscaling: {enabled: true, minReplicas: 1, maxReplicas: 50, "
                              "targetCPUUtilizationPercentage: 80}\n");
    write_cpu_hpa(ctx, "other.yaml", "other", 40, "");
    json_t *result =
        result_of(ctx, 0, COMPARE " --set maxReplicas=25 --vs values.yaml --vs other.yaml");
    assert_near(number_at(result, "variants.0.workloads.0.pod_hours"), 20, 0);
    assert_near(number_at(result, "variants.1.workloads.0.pod_hours"), 15, 0);
    assert_near(number_at(result, "variants.2.workloads.0.pod_hours"), 25, 0);
    assert_int_equal(json_array_size(json_at(result, "variants.2.workloads")), 1);
}

static void a_larger_pod_is_scored_by_what_it_serves(void **state)
{
    Context *ctx = steady(state);
    write_file("load.csv", "seconds,cores\n0,12\n1800,12\n");
    json_t *result = result_of(ctx, 0,
                               "hpasim compare web.yaml --trace load.csv --set "
                               "resources.requests.cpu=1 --vary resources.requests.cpu=1,2");
    assert_near(number_at(result, "variants.1.workloads.0.pod_hours"), 10, 0);
    assert_near(number_at(result, "variants.1.workloads.0.peak_utilization"), 0.6, 1e-9);
}

static void a_window_below_the_traces_step_is_warned_of(void **state)
{
    Context *ctx = steady(state);
    write_file("load.csv", "seconds,rps\n0,1200\n60,1200\n120,1200\n");
    assert_contains(shell(ctx, COMPARE " --vary " WINDOW "=30,600").err,
                    "shorter than the trace's step");
    assert_lacks(shell_ok(ctx, COMPARE " --vary " WINDOW "=60,600").err,
                 "shorter than the trace's step");
}

static void observed_replicas_bring_the_baselines_backtest(void **state)
{
    Context *ctx = steady(state);
    write_file("load.csv", "seconds,rps,pods\n0,1200,20\n1800,1200,24\n");
    Outcome outcome = shell(ctx, COMPARE " --column rps --observed pods --vary setpoint=70%%");
    assert_contains(outcome.out, "within one replica of the cluster 50%");
}

static void a_cluster_makes_the_price_of_nodes_the_cost(void **state)
{
    Context *ctx = steady(state);
    write_file("scenario.yaml",
               "version: 1\ntrace: load.csv\n"
               "workloads: [{name: web, manifests: [web.yaml], capacity: 100}]\n"
               "cluster: {pools: [{name: a, nodes: 4, cpu: 8, memory: 32Gi, price: 0.5}]}\n");
    json_t *result = result_of(ctx, 0,
                               "hpasim compare scenario.yaml --set resources.requests.cpu=1 "
                               "--vary cluster.pools.a.nodes=3,6");
    assert_string_equal(text_at(result, "cost"), "cost");
    assert_near(number_at(result, "variants.0.cluster.cost"), 1.5, 1e-9);
    assert_near(number_at(result, "variants.1.cluster.cost"), 3, 1e-9);
}

static void two_keys_are_drawn_as_heat_maps(void **state)
{
    Context *ctx = restless(state);
    require_program(ctx, "gnuplot");
    assert_status(
        shell(ctx, COMPARE
              " --vary setpoint=50%%,70%% --vary minReplicas=2,20 -o out && cd out "
              "&& ls overlay.svg variants.svg tradeoff.svg heatmap-cost.svg heatmap-risk.svg"),
        0);
}

static void a_bad_question_is_refused_before_any_work(void **state)
{
    static const char *const CASES[][2] = {
        {"", "nothing to compare"},
        {"--vary setpont=50%", "did you mean \"setpoint\""},
        {"--vary maxReplicas=10,1", "maxReplicas"},
        {"--vary minReplicas=2,20 --vary maxReplicas=30,10", "minReplicas=20 maxReplicas=10"},
        {"--vary setpoint=50% --vary setpoint=60%", "varied twice"},
        {"--vary setpoint=50% --risk overload", "unknown score"},
        {"--vary minReplicas=1..1000 --vary maxReplicas=1..1000 --vary replicas=1..1000",
         "1,000,000,000 variants"},
    };
    Context *ctx = steady(state);
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_usage_refused(ctx, arena_printf(&ctx->arena, COMPARE " -o out %s", CASES[i][0]),
                             CASES[i][1]);
    assert_status(shell(ctx, "test -e out"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_setpoint_costs_what_arithmetic_says),
        TEST(the_table_and_the_csv_show_differences_from_the_baseline),
        TEST(a_variant_that_the_baseline_beats_is_not_on_the_front),
        TEST(several_keys_multiply_and_each_variant_equals_its_run),
        TEST(the_headline_owns_up_to_another_risk_that_its_variant_multiplies),
        TEST(the_threads_change_no_byte),
        TEST(a_difference_within_the_spread_of_the_phases_is_a_tie),
        TEST(files_of_another_dialect_take_the_place_of_the_baselines),
        TEST(a_larger_pod_is_scored_by_what_it_serves),
        TEST(a_window_below_the_traces_step_is_warned_of),
        TEST(observed_replicas_bring_the_baselines_backtest),
        TEST(a_cluster_makes_the_price_of_nodes_the_cost),
        TEST(two_keys_are_drawn_as_heat_maps),
        TEST(a_bad_question_is_refused_before_any_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
