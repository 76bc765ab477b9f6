/* From the documents to a Scenario: the run's own settings here, the parts in sim/input/scenario.
 */
#include "sim/input/inputs.h"

#include "sim/base/duration.h"
#include "sim/base/limits.h"
#include "sim/base/text.h"
#include "sim/input/cluster/read.h"
#include "sim/input/deploy/read.h"
#include "sim/input/document/field.h"
#include "sim/input/scenario/columns.h"
#include "sim/input/scenario/events.h"
#include "sim/input/scenario/keys.h"
#include "sim/input/scenario/metrics.h"
#include "sim/input/scenario/workload.h"

enum { USUAL_DELAY = 15, USUAL_CPU_WINDOW = 15, LEGACY_PERIOD = 300 };

static bool read_sampling(Context *ctx, const Node *map, Sampling *sampling)
{
    *sampling = (Sampling){.delay = USUAL_DELAY, .cpu_window = USUAL_CPU_WINDOW};
    if (!keys_check(ctx, map, &SAMPLING_KEYS) ||
        !field_duration(ctx, map, "delay", &sampling->delay) ||
        !field_duration(ctx, map, "cpu_window", &sampling->cpu_window) ||
        !field_bool(ctx, map, "ideal", &sampling->ideal))
        return false;
    if (sampling->ideal)
        *sampling = (Sampling){.ideal = true};
    return true;
}

/* The flags may be pasted whole from a command line: --horizontal-pod-autoscaler-sync-period. */
static const Node *without_flag_prefixes(Arena *arena, const Node *map)
{
    if (!node_is(map, NODE_MAP))
        return map;
    Node *plain = node_new_map(arena, map->origin);
    for (size_t i = 0; i < map->count; i++) {
        Entry entry = map->entries[i];
        const char *undashed = text_after(entry.key, "--");
        const char *name =
            text_after(undashed ? undashed : entry.key, "horizontal-pod-autoscaler-");
        entry.key = name ? name : entry.key;
        node_put_entry(arena, plain, entry);
    }
    return plain;
}

static bool read_period(Context *ctx, const Node *map, const char *key, Seconds *period)
{
    return field_duration(ctx, map, key, period) &&
           (*period > 0 ||
            fail(ctx, node_get(map, key)->origin, "%s is 0; make it 1s or more", key));
}

static bool read_tolerance(Context *ctx, const Node *map, double *tolerance)
{
    if (!field_share(ctx, map, "tolerance", tolerance))
        return false;
    if (*tolerance >= 1)
        warn(ctx, "tolerance-too-wide", node_get(map, "tolerance")->origin,
             "a tolerance of %g%% lets no HPA scale down; for ten percent write 0.1 or 10%%",
             100 * *tolerance);
    return true;
}

static bool read_controller(Context *ctx, const Node *map, Scenario *scenario)
{
    HpaFlags *flags = &scenario->flags;
    *flags = HPA_DEFAULT_FLAGS;
    scenario->legacy_period = LEGACY_PERIOD;
    map = without_flag_prefixes(&ctx->arena, map);
    return keys_check(ctx, map, &CONTROLLER_KEYS) &&
           read_period(ctx, map, "sync-period", &flags->sync_period) &&
           read_tolerance(ctx, map, &flags->tolerance) &&
           field_duration(ctx, map, "downscale-stabilization", &flags->downscale_stabilization) &&
           field_duration(ctx, map, "cpu-initialization-period",
                          &flags->cpu_initialization_period) &&
           field_duration(ctx, map, "initial-readiness-delay", &flags->initial_readiness_delay) &&
           read_period(ctx, map, "paasta-period", &scenario->legacy_period) &&
           field_duration(ctx, map, "phase", &scenario->phase);
}

bool inputs_read_flags(Context *ctx, const Inputs *inputs, HpaFlags *flags)
{
    Scenario scenario;
    bool ok = read_controller(ctx, node_get(inputs->scenario, "controller"), &scenario);
    *flags = scenario.flags;
    return ok;
}

static bool read_length(Context *ctx, const Node *root, Scenario *scenario)
{
    Arena *arena = &ctx->arena;
    const Trace *trace = scenario->trace;
    scenario->duration = trace->duration;
    if (!read_period(ctx, root, "duration", &scenario->duration) ||
        !field_duration(ctx, root, "warmup", &scenario->warmup))
        return false;

    const Node *stated = node_get(root, node_get(root, "duration") ? "duration" : "trace");
    const char *duration = duration_format(arena, scenario->duration);
    if (scenario->duration > LONGEST_RUN)
        return fail(ctx, stated->origin,
                    "the run would last %s, past the limit of ten years; set a shorter `duration`, "
                    "or check the trace's times",
                    duration);
    if (scenario->warmup >= scenario->duration)
        return fail(ctx, node_get(root, "warmup")->origin,
                    "the warm-up leaves nothing of the run's %s to score; shorten it", duration);
    if (scenario->duration > trace->duration)
        assume(ctx, "the trace ends after %s, and its last sample holds until %s",
               duration_format(arena, trace->duration), duration);
    return true;
}

