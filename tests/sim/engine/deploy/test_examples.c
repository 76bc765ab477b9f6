/* What the examples in scenarios/ say of their variants. */
#include "tests/support/program.h"

static Outcome run(Context *ctx, const char *example, const char *options)
{
    return shell(ctx, "hpasim run '%s/%s/scenario.yaml' --json --set 'expect=[]' %s",
                 source_path(ctx, "scenarios"), example, options);
}

static double score(Outcome outcome, const char *path)
{
    assert_status(outcome, 0);
    return json_number_in(outcome.out, path);
}

#define SECONDS "workloads.0.rollout_seconds"
#define OVERLOAD "workloads.0.overloaded_seconds"

static void with_headroom_only_a_pause_over_the_whole_rollout_saves_time(void **state)
{
    Outcome never = run(*state, "canary-pause", "");
    Outcome analysis = run(*state, "canary-pause", "--set rollout.pause_hpa=analysis");
    Outcome rollout = run(*state, "canary-pause", "--set rollout.pause_hpa=rollout");

    /* Five waves of 30 s and an analysis of 900 s. The nodes take 6 minutes. */
    assert_near(score(rollout, SECONDS), 1050, 0);
    assert_true(score(never, SECONDS) > 1050 + 240);
    assert_true(score(analysis, SECONDS) > score(never, SECONDS));
    assert_true(score(never, "workloads.0.deploys.0.added_pod_wait_seconds") > 240);
    assert_near(score(never, "workloads.0.deploys.0.nodes_added"), 2, 0);
    assert_near(score(rollout, "workloads.0.deploys.0.nodes_added"), 0, 0);
    assert_near(score(rollout, "workloads.0.deploys.0.pause.catch_up_pods"), 2, 0);
    assert_near(score(rollout, "workloads.0.deploys.0.pause.catch_up_seconds"), 360 + 30, 25);
    assert_near(score(never, OVERLOAD) + score(analysis, OVERLOAD) + score(rollout, OVERLOAD), 0,
                0);
}

/* The load rises at 720; the analysis ends at 1530 and the promotion at 1650. */
static void without_headroom_each_second_of_pause_is_one_of_overload(void **state)
{
    const char *example = "canary-pause-no-headroom";
    double never = score(run(*state, example, ""), OVERLOAD);
    double analysis = score(run(*state, example, "--set rollout.pause_hpa=analysis"), OVERLOAD);
    double rollout = score(run(*state, example, "--set rollout.pause_hpa=rollout"), OVERLOAD);
    assert_near(analysis - never, 1530 - 720, 45);
    assert_near(rollout - never, 1650 - 720, 45);
    Outcome down =
        run(*state, example, "--set rollout.pause_hpa=rollout --set rollout.pause_direction=down");
    assert_near(score(down, OVERLOAD), never, 0);
}

static void a_big_bounce_with_no_node_to_be_had_is_stuck_for_that_reason(void **state)
{
    Outcome outcome = run(*state, "big-bounce", "--set cluster.pools.general.max=6");
    assert_contains(outcome.err, "\"web\" is stuck: the rollout waits for 12 pods to get a node");
    assert_contains(outcome.err, "\"worker\" is stuck");
    assert_near(score(outcome, "workloads.1.rollout_node_wait_seconds"), 35 * 60, 0);

    outcome = run(*state, "big-bounce",
                  "--set cluster.pools.general.max=6 --set bounce_margin_factor=0.5");
    assert_lacks(outcome.err, "stuck");
    assert_near(score(outcome, "cluster.peak_nodes"), 6, 0);
}

static void a_truthful_sample_window_keeps_start_up_cpu_from_the_hpa(void **state)
{
    Outcome outcome = run(*state, "startup-cpu", "--set sampling.cpu_window=2m");
    assert_near(score(outcome, "workloads.0.peak_replicas"), 10, 0);
    assert_near(score(outcome, SECONDS), 2 * 90, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(with_headroom_only_a_pause_over_the_whole_rollout_saves_time),
        TEST(without_headroom_each_second_of_pause_is_one_of_overload),
        TEST(a_big_bounce_with_no_node_to_be_had_is_stuck_for_that_reason),
        TEST(a_truthful_sample_window_keeps_start_up_cpu_from_the_hpa),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
