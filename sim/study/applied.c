#include "sim/study/applied.h"

#include "sim/base/duration.h"
#include "sim/base/text.h"
#include "sim/input/document/field.h"
#include "sim/input/scenario/event_fields.h"

static bool has_apply(const Scenario *scenario)
{
    for (size_t i = 0; i < scenario->event_count; i++)
        if (scenario->events[i].kind == EVENT_APPLY)
            return true;
    return false;
}

static bool is_varied(const WorkloadInput *workload, const Inputs *baseline)
{
    for (size_t i = 0; i < baseline->workload_count; i++)
        if (text_equal(baseline->workloads[i].name, workload->name))
            return !node_equal(baseline->workloads[i].source.document, workload->source.document);
    return true;
}

static void review_event(Context *ctx, Context *scratch, const Node *event, const Inputs *inputs,
                         const Inputs *baseline, const Scenario *scenario)
{
    const Node *file = node_get(event, "apply");
    Seconds at;
    size_t index;
    if (file && file->text && event_read_time(scratch, scenario, event, &at, NULL) &&
        at < scenario->duration && event_read_workload(scratch, inputs, event, &index) &&
        is_varied(&inputs->workloads[index], baseline))
        warn(ctx, "varied-then-applied", file->origin,
             "at %s this event replaces the HPA of %s with %s, so what is varied in that HPA "
             "counts only until then; remove the event to judge it over the whole run",
             duration_format(&scratch->arena, at), inputs->workloads[index].name, file->text);
}

void applied_warn(Context *ctx, const Variant *variant, const Inputs *baseline,
                  const Scenario *scenario)
{
    Context scratch = {0};
    Inputs inputs;
    if (has_apply(scenario) && variant_apply(&scratch, variant, &inputs)) {
        const Node *events = field_items(&scratch.arena, inputs.scenario, "events");
        for (size_t i = 0; i < node_count(events); i++)
            review_event(ctx, &scratch, node_item(events, i), &inputs, baseline, scenario);
    }
    context_free(&scratch);
}
