#include "sim/input/cluster/nodepool.h"

#include "sim/base/duration.h"
#include "sim/base/limits.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/field.h"
#include "sim/input/kubernetes/schedule.h"
#include "sim/input/kubernetes/schema.h"

#include <inttypes.h>
#include <string.h>

static const char *const POLICIES[POLICY_COUNT] = {
    [POLICY_WHEN_EMPTY] = "WhenEmpty",
    [POLICY_WHEN_UNDERUTILIZED] = "WhenEmptyOrUnderutilized",
    [POLICY_BALANCED] = "Balanced",
};
static const char *const REASONS[] = {
    [REASON_EMPTY] = "Empty", [REASON_UNDERUTILIZED] = "Underutilized", [REASON_COUNT] = "Drifted"};
static const char *const OPERATORS[] = {"In", "NotIn", "Exists", "DoesNotExist",
                                        "Gt", "Lt",    "Gte",    "Lte"};

#define REQUIRED .required = true
#define OBJECT(table) SCHEMA_OBJECT, .fields = (table)
#define CHOICE(names) SCHEMA_CHOICE, .choices = (names), .choice_count = LENGTH(names)

/* clang-format off */

static const SchemaField REQUIREMENT[] = {
    {"key",       SCHEMA_TEXT, REQUIRED},
    {"operator",  CHOICE(OPERATORS), REQUIRED},
    {"values",    SCHEMA_TEXT, .is_list = true},
    {"minValues", SCHEMA_INTEGER, .least = 1, .most = 50},
    {0},
};

static const SchemaField NODE_CLASS[] = {
    {"group", SCHEMA_TEXT, REQUIRED, .hint = "such as karpenter.k8s.aws"},
    {"kind",  SCHEMA_TEXT, REQUIRED, .hint = "such as EC2NodeClass"},
    {"name",  SCHEMA_TEXT, REQUIRED},
    {0},
};

static const SchemaField CLAIM[] = {
    {"nodeClassRef",           OBJECT(NODE_CLASS), REQUIRED, .hint = "with a group, kind and name"},
    {"requirements",           OBJECT(REQUIREMENT), .is_list = true},
    {"taints",                 SCHEMA_ANY, .is_list = true},
    {"startupTaints",          SCHEMA_ANY, .is_list = true},
    {"expireAfter",            SCHEMA_TEXT},
    {"terminationGracePeriod", SCHEMA_TEXT},
    {"kubelet",                SCHEMA_FOREIGN, .hint = "in v1 it belongs in the EC2NodeClass"},
    {0},
};

static const SchemaField METADATA[] = {
    {"labels",      SCHEMA_LABELS},
    {"annotations", SCHEMA_LABELS},
    {0},
};

static const SchemaField TEMPLATE[] = {
    {"metadata", OBJECT(METADATA)},
    {"spec",     OBJECT(CLAIM), REQUIRED},
    {0},
};

static const SchemaField BUDGET[] = {
    {"nodes",    SCHEMA_TEXT},
    {"reasons",  CHOICE(REASONS), .is_list = true},
    {"schedule", SCHEMA_TEXT},
    {"duration", SCHEMA_TEXT},
    {0},
};

static const SchemaField DISRUPTION[] = {
    {"consolidationPolicy", CHOICE(POLICIES)},
    {"consolidateAfter",    SCHEMA_TEXT},
    {"budgets",             OBJECT(BUDGET), .is_list = true},
    {0},
};

static const SchemaField SPEC[] = {
    {"template",   OBJECT(TEMPLATE), REQUIRED},
    {"disruption", OBJECT(DISRUPTION)},
    {"limits",     SCHEMA_ANY},
    {"weight",     SCHEMA_INTEGER, .least = 1, .most = 100},
    {"replicas",   SCHEMA_INTEGER},
    {0},
};

/* The first word of an override's key, and where it lies under `spec`. */
static const char *const HOMES[][2] = {
    {"consolidateAfter", "disruption."}, {"consolidationPolicy", "disruption."},
    {"budgets", "disruption."},          {"expireAfter", "template.spec."},
    {"requirements", "template.spec."},  {"terminationGracePeriod", "template.spec."},
    {"taints", "template.spec."},        {"disruption", ""},
    {"limits", ""},                      {"weight", ""},
};

/* clang-format on */

