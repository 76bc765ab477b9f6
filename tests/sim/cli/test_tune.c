#include "tests/support/studies.h"

#define LOAD " --trace load.csv --capacity 100"
#define TUNE "hpasim tune web.yaml" LOAD

/* An hour at 1,200, which takes 12 pods at 100%. */
static Context *steady(void **state, int percent)
{
    write_cpu_hpa(*state, "web.yaml", "web", percent, "");
    write_file("load.csv", "seconds,rps\n0,1200\n1800,1200\n");
    return *state;
}

static Context *restless(void **state)
{
    write_cpu_hpa(*state, "web.yaml", "web", 40, "");
    generate_load(*state, "4h --step 30s --base 1000 --noise 15% --spike 2h,10m,2 --seed 1");
    return *state;
}

static void the_answer_is_the_smallest_change_and_stays_within_eighty_percent(void **state)
{
    json_t *result = result_of(steady(state, 60), 0, TUNE);
    assert_string_equal(text_at(result, "best.label"), "setpoint=80%");
    assert_near(number_at(result, "best.workloads.0.pod_hours"), 15, 0);
    assert_near(number_at(result, "monthly_saving"), (20 - 15) * 730, 1e-6);
    assert_near(number_at(result, "headroom.0.before"), 1 / 0.6 - 1, 1e-9);
    assert_near(number_at(result, "headroom.0.after"), 0.25, 1e-9);
    assert_true(json_is_null(json_at(result, "best.holdout")));
    Outcome outcome = shell(*state, TUNE);
    assert_contains(outcome.out, "3,650 pod-hours a month");
    assert_contains(outcome.out, "under four days");
}

static void naming_the_target_opens_its_whole_range(void **state)
{
    json_t *result = result_of(steady(state, 60), 0, TUNE " --search setpoint");
    assert_string_equal(text_at(result, "best.label"), "setpoint=90%");
    assert_string_equal(text_at(result, "search.on_edge.0"), "setpoint");
}

static void a_baseline_that_nothing_beats_is_kept(void **state)
{
    Outcome outcome = shell(steady(state, 90), TUNE " --budget 100");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "Keep the configuration as it is");
}

/* With scale-down off, the baseline's cost hangs on which peak a sync happens to see. */
static void the_baseline_wins_when_the_gain_is_a_tie(void **state)
{
    static const char KEYS[] = "web.yaml" LOAD " $o setpoint=70% $o minReplicas=20 "
                               "$o behavior.scaleUp.stabilizationWindowSeconds=120";
    Context *ctx = *state;
    write_cpu_hpa(ctx, "web.yaml", "web", 80,
                  "  behavior: {scaleDown: {selectPolicy: Disabled}}\n");
    generate_load(ctx, "4h --step 30s --base 1000 --noise 15% --spike 2h,10m,2 --seed 2");
    json_t *compared = result_of(ctx, 0, "o=--vary; hpasim compare %s", KEYS);
    assert_true(number_at(compared, "variants.0.workloads.0.pod_hours") <
                number_at(compared, "baseline.workloads.0.pod_hours"));
    assert_string_equal(text_at(compared, "variants.0.ties.0"), "pod_hours");
    json_t *tuned = result_of(ctx, 0, "o=--search; hpasim tune %s", KEYS);
    assert_string_equal(text_at(tuned, "best.label"), "baseline");
}

static void the_minimum_falls_only_when_it_is_named(void **state)
{
    Context *ctx = steady(state, 90);
    json_t *unnamed = result_of(ctx, 0, TUNE " --set minReplicas=30 --budget 100");
    json_t *named = result_of(ctx, 0, TUNE " --set minReplicas=30 --search minReplicas");
    assert_near(number_at(unnamed, "best.workloads.0.pod_hours"), 30, 0);
    assert_string_equal(text_at(named, "best.label"), "minReplicas=14");

    /* The price of leaving it alone is given all the same. */
    assert_string_equal(text_at(unnamed, "bounds.0.name"), "minReplicas");
    assert_near(number_at(unnamed, "bounds.0.monthly_saving"), (30 - 14) * 730, 1e-6);
}

