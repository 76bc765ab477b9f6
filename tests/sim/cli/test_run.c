/* `hpasim run`, from a manifest and a trace to its result. */
#include "tests/support/samples.h"

#define RUN "hpasim run web.yaml --trace load.csv --capacity 100 "

static void an_hpa_alone_runs_with_a_capacity(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    Table timeline = timeline_of(ctx, "hpa.yaml --trace load.csv --column rps --capacity 100");
    assert_int_equal(timeline.rows, 240);
    assert_near(timeline_at(&timeline, 0, "replicas"), 4, 0); /* 200 at 50 a pod */
    assert_near(timeline_at(&timeline, 0, "needed"), 2, 0);
    assert_near(timeline_at(&timeline, 0, "utilization"), 0.5, 0);
    assert_near(timeline_at(&timeline, 1185, "replicas"), 16, 0);
    assert_near(timeline_at(&timeline, 3585, "replicas"), 4, 0);
}

static void without_a_capacity_the_column_is_cores(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file("cores.csv",
               "time,used\n2026-03-02T00:00:00+01:00,3\n2026-03-02T00:01:00+01:00,3\n");
    Table timeline = timeline_of(ctx, "web.yaml cores.csv");
    assert_near(timeline_at(&timeline, 0, "replicas"), 12, 0);
    assert_near(timeline_at(&timeline, 0, "needed"), 6, 0);
    assert_string_equal(table_cell(&timeline, 1, "time"), "2026-03-01T23:00:15Z");
}

static void json_is_the_summary_file_and_nothing_else_is_printed(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    Outcome outcome = shell(ctx, RUN "--set pod_price=2 --json --no-charts -o out");
    assert_string_equal(outcome.out, read_file(ctx, "out/summary.json"));
    assert_near(json_number_in(outcome.out, "workloads.0.peak_replicas"), 16, 0);
    assert_near(json_number_in(outcome.out, "workloads.0.cost"),
                2 * json_number_in(outcome.out, "workloads.0.pod_hours"), 1e-9);
    assert_contains(outcome.out, "a new pod is Ready after 30s");
}

static void nothing_is_written_without_a_folder(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    Outcome outcome = shell(ctx, RUN);
    assert_contains(outcome.out, "pod_hours");
    assert_contains(outcome.out, "Assumptions");
    assert_lacks(outcome.out, "\033");
    assert_int_equal(paths_matching(ctx, "*").count, 4);
    assert_status(shell(ctx, "test $(" RUN "| wc -l) -le 36"), 0);
}

static void output_repeats_byte_for_byte(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "gnuplot");
    write_samples(ctx);
    assert_status(shell(ctx, RUN "-o out >first && mv out one && " RUN "-o out >second && "
                                 "test -s out/timeline.svg && diff -r one out && cmp first second"),
                  0);
}

static void an_unmet_expectation_exits_1(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    assert_status(shell(ctx, RUN "--set 'expect=[peak_replicas == 16, web:scale_ups>0]'"), 0);
    Outcome outcome = shell(ctx, RUN "--set 'expect=[peak_replicas < 16]'");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "UNMET  peak_replicas < 16");
}

