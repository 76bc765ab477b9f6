/* Inputs about nodes that once gave a wrong answer. They are made up, and in tests/cases/nodes. */
#include "sim/base/text.h"
#include "tests/support/clusters.h"

#include <stdlib.h>

#define SIZED "--set 'cluster.pools.ng={cpu: 3920m, memory: 14Gi}'"

static void copy_case(Context *ctx, const char *name)
{
    assert_status(shell(ctx, "cp '%s/%s'/* .", source_path(ctx, "tests/cases/nodes"), name), 0);
    write_file("steady.csv", "seconds,cpu\n0,4\n60,4\n");
}

static Outcome run(Context *ctx, const char *arguments)
{
    return shell_ok(ctx, "hpasim run %s --json --no-charts -o out", arguments);
}

static void a_machine_deployments_taint_holds_pods_off_however_it_is_written(void **state)
{
    Context *ctx = *state;
    copy_case(ctx, "eksctl-labels");
    copy_case(ctx, "capi-taints");
    Outcome in_spec = run(ctx, "plain.yaml spec.yaml --trace steady.csv");
    Outcome annotated = run(ctx, "plain.yaml annotated.yaml --trace steady.csv");
    assert_contains(in_spec.err, "batch has a taint that it does not tolerate");
    double pending = json_number_in(annotated.out, "cluster.pending_pod_seconds");
    assert_true(pending > 0);
    assert_near(json_number_in(in_spec.out, "cluster.pending_pod_seconds"), pending, 0);
}

static void selectors_on_spot_a_zone_or_the_architecture_fit_an_eksctl_group(void **state)
{
    static const char *const FILES[] = {"spot.yaml eks.yaml", "zone.yaml eks.yaml",
                                        "arm.yaml eks-arm.yaml"};
    Context *ctx = *state;
    copy_case(ctx, "eksctl-labels");
    for (size_t i = 0; i < LENGTH(FILES); i++) {
        Outcome outcome =
            run(ctx, arena_printf(&ctx->arena, "%s --trace drop.csv " SIZED, FILES[i]));
        assert_lacks(outcome.err, "warning");
        assert_true(json_number_in(outcome.out, "cluster.waits.longest_seconds") < 5 * MINUTE);
    }
}

static void an_autoscaling_groups_tag_acts_as_the_pools_flag(void **state)
{
    Context *ctx = *state;
    copy_case(ctx, "eksctl-labels");
    Outcome tagged = run(ctx, "plain.yaml eks-tags.yaml --trace drop.csv " SIZED);
    Outcome plain = run(ctx, "plain.yaml eks.yaml --trace drop.csv " SIZED);
    assert_near(json_number_in(tagged.out, "cluster.node_hours"), 1.72, 0.005);
    assert_near(json_number_in(plain.out, "cluster.node_hours"), 2.02, 0.005);
}

/* The load wants 15 cores from 5m on, and the NodePool may have 8. */
static void a_nodepool_on_the_command_line_limits_the_pods(void **state)
{
    Context *ctx = *state;
    copy_case(ctx, "karpenter-ignored");
    Outcome outcome = run(ctx, "app.yaml pool.yaml --trace load.csv");
    assert_near(json_number_in(outcome.out, "workloads.0.overloaded_seconds"), 25 * MINUTE, 0);
    assert_true(json_number_in(outcome.out, "cluster.waits.pod_seconds_by_reason.pool_at_maximum") >
                0);

    outcome = shell(ctx, "hpasim explain app.yaml pool.yaml --trace load.csv --at 20m");
    assert_contains(outcome.out, "the NodePool general has reached its limits");
    assert_contains(outcome.out, "--set limits.cpu=");

    outcome = shell(ctx, "hpasim validate --strict app.yaml pool.yaml");
    assert_status(outcome, 1);
    assert_contains(arena_printf(&ctx->arena, "%s%s", outcome.out, outcome.err),
                    "hold 7 of these pods");
}

static void real_flags_are_accepted_and_an_unknown_release_is_named(void **state)
{
    static const char *const CASES[][3] = {
        {"1.35.0", "max-node-startup-time=20m"},
        {"1.36.0", "salvo-scale-up-budget=2m"},
        {"1.34.0", "node-deletion-candidate-ttl=1h"},
        {"1.35.0", "scale-from-unschedulable=true"},
        {"1.34.0", "capacity-buffer-controller-enabled=true"},
        {"1.34.0", "parallel-drain=true"},
        {"1.34.0", "scale-up-from-zero=true"},
        {"1.34.0", "skip_headers=true"},
        {"1.34.0", "max-nodes-total=0"},
        {"1.30.0", "expander=least-nodes"},
        {"1.34.0", "scale-down-delay-after-add=500ms"},
        {"1.29.0", "v=4", "those of 1.30 stand in"},
        {"1.37.0", "v=4", "those of 1.36 stand in"},
    };
    Context *ctx = *state;
    copy_case(ctx, "eksctl-labels");
    copy_case(ctx, "real-flags");
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        assert_status(
            shell(ctx, "sed 's/TAG/v%s/; s/FLAG/%s/' ca.yaml >own.yaml", CASES[i][0], CASES[i][1]),
            0);
        Outcome outcome = run(ctx, "plain.yaml own.yaml --trace steady.csv " SIZED);
        if (CASES[i][2])
            assert_contains(outcome.err, CASES[i][2]);
        else
            assert_lacks(outcome.err, "warning");
    }
}

/* Two nodes grow to six, and the loops are 10 s apart. */
static void a_surge_under_zone_spread_is_ordered_one_node_a_loop(void **state)
{
    Context *ctx = *state;
    copy_case(ctx, "zone-spread");
    assert_lacks(run(ctx, "scenario.yaml").err, "warning");
    Words steps = text_split(&ctx->arena, nodes_csv_steps(ctx, "nodes"), ' ');
    assert_int_equal(steps.count, 5);
    long first = strtol(steps.items[1], NULL, 10);
    for (long i = 1; i < 5; i++)
        assert_string_equal(steps.items[i],
                            arena_printf(&ctx->arena, "%ld:%ld", first + 10 * (i - 1), 2 + i));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_machine_deployments_taint_holds_pods_off_however_it_is_written),
        TEST(selectors_on_spot_a_zone_or_the_architecture_fit_an_eksctl_group),
        TEST(an_autoscaling_groups_tag_acts_as_the_pools_flag),
        TEST(a_nodepool_on_the_command_line_limits_the_pods),
        TEST(real_flags_are_accepted_and_an_unknown_release_is_named),
        TEST(a_surge_under_zone_spread_is_ordered_one_node_a_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