static void overload_and_reversals_rise_only_when_a_requirement_allows(void **state)
{
    Context *ctx = restless(state);
    json_t *guarded = result_of(ctx, 0, TUNE " --budget 200");
    json_t *loose = result_of(ctx, 0, TUNE " --budget 200 --require 'overloaded_seconds<=30m'");
    double usual = number_at(guarded, "baseline.workloads.0.overloaded_seconds");
    assert_true(number_at(guarded, "best.workloads.0.overloaded_seconds") <= usual);
    assert_true(number_at(loose, "best.workloads.0.overloaded_seconds") > usual);
    assert_true(number_at(loose, "best.workloads.0.overloaded_seconds") <= 1800);
    assert_true(number_at(loose, "best.workloads.0.reversals") <=
                number_at(loose, "baseline.workloads.0.reversals"));
}

static void a_queue_is_not_made_cheaper_by_longer_waits(void **state)
{
    json_t *result = result_of(*state, 0, "hpasim tune %s --set duration=4h --search setpoint",
                               source_path(*state, "scenarios/keda-queue/scenario.yaml"));
    assert_contains(text_at(result, "search.limits.3"), "longest_wait_seconds");
    assert_true(number_at(result, "best.workloads.0.longest_wait_seconds") <=
                number_at(result, "baseline.workloads.0.longest_wait_seconds"));
}

static void an_answer_that_scales_up_more_slowly_says_so(void **state)
{
    Context *ctx = steady(state, 60);
    write_file("load.csv", "seconds,rps\n0,1200\n600,1900\n660,1200\n1200,1200\n");
    Outcome outcome = shell(ctx, TUNE " --search behavior.scaleUp.stabilizationWindowSeconds=120");
    assert_contains(outcome.out, "It scales up more slowly");
    assert_lacks(shell_ok(ctx, TUNE " --search setpoint").out, "more slowly");
}

static void another_aim_buys_safety_within_a_cost(void **state)
{
    json_t *result =
        result_of(steady(state, 60), 0,
                  TUNE " --search setpoint --minimize peak_utilization --require 'pod_hours<=30'");
    assert_string_equal(text_at(result, "best.label"), "setpoint=40%");
}

static void a_saving_that_fails_a_check_is_named_and_not_taken(void **state)
{
    /* Held at 14 pods, which serve 1,400 and not 1,440. */
    Context *ctx = steady(state, 60);
    const char *command = TUNE " --search maxReplicas=14,100";
    json_t *result = result_of(ctx, 0, "%s", command);
    assert_string_equal(text_at(result, "best.label"), "baseline");
    assert_string_equal(text_at(result, "bounds.0.kind"), "checks");
    assert_near(number_at(result, "bounds.0.monthly_saving"), (20 - 14) * 730, 1e-6);
    assert_contains(text_at(result, "bounds.0.unmet"), "with 20% more load");
    assert_contains(shell(ctx, "%s", command).out, "What stood in the way");
}

/* Ten pods serve 1,000 of 1,200 all day, so the run is given up within hours. */
static void a_candidate_that_was_stopped_early_still_shows_what_stood_in_the_way(void **state)
{
    json_t *result =
        result_of(steady(state, 60), 0, TUNE " --set duration=1d --search maxReplicas=10,100");
    assert_near(number_at(result, "search.stopped_early"), 1, 0);
    assert_near(number_at(result, "bounds.0.monthly_saving"), (20 - 10) * 730, 1e-6);
}

static void requirements_hold_on_the_held_out_part_too(void **state)
{
    /* On the last of five days the load jumps to 2,000, which takes 20 pods that are
     * there before. */
    Context *ctx = steady(state, 30);
    write_file("load.csv",
               "seconds,rps\n0,1200\n86400,1200\n172800,1200\n259200,1200\n345600,2000\n");
    json_t *result = result_of(ctx, 0, TUNE " --search setpoint --require 'overloaded_seconds<=0'");
    assert_string_equal(text_at(result, "best.label"), "setpoint=60%");
    assert_near(number_at(result, "search.holdout_from"), 3 * DAY, 0);
    assert_true(json_is_true(json_at(result, "search.holdout_vetoed")));
    assert_near(number_at(result, "best.workloads.0.pod_hours") -
                    number_at(result, "best.holdout.workloads.0.pod_hours"),
                20 * 72, 1e-6);
}

