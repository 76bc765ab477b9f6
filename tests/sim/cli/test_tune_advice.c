/* The default answer of `tune` is one that can be merged. `run` is the judge of each promise. */
#include "tests/support/studies.h"

#include <string.h>

#define TUNE "hpasim tune web.yaml load.csv --capacity 100"

static Context *noisy(void **state, const char *shape)
{
    write_cpu_hpa(*state, "web.yaml", "web", 50, "");
    generate_load(*state, shape);
    return *state;
}

static json_t *scores_of(Context *ctx, const char *files, const char *options)
{
    return json_at(result_of(ctx, 0, "hpasim run %s %s", files, options), "workloads.0");
}

/* `load` are the options of a tuning whose answer is in out/. A pod is Ready after `start` s. */
static void assert_holds_every_check(Context *ctx, const char *load, double held_out, int start)
{
    Arena *arena = &ctx->arena;
    const char *const checks[] = {
        "", "--scale 1.2", arena_printf(arena, "--set warmup=%.0f", held_out),
        arena_printf(arena, "--set pod.pending_for=10s --set pod.ready_after=%ds", 2 * start)};
    for (size_t i = 0; i < LENGTH(checks); i++) {
        const char *options = arena_printf(arena, "%s %s", load, checks[i]);
        json_t *before = scores_of(ctx, "web.yaml", options);
        json_t *after = scores_of(ctx, "web.yaml out/tuned.yaml", options);
        double allowed = i == 0 ? 1 : 1.05;
        assert_true(number_at(after, "pod_hours") <= number_at(before, "pod_hours"));
        assert_true(number_at(after, "overloaded_seconds") <=
                    allowed * number_at(before, "overloaded_seconds"));
        assert_true(number_at(after, "unserved_share") <=
                    allowed * number_at(before, "unserved_share"));
    }
}

static void assert_cautious(json_t *settings, double step)
{
    const char *key;
    json_t *value;
    assert_in_range(json_object_size(settings), 1, 3);
    json_object_foreach(settings, key, value)
    {
        assert_lacks(key, "scaleUp");
        if (strcmp(key, "setpoint") == 0)
            assert_true(strcmp(json_string_value(value), "80%") <= 0);
        if (strstr(key, "WindowSeconds"))
            assert_true(json_number_value(value) >= step);
        if (strstr(key, "policies"))
            assert_true(number_at(value, "0.periodSeconds") >= step);
    }
}

static json_t *assert_shippable(Context *ctx, const char *load, const char *options, double step,
                                int start)
{
    json_t *result =
        result_of(ctx, 0, "hpasim tune web.yaml %s %s --no-charts -o out", load, options);
    assert_cautious(json_at(result, "best.settings"), step);
    assert_int_equal(json_array_size(json_at(result, "contributions")),
                     json_object_size(json_at(result, "best.settings")));
    assert_holds_every_check(ctx, load, number_at(result, "search.holdout_from"), start);
    assert_status(shell(ctx, "grep FAIL out/summary.md"), 1);
    return result;
}

static void the_answer_holds_every_check_on_a_coarse_trace(void **state)
{
    Context *ctx = noisy(state, "4d --step 5m --base 1000 --daily 50% --noise 20% --seed 3");
    assert_shippable(ctx, "load.csv --capacity 100", "--budget 30", 300, 30);
}

static void the_answer_holds_every_check_on_real_traces_and_meets_a_surge_as_fast(void **state)
{
    Context *ctx = *state;
    copy_advice_cases(ctx);
    assert_shippable(ctx,
                     arena_printf(&ctx->arena, "%s --capacity 15 --trace-to 7d",
                                  data_path(ctx, "traces/nab-elb-request-count-5m.csv")),
                     "", 300, 35);
    const char *nasa = arena_printf(&ctx->arena, "%s --capacity 10 --trace-from 7d",
                                    data_path(ctx, "traces/nasa-http-1995-07-1m.csv"));
    json_t *result = assert_shippable(ctx, nasa, "", 60, 35);

    /* A window of an hour halves the reversals, so the calmer answer need cost no more
     * than that. */
    json_t *longer = scores_of(
        ctx, "web.yaml out/tuned.yaml --set behavior.scaleDown.stabilizationWindowSeconds=3600",
        nasa);
    assert_true(number_at(longer, "reversals") <=
                number_at(result, "best.workloads.0.reversals") / 2);
    assert_true(number_at(result, "calmer.workloads.0.pod_hours") <=
                number_at(longer, "pod_hours"));

    /* A higher target starts the surge with fewer pods, which may take one more sync to make up. */
    generate_load(ctx, "6h --base 80 --spike 3h,1h,3 --column requests");
    json_t *before = scores_of(ctx, "web.yaml", "load.csv --capacity 10");
    json_t *after = scores_of(ctx, "web.yaml out/tuned.yaml", "load.csv --capacity 10");
    assert_true(number_at(after, "overloaded_seconds") <=
                number_at(before, "overloaded_seconds") + 15);
}