static bool read_expectations(Context *ctx, const Inputs *inputs, Scenario *scenario)
{
    const Node *items = field_items(&ctx->arena, inputs->scenario, "expect");
    Expectation *expectations = ARENA_ARRAY(&ctx->arena, Expectation, node_count(items));
    for (size_t i = 0; i < node_count(items); i++) {
        const Node *item = node_item(items, i);
        const char *text = node_text(item);
        Origin origin = items->entries[i].origin;
        size_t workload;

        /* Unquoted, "web: reversals < 20" is a map to YAML. */
        if (node_is(item, NODE_MAP) && item->count == 1 && node_text(node_item(item, 0)))
            text =
                arena_printf(&ctx->arena, "%s:%s", item->entries[0].key, node_item(item, 0)->text);
        if (!expectation_parse(ctx, text ? text : "", origin, scenario->cluster,
                               &expectations[i]) ||
            (expectations[i].workload &&
             !inputs_find_workload(ctx, inputs, expectations[i].workload, origin, &workload)))
            return false;
    }
    scenario->expectations = expectations;
    scenario->expectation_count = node_count(items);
    return true;
}

static bool check_obstacles(Context *ctx, const Inputs *inputs)
{
    for (size_t i = 0; i < inputs->workload_count; i++) {
        const Translation *translation = &inputs->resolved[i].translation;
        if (translation->obstacle && !node_at(inputs->workloads[i].settings, "replicas.column"))
            return fail(ctx, translation->obstacle_origin, "%s", translation->obstacle);
    }
    return true;
}

static void report_sampling(Context *ctx, const Inputs *inputs, const Scenario *scenario)
{
    Arena *arena = &ctx->arena;
    const Node *stated = node_get(inputs->scenario, "sampling");
    bool has_hpa = false, has_metrics = false;
    for (size_t i = 0; i < scenario->workload_count; i++) {
        has_hpa |= scenario->workloads[i].autoscaler.hpa != NULL;
        has_metrics |= scenario->workloads[i].metric_count > 0;
    }
    if (has_hpa && !scenario->sampling.ideal &&
        !(node_get(stated, "delay") && node_get(stated, "cpu_window")))
        assume(ctx, "metrics arrive %s late, and CPU is averaged over %s (sampling)",
               duration_format(arena, scenario->sampling.delay),
               duration_format(arena, scenario->sampling.cpu_window));

    const Trace *trace = scenario->trace;
    if (has_metrics && trace->rows > 1 && trace->step > MINUTE)
        warn(
            ctx, "coarse-trace",
            (Origin){.file = trace->column_count ? trace->columns->file : NULL},
            "the trace has a sample every %s, which hides shorter spikes, so replicas and overload "
            "are understated; export it at a step of 1m or less if you can",
            duration_format(arena, trace->step));
}

static bool read_workloads(Context *ctx, Inputs *inputs, Scenario *scenario)
{
    size_t count = inputs->workload_count;
    Workload *workloads = ARENA_ARRAY(&ctx->arena, Workload, count);
    Draft *drafts = ARENA_ARRAY(&ctx->arena, Draft, count);
    scenario->workloads = workloads;
    scenario->workload_count = count;
    for (size_t i = 0; i < count; i++)
        if (!workload_read(ctx, inputs, scenario, i, &workloads[i], &drafts[i]))
            return false;
    if (!events_read(ctx, inputs, drafts, scenario))
        return false;
    for (size_t i = 0; i < count; i++)
        metrics_finish(&drafts[i]);
    return deploys_read(ctx, inputs, scenario, workloads);
}

const Scenario *scenario_build(Context *ctx, Inputs *inputs)
{
    const Node *root = inputs->scenario;
    Scenario *scenario = ARENA_NEW(&ctx->arena, Scenario);
    scenario->load_factor = 1;
    if (!read_sampling(ctx, node_get(root, "sampling"), &scenario->sampling) ||
        !read_controller(ctx, node_get(root, "controller"), scenario) ||
        !inputs_resolve(ctx, inputs) || !check_obstacles(ctx, inputs))
        return NULL;

    scenario->trace = columns_read(ctx, inputs);
    if (!scenario->trace || !read_length(ctx, root, scenario) ||
        !read_workloads(ctx, inputs, scenario) || !cluster_read(ctx, inputs, scenario) ||
        !read_expectations(ctx, inputs, scenario))
        return NULL;
    report_sampling(ctx, inputs, scenario);
    return scenario;
}
