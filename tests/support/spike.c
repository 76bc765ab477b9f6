#include "tests/support/spike.h"

#include "tests/support/inputs.h"

static const char MANIFEST[] =
    "apiVersion: autoscaling/v2\n"
    "kind: HorizontalPodAutoscaler\n"
    "metadata: {name: web}\n"
    "spec:\n"
    "  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}\n"
    "  minReplicas: 2\n"
    "  maxReplicas: 6\n"
    "  metrics:\n"
    "    - type: Resource\n"
    "      resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}\n";

void spike_write(Context *ctx, int days, int at, int length)
{
    const char *text = "time,rps\n";
    for (int second = 0; second < days * DAY; second += HOUR) {
        text = arena_printf(&ctx->arena, "%s%d,%d\n", text, SPIKE_START + second,
                            second == at ? 900 : 200);
        if (second == at)
            text = arena_printf(&ctx->arena, "%s%d,200\n", text, SPIKE_START + at + length);
    }
    write_file("web.yaml", MANIFEST);
    write_file("load.csv", text);
    write_file("pod.yaml",
               "apiVersion: apps/v1\n"
               "kind: Deployment\n"
               "metadata: {name: web}\n"
               "spec:\n"
               "  template:\n"
               "    spec: {containers: [{name: app, resources: {requests: {cpu: 1}}}]}\n");
}

const Scenario *spike_scenario(Context *ctx, const char *text)
{
    write_file("scenario.yaml", arena_printf(&ctx->arena, "version: 1\ntrace: load.csv\n%s", text));
    return scenario_of(ctx, "scenario.yaml");
}