static void values_get_no_behavior_that_their_chart_may_drop(void **state)
{
    static const char LOAD[] = "load.csv --capacity 120";
    Context *ctx = *state;
    write_file("values.yaml", "resources: {requests: {cpu: 500m}}\nautoscaling: {enabled: true, "
                              "minReplicas: 3, maxReplicas: 40, "
                              "targetCPUUtilizationPercentage: 60}\n");
    generate_load(ctx, "2d --base 1000 --daily 40% --noise 25% --seed 3");
    json_t *tuned =
        result_of(ctx, 0, "hpasim tune values.yaml %s --budget 150 --no-charts -o out", LOAD);
    assert_int_equal(json_array_size(json_at(tuned, "search.keys")), 2);
    assert_lacks(read_file(ctx, "out/tuned.yaml"), "behavior");
    assert_true(json_equal(json_at(tuned, "best.workloads.0"),
                           scores_of(ctx, "values.yaml out/tuned.yaml --set behavior=null", LOAD)));
}

/* Without a behavior every sync may double the count, and with one only every 15 s may. */
static void no_first_behavior_is_added_where_it_would_slow_scale_up(void **state)
{
    Context *ctx = noisy(state, "2h --step 1m --base 1000 --noise 20% --seed 3");
    json_t *usual = result_of(ctx, 0, TUNE " --budget 10");
    json_t *quick = result_of(ctx, 0, TUNE " --budget 10 --set controller.sync-period=5s");
    assert_contains(text_at(usual, "search.keys.2"), "scaleDown");
    assert_int_equal(json_array_size(json_at(quick, "search.keys")), 2);
}

/* A minimum of 8 would end the night's three minutes of shortage by one pod or two, and so pay for
 * a target of 80%, at which the day's one jump leaves 20 pods short. */
static void overload_does_not_move_from_the_night_to_the_peak(void **state)
{
    Context *ctx = *state;
    write_cpu_hpa(ctx, "web.yaml", "web", 50, "");
    write_file("load.csv",
               "seconds,rps\n0,50\n600,250\n660,50\n1800,250\n1860,50\n3000,250\n"
               "3060,50\n3600,180\n3900,350\n4200,650\n4500,1200\n4800,2200\n5100,4000\n"
               "9000,7000\n9300,4000\n14400,4000\n");
    const char *command = TUNE " --set maxReplicas=300";
    json_t *guarded = result_of(ctx, 0, "%s", command);
    json_t *timed = result_of(ctx, 0, "%s --require 'overloaded_seconds<=%.0f'", command,
                              number_at(guarded, "baseline.workloads.0.overloaded_seconds"));
    double usual = number_at(guarded, "baseline.workloads.0.unserved_share");
    assert_true(number_at(timed, "best.workloads.0.unserved_share") > 2 * usual);
    assert_true(number_at(guarded, "best.workloads.0.unserved_share") <= usual);
}

/* The baseline sits at its maximum and never reverses. The load turns 7 times in 8 hours. */
static void a_baseline_that_hardly_reverses_sets_no_hidden_limit(void **state)
{
    Context *ctx = *state;
    write_cpu_hpa(ctx, "web.yaml", "web", 50, "");
    write_file("load.csv", "seconds,rps\n0,3000\n3600,2000\n7200,3000\n10800,2000\n14400,3000\n"
                           "18000,2000\n21600,3000\n25200,2000\n");
    json_t *result = result_of(
        ctx, 0,
        TUNE " --set maxReplicas=25 --require 'overloaded_seconds<=0' --search maxReplicas=25,100"
             " --search setpoint=50%%,60%%");
    assert_near(number_at(result, "baseline.workloads.0.reversals"), 0, 0);
    assert_string_equal(text_at(result, "best.label"), "maxReplicas=100 setpoint=60%");
}

/* The baseline sits at its maximum through the sale, and reverses three times. The cheapest that
 * meets the requirement with any number of reversals costs about 33. */
