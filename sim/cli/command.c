#include "sim/cli/command.h"

#include "sim/base/duration.h"
#include "sim/base/limits.h"
#include "sim/base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

static const Argument *last_given(const Arguments *arguments, const char *name)
{
    for (size_t i = arguments->given.count; i-- > 0;)
        if (text_equal(arguments->given.items[i].option->name, name))
            return &arguments->given.items[i];
    return NULL;
}

bool argument_given(const Arguments *arguments, const char *name)
{
    return last_given(arguments, name) != NULL;
}

const char *argument_value(const Arguments *arguments, const char *name)
{
    const Argument *argument = last_given(arguments, name);
    return argument ? argument->value : NULL;
}

Words argument_values(Arena *arena, const Arguments *arguments, const char *name)
{
    Words values = {0};
    for (size_t i = 0; i < arguments->given.count; i++)
        if (text_equal(arguments->given.items[i].option->name, name))
            LIST_ADD(arena, values, arguments->given.items[i].value);
    return values;
}

bool argument_integer(Context *ctx, const Arguments *arguments, const char *name, int64_t least,
                      int64_t most, int64_t *value)
{
    const char *text = argument_value(arguments, name);
    if (!text)
        return true;
    char *end;
    errno = 0;
    long long number = strtoll(text, &end, 10);
    if (end == text || *end || errno || number < least || number > most)
        return fail(ctx, argument_origin(&ctx->arena, name),
                    "\"%s\" will not do; give a whole number from %" PRId64 " to %" PRId64, text,
                    least, most);
    *value = number;
    return true;
}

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

Origin argument_origin(Arena *arena, const char *name)
{
    return (Origin){.file = arena_printf(arena, "--%s", name)};
}