static void when_nothing_qualifies_the_nearest_miss_and_its_limit_are_named(void **state)
{
    Context *ctx = steady(state, 60);
    json_t *result =
        result_of(ctx, 1, TUNE " --search setpoint --require 'pod_hours<=13' --no-charts -o out");
    assert_true(json_is_null(json_at(result, "best")));
    assert_string_equal(text_at(result, "binding"), "pod_hours<=13");
    assert_near(number_at(result, "nearest_miss.workloads.0.pod_hours"), 14, 0);
    assert_status(shell(ctx, "test -e out/tuned.yaml"), 1);
    Outcome outcome =
        shell(ctx, TUNE " --set maxReplicas=10 --require 'overloaded_seconds<=0' --budget 20");
    assert_contains(outcome.out, "needs 12 pods, and its maximum is 10");
}

static void the_threads_change_no_byte(void **state)
{
    assert_status(
        shell(
            restless(state),
            "for n in 1 8; do " TUNE
            " --search setpoint,behavior --budget 150 --jobs $n --no-charts -o $n > $n.txt; done; "
            "cmp 1.txt 8.txt && cmp 1/summary.json 8/summary.json && cmp 1/tuned.yaml "
            "8/tuned.yaml"),
        0);
}

static void hopeless_candidates_are_stopped_early(void **state)
{
    Context *ctx = steady(state, 40);
    generate_load(ctx, "1d --step 2m --base 1000 --noise 20% --seed 1");
    assert_true(number_at(result_of(ctx, 0, TUNE " --search setpoint,behavior --budget 60"),
                          "search.stopped_early") > 0);
}

/* The work has begun once the signal is blocked. */
static void an_interruption_gives_the_best_so_far(void **state)
{
    Context *ctx = restless(state);
    Outcome outcome =
        shell(ctx, TUNE " --search setpoint,behavior --budget 200000 --jobs 1 --json & "
                        "until grep -q 'SigBlk.*2$' /proc/$!/status; do sleep 0.05; done; "
                        "sleep 0.3; kill -INT $!; wait $!");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "\"interrupted\": true");
    assert_true(json_number_in(outcome.out, "search.candidates") < 200000);
    assert_true(json_number_in(outcome.out, "best.workloads.0.pod_hours") > 0);
}

static void a_bad_request_is_refused_before_any_work(void **state)
{
    static const char *const CASES[][2] = {
        {"--require 'overloaded_second<=1'", "did you mean \"overloaded_seconds\""},
        {"--require 'api:reversals<=1'", "no workload \"api\""},
        {"--require 'longest_wait_seconds<=1'", "has no longest_wait_seconds"},
        {"--minimize cost", "has no cost"},
        {"--search setpont", "did you mean \"setpoint\""},
        {"--search request", "did you mean \"requests\""},
        {"--search requests", "no other CPU request to try"},
        {"--price cpu=1", "is no price"},
        {"--search pod.ready_after", "list some"},
        {"--search maxReplicas=1,50", "maxReplicas"},
        {"--answer calm", "did you mean \"calmer\""},
        {"--budget 0", "whole number"},
        {"--shard 1/2", "add --each"},
        {"--each --shard 3/2", "is no shard"},
    };
    Context *ctx = steady(state, 60);
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_usage_refused(ctx, arena_printf(&ctx->arena, TUNE " -o out %s", CASES[i][0]),
                             CASES[i][1]);
    assert_status(shell(ctx, "test -e out"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_answer_is_the_smallest_change_and_stays_within_eighty_percent),
        TEST(naming_the_target_opens_its_whole_range),
        TEST(a_baseline_that_nothing_beats_is_kept),
        TEST(the_baseline_wins_when_the_gain_is_a_tie),
        TEST(the_minimum_falls_only_when_it_is_named),
        TEST(overload_and_reversals_rise_only_when_a_requirement_allows),
        TEST(a_queue_is_not_made_cheaper_by_longer_waits),
        TEST(an_answer_that_scales_up_more_slowly_says_so),
        TEST(another_aim_buys_safety_within_a_cost),
        TEST(a_saving_that_fails_a_check_is_named_and_not_taken),
        TEST(a_candidate_that_was_stopped_early_still_shows_what_stood_in_the_way),
        TEST(requirements_hold_on_the_held_out_part_too),
        TEST(when_nothing_qualifies_the_nearest_miss_and_its_limit_are_named),
        TEST(the_threads_change_no_byte),
        TEST(hopeless_candidates_are_stopped_early),
        TEST(an_interruption_gives_the_best_so_far),
        TEST(a_bad_request_is_refused_before_any_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