static void a_sale_is_not_sized_by_the_baselines_few_reversals(void **state)
{
    Context *ctx = *state;
    copy_advice_cases(ctx);
    Outcome outcome = shell(
        ctx,
        "hpasim tune sale.yaml --trace %s --scale 3 --require 'overloaded_seconds<=60' --budget "
        "200 "
        "--search maxReplicas --search cluster.pools.general.max=12..60:4 --search setpoint --json",
        data_path(ctx, "traces/worldcup98-1998-06-29-1m.csv"));
    assert_status(outcome, 0);
    assert_near(json_number_in(outcome.out, "best.cluster.cost"), 33, 0.5);
    assert_true(json_number_in(outcome.out, "best.workloads.0.overloaded_seconds") <= 60);
}

/* 1,200 takes 12 pods, and 20% more takes 15. */
static void a_requirement_holds_under_stress_unless_the_baseline_misses_it_too(void **state)
{
    static const char COMMAND[] = TUNE " --require 'overloaded_seconds<=1m' --search maxReplicas=";
    Context *ctx = *state;
    write_cpu_hpa(ctx, "web.yaml", "web", 50, "");
    write_file("load.csv", "seconds,rps\n0,1200\n1800,1200\n");
    json_t *result = result_of(ctx, 0, "%s12,15,100", COMMAND);
    assert_string_equal(text_at(result, "best.label"), "maxReplicas=15");
    assert_contains(text_at(result, "bounds.0.unmet"), "with 20% more load");

    Outcome outcome = shell(ctx, "%s12,15 --set maxReplicas=10", COMMAND);
    assert_contains(outcome.out, "Set maxReplicas=12.");
    assert_contains(outcome.out, "no worse than today");
    assert_contains(outcome.out, "It has no margin");
}

/* The load halves once, so the shortest window saves 12 pods for 4 minutes, of 300 pod-hours. */
static void a_setting_that_buys_a_sliver_is_left_out(void **state)
{
    Context *ctx = *state;
    write_cpu_hpa(ctx, "web.yaml", "web", 50, "");
    write_file("load.csv", "seconds,rps\n0,2000\n60,2000\n18000,1000\n36000,1000\n");
    assert_string_equal(text_at(result_of(ctx, 0, TUNE), "best.label"), "setpoint=80%");
}

static void the_annotation_that_tune_names_lets_its_change_pass_a_strict_validation(void **state)
{
    Context *ctx = *state;
    write_cpu_hpa(ctx, "web.yaml", "web", 80, "");
    write_file("load.csv", "seconds,rps\n0,4000\n60,1000\n1800,1000\n");
    assert_status(shell(ctx, "hpasim validate web.yaml --strict"), 0);
    assert_status(shell(ctx, TUNE " --write --no-charts -o out"), 0);
    assert_contains(read_file(ctx, "out/summary.md"), "hpasim/ignore: behavior-changes-scale-up.");
    assert_status(shell(ctx, "hpasim validate web.yaml --strict"), 1);
    assert_status(
        shell(ctx, "hpasim validate web.yaml --strict --ignore behavior-changes-scale-up"), 0);
}

static void a_flapping_service_is_offered_a_calmer_and_a_safer_answer(void **state)
{
    Context *ctx = noisy(state, "3h --step 1m --base 1000 --noise 30% --seed 5");
    json_t *result = result_of(ctx, 0,
                               TUNE " --set setpoint=80%% --no-charts -o out"
                                    " --set behavior.scaleDown.stabilizationWindowSeconds=60");
    assert_true(number_at(result, "calmer.workloads.0.reversals") <=
                number_at(result, "best.workloads.0.reversals") / 2);
    assert_true(number_at(result, "safer.workloads.0.overloaded_seconds") <=
                number_at(result, "best.workloads.0.overloaded_seconds") / 2);
    assert_true(json_is_true(json_at(result, "calmer.stress.more_load.holds")));
    assert_contains(read_file(ctx, "out/summary.md"), "calmer");
}

static void the_calmer_answer_can_be_taken_as_a_patch(void **state)
{
    static const char OPTIONS[] = " --set setpoint=80% --budget 40";
    Context *ctx = noisy(state, "3h --step 1m --base 1000 --noise 30% --seed 5");
    json_t *offered = result_of(ctx, 0, TUNE "%s", OPTIONS);
    json_t *taken = result_of(ctx, 0, TUNE "%s --answer calmer --write", OPTIONS);
    assert_string_equal(text_at(taken, "answer"), "calmer");
    assert_true(json_equal(json_at(taken, "best"), json_at(offered, "calmer")));
    assert_true(json_equal(scores_of(ctx, "web.yaml", "load.csv --capacity 100"),
                           json_at(offered, "calmer.workloads.0")));

    write_file("load.csv", "seconds,rps\n0,1200\n1800,1200\n");
    json_t *steady = result_of(ctx, 0, TUNE " --answer calmer --budget 5");
    assert_string_equal(text_at(steady, "answer"), "cheapest");
    assert_contains(text_at(steady, "cautions.0"), "No clearly calmer answer");
}

