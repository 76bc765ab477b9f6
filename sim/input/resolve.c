/* From each workload's source to its translation, manifest and pod template. */
#include "sim/input/inputs.h"

static bool resolve(Context *ctx, const WorkloadInput *workload, Resolved *resolved)
{
    const Source *source = &workload->source;
    resolved->translation = (Translation){.replicas = NO_COUNT};
    if (source->dialect &&
        !source->dialect->translate(ctx, source, workload->settings, &resolved->translation))
        return false;

    resolved->manifest =
        resolved->translation.target ? resolved->translation.target : workload->target;
    if (!resolved->manifest)
        resolved->manifest = catalog_target(workload->catalog, &resolved->translation);
    if (resolved->manifest)
        resolved->template = catalog_pod_template(workload->catalog, resolved->manifest);
    return true;
}

bool inputs_resolve(Context *ctx, Inputs *inputs)
{
    Resolved *resolved = ARENA_ARRAY(&ctx->arena, Resolved, inputs->workload_count);
    bool ok = true;
    for (size_t i = 0; i < inputs->workload_count; i++)
        ok &= resolve(ctx, &inputs->workloads[i], &resolved[i]);
    inputs->resolved = resolved;
    return ok;
}
