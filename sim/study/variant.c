#include "sim/study/variant.h"

#include "sim/base/duration.h"
#include "sim/base/text.h"
#include "sim/input/scenario/timetable.h"
#include "sim/scenario/autoscaler.h"
#include "sim/study/values.h"

bool variant_apply(Context *ctx, const Variant *variant, Inputs *inputs)
{
    *inputs = *variant->inputs;
    for (size_t i = 0; i < variant->setting_count; i++)
        if (!inputs_set(ctx, inputs, variant->settings[i].key, variant->settings[i].value))
            return false;
    return true;
}

size_t variant_counterpart(const Scenario *baseline, const Scenario *scenario, size_t index)
{
    for (size_t i = 0; i < baseline->workload_count; i++) {
        size_t other = (index + i) % baseline->workload_count;
        if (text_equal(baseline->workloads[other].name, scenario->workloads[index].name))
            return other;
    }
    return baseline->workload_count == scenario->workload_count ? index : SIZE_MAX;
}

static const Workload *counterpart(const Scenario *baseline, const Scenario *scenario, size_t index)
{
    size_t other = variant_counterpart(baseline, scenario, index);
    return other == SIZE_MAX ? NULL : &baseline->workloads[other];
}

static Milli cpu_request(const Workload *workload)
{
    return workload->pod.container_count > 0 ? workload->pod.containers[0].cpu_request
                                             : NO_QUANTITY;
}

/* Other files may infer another capacity for the same pod, as when they watch another metric. With
 * other requests, the pod is another. The baseline's own files are scored as `run` scores them. */
static bool takes_yardstick(const WorkloadInput *input, const Workload *own,
                            const Workload *yardstick)
{
    bool is_same_pod = cpu_request(own) <= 0 || cpu_request(own) == cpu_request(yardstick);
    return yardstick->capacity > 0 && !node_get(input->settings, "capacity") &&
           text_equal(yardstick->load_name, own->load_name) &&
           (own->capacity == 0 || (input->predecessor && is_same_pod));
}

static const Scenario *build(Context *ctx, const Variant *variant, const Scenario *baseline,
                             Inputs *inputs)
{
    const Scenario *built =
        variant_apply(ctx, variant, inputs) ? scenario_build(ctx, inputs) : NULL;
    if (!built || !baseline)
        return built;
    Workload *workloads =
        arena_copy(&ctx->arena, built->workloads, built->workload_count, sizeof *workloads);
    for (size_t i = 0; i < built->workload_count; i++) {
        const Workload *yardstick = counterpart(baseline, built, i);
        if (yardstick && takes_yardstick(&inputs->workloads[i], &workloads[i], yardstick))
            workloads[i].capacity = yardstick->capacity;
    }
    Scenario *scenario = arena_copy(&ctx->arena, built, 1, sizeof *built);
    scenario->workloads = workloads;
    return scenario;
}

const Scenario *variant_build(Context *ctx, const Variant *variant, const Scenario *baseline)
{
    return build(ctx, variant, baseline, &(Inputs){0});
}

bool sandbox_build(Sandbox *sandbox, const Variant *variant, const Scenario *baseline)
{
    *sandbox = (Sandbox){0};
    sandbox->scenario = build(&sandbox->ctx, variant, baseline, &sandbox->inputs);
    return sandbox->scenario != NULL;
}

RunResult sandbox_run(Sandbox *sandbox, Condition condition, const RunOptions *options)
{
    Context *ctx = &sandbox->ctx;
    return engine_run(ctx, condition_apply(&ctx->arena, sandbox->scenario, condition), options);
}

void sandbox_free(Sandbox *sandbox)
{
    context_free(&sandbox->ctx);
}

bool variant_is_valid(const Variant *variant, const Scenario *baseline)
{
    Sandbox sandbox;
    bool is_valid = sandbox_build(&sandbox, variant, baseline);
    sandbox_free(&sandbox);
    return is_valid;
}

/* A window of 0 on one side is nothing to resolve, unless it is a scale-down window taken away. */
static bool compares_short_window(const Seconds *own, const Seconds *other, Seconds step)
{
    for (int i = 0; i < WINDOW_KIND_COUNT; i++) {
        Seconds shorter = LESSER(own[i], other[i]);
        if (shorter == 0 && (i != WINDOW_DOWN || step <= HPA_DEFAULT_FLAGS.sync_period))
            shorter = GREATER(own[i], other[i]);
        if (own[i] != other[i] && shorter < step)
            return true;
    }
    return false;
}