/* Each hour the load doubles for ten minutes. Only dearer settings stay up, or have room for it. */
static void the_other_answers_may_cost_more_than_today_on_the_held_out_part(void **state)
{
    Context *ctx = *state;
    write_cpu_hpa(ctx, "web.yaml", "web", 80, "");
    assert_status(shell(ctx, "(echo seconds,rps; for h in $(seq 0 95); do echo $((h * 3600)),400; "
                             "echo $((h * 3600 + 3000)),800; done; echo 345600,400) >load.csv"),
                  0);
    json_t *result = result_of(ctx, 0, TUNE " --search minReplicas=2,10");
    assert_string_equal(text_at(result, "best.label"), "baseline");
    assert_string_equal(text_at(result, "calmer.label"), "minReplicas=10");
    assert_string_equal(text_at(result, "safer.label"), "minReplicas=10");
    assert_true(json_is_true(json_at(result, "safer.holdout.holds")));
}

/* 1,200 takes 12 pods, and 10 are allowed. */
static void a_maximum_that_starves_the_service_is_priced(void **state)
{
    Context *ctx = *state;
    write_cpu_hpa(ctx, "web.yaml", "web", 80, "");
    write_file("load.csv", "seconds,rps\n0,1200\n1800,1200\n");
    json_t *result = result_of(ctx, 0, TUNE " --set maxReplicas=10");
    assert_string_equal(text_at(result, "bounds.0.name"), "maxReplicas");
    assert_near(number_at(result, "bounds.0.monthly_saving"), (10 - 15) * 730, 1e-6);
    assert_near(number_at(result, "bounds.0.settings.maxReplicas"), 15, 0);

    /* At 2 pods it needs more than any maximum that is tried, and is still not told to stay. */
    const char *starved = shell(ctx, TUNE " --set maxReplicas=2 | tr '\\n' ' '").out;
    assert_contains(starved, "It needs more pods: it is overloaded for 1h of the 1h.");
    assert_contains(starved, "maxReplicas=8 would cost");
    assert_lacks(starved, "Keep");

    /* Where the night has a saving to give, the headline still says so. */
    write_file("load.csv", "seconds,rps\n0,1200\n1800,400\n7200,400\n");
    assert_contains(shell(ctx, TUNE " --set maxReplicas=10 --set setpoint=50%% | tr '\\n' ' '").out,
                    "It is short of pods at its maximum");
}

static void the_seed_does_not_move_the_default_answer(void **state)
{
    assert_status(shell(noisy(state, "1h --step 1m --base 1000 --noise 20% --seed 3"),
                        "for n in 0 1 2 3 4; do " TUNE
                        " --budget 15 --seed $n | cksum; done | uniq | wc -l"
                        " | grep -qx 1"),
                  0);
}

static void the_first_example_passes_its_own_checks(void **state)
{
    Outcome outcome =
        shell(*state, "hpasim tune %s", source_path(*state, "scenarios/first-week/scenario.yaml"));
    assert_status(outcome, 0);
    assert_lacks(outcome.out, "FAIL");
    assert_lacks(outcome.out, "Take care");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_answer_holds_every_check_on_a_coarse_trace),
        TEST(the_answer_holds_every_check_on_real_traces_and_meets_a_surge_as_fast),
        TEST(values_get_no_behavior_that_their_chart_may_drop),
        TEST(no_first_behavior_is_added_where_it_would_slow_scale_up),
        TEST(overload_does_not_move_from_the_night_to_the_peak),
        TEST(a_baseline_that_hardly_reverses_sets_no_hidden_limit),
        TEST(a_sale_is_not_sized_by_the_baselines_few_reversals),
        TEST(a_requirement_holds_under_stress_unless_the_baseline_misses_it_too),
        TEST(a_setting_that_buys_a_sliver_is_left_out),
        TEST(the_annotation_that_tune_names_lets_its_change_pass_a_strict_validation),
        TEST(a_flapping_service_is_offered_a_calmer_and_a_safer_answer),
        TEST(the_calmer_answer_can_be_taken_as_a_patch),
        TEST(the_other_answers_may_cost_more_than_today_on_the_held_out_part),
        TEST(a_maximum_that_starves_the_service_is_priced),
        TEST(the_seed_does_not_move_the_default_answer),
        TEST(the_first_example_passes_its_own_checks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
