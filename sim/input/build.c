/* From the documents to a Scenario: the run's own settings here, the parts
 * in sim/input/scenario. */
#include "sim/input/inputs.h"

#include "sim/base/duration.h"
#include "sim/base/limits.h"
#include "sim/base/text.h"
#include "sim/input/cluster/read.h"
#include "sim/input/deploy/read.h"
#include "sim/input/deploy/strategy.h"
#include "sim/input/dialects/paasta/vocabulary.h"
#include "sim/input/document/field.h"
#include "sim/input/kubernetes/release.h"
#include "sim/input/scenario/columns.h"
#include "sim/input/scenario/events.h"
#include "sim/input/scenario/keys.h"
#include "sim/input/scenario/metrics.h"
#include "sim/input/scenario/pipeline.h"
#include "sim/input/scenario/quota.h"
#include "sim/input/scenario/workload.h"
#include "sim/input/trace/options.h"
#include "sim/scenario/reservation.h"

#include <math.h>

enum { LEGACY_PERIOD = 300 };

static const Key PRICE_ROWS[] = {
    {"core", "Of a requested core, per hour.", AS_NUMBER(Prices, core)},
    {"gib", "Of a requested GiB of memory, per hour.", AS_NUMBER(Prices, gib)},
};
static const KeySet PRICE_KEYS = {"prices", KEY_ROWS(PRICE_ROWS)};

static const Key CONTROLLER_ROWS[] = {
    {"sync-period", "Between syncs of an HPA.", AS_DURATION(Scenario, flags.sync_period),
     .least = 1},
    {"tolerance", "How far off its target a metric may be.", AS_SHARE(Scenario, flags.tolerance)},
    {"downscale-stabilization", "The scale-down window of an HPA that states none.",
     AS_DURATION(Scenario, flags.downscale_stabilization)},
    {"cpu-initialization-period", "For how long a new pod's CPU counts only once it is Ready.",
     AS_DURATION(Scenario, flags.cpu_initialization_period)},
    {"initial-readiness-delay", "Within this of its start, a pod that is not Ready never was.",
     AS_DURATION(Scenario, flags.initial_readiness_delay)},
    {"paasta-period", "Between runs of PaaSTA's own loop.", AS_DURATION(Scenario, legacy_period),
     .least = 1},
    {"phase", "The time of the first sync.", AS_DURATION(Scenario, phase)},
};
static const KeySet CONTROLLER_KEYS = {"controller", KEY_ROWS(CONTROLLER_ROWS),
                                       .pattern = "^(--)?horizontal-pod-autoscaler-"};

/* In the order in which a scenario is written. */
static const Key SCENARIO_ROWS[] = {
    {"version", "Of this file's format.", KEY_COUNT, .least = 1, .most = SCENARIO_VERSION},
    {"trace", "The recorded load; or {file, column, gaps, timezone, scale, from, to}.",
     SECTION(TRACE_KEYS), .shapes = OR_SCALAR | OR_LIST, .example = "load.csv"},
    {"sampling", "How often metrics-server samples CPU and memory: every 60s on AKS.",
     SECTION(SAMPLING_KEYS), .example = "{every: 15s}"},
    {"kubernetes", "The cluster's release, for the HPA rules that differ among them.", KEY_TEXT,
     .example = "\"1.34\""},
    {"controller", "The controller manager's --horizontal-pod-autoscaler-* flags.",
     SECTION(CONTROLLER_KEYS),
     .example = "{sync-period: 15s, tolerance: 0.1, downscale-stabilization: 5m}"},
    {"prices", "What a requested core and GiB cost for an hour.", SECTION(PRICE_KEYS),
     .example = "{core: 0.031611, gib: 0.004237}"},
    {"workloads", "What is scaled.", SECTION(WORKLOAD_KEYS), .shapes = OR_LIST},
    {"cluster", "Nodes and the cluster autoscaler. Without it there is always room.",
     SECTION(CLUSTER_KEYS),
     .example = "{pools: [{name: general, min: 1, max: 20, cpu: 3920m, memory: 14Gi}]}"},
    {"events", "What happens from outside.", SECTION(EVENT_KEYS), .shapes = OR_LIST,
     .example = "[{at: 2h, replicas: 2}, {at: 4h, for: 5m, metric_outage: cpu}]"},
    {"duration", "How long to simulate.", AS_DURATION(Scenario, duration), .least = 1},
    {"warmup", "Simulated but not scored.", AS_DURATION(Scenario, warmup), .example = "10m"},
    {"expect", "`hpasim run` exits 1 when one of these fails.", KEY_ANY, .shapes = OR_LIST,
     .example = "[overloaded_seconds <= 600, reversals < 100]"},
    {"paasta", "Which PaaSTA reads the files.", ONE_OF(ERA_NAMES)},
};
const KeySet SCENARIO_KEYS = {"the scenario", KEY_ROWS(SCENARIO_ROWS)};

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

static bool read_controller(Context *ctx, const Node *root, Scenario *scenario)
{
    const Node *release = node_get(root, "kubernetes");
    scenario->flags = HPA_DEFAULT_FLAGS;
    scenario->legacy_period = LEGACY_PERIOD;
    const Node *map = without_flag_prefixes(&ctx->arena, node_get(root, "controller"));
    if (!keys_read(ctx, map, &CONTROLLER_KEYS, scenario) ||
        (release &&
         !release_parse(ctx, node_text(release), release->origin, &scenario->flags.release)))
        return false;
    if (scenario->flags.tolerance >= 1)
        warn(ctx, "tolerance-too-wide", node_get(map, "tolerance")->origin,
             "a tolerance of %g%% lets no HPA scale down; for ten percent write 0.1 or 10%%",
             100 * scenario->flags.tolerance);
    return true;
}