static void check_workload(Context *ctx, const Scenario *baseline, const Scenario *scenario,
                           size_t index)
{
    const Workload *own = &scenario->workloads[index];
    const Workload *other = counterpart(baseline, scenario, index);
    if (!other)
        return;
    Seconds own_windows[WINDOW_KIND_COUNT], other_windows[WINDOW_KIND_COUNT];
    autoscaler_windows(own, &scenario->flags, own_windows);
    autoscaler_windows(other, &baseline->flags, other_windows);
    if (scenario->trace->rows > 1 &&
        compares_short_window(own_windows, other_windows, scenario->trace->step))
        warn(ctx, "window-below-step", NOWHERE,
             "a window being compared is shorter than the trace's step of %s; the trace hides the "
             "swings that such a window reacts to, so check with a finer one",
             duration_format(&ctx->arena, scenario->trace->step));

    if (own->autoscaler.hpa && other->autoscaler.hpa && own->autoscaler.hpa->has_behavior &&
        !other->autoscaler.hpa->has_behavior)
        assume(ctx, "an HPA with a behavior scales up by other rules than one without, even where "
                    "it sets only scaleDown");
    if (own->capacity > 0 && own->capacity == other->capacity && cpu_request(own) > 0 &&
        cpu_request(other) > 0 && cpu_request(own) != cpu_request(other))
        warn(ctx, "same-capacity", NOWHERE,
             "the CPU request of %s differs between variants, but a pod is taken to serve the same "
             "in all, as its workers, its drain rate or your `capacity` say; check that it would",
             own->name);
    if (own->load && other->load && !text_equal(own->load_name, other->load_name))
        warn(ctx, "other-load", NOWHERE,
             "%s is scored on \"%s\" in one variant and on \"%s\" in another; set `load` to one",
             own->name, other->load_name, own->load_name);
}

bool variant_check(Context *ctx, const Variant *variant, const Scenario *baseline)
{
    Sandbox sandbox;
    bool is_valid = sandbox_build(&sandbox, variant, baseline);
    for (size_t i = 0; is_valid && i < sandbox.scenario->workload_count; i++)
        check_workload(&sandbox.ctx, baseline, sandbox.scenario, i);
    context_absorb(ctx, &sandbox.ctx, SEVERITY_ASSUMPTION);
    sandbox_free(&sandbox);
    return is_valid;
}

bool variant_sets(const Variant *variant, const char *key)
{
    for (size_t i = 0; i < variant->setting_count; i++)
        if (text_equal(variant->settings[i].key, key))
            return true;
    return false;
}

const char *variant_label(Arena *arena, const Variant *variant)
{
    Words words = {0};
    if (variant->name)
        LIST_ADD(arena, words, variant->name);
    for (size_t i = 0; i < variant->setting_count; i++)
        LIST_ADD(arena, words,
                 arena_printf(arena, "%s=%s", variant->settings[i].key,
                              value_text(arena, variant->settings[i].value)));
    return words.count > 0 ? text_join_by(arena, words, " ") : "baseline";
}

/* An override that restates a value leaves an edited copy of the manifest, equal to the first. */
static bool workloads_match(Context *ctx, const Inputs *own, const Inputs *other, size_t index)
{
    const WorkloadInput *a = &own->workloads[index], *b = &other->workloads[index];
    const Dialect *dialect = a->source.dialect;
    return dialect == b->source.dialect && node_equal(a->settings, b->settings) &&
           node_equal(own->resolved[index].manifest, other->resolved[index].manifest) &&
           (!dialect ||
            node_equal(dialect->export(ctx, &a->source), dialect->export(ctx, &b->source)));
}

bool variant_matches(const Variant *variant, const Inputs *other)
{
    if (variant->inputs != other)
        return false;
    Sandbox own;
    bool matches =
        sandbox_build(&own, variant, NULL) && node_equal(own.inputs.scenario, other->scenario);
    for (size_t i = 0; matches && i < other->workload_count; i++)
        matches = workloads_match(&own.ctx, &own.inputs, other, i);
    sandbox_free(&own);
    return matches;
}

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

static void review_event(Context *ctx, const EventEntry *entry, Seconds at, const Inputs *inputs,
                         const Inputs *baseline)
{
    const Node *file = node_get(entry->node, "apply");
    if (file && is_varied(&inputs->workloads[entry->workload], baseline))
        warn(ctx, "varied-then-applied", file->origin,
             "at %s this event replaces the HPA of %s with %s, so what is varied in that HPA "
             "counts only until then; remove the event to judge it over the whole run",
             duration_format(&ctx->arena, at), inputs->workloads[entry->workload].name, file->text);
}

void variant_warn_of_applies(Context *ctx, const Variant *variant, const Inputs *baseline,
                             const Scenario *scenario)
{
    Inputs inputs;
    Timetable timetable;
    Checkpoint mark = context_mark(ctx);
    bool is_read = has_apply(scenario) && variant_apply(ctx, variant, &inputs) &&
                   timetable_read(ctx, &inputs, scenario, &timetable);
    context_rewind(ctx, mark);
    for (size_t i = 0; is_read && i < timetable.occurrences.count; i++) {
        const Occurrence *occurrence = &timetable.occurrences.items[i];
        if (occurrence->at < scenario->duration)
            review_event(ctx, &timetable.entries.items[occurrence->entry], occurrence->at, &inputs,
                         baseline);
    }
}