static void each_mistake_gets_one_message_and_leaves_earlier_results_whole(void **state)
{
    static const char *const MISTAKES[][2] = {
        {"gone.yaml --trace load.csv", "gone.yaml"},
        {"web.yaml --trace gone.csv", "gone.csv"},
        {"web.yaml --trace empty.csv", "empty.csv"},
        {"web.yaml --trace text.csv", "text.csv:3"},
        {"web.yaml --trace negative.csv", "negative.csv:3"},
        {"web.yaml --trace load.csv --column rsp", "rps"},
        {"web.yaml", "--trace"},
        {"web.yaml --trace load.csv --set 'metrics[1]={type: Pods, pods: {metric: {name: lag}, "
         "target: {type: AverageValue, averageValue: 5}}}'",
         "\"lag\" has no column"},
        {"web.yaml --trace load.csv --set resources=null", "no cpu request"},
        {"hpa.yaml --trace load.csv", "--capacity"},
        {"web.yaml --trace load.csv --set maxReplica=3", "did you mean \"maxReplicas\""},
        {"web.yaml --trace load.csv --set ready_after=3s", "did you mean \"pod.ready_after\""},
        {"web.yaml --trace load.csv --set scaleDown.window=60",
         "did you mean \"behavior.scaleDown.stabilizationWindowSeconds\""},
        {"web.yaml --trace load.csv --set strategy.rollingUpdate.maxSurg=1", "maxSurge"},
        {"deployment.yaml --trace load.csv --set maxReplicas=3", "web has no autoscaler"},
        {"web.yaml --trace load.csv --set pod.ready=3s", "ready_after"},
        {"web.yaml --trace load.csv --set api:maxReplicas=3", "no workload \"api\""},
        {"web.yaml --trace load.csv --set maxReplicas", "KEY=VALUE"},
        {"web.yaml --trace load.csv --capacity 0", "above 0"},
        {"web.yaml --trace load.csv --capacity lots", "lots"},
        {"web.yaml --trace load.csv --capasity 3", "did you mean --capacity"},
        {"web.yaml --trace load.csv --cap 3", "unknown option --cap"},
        {"web.yaml --trace load.csv --set duration=4000d", "ten years"},
        {"web.yaml --trace load.csv --set warmup=1h", "warm-up"},
        {"web.yaml --trace load.csv --set 'expect=[pod_hour < 3]'", "pod_hours"},
        {"web.yaml --trace load.csv --set 'pod={pending_for: 9s, ready_after: 3s}'",
         "before it runs"},
    };
    Context *ctx = *state;
    write_samples(ctx);
    write_file("empty.csv", "");
    write_file("text.csv", "seconds,rps\n0,1\n60,lots\n120,1\n");
    write_file("negative.csv", "seconds,rps\n0,1\n60,-5\n120,1\n");
    assert_status(shell(ctx, RUN "--no-charts -o out && cp -r out before"), 0);
    for (size_t i = 0; i < LENGTH(MISTAKES); i++)
        assert_refused(ctx, arena_printf(&ctx->arena, "hpasim run %s -o out", MISTAKES[i][0]),
                       MISTAKES[i][1]);
    assert_status(shell(ctx, "diff -r before out"), 0);
}

static void the_real_request_traces_run(void **state)
{
    static const struct {
        const char *file, *column;
        double capacity, seconds;
    } TRACES[] = {
        {"nasa-http-1995-07-1m.csv", "requests", 20, 14 * DAY},
        {"nasa-http-1995-07-13-10s.csv", "requests", 5, DAY},
        {"worldcup98-1998-06-29-1m.csv", "count", 10000, 14 * DAY},
        {"azure-llm-2023-conv-1s.csv", "requests", 2, 3503},
        {"nab-elb-request-count-5m.csv", "value", 30, 14 * DAY + 40 * MINUTE},
    };
    Context *ctx = *state;
    write_samples(ctx);
    for (size_t i = 0; i < LENGTH(TRACES); i++) {
        Outcome outcome =
            shell(ctx, "hpasim run web.yaml --trace '%s/%s' --column %s --capacity %g --json",
                  data_path(ctx, "traces"), TRACES[i].file, TRACES[i].column, TRACES[i].capacity);
        assert_status(outcome, 0);
        assert_near(json_number_in(outcome.out, "workloads.0.pod_hours") * HOUR /
                        json_number_in(outcome.out, "workloads.0.mean_replicas"),
                    TRACES[i].seconds, 1e-3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_hpa_alone_runs_with_a_capacity),
        TEST(without_a_capacity_the_column_is_cores),
        TEST(json_is_the_summary_file_and_nothing_else_is_printed),
        TEST(nothing_is_written_without_a_folder),
        TEST(output_repeats_byte_for_byte),
        TEST(an_unmet_expectation_exits_1),
        TEST(each_mistake_gets_one_message_and_leaves_earlier_results_whole),
        TEST(the_real_request_traces_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