bool inputs_read_flags(Context *ctx, const Inputs *inputs, HpaFlags *flags)
{
    Scenario scenario;
    bool ok = read_controller(ctx, inputs->scenario, &scenario);
    *flags = scenario.flags;
    return ok;
}

static bool read_length(Context *ctx, const Node *root, Scenario *scenario)
{
    Arena *arena = &ctx->arena;
    const Trace *trace = scenario->trace;
    scenario->duration = trace->duration;
    if (!keys_read(ctx, root, &SCENARIO_KEYS, scenario))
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

        /* Unquoted, "web: reversals < 20" is a map to YAML. */
        if (node_is(item, NODE_MAP) && item->count == 1 && node_text(node_item(item, 0)))
            text =
                arena_printf(&ctx->arena, "%s:%s", item->entries[0].key, node_item(item, 0)->text);
        if (!expectation_parse(ctx, text ? text : "", origin, scenario->cluster,
                               &expectations[i]) ||
            !inputs_settle_name(ctx, inputs, &expectations[i].workload, origin))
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

/* Only a deploy reads the strategy, but a mistake in an override of it must not reach a patch. */
static bool check_edited_strategies(Context *ctx, const Inputs *inputs)
{
    for (size_t i = 0; i < inputs->workload_count; i++) {
        const WorkloadInput *workload = &inputs->workloads[i];
        const Node *deployed = catalog_target(workload->catalog, &inputs->resolved[i].translation);
        if (workload->target && deployed &&
            node_at(workload->target, "spec.strategy") != node_at(deployed, "spec.strategy") &&
            !strategy_check(ctx, workload->target))
            return false;
    }
    return true;
}

static void warn_of_coarse_trace(Context *ctx, const Scenario *scenario)
{
    Arena *arena = &ctx->arena;
    bool has_metrics = false;
    for (size_t i = 0; i < scenario->workload_count; i++)
        has_metrics |= scenario->workloads[i].metric_count > 0;
    const Trace *trace = scenario->trace;
    if (has_metrics && trace->rows > 1 && trace->step > MINUTE)
        warn(
            ctx, "coarse-trace",
            (Origin){.file = trace->column_count ? trace->columns->file : NULL},
            "the trace has a sample every %s, which hides shorter spikes, so replicas and overload "
            "are understated; export it at a step of 1m or less if you can",
            duration_format(arena, trace->step));
}

static bool read_prices(Context *ctx, const Inputs *inputs, Prices *prices)
{
    *prices = DEFAULT_PRICES;
    return keys_read(ctx, node_get(inputs->scenario, "prices"), &PRICE_KEYS, prices);
}

static void assume_prices(Context *ctx, const Inputs *inputs, Prices prices)
{
    const Node *stated = node_get(inputs->scenario, "prices");
    bool has_core = node_get(stated, "core"), has_gib = node_get(stated, "gib");
    if (!has_core && !has_gib)
        assume(ctx, "a core costs %g an hour and a GiB %g, as in OpenCost's defaults (--price)",
               prices.core, prices.gib);
    else if (has_core != has_gib)
        assume(ctx, "a %s costs %g an hour, as in OpenCost's defaults (--price)",
               has_core ? "GiB" : "core", has_core ? prices.gib : prices.core);
}

bool inputs_read_prices(Context *ctx, const Inputs *inputs, Prices *prices)
{
    bool is_read = read_prices(ctx, inputs, prices);
    assume_prices(ctx, inputs, *prices);
    return is_read;
}

static bool has_requests(const Scenario *scenario)
{
    for (size_t i = 0; i < scenario->workload_count; i++)
        if (!isnan(
                reservation_price(pod_reservation(&scenario->workloads[i].pod), scenario->prices)))
            return true;
    return false;
}

static bool read_workloads(Context *ctx, Inputs *inputs, const Timetable *timetable,
                           Scenario *scenario)
{
    size_t count = inputs->workload_count;
    Workload *workloads = ARENA_ARRAY(&ctx->arena, Workload, count);
    Draft *drafts = ARENA_ARRAY(&ctx->arena, Draft, count);
    scenario->workloads = workloads;
    scenario->workload_count = count;
    for (size_t i = 0; i < count; i++)
        if (!workload_read(ctx, inputs, scenario, i, &workloads[i], &drafts[i]))
            return false;
    if (!events_read(ctx, inputs, timetable, drafts, scenario))
        return false;
    for (size_t i = 0; i < count; i++)
        metrics_finish(&drafts[i]);
    return quotas_read(drafts, count) && deploys_read(ctx, inputs, timetable, workloads);
}

const Scenario *scenario_build(Context *ctx, Inputs *inputs)
{
    const Node *root = inputs->scenario;
    Scenario *scenario = ARENA_NEW(&ctx->arena, Scenario);
    scenario->load_factor = 1;
    if (!read_prices(ctx, inputs, &scenario->prices) ||
        !sampling_read(ctx, node_get(root, "sampling"), &scenario->sampling) ||
        !read_controller(ctx, root, scenario) || !inputs_resolve(ctx, inputs) ||
        !check_obstacles(ctx, inputs) || !check_edited_strategies(ctx, inputs))
        return NULL;

    Timetable timetable;
    scenario->trace = columns_read(ctx, inputs);
    if (!scenario->trace || !read_length(ctx, root, scenario) ||
        !timetable_read(ctx, inputs, scenario, &timetable) ||
        !read_workloads(ctx, inputs, &timetable, scenario) ||
        !cluster_read(ctx, inputs, &timetable, scenario) ||
        !read_expectations(ctx, inputs, scenario))
        return NULL;
    warn_of_coarse_trace(ctx, scenario);
    if (has_requests(scenario))
        assume_prices(ctx, inputs, scenario->prices);
    return scenario;
}
