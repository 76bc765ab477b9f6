#include "sim/cli/argument_duration.h"

#include "sim/base/duration.h"
#include "sim/base/limits.h"

bool argument_duration(Context *ctx, const Arguments *arguments, const char *name, Seconds least,
                       Seconds *value)
{
    const char *text = argument_value(arguments, name);
    if (!text || (duration_parse(text, value) && *value >= least && *value <= LONGEST_RUN))
        return true;
    return fail(ctx, argument_origin(&ctx->arena, name),
                "\"%s\" is not a duration from %s to ten years, such as 90s or 7d", text,
                duration_format(&ctx->arena, least));
}
