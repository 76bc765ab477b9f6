#include "sim/input/deploy/canary.h"

#include "sim/base/duration.h"
#include "sim/base/text.h"
#include "sim/input/document/field.h"

#include <string.h>

static const char *const THRESHOLD_TYPES[] = {"Percent", "Pods"};

static const SchemaField TEMPLATE_FIELDS[] = {
    {"templateName", SCHEMA_TEXT, .required = true},
    {"clusterScope"},
    {0},
};

/* A step's analysis has all of these but the first. */
static const SchemaField ANALYSIS_FIELDS[] = {
    {"startingStep", SCHEMA_INTEGER},
    {"templates", SCHEMA_OBJECT, .is_list = true, .fields = TEMPLATE_FIELDS},
    {"args"},
    {"dryRun"},
    {"measurementRetention"},
    {"analysisRunMetadata"},
    {0},
};

static const SchemaField SCALE_FIELDS[] = {
    {"weight", SCHEMA_INTEGER},
    {"replicas", SCHEMA_INTEGER},
    {"matchTrafficWeight"},
    {0},
};

static const SchemaField PAUSE_FIELDS[] = {{"duration"}, {0}};

static const SchemaField STEP_FIELDS[] = {
    {"setWeight", SCHEMA_INTEGER},
    {"setCanaryScale", SCHEMA_OBJECT, .fields = SCALE_FIELDS},
    {"pause", SCHEMA_OBJECT, .fields = PAUSE_FIELDS},
    {"analysis", SCHEMA_OBJECT, .fields = ANALYSIS_FIELDS + 1},
    {"experiment"},
    {"setHeaderRoute"},
    {"setMirrorRoute"},
    {"plugin"},
    {0},
};

static const SchemaField THRESHOLD_FIELDS[] = {
    {"type", SCHEMA_CHOICE, .required = true, .choices = THRESHOLD_TYPES,
     .choice_count = LENGTH(THRESHOLD_TYPES)},
    {"value", SCHEMA_INTEGER, .required = true},
    {0},
};

const SchemaField CANARY_FIELDS[] = {
    {"steps", SCHEMA_OBJECT, .is_list = true, .fields = STEP_FIELDS},
    {"maxSurge"},
    {"maxUnavailable"},
    {"analysis", SCHEMA_OBJECT, .fields = ANALYSIS_FIELDS},
    {"trafficRouting"},
    {"dynamicStableScale"},
    {"minPodsPerReplicaSet", SCHEMA_INTEGER},
    {"scaleDownDelaySeconds", SCHEMA_INTEGER},
    {"abortScaleDownDelaySeconds", SCHEMA_INTEGER},
    {"scaleDownDelayRevisionLimit", SCHEMA_INTEGER},
    {"replicaProgressThreshold", SCHEMA_OBJECT, .fields = THRESHOLD_FIELDS},
    {"canaryService"},
    {"stableService"},
    {"canaryMetadata"},
    {"stableMetadata"},
    {"antiAffinity"},
    {"pingPong"},
    {0},
};

/* For a field that the schema has found to be an integer. */
static Count count_or(const Node *map, const char *key, Count absent)
{
    const Node *node = node_get(map, key);
    return node ? (Count)node->number : absent;
}

bool canary_read_duration(Context *ctx, const Node *node, const char *key, Seconds *seconds)
{
    double exact = 0;
    if (!node)
        return true;
    if (!node->text || strpbrk(node->text, "dw") || !duration_parse_exact(node->text, &exact))
        return fail(ctx, node->origin,
                    "%s is %s; give a duration in s, m and h, such as 30s, 10m or 1h30m", key,
                    node_describe(&ctx->arena, node));
    *seconds = (Seconds)exact;
    return true;
}

static bool refuse_without_routing(Context *ctx, const Node *map, const char *key)
{
    return fail(ctx, node_entry(map, key)->origin,
                "%s needs trafficRouting, and Argo Rollouts refuses it without; add that or "
                "remove this",
                key);
}