bool nodepool_is(const Object *object)
{
    const char *version = node_text(node_get(object->root, "apiVersion"));
    return (text_equal(object->kind, "NodePool") || text_equal(object->kind, "Provisioner")) &&
           version && text_after(version, "karpenter.sh/");
}

/* Whole numbers, each with one of `units`. */
static bool is_api_duration(const char *text, const char *units)
{
    do {
        size_t digits = strspn(text, "0123456789");
        if (digits == 0 || !text[digits] || !strchr(units, text[digits]))
            return false;
        text += digits + 1;
    } while (*text);
    return true;
}

static bool read_duration(Context *ctx, const Node *map, const char *key, bool may_be_never,
                          Seconds *value)
{
    const Node *node = node_get(map, key);
    if (node && may_be_never && text_equal(node->text, "Never"))
        *value = NEVER;
    else if (node && (!is_api_duration(node->text, "hms") || !duration_parse(node->text, value)))
        return fail(ctx, node->origin,
                    "%s is \"%s\"; give hours, minutes and seconds, as in 1h30m%s", key, node->text,
                    may_be_never ? ", or Never" : "");
    return true;
}

static bool read_schedule(Context *ctx, const Node *map, DisruptionBudget *budget)
{
    static const char *const MACROS[][2] = {
        {"@yearly", "0 0 1 1 *"}, {"@annually", "0 0 1 1 *"}, {"@monthly", "0 0 1 * *"},
        {"@weekly", "0 0 * * 0"}, {"@daily", "0 0 * * *"},    {"@midnight", "0 0 * * *"},
        {"@hourly", "0 * * * *"},
    };
    const Node *text = node_get(map, "schedule"), *duration = node_get(map, "duration");
    if (!text && !duration)
        return true;
    if (!text || !duration)
        return fail(ctx, map->origin, "the budget has a %s but no %s; give both or neither",
                    text ? "schedule" : "duration", text ? "duration" : "schedule");
    for (size_t i = 0; i < LENGTH(MACROS); i++)
        if (text_equal(text->text, MACROS[i][0]))
            text = node_string(&ctx->arena, text->origin, MACROS[i][1]);
    CronSchedule *schedule = ARENA_NEW(&ctx->arena, CronSchedule);
    budget->schedule = schedule;
    if (!schedule_read(ctx, text, "schedule", schedule) ||
        !read_duration(ctx, map, "duration", false, &budget->duration))
        return false;
    return budget->duration % MINUTE == 0 ||
           fail(ctx, duration->origin, "duration is \"%s\"; give whole minutes", duration->text);
}

static bool read_budget(Context *ctx, const Node *map, DisruptionBudget *budget)
{
    const Node *nodes = node_get(map, "nodes"), *reasons = node_get(map, "reasons");
    const char *text = nodes ? nodes->text : "10%";
    size_t digits = strspn(text, "0123456789");
    double count = 0;
    budget->percent = text_equal(text + digits, "%");
    if (!number_parse(arena_text(&ctx->arena, text, digits), &count) ||
        (budget->percent ? count > 100 : text[digits] != '\0'))
        return fail(ctx, nodes ? nodes->origin : NOWHERE,
                    "nodes is \"%s\"; give a count, or a whole percentage up to 100%%", text);
    budget->nodes = count_ceil(count);
    for (DisruptionReason reason = 0; reason < REASON_COUNT; reason++) {
        budget->applies_to[reason] = node_count(reasons) == 0;
        for (size_t i = 0; i < node_count(reasons); i++)
            budget->applies_to[reason] |= text_equal(node_item(reasons, i)->text, REASONS[reason]);
    }
    return read_schedule(ctx, map, budget);
}

static bool read_disruption(Context *ctx, const Node *map, KarpenterPool *rules)
{
    const Node *stated = node_get(map, "budgets");
    int policy = POLICY_WHEN_UNDERUTILIZED;
    rules->budget_count = stated ? stated->count : 1;
    DisruptionBudget *budgets = ARENA_ARRAY(&ctx->arena, DisruptionBudget, rules->budget_count);
    rules->budgets = budgets;
    for (size_t i = 0; i < rules->budget_count; i++)
        if (!read_budget(ctx, node_item(stated, i), &budgets[i]))
            return false;
    field_choice(ctx, map, "consolidationPolicy", POLICIES, POLICY_COUNT, &policy);
    rules->policy = (ConsolidationPolicy)policy;
    return read_duration(ctx, map, "consolidateAfter", true, &rules->consolidate_after);
}

