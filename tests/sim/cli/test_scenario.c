/* The scenario's keys, each by its effect on the timeline. Figures are worked out in
 * the comments. */
#include "tests/support/samples.h"

#define WEB "web.yaml --trace load.csv --capacity 100 "
#define INSTANT "--set sampling.delay=0s --set metrics.cpu.average_over=0s "

static void a_late_sample_describes_the_pods_as_they_were(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    Table timeline =
        timeline_of(ctx, WEB "--set sampling.delay=45s --set metrics.cpu.average_over=0s "
                             "--set 'pod={pending_for: 0s, ready_after: 0s}'");
    assert_near(timeline_at(&timeline, 630, "desired"), 4, 0);
    assert_near(timeline_at(&timeline, 645, "desired"), 16, 0);

    /* The four old pods still read 200%. The four new ones have no sample and count as 0. */
    assert_near(timeline_at(&timeline, 660, "ready"), 8, 0);
    assert_near(timeline_at(&timeline, 660, "reading"), 2, 0);
}

static void an_average_reaches_back_over_its_window(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    Table timeline = timeline_of(ctx, WEB "--set sampling.delay=0s --set maxReplicas=4 "
                                          "--set metrics.cpu.average_over=1m");
    assert_near(timeline_at(&timeline, 600, "reading"), 0.5, 0);
    assert_near(timeline_at(&timeline, 630, "reading"), 1.25, 0); /* half at 50%, half at 200% */
    assert_near(timeline_at(&timeline, 660, "reading"), 2, 0);
}

static void a_cpu_limit_caps_the_reading_but_not_the_demand(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    Table timeline = timeline_of(ctx, WEB INSTANT "--set resources.limits.cpu=600m");
    assert_near(timeline_at(&timeline, 600, "reading"), 1.2, 0);
    assert_near(timeline_at(&timeline, 600, "utilization"), 2, 0);
    timeline = timeline_of(ctx, WEB "--set resources.limits.cpu=600m --set sampling.ideal=true");
    assert_near(timeline_at(&timeline, 600, "reading"), 2, 0);
}

static void probes_set_the_start_up_time(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    Table timeline = timeline_of(
        ctx, WEB INSTANT "--set maxReplicas=8 --set 'template.spec.containers[0].readinessProbe="
                         "{initialDelaySeconds: 60, periodSeconds: 1, tcpSocket: {port: 80}}'");
    assert_near(timeline_at(&timeline, 600, "pending"), 4, 0);
    assert_near(timeline_at(&timeline, 660, "ready"), 4, 0);
    assert_near(timeline_at(&timeline, 675, "ready"), 8, 0);
}

static void capacity_follows_from_the_request_and_not_from_the_target(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    for (int target = 40; target <= 80; target += 40) {
        Table timeline = timeline_of(
            ctx, arena_printf(&ctx->arena,
                              "web.yaml load.csv --set setpoint=%d%% --set overload_at=50%% "
                              "--set 'metrics.cpu={column: rps, per_unit: 4m, idle: 100m}'",
                              target));
        assert_near(timeline_at(&timeline, 600, "needed"), 16, 0); /* 800 / (100 × 50%) */
    }
}

static void a_cost_finer_than_a_millicore_is_kept(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    Table timeline = timeline_of(ctx, "web.yaml load.csv --set metrics.cpu.per_unit=2.5m");
    assert_near(timeline_at(&timeline, 0, "reading"), 0.5, 0); /* 500m over two pods of 500m */
}

static void overload_is_null_when_the_capacity_is_unknown(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    Outcome outcome =
        shell(ctx, "hpasim run hpa.yaml load.csv --json --set 'metrics=[{type: External, "
                   "external: {metric: {name: lag}, target: {type: AverageValue, "
                   "averageValue: 100}}}]'");
    assert_near(json_number_in(outcome.out, "workloads.0.peak_replicas"), 8, 0);
    assert_contains(outcome.out, "\"overloaded_seconds\": null");
    assert_contains(outcome.err, "is replayed as recorded");
}

