#include "sim/input/dialects/hpa/edit.h"

#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/dialects/hpa/defaults.h"
#include "sim/input/dialects/hpa/fields.h"
#include "sim/input/dialects/hpa/versions.h"
#include "sim/input/document/edit.h"
#include "sim/input/kubernetes/hpa.h"

#include <math.h>
#include <string.h>

/* A larger share without "%" is far more likely a percentage that lacks its sign. */
enum { LARGEST_BARE_SHARE = 4 };

static const char *const ROOTS[] = {"minReplicas", "maxReplicas", "behavior", "metrics",
                                    "scaleTargetRef"};

static const struct {
    const char *path;
    const HpaRules *defaults;
} DIRECTIONS[] = {
    {"behavior.scaleUp", &HPA_DEFAULT_SCALE_UP},
    {"behavior.scaleDown", &HPA_DEFAULT_SCALE_DOWN},
};

static const char *const RULE_KEYS[] = {
    "stabilizationWindowSeconds",
    "selectPolicy",
    "tolerance",
    "policies",
    "policies[0].type",
    "policies[0].value",
    "policies[0].periodSeconds",
};

static const Node *effective_metrics(Arena *arena, const Node *spec, Origin origin)
{
    const Node *metrics = node_get(spec, "metrics");
    return node_count(metrics) ? metrics : hpa_default_metrics(arena, origin);
}

/* Writes out the default list that `path` indexes, if the spec leaves it out. */
static const Node *with_indexed_list(Context *ctx, const Node *spec, const char *path,
                                     Origin origin)
{
    Arena *arena = &ctx->arena;
    if (text_after(path, "metrics[") && !node_count(node_get(spec, "metrics")))
        return node_with(ctx, spec, "metrics", hpa_default_metrics(arena, origin));
    for (size_t i = 0; i < LENGTH(DIRECTIONS); i++) {
        const char *list = arena_printf(arena, "%s.policies", DIRECTIONS[i].path);
        const char *rest = text_after(path, list);
        if (rest && *rest == '[' && !node_at(spec, list))
            return node_with(ctx, spec, list,
                             hpa_default_policies(arena, origin, DIRECTIONS[i].defaults));
    }
    return spec ? spec : node_new_map(arena, origin);
}

static EditResult set_path(Context *ctx, const Node **spec, const char *path, const Node *value)
{
    if (!schema_check_path(ctx, value->origin, HPA_SPEC_FIELDS[HPA_V2], "spec", path))
        return EDIT_FAILED;
    const Node *edited = with_indexed_list(ctx, *spec, path, value->origin);
    edited = edited ? node_with(ctx, edited, path, value) : NULL;
    if (!edited)
        return EDIT_FAILED;
    /* With no origin, the variants of a sweep share one warning. */
    if (node_get(edited, "behavior") && !node_get(*spec, "behavior"))
        warn(ctx, "first-behavior", NOWHERE,
             "this gives the HPA its first behavior, which changes scale-up too: by default it may "
             "add 4 pods or 100%% every 15s, where before it could double (or reach 4) at each "
             "sync, and it no longer rises to an earlier peak in the scale-down window");
    *spec = edited;
    return EDIT_DONE;
}

static const Node *percentage(Context *ctx, const Node *value)
{
    double share = 0;
    const char *shown = node_describe(&ctx->arena, value);
    if (!node_text(value) || !share_parse(value->text, &share) || share <= 0 ||
        share > INT32_MAX / 100)
        fail(ctx, value->origin, "the setpoint is %s; give a utilization such as 60%% or 0.6",
             shown);
    else if (share > LARGEST_BARE_SHARE && !strchr(value->text, '%'))
        fail(ctx, value->origin, "a setpoint of %s would be %g%%; write %g%% or %g", shown,
             share * 100, share, share / 100);
    else if (fabs(share * 100 - round(share * 100)) > 1e-6)
        fail(ctx, value->origin,
             "the setpoint is %g%%, but an HPA takes a whole percentage; round it", share * 100);
    else
        return node_integer(&ctx->arena, value->origin, (int64_t)round(share * 100));
    return NULL;
}

static const Node *quantity(Context *ctx, const Node *metric, const Node *value)
{
    Milli parsed = 0;
    if (node_text(value) && quantity_parse(value->text, &parsed) && parsed > 0)
        return value;
    fail(ctx, value->origin,
         "the setpoint is %s, but the target of %s is an amount; give a quantity above 0, such as "
         "30 or 500m",
         node_describe(&ctx->arena, value), hpa_metric_name(metric));
    return NULL;
}

