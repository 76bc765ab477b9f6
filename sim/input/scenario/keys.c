#include "sim/input/scenario/keys.h"

#include "sim/base/text.h"
#include "sim/input/document/field.h"

static const char *const SCENARIO[] = {"version",   "trace",   "sampling", "controller",
                                       "workloads", "cluster", "events",   "duration",
                                       "warmup",    "expect",  "paasta"};
static const char *const SAMPLING[] = {"delay", "cpu_window", "ideal"};
static const char *const CONTROLLER[] = {"sync-period",
                                         "tolerance",
                                         "downscale-stabilization",
                                         "cpu-initialization-period",
                                         "initial-readiness-delay",
                                         "paasta-period",
                                         "phase"};
static const char *const WORKLOAD[] = {
    "name",      "manifests",         "replicas",      "pod",
    "load",      "capacity",          "metrics",       "overload_at",
    "pod_price", "rollout",           "service_time",  "paasta",
    "observed",  "recorded_replicas", "recorded_as",   "recorded_unit",
    "keda",      "observed_cpu",      "observed_ready"};
static const char *const POD[] = {"pending_for", "ready_after", "stops_after"};
static const char *const METRIC[] = {"column",       "per_unit", "idle",         "starting",
                                     "average_over", "arrivals", "drain_per_pod"};
static const char *const ACTIONS[] = {"replicas",           "apply",  "metric_outage", "pause",
                                      "restart_controller", "deploy", "promote",       "abort",
                                      "pause_rollout"};

const KeySet SCENARIO_KEYS = {"the scenario", SCENARIO, LENGTH(SCENARIO)};
const KeySet SAMPLING_KEYS = {"sampling", SAMPLING, LENGTH(SAMPLING)};
const KeySet CONTROLLER_KEYS = {"controller", CONTROLLER, LENGTH(CONTROLLER)};
const KeySet WORKLOAD_KEYS = {"a workload", WORKLOAD, LENGTH(WORKLOAD)};
const KeySet POD_KEYS = {"pod", POD, LENGTH(POD)};
const KeySet METRIC_KEYS = {"a metric", METRIC, LENGTH(METRIC)};
const KeySet EVENT_ACTIONS = {"an event", ACTIONS, LENGTH(ACTIONS)};

bool keys_contain(const KeySet *keys, const char *name)
{
    return text_index(name, keys->names, keys->count) >= 0;
}

bool keys_check(Context *ctx, const Node *map, const KeySet *keys)
{
    if (map && !field_check_keys(ctx, map, keys->where, keys->names, keys->count))
        return false;

    /* At the top, an empty key is a list with its items commented out. Below, it is a slip. */
    for (size_t i = 0; map && keys != &SCENARIO_KEYS && i < map->count; i++)
        if (map->entries[i].value->kind == NODE_NULL)
            warn(ctx, "empty-setting", map->entries[i].origin,
                 "%s has no value, so its default is used; give one, or remove the key",
                 map->entries[i].key);
    return true;
}