static void the_remedy_for_a_metric_with_no_column_works_as_typed(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    const char *command =
        "hpasim run hpa.yaml load.csv --capacity 100 --set 'metrics[1]={type: External, "
        "external: {metric: {name: a.b|c}, target: {type: Value, value: 900}}}' "
        "--set 'metrics[2]={type: Resource, resource: {name: memory, target: "
        "{type: Utilization, averageUtilization: 80}}}'";
    assert_refused(ctx, command, "--set 'metrics.a.b|c.column=COLUMN'");
    assert_status(shell(ctx,
                        "%s --set 'metrics.a.b|c.column=rps' --set metrics.memory.idle=300Mi "
                        "--set resources.requests.memory=512Mi",
                        command),
                  0);
}

static void a_charts_controller_is_told_from_the_scenarios(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file("values.yaml", "controller:\n  autoscaling: {enabled: false, maxReplicas: 3, "
                              "targetMemoryUtilizationPercentage: null}\n");
    Table timeline = timeline_of(
        ctx, "values.yaml load.csv --capacity 100 --set controller.autoscaling.enabled=true "
             "--set controller.sync-period=1m");
    assert_int_equal(timeline.rows, 60);
    assert_near(table_number(&timeline, 15, "replicas"), 3, 0);
}

static void a_share_without_its_percent_sign_gets_a_warning(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    assert_contains(shell(ctx, "hpasim run " WEB "--set 'expect=[unserved_share < 5]'").err,
                    "write 5%");
    assert_lacks(shell_ok(ctx, "hpasim run " WEB "--set 'expect=[peak_utilization < 2.5]'").err,
                 "write");
}

static void a_coarse_trace_gets_a_warning(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    assert_lacks(shell_ok(ctx, "hpasim run " WEB).err, "hides");
    assert_contains(shell(ctx, "hpasim run " WEB "--step 5m").err, "hides shorter spikes");
}

static void the_controllers_flags_take_effect(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    Table timeline = timeline_of(ctx, WEB INSTANT "--set controller.downscale-stabilization=1m");
    assert_near(timeline_at(&timeline, 1230, "replicas"), 16, 0);
    assert_near(timeline_at(&timeline, 1245, "replicas"), 4, 0);
    timeline = timeline_of(ctx, WEB "--set controller.horizontal-pod-autoscaler-sync-period=1m");
    assert_int_equal(timeline.rows, 60);
    timeline = timeline_of(ctx, WEB "--set controller.tolerance=4");
    assert_near(timeline_at(&timeline, 1185, "replicas"), 4, 0);
}

static void a_pause_drops_changes_and_a_restart_forgets_the_window(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    Table timeline =
        timeline_of(ctx, WEB INSTANT "--set 'events=[{at: 9m, for: 3m, pause: both}]'");
    assert_near(timeline_at(&timeline, 705, "replicas"), 4, 0);
    assert_string_equal(table_cell(&timeline, 705 / 15, "held_by"), "paused");
    assert_near(timeline_at(&timeline, 720, "replicas"), 8, 0);

    timeline = timeline_of(ctx, WEB INSTANT "--set 'events=[{at: 0s, pause: down}]'");
    assert_near(timeline_at(&timeline, 3585, "replicas"), 16, 0);

    /* The new controller records the count that it finds, and holds it for a window more. */
    timeline = timeline_of(ctx, WEB INSTANT "--set 'events=[{at: 24m, restart_controller: true}]'");
    assert_near(timeline_at(&timeline, 1725, "replicas"), 16, 0);
    assert_near(timeline_at(&timeline, 1740, "replicas"), 4, 0);
    assert_contains(read_file(ctx, "out/events.csv"), "1440,,web,restart,");
}

static void wrong_events_are_named(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    assert_refused(ctx, "hpasim run " WEB "--set 'events=[{at: 1m, replica: 3}]'", "replicas");
    assert_refused(ctx, "hpasim run " WEB "--set 'events=[{replicas: 3}]'", "at");
    assert_refused(ctx, "hpasim run " WEB "--set 'events=[{at: 1m}]'", "one thing");
    assert_refused(ctx, "hpasim run " WEB "--set 'events=[{at: 1m, metric_outage: cpus}]'",
                   "\"cpu\"");
    assert_refused(ctx, "hpasim run " WEB "--set 'events=[{at: 2026-01-01, replicas: 3}]'",
                   "a date");
    assert_contains(shell(ctx, "hpasim run " WEB "--set 'events=[{at: 2h, replicas: 3}]'").err,
                    "never happens");
}

