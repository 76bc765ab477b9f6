#include "sim/input/deploy/strategy.h"

#include "sim/base/text.h"
#include "sim/input/deploy/canary.h"
#include "sim/input/document/field.h"
#include "sim/input/kubernetes/schema.h"

#include <stdlib.h>
#include <string.h>

static const SchemaField ROLLING_UPDATE_FIELDS[] = {{"maxSurge"}, {"maxUnavailable"}, {0}};

static const SchemaField DEPLOYMENT_STRATEGY_FIELDS[] = {
    {"type", SCHEMA_CHOICE, .choices = STRATEGY_NAMES, .choice_count = STRATEGY_RECREATE + 1},
    {"rollingUpdate", SCHEMA_OBJECT, .fields = ROLLING_UPDATE_FIELDS},
    {"canary", SCHEMA_FOREIGN, .hint = "only an Argo Rollout has a canary"},
    {0},
};

static const SchemaField ROLLOUT_STRATEGY_FIELDS[] = {
    {"canary", SCHEMA_OBJECT, .fields = CANARY_FIELDS},
    {"blueGreen"},
    {0},
};

static bool read_portion(Context *ctx, const Node *map, const char *key, Portion *portion)
{
    const Node *node = node_get(map, key);
    if (!node_is(node, NODE_STRING)) {
        portion->percent &= !node;
        return field_count(ctx, map, key, 0, INT32_MAX, &portion->value);
    }
    size_t digits = strspn(node->text, "0123456789");
    if (digits == 0 || digits > 9 || !text_equal(node->text + digits, "%"))
        return fail(ctx, node->origin,
                    "%s is %s; give a whole percentage such as 25%%, or a number without quotes",
                    key, node_describe(&ctx->arena, node));
    *portion = (Portion){(Count)strtol(node->text, NULL, 10), true};
    return true;
}

static bool read_bounds(Context *ctx, const Node *map, Strategy *strategy)
{
    const Node *unavailable = node_get(map, "maxUnavailable");
    if (!read_portion(ctx, map, "maxSurge", &strategy->max_surge) ||
        !read_portion(ctx, map, "maxUnavailable", &strategy->max_unavailable))
        return false;
    if (strategy->max_unavailable.percent && strategy->max_unavailable.value > 100)
        return fail(ctx, unavailable->origin, "maxUnavailable is %s; give at most 100%%",
                    unavailable->text);
    if (strategy->max_surge.value == 0 && strategy->max_unavailable.value == 0)
        return fail(ctx, unavailable->origin,
                    "maxSurge and maxUnavailable are both 0, so no pod could ever be replaced and "
                    "Kubernetes refuses it; raise one of them");
    return true;
}

static bool read_deadline(Context *ctx, const Node *spec, Strategy *strategy)
{
    Count deadline = (Count)strategy->progress_deadline, min_ready = 0;
    if (!field_count(ctx, spec, "progressDeadlineSeconds", 0, INT32_MAX, &deadline) ||
        !field_count(ctx, spec, "minReadySeconds", 0, INT32_MAX, &min_ready))
        return false;
    /* The largest number is how Kubernetes writes that there is no deadline. */
    strategy->progress_deadline = deadline == INT32_MAX ? NEVER : deadline;
    if (deadline > min_ready)
        return true;
    const Node *stated = node_get(spec, "progressDeadlineSeconds");
    return fail(ctx, (stated ? stated : node_get(spec, "minReadySeconds"))->origin,
                "progressDeadlineSeconds (%d) must be above minReadySeconds (%d); raise it",
                deadline, min_ready);
}

static bool read_deployment(Context *ctx, const Node *spec, Strategy *strategy)
{
    const Node *stated = node_get(spec, "strategy");
    if (stated && !schema_read(ctx, stated, DEPLOYMENT_STRATEGY_FIELDS, "spec.strategy"))
        return false;
    const Node *rolling = node_get(stated, "rollingUpdate");
    if (!text_equal(node_text(node_get(stated, "type")), STRATEGY_NAMES[STRATEGY_RECREATE]))
        return read_bounds(ctx, rolling, strategy);
    strategy->kind = STRATEGY_RECREATE;
    return !rolling || fail(ctx, node_entry(stated, "rollingUpdate")->origin,
                            "a Recreate strategy cannot have rollingUpdate; remove one of them");
}

static bool read_rollout(Context *ctx, const Node *target, Strategy *strategy,
                         const Entry **unmodelled)
{
    const Node *spec = node_get(target, "spec"), *stated = node_get(spec, "strategy");
    if (stated && !schema_read(ctx, stated, ROLLOUT_STRATEGY_FIELDS, "spec.strategy"))
        return false;
    const Node *canary = node_get(stated, "canary");
    if (!canary == !node_get(stated, "blueGreen"))
        return fail(ctx, (stated ? stated : target)->origin,
                    "a Rollout needs exactly one of spec.strategy.canary and "
                    "spec.strategy.blueGreen; `canary: {}` is a plain rolling update");
    if (node_get(spec, "workloadRef") && node_count(node_at(spec, "template.spec.containers")))
        return fail(ctx, node_entry(spec, "workloadRef")->origin,
                    "a Rollout cannot have both workloadRef and template; remove one of them");
    if (!canary) {
        *unmodelled = node_entry(stated, "blueGreen");
        return true;
    }
    strategy->kind = STRATEGY_CANARY;
    return read_bounds(ctx, canary, strategy) &&
           field_bool(ctx, spec, "progressDeadlineAbort", &strategy->canary.abort_at_deadline) &&
           canary_read(ctx, canary, &strategy->canary, unmodelled);
}

static const char *kind_of(const Node *target)
{
    return node_text(node_get(target, "kind"));
}

static bool has_strategy(const Node *target)
{
    return text_equal(kind_of(target), "Deployment") || text_equal(kind_of(target), "Rollout");
}

static bool read_at(Context *ctx, const Node *target, Severity if_unmodelled, Strategy *strategy)
{
    const Node *spec = node_get(target, "spec");
    const Entry *unmodelled = NULL;
    *strategy = STRATEGY_DEFAULT;
    bool valid = text_equal(kind_of(target), "Rollout")
                     ? read_rollout(ctx, target, strategy, &unmodelled)
                     : read_deployment(ctx, spec, strategy);
    if (!valid || !read_deadline(ctx, spec, strategy))
        return false;
    if (!unmodelled)
        return true;
    report(ctx, if_unmodelled, "rollout-not-modelled", unmodelled->origin,
           "%s is not modelled, so a deploy of this Rollout cannot be simulated; hpasim knows a "
           "canary with %s steps",
           unmodelled->key, text_join(&ctx->arena, STEP_NAMES, STEP_KIND_COUNT, " and "));
    return if_unmodelled != SEVERITY_ERROR;
}

bool strategy_check(Context *ctx, const Node *target)
{
    Strategy strategy;
    return !has_strategy(target) || read_at(ctx, target, SEVERITY_WARNING, &strategy);
}

bool strategy_read(Context *ctx, const Node *target, Strategy *strategy)
{
    if (has_strategy(target))
        return read_at(ctx, target, SEVERITY_ERROR, strategy);
    return fail(ctx, target->origin,
                "how a %s replaces its pods is not modelled; a deploy event needs a Deployment or "
                "an Argo Rollout",
                kind_of(target) ? kind_of(target) : "workload with no kind");
}