static bool read_limits(Context *ctx, const Node *limits, NodePoolManifest *pool)
{
    static const char *const NAMES[RESOURCE_COUNT] = {
        [RESOURCE_CPU] = "cpu", [RESOURCE_MEMORY] = "memory", [RESOURCE_PODS] = "pods"};
    KarpenterPool *rules = &pool->rules;
    rules->limits = (Resources){{NO_LIMIT, NO_LIMIT, NO_LIMIT, NO_LIMIT}};
    rules->node_limit = NO_LIMIT;
    if (limits && limits->kind != NODE_MAP)
        return fail(ctx, limits->origin, "limits is %s; give a map such as {cpu: 1000}",
                    node_describe(&ctx->arena, limits));
    for (size_t i = 0; limits && i < limits->count; i++) {
        const char *key = limits->entries[i].key;
        int resource =
            text_ends_with(key, "/gpu") ? RESOURCE_GPU : text_index(key, NAMES, RESOURCE_COUNT);
        Milli amount = NO_QUANTITY;
        if (!field_quantity(ctx, limits, key, &amount))
            return false;
        if (amount == NO_QUANTITY)
            continue;
        if (text_equal(key, "nodes"))
            rules->node_limit = amount / 1000;
        else if (resource >= 0)
            rules->limits.of[resource] =
                LESSER(resource == RESOURCE_CPU ? amount : amount / 1000, NO_LIMIT);
        else
            warn(ctx, "nodepool-field-not-modelled", limits->entries[i].origin,
                 "limits.%s of NodePool %s is not simulated, so the real pool may stop growing "
                 "sooner",
                 key, pool->name);
    }
    return true;
}

static bool check_label(Context *ctx, const char *key, Origin origin)
{
    bool is_reserved = text_equal(key, HOSTNAME_LABEL) ||
                       (text_after(key, "karpenter.sh/") && !text_ends_with(key, "/capacity-type"));
    return !is_reserved ||
           fail(ctx, origin, "the label %s is restricted in a NodePool; use another", key);
}

/* Gte and Lte become Gt and Lt. Null on failure. */
static const Node *read_requirement(Context *ctx, const Node *map)
{
    Arena *arena = &ctx->arena;
    const Node *values = node_get(map, "values"), *least = node_get(map, "minValues");
    const char *key = node_get(map, "key")->text, *test = node_get(map, "operator")->text;
    const char *first = node_count(values) == 1 ? node_item(values, 0)->text : "";
    bool compares = *test == 'G' || *test == 'L';
    double bound = 0;
    if (!check_label(ctx, key, map->origin))
        return NULL;
    if (text_equal(test, "In") && (double)node_count(values) < (least ? least->number : 1)) {
        fail(ctx, map->origin, "the requirement on %s lists %s; add some", key,
             least ? "fewer values than its minValues" : "no values");
        return NULL;
    }
    if (compares && (first[strspn(first, "0123456789")] || !number_parse(first, &bound))) {
        fail(ctx, map->origin, "%s on %s needs one whole number; give it as values: [\"4\"]", test,
             key);
        return NULL;
    }
    if (!compares || strlen(test) == 2)
        return map;
    Node *strict = node_copy(arena, map), *moved = node_new_list(arena, values->origin);
    node_append(arena, moved, node_float(arena, values->origin, bound + (*test == 'G' ? -1 : 1)));
    node_put(arena, strict, "operator",
             node_string(arena, map->origin, arena_text(arena, test, 2)));
    node_put(arena, strict, "values", moved);
    return strict;
}

static bool read_template(Context *ctx, const Node *template, NodePoolManifest *pool)
{
    const Node *spec = node_get(template, "spec"), *stated = node_get(spec, "requirements");
    Node *requirements = node_new_list(&ctx->arena, stated ? stated->origin : spec->origin);
    for (size_t i = 0; i < node_count(stated); i++) {
        const Node *requirement = read_requirement(ctx, node_item(stated, i));
        if (!requirement)
            return false;
        node_append(&ctx->arena, requirements, requirement);
    }
    pool->requirements = requirements;
    pool->node_class = node_get(spec, "nodeClassRef");
    pool->labels = node_at(template, "metadata.labels");
    for (size_t i = 0; i < node_count(pool->labels); i++)
        if (!check_label(ctx, pool->labels->entries[i].key, pool->labels->entries[i].origin))
            return false;
    const Node *annotations = node_at(template, "metadata.annotations");
    pool->rules.do_not_disrupt =
        text_equal(node_text(node_get(annotations, DO_NOT_DISRUPT)), "true");
    pool->rules.expire_after = (Seconds)720 * HOUR;
    pool->rules.termination_grace = NEVER;
    if (node_count(node_get(spec, "startupTaints")) > 0)
        assume(ctx, "the startupTaints of NodePool %s are gone when a node is Ready", pool->name);
    return taints_read(ctx, node_get(spec, "taints"), &pool->taints) &&
           taints_read(ctx, node_get(spec, "startupTaints"), &(Taints){0}) &&
           read_duration(ctx, spec, "expireAfter", true, &pool->rules.expire_after) &&
           read_duration(ctx, spec, "terminationGracePeriod", false,
                         &pool->rules.termination_grace);
}