static const char TWO_WORKLOADS[] =
    "version: 1\n"
    "trace: ../load.csv\n"
    "workloads:\n"
    "- {name: web, manifests: [../web.yaml], capacity: 100}\n"
    "- {name: api, manifests: [../web.yaml], capacity: 50, replicas: 30}\n"
    "events: [{at: 50m, workload: api, replicas: 40}]\n"
    "expect: ['api: peak_replicas == 40']\n";

static void several_workloads_run_side_by_side(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file("both/scenario.yaml", TWO_WORKLOADS);
    Outcome outcome = shell(ctx, "hpasim run both/scenario.yaml --set web:maxReplicas=9 --json");
    assert_status(outcome, 0);
    assert_near(json_number_in(outcome.out, "workloads.0.peak_replicas"), 9, 0);
    assert_near(json_number_in(outcome.out, "workloads.1.peak_replicas"), 40, 0);
    assert_int_equal(timeline_of(ctx, "both/scenario.yaml").rows, 480);
    assert_int_equal(timeline_of(ctx, "both/scenario.yaml --workload web").rows, 240);
    assert_contains(shell(ctx, "hpasim run both/scenario.yaml").out, "2 workloads over 1h");
}

static void later_files_and_options_override_the_scenario(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file("scenario.yaml", "trace: load.csv\n"
                                "workloads:\n"
                                "- manifests: [web.yaml]\n"
                                "  metrics: {cpu: {column: rps, per_unit: 5m}}\n");
    write_file("other.csv", "seconds,hits,misses\n0,300,1\n60,300,1\n");
    assert_status(shell(ctx, "sed 's/Utilization: 50/Utilization: 25/' hpa.yaml >tuned.yaml"), 0);
    Table timeline = timeline_of(ctx, "scenario.yaml tuned.yaml --trace other.csv --column hits");
    assert_near(timeline_at(&timeline, 0, "replicas"), 12, 0);
}

static void a_scenario_of_a_later_version_or_with_an_unknown_key_is_refused(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file("new.yaml", "version: 2\nworkloads: [{manifests: [web.yaml]}]\n");
    write_file("typo.yaml", "version: 1\nworkloads:\n- manifests: [web.yaml]\n  capasity: 3\n");
    assert_refused(ctx, "hpasim run new.yaml", "upgrade");
    assert_refused(ctx, "hpasim run typo.yaml", "typo.yaml:4");
}

static void a_setting_left_empty_gets_a_warning(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file("empty.yaml",
               "trace: load.csv\nevents:\nworkloads:\n- manifests: [web.yaml]\n  capacity:\n");
    Outcome outcome = shell(ctx, "hpasim run empty.yaml");
    assert_contains(outcome.err, "empty.yaml:5: warning: capacity has no value");
    assert_lacks(outcome.err, "events");
}

static void a_sidecar_without_a_request_makes_the_metric_fail(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    Table timeline =
        timeline_of(ctx, WEB "--set replicas=5 --set 'template.spec.containers[1]={name: proxy}'");
    assert_string_equal(table_cell(&timeline, 60, "scaling_active"), "FailedGetResourceMetric");
    assert_near(timeline_at(&timeline, 900, "replicas"), 5, 0);
    assert_contains(read_file(ctx, "out/summary.json"), "\\\"proxy\\\" has no cpu request");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_late_sample_describes_the_pods_as_they_were),
        TEST(an_average_reaches_back_over_its_window),
        TEST(a_cpu_limit_caps_the_reading_but_not_the_demand),
        TEST(probes_set_the_start_up_time),
        TEST(capacity_follows_from_the_request_and_not_from_the_target),
        TEST(a_cost_finer_than_a_millicore_is_kept),
        TEST(overload_is_null_when_the_capacity_is_unknown),
        TEST(the_remedy_for_a_metric_with_no_column_works_as_typed),
        TEST(a_charts_controller_is_told_from_the_scenarios),
        TEST(a_share_without_its_percent_sign_gets_a_warning),
        TEST(a_coarse_trace_gets_a_warning),
        TEST(the_controllers_flags_take_effect),
        TEST(a_pause_drops_changes_and_a_restart_forgets_the_window),
        TEST(wrong_events_are_named),
        TEST(several_workloads_run_side_by_side),
        TEST(later_files_and_options_override_the_scenario),
        TEST(a_scenario_of_a_later_version_or_with_an_unknown_key_is_refused),
        TEST(a_setting_left_empty_gets_a_warning),
        TEST(a_sidecar_without_a_request_makes_the_metric_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