/* The name by which each metric's setpoint goes. */
static Words setpoint_keys(Arena *arena, const Node *metrics)
{
    const HpaMetricName *names = hpa_metric_names(arena, metrics);
    Words keys = {0};
    for (size_t i = 0; i < metrics->count; i++)
        LIST_ADD(
            arena, keys,
            arena_printf(arena, "%s.setpoint", names[i].alias ? names[i].alias : names[i].name));
    return keys;
}

/* How many metrics `key` could mean, and the last of them. A full name beats a container's. */
static size_t match_metrics(Arena *arena, const Node *metrics, const char *key, size_t *index)
{
    const HpaMetricName *names = hpa_metric_names(arena, metrics);
    Words keys = setpoint_keys(arena, metrics);
    size_t matches = 0;
    for (int loosely = 0; loosely <= 1 && !matches; loosely++) {
        for (size_t i = 0; i < keys.count; i++) {
            const char *known =
                loosely ? arena_printf(arena, "%s.setpoint", names[i].name) : keys.items[i];
            if (text_equal(key, known) || text_equal(key, "setpoint")) {
                *index = i;
                matches++;
            }
        }
    }
    return matches;
}

static EditResult set_setpoint(Context *ctx, const Node **spec, const char *key, const Node *value)
{
    Arena *arena = &ctx->arena;
    const Node *metrics = effective_metrics(arena, *spec, value->origin);
    size_t index = 0, matches = match_metrics(arena, metrics, key, &index);
    if (!matches)
        return EDIT_UNKNOWN_KEY;
    if (matches > 1) {
        Words keys = setpoint_keys(arena, metrics);
        fail(ctx, value->origin, "%s could mean any of %zu metrics; use %s", key, matches,
             text_equal(keys.items[0], keys.items[1])
                 ? "a path such as metrics[0].resource.target"
                 : text_join(arena, keys.items, keys.count, " or "));
        return EDIT_FAILED;
    }
    const Node *metric = node_item(metrics, index);
    HpaSource source = hpa_metric_source(metric);
    if (source == HPA_SOURCE_COUNT)
        return EDIT_DONE; /* reading the spec reports the metric */

    HpaTarget target = hpa_metric_target(metric);
    value = target == HPA_UTILIZATION ? percentage(ctx, value) : quantity(ctx, metric, value);
    if (!value)
        return EDIT_FAILED;
    return set_path(ctx, spec,
                    arena_printf(arena, "metrics[%zu].%s.target.%s", index, HPA_SOURCE_KEYS[source],
                                 HPA_TARGET_KEYS[target]),
                    value);
}

EditResult hpa_edit_spec(Context *ctx, const Node **spec, const char *key, const Node *value)
{
    if (text_equal(key, "setpoint") || text_ends_with(key, ".setpoint"))
        return set_setpoint(ctx, spec, key, value);

    const char *path = text_after(key, "spec.") ? text_after(key, "spec.") : key;
    const char *root = key_path_head(&ctx->arena, path);
    /* A scenario has `metrics` too, but there it is a map. */
    bool is_scenarios =
        text_after(key, "metrics.") || (text_equal(key, "metrics") && value->kind == NODE_MAP);
    if (is_scenarios || (path == key && text_index(root, ROOTS, LENGTH(ROOTS)) < 0))
        return EDIT_UNKNOWN_KEY;
    if (text_equal(path, "metrics"))
        value = hpa_metrics_nested(&ctx->arena, value);
    return set_path(ctx, spec, hpa_path_nested(&ctx->arena, path), value);
}

Words hpa_spec_keys(Arena *arena, const Node *spec)
{
    Words keys = setpoint_keys(arena, effective_metrics(arena, spec, NOWHERE));
    LIST_ADD(arena, keys, "setpoint");
    for (size_t i = 0; i < LENGTH(ROOTS); i++)
        LIST_ADD(arena, keys, ROOTS[i]);
    for (size_t i = 0; i < LENGTH(DIRECTIONS); i++)
        for (size_t j = 0; j < LENGTH(RULE_KEYS); j++)
            LIST_ADD(arena, keys, arena_printf(arena, "%s.%s", DIRECTIONS[i].path, RULE_KEYS[j]));
    return keys;
}
