/* Workers that hold a message for the length of a job. Figures are worked out in the comments;
 * the cases that name an upstream report are shaped after it. */
#include "tests/support/shop.h"

#include <math.h>

static void write_worker(Context *ctx, const char *spec, const char *load)
{
    write_file("worker.yaml",
               arena_printf(&ctx->arena,
                            "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: "
                            "{name: worker}, spec: {scaleTargetRef: {name: worker}, %s}}",
                            spec));
    write_file("load.csv", load);
}

#define WORKER "worker.yaml load.csv --set duration=1h --set metrics.jobs.arrivals=load "

/* A message every 10 s that takes 95 s makes 9.5 in flight, which the SQS scaler counts. */
static void messages_in_flight_hold_their_workers(void **state)
{
    Context *ctx = *state;
    write_worker(ctx,
                 "minReplicaCount: 1, triggers: [{type: aws-sqs-queue, name: jobs, metadata: "
                 "{queueLength: '1'}}]",
                 "seconds,load\n0,0.1\n");
    static const char *const WAYS[] = {"--set metrics.jobs.job_time=95s",
                                       "--set metrics.jobs.drain_per_pod=0.0105"};
    for (size_t i = 0; i < LENGTH(WAYS); i++) {
        timeline_of(ctx, arena_printf(&ctx->arena, WORKER "%s", WAYS[i]));
        assert_near(score(ctx, "mean_replicas"), 10, 0);
        assert_near(score(ctx, "overloaded_seconds") + score(ctx, "killed_jobs"), 0, 0);
    }
    timeline_of(
        ctx, WORKER
        "--set metrics.jobs.job_time=95s --set 'triggers[0].metadata.scaleOnInFlight=\"false\"'");
    assert_true(score(ctx, "scale_downs") > 0 && score(ctx, "killed_jobs") > 0);

    /* Short jobs are a fluid: 0.1 a second for half a second each. */
    Table timeline = timeline_of(ctx, WORKER "--set metrics.jobs.job_time=500ms");
    assert_near(timeline_at(&timeline, 600, "reading"), 0.05, 0);
}

/* kedacore/keda#356. One job of 15 minutes arrives at 180 s, and that poll wakes a pod, which takes
 * it at 210. The last active poll was at 180, so the count is 0 at 420 and the job is killed at
 * 450, whose poll begins the same 270 s again. */
static void a_job_that_outlasts_the_cool_down_is_killed_for_ever(void **state)
{
    Context *ctx = *state;
    const char *load = "seconds,load\n0,0\n120,0.0166667\n180,0\n";
#define RABBIT(protocol)                                                                           \
    "cooldownPeriod: 240, triggers: [{type: rabbitmq, name: jobs, metadata: {protocol: " protocol  \
    ", mode: QueueLength, value: '1'}}]"
    write_worker(ctx, RABBIT("amqp"), load);
    timeline_of(ctx, WORKER "--set metrics.jobs.job_time=15m");
    assert_near(score(ctx, "killed_jobs"), floor((3600.0 - 450) / 270) + 1, 0);
    write_worker(ctx, RABBIT("http"), load);
    timeline_of(ctx, WORKER "--set metrics.jobs.job_time=15m");
    assert_near(score(ctx, "killed_jobs"), 0, 0);
    assert_near(score(ctx, "longest_wait_seconds"), 30, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(messages_in_flight_hold_their_workers),
        TEST(a_job_that_outlasts_the_cool_down_is_killed_for_ever),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