bool nodepool_read(Context *ctx, const Node *root, NodePoolManifest *pool)
{
    const Node *version = node_get(root, "apiVersion");
    *pool = (NodePoolManifest){node_text(node_at(root, "metadata.name")), root};
    if (!text_equal(node_text(version), "karpenter.sh/v1"))
        return fail(ctx, version->origin,
                    "Karpenter no longer serves %s; migrate this to a NodePool of karpenter.sh/v1",
                    version->text);
    if (!pool->name || !*pool->name)
        return fail(ctx, root->origin, "the NodePool has no name; give it metadata.name");
    if (!field_require(ctx, root, "spec", "give the NodePool a spec with a template"))
        return false;
    const Node *spec = schema_read(ctx, node_get(root, "spec"), SPEC, "spec");
    if (spec && node_get(spec, "replicas"))
        return fail(ctx, node_get(spec, "replicas")->origin,
                    "spec.replicas makes %s a static NodePool, which is not simulated; describe it "
                    "under cluster.pools, with `nodes` and `instance_type`",
                    pool->name);
    return spec && field_count(ctx, spec, "weight", 1, 100, &pool->weight) &&
           read_template(ctx, node_get(spec, "template"), pool) &&
           read_disruption(ctx, node_get(spec, "disruption"), &pool->rules) &&
           read_limits(ctx, node_get(spec, "limits"), pool);
}

bool nodepool_is_on_aws(const NodePoolManifest *pool)
{
    const char *group = node_get(pool->node_class, "group")->text;
    return text_equal(group, "karpenter.k8s.aws") || text_equal(group, "eks.amazonaws.com");
}

const char *nodepool_path(Arena *arena, const char *key)
{
    const char *rest = text_after(key, "spec.") ? key + strlen("spec.") : key;
    const char *in_claim = text_after(rest, "template.spec.");
    const char *field = in_claim ? in_claim : rest;
    const char *first = arena_text(arena, field, strcspn(field, ".["));
    for (size_t i = 0; i < LENGTH(HOMES); i++)
        if (text_equal(first, HOMES[i][0]))
            return arena_printf(arena, "spec.%s%s", in_claim ? "" : HOMES[i][1], rest);
    return NULL;
}

Words nodepool_keys(Arena *arena)
{
    Words keys = {0};
    for (size_t i = 0; i < LENGTH(HOMES); i++)
        LIST_ADD(arena, keys, HOMES[i][0]);
    return keys;
}

/* The API knows no days, and wants a budget's count in quotes. */
static const Node *as_api_text(Arena *arena, const char *path, const Node *value)
{
    bool is_duration = text_ends_with(path, "After") || text_ends_with(path, "Period") ||
                       text_ends_with(path, ".duration");
    Seconds seconds;
    if (!node_text(value) || (!is_duration && !text_ends_with(path, "].nodes")))
        return value;
    const char *text = value->text;
    if (is_duration && !is_api_duration(text, "hms") && duration_parse(text, &seconds))
        text = seconds < DAY
                   ? duration_format(arena, seconds)
                   : arena_printf(arena, "%" PRId64 "h%s", seconds / HOUR,
                                  seconds % HOUR ? duration_format(arena, seconds % HOUR) : "");
    return node_string(arena, value->origin, text);
}

const Node *nodepool_with(Context *ctx, const Node *root, const char *path, const Node *value)
{
    return node_with(ctx, root, path, as_api_text(&ctx->arena, path, value));
}

const Node *nodepool_overrides(const Node *scenario)
{
    return node_at(scenario, "cluster.karpenter.set");
}
