#include "tests/support/web.h"

static const char MANIFESTS[] =
    "apiVersion: apps/v1\n"
    "kind: Deployment\n"
    "metadata: {name: web}\n"
    "spec: {%s template: {metadata: {%s labels: {app: web}}, spec: {containers: [%s]}}}\n"
    "---\n"
    "apiVersion: autoscaling/v2\n"
    "kind: HorizontalPodAutoscaler\n"
    "metadata: {name: web}\n"
    "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, %s,\n"
    "  metrics: [%s],\n"
    "  behavior: %s}\n"
    "---\n"
    "%s\n";

static const char *or_else(const char *given, const char *otherwise)
{
    return given ? given : otherwise;
}

void web_write(Context *ctx, const Web *web)
{
    write_file(
        "web.yaml",
        arena_printf(&ctx->arena, MANIFESTS, or_else(web->spec, ""), or_else(web->pod, ""),
                     or_else(web->containers,
                             "{name: app, resources: {requests: {cpu: 500m, memory: 512Mi}}}"),
                     or_else(web->bounds, "minReplicas: 2, maxReplicas: 20"),
                     or_else(web->metrics, WEB_CPU(60)), or_else(web->behavior, "null"),
                     or_else(web->more, "")));
}