static bool read_routing(Context *ctx, const Node *node, Canary *canary)
{
    TrafficRouting *routing = &canary->routing;
    const Node *stated = node_get(node, "trafficRouting");
    const Node *delay = node_get(node, "scaleDownDelaySeconds");
    routing->enabled = stated != NULL;
    if (!field_bool(ctx, node, "dynamicStableScale", &routing->dynamic_stable_scale) ||
        !field_count(ctx, stated, "maxTrafficWeight", 1, INT32_MAX, &canary->max_weight))
        return false;
    if (!stated && (delay || routing->dynamic_stable_scale))
        return refuse_without_routing(ctx, node,
                                      delay ? "scaleDownDelaySeconds" : "dynamicStableScale");
    if (delay && routing->dynamic_stable_scale)
        return fail(ctx, delay->origin,
                    "Argo Rollouts refuses scaleDownDelaySeconds beside dynamicStableScale; remove "
                    "one of them");

    routing->min_pods_per_set = count_or(node, "minPodsPerReplicaSet", 0);
    if (delay)
        routing->scale_down_delay = (Seconds)delay->number;
    const Node *abort_delay = node_get(node, "abortScaleDownDelaySeconds");
    if (abort_delay)
        routing->abort_scale_down_delay =
            abort_delay->number > 0 ? (Seconds)abort_delay->number : NEVER;
    else if (routing->dynamic_stable_scale)
        routing->abort_scale_down_delay = 0;
    return true;
}

static bool check_weight(Context *ctx, const Node *weight, const Canary *canary)
{
    return !weight || weight->number <= canary->max_weight ||
           fail(ctx, weight->origin, "a weight of %s is more than all the traffic; give 0 to %d",
                weight->text, canary->max_weight);
}

static bool read_scale(Context *ctx, const Node *node, const Canary *canary, CanaryStep *step)
{
    const Node *scale = node_get(node, "setCanaryScale");
    bool matches_weight = false;
    if (!canary->routing.enabled)
        return refuse_without_routing(ctx, node, "setCanaryScale");
    if (!field_bool(ctx, scale, "matchTrafficWeight", &matches_weight))
        return false;
    step->weight = matches_weight ? NO_COUNT : count_or(scale, "weight", NO_COUNT);
    step->replicas = matches_weight ? NO_COUNT : count_or(scale, "replicas", NO_COUNT);
    return check_weight(ctx, node_get(scale, "weight"), canary);
}

/* The one thing that a step does. Null, and reported, when it does none or several. */
static const Entry *action_of(Context *ctx, const Node *step)
{
    const Entry *action = NULL;
    for (size_t i = 0; i < step->count; i++) {
        const Entry *entry = &step->entries[i];
        if (entry->value->kind == NODE_NULL)
            continue;
        if (action) {
            fail(ctx, entry->origin, "this step has both %s and %s; begin each with \"- \"",
                 action->key, entry->key);
            return NULL;
        }
        action = entry;
    }
    if (!action)
        fail(ctx, step->origin, "this step does nothing; a pause with no end is `pause: {}`");
    return action;
}

static bool read_step(Context *ctx, const Node *node, const Canary *canary, CanaryStep *step,
                      const Entry **unmodelled)
{
    const Entry *action = action_of(ctx, node);
    if (!action)
        return false;
    int kind = text_index(action->key, STEP_NAMES, STEP_KIND_COUNT);
    if (kind < 0) {
        *unmodelled = *unmodelled ? *unmodelled : action;
        return true;
    }
    *step = (CanaryStep){(StepKind)kind, count_or(node, "setWeight", 0), .pause = NEVER};
    if (kind == STEP_SET_CANARY_SCALE)
        return read_scale(ctx, node, canary, step);
    return check_weight(ctx, node_get(node, "setWeight"), canary) &&
           canary_read_duration(ctx, node_at(node, "pause.duration"), "duration", &step->pause);
}

bool canary_read(Context *ctx, const Node *node, Canary *canary, const Entry **unmodelled)
{
    if (!read_routing(ctx, node, canary))
        return false;
    const Node *threshold = node_get(node, "replicaProgressThreshold");
    if (threshold)
        canary->progress_threshold =
            (Portion){count_or(threshold, "value", 0),
                      text_equal(node_text(node_get(threshold, "type")), "Percent")};
    canary->has_background = node_count(node_at(node, "analysis.templates")) > 0;
    canary->background_step = (size_t)count_or(node_get(node, "analysis"), "startingStep", 0);

    const Node *listed = node_get(node, "steps");
    CanaryStep *steps = ARENA_ARRAY(&ctx->arena, CanaryStep, node_count(listed));
    canary->steps = steps;
    canary->step_count = node_count(listed);
    bool valid = true;
    for (size_t i = 0; i < canary->step_count; i++)
        valid &= read_step(ctx, node_item(listed, i), canary, &steps[i], unmodelled);
    return valid;
}
