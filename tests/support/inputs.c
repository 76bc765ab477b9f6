#include "tests/support/inputs.h"

#include "sim/base/text.h"

Inputs inputs_of(Context *ctx, const char *paths)
{
    Inputs inputs;
    Words words = text_split(&ctx->arena, paths, ' ');
    if (!inputs_load(ctx, &words, &inputs))
        fail_msg("%s", diagnostics_text(ctx));
    return inputs;
}

const Scenario *scenario_of(Context *ctx, const char *paths)
{
    Inputs *inputs = ARENA_NEW(&ctx->arena, Inputs);
    *inputs = inputs_of(ctx, paths);
    const Scenario *scenario = scenario_build(ctx, inputs);
    if (!scenario)
        fail_msg("%s", diagnostics_text(ctx));
    return scenario;
}
