#include "sim/input/scenario/event_fields.h"

#include "sim/base/duration.h"
#include "sim/input/document/field.h"

bool event_check_keys(Context *ctx, const Node *event, const char *const *own, size_t count)
{
    static const char *const COMMON[] = {"name", "at", "for", "workload"};
    Words known = {0};
    for (size_t i = 0; i < count + LENGTH(COMMON); i++)
        LIST_ADD(&ctx->arena, known, i < count ? own[i] : COMMON[i - count]);
    return field_check_keys(ctx, event, "an event", known.items, known.count);
}

bool event_read_time(Context *ctx, const Scenario *scenario, const Node *event, Seconds *at,
                     Seconds *until)
{
    const char *text = NULL;
    Seconds length = NEVER;
    if (!field_require(ctx, event, "at", "say when it happens, as in `at: 2h`") ||
        !field_text(ctx, event, "at", &text) || !field_duration(ctx, event, "for", &length))
        return false;
    Origin origin = node_get(event, "at")->origin;
    if (!trace_parse_moment(ctx, scenario->trace, text, origin, at))
        return false;

    if (until)
        *until = length == NEVER ? NEVER : *at + length;
    else if (length != NEVER)
        return fail(ctx, node_get(event, "for")->origin,
                    "this event happens at one moment; remove `for`");
    if (*at >= scenario->duration)
        warn(ctx, "event-after-end", origin,
             "the event at %s never happens, as the run ends at %s; move it, or set `duration`",
             text, duration_format(&ctx->arena, scenario->duration));
    return true;
}

bool event_read_workload(Context *ctx, const Inputs *inputs, const Node *event, size_t *workload)
{
    const char *name = NULL;
    *workload = 0;
    if (!field_text(ctx, event, "workload", &name))
        return false;
    if (name)
        return inputs_find_workload(ctx, inputs, name, node_get(event, "workload")->origin,
                                    workload);
    return inputs->workload_count == 1 ||
           fail(ctx, event->origin,
                "the event does not say which workload it is for; add `workload: %s`",
                inputs->workloads[0].name);
}
