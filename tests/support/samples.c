#include "tests/support/samples.h"

#include <string.h>

static const char HPA[] = "apiVersion: autoscaling/v2\n"
                          "kind: HorizontalPodAutoscaler\n"
                          "metadata: {name: web}\n"
                          "spec:\n"
                          "  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}\n"
                          "  maxReplicas: 50\n"
                          "  metrics:\n"
                          "  - type: Resource\n"
                          "    resource:\n"
                          "      name: cpu\n"
                          "      target: {type: Utilization, averageUtilization: 50}\n";

static const char DEPLOYMENT[] = "apiVersion: apps/v1\n"
                                 "kind: Deployment\n"
                                 "metadata: {name: web}\n"
                                 "spec:\n"
                                 "  template:\n"
                                 "    spec:\n"
                                 "      containers:\n"
                                 "      - name: app\n"
                                 "        resources: {requests: {cpu: 500m}, limits: {cpu: 1}}\n";

void write_samples(Context *ctx)
{
    const char *load = "seconds,rps\n";
    for (int at = 0; at < HOUR; at += MINUTE)
        load = arena_printf(&ctx->arena, "%s%d,%d\n", load, at, at >= 600 && at < 1200 ? 800 : 200);
    write_file("load.csv", load);
    write_file("hpa.yaml", HPA);
    write_file("deployment.yaml", DEPLOYMENT);
    write_file("web.yaml", arena_printf(&ctx->arena, "%s---\n%s", DEPLOYMENT, HPA));
}

Table timeline_of(Context *ctx, const char *arguments)
{
    assert_status(shell(ctx, "hpasim run %s --no-charts -o out", arguments), 0);
    return table_read(ctx, "out/timeline.csv", ',');
}

double timeline_at(const Table *timeline, Seconds seconds, const char *column)
{
    assert_near(table_number(timeline, (size_t)seconds / 15, "seconds"), (double)seconds, 0);
    return table_number(timeline, (size_t)seconds / 15, column);
}

void check_refused(Context *ctx, const char *command, const char *part, const char *file, int line)
{
    Outcome outcome = shell(ctx, "%s", command);
    check_status(outcome, 2, file, line);
    check_contains(outcome.err, part, true, file, line);
    check_contains(outcome.err + strcspn(outcome.err, "\n"), "error", false, file, line);
    _assert_string_equal(outcome.out, "", file, line);
}
