/* The table of checks, and the indexes by which a check finds other subjects and objects at a cost
 * that does not grow with the fleet. */
#include "sim/study/checks/check.h"

#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/scenario/draft.h"

const Check CHECKS[] = {
    {"limit-blocks-scale-up", "a limit keeps the usage within tolerance of the target",
     check_limit},
    {"missing-request", "a container lacks the request that a utilization needs", check_requests},
    {"sidecar-dilutes", "a sidecar's request hides how busy the main container is", check_sidecars},
    {"idle-blocks-scale-down", "idle usage alone keeps the count above the minimum",
     check_idle_usage},
    {"memory-target", "a memory target, with idle usage unknown", check_memory_target},
    {"small-count-rounding", "rounding up keeps two pods from becoming one", check_rounding},
    {"replicas-set", "a manifest sets the replicas that an autoscaler owns", check_replicas_set},
    {"two-autoscalers", "two autoscalers act on one workload", check_second_autoscaler,
     check_vertical_autoscaler},
    {CHECK_VALUE_RUNAWAY, "a Value target on a metric that pods may not lower", check_value_target},
    {"canary-runaway", "a canary's pods feed the count that sizes it", check_canary_feedback},
    {"min-equals-max", "the bounds leave nothing to scale", check_equal_bounds},
    {"percent-policy", "a Percent policy does nothing, or far more than it says",
     check_percent_policies},
    {"slow-scale-down", "the way from maximum to minimum takes over half an hour", check_descent},
    {"behavior-changes-scale-up", "a behavior for scale-down also replaces the scale-up rules",
     check_first_behavior},
    {"api-version", "an API version or field that the cluster does not serve", check_fields_served,
     check_api_version},
    {"keda-removed", "a trigger has a setting that KEDA no longer takes", NULL, check_keda_removed},
    {"cooldown-inert", "a cooldownPeriod that never applies", check_cooldown},
    {"routing-needs-services", "Argo Rollouts refuses this routing without two Services", NULL,
     check_routing},
    {"feature-gate", "a field that needs a feature gate", check_feature_gates},
    {"target-type", "a target's type belies the field beside it", check_target_types},
    {"max-exceeds-pools", "the pools cannot hold the maximum", check_pool_room},
    {"budget-blocks-drain", "a disruption budget lets no pod be evicted", NULL, check_budget},
};

const size_t CHECK_COUNT = LENGTH(CHECKS);

Words checks_that_warn(Context *ctx, const Inputs *inputs, const HpaFlags *flags, size_t index)
{
    const Resolved *resolved = &inputs->resolved[index];
    CheckSubject subject = {inputs->workloads[index], *resolved,
                            resolved->translation.autoscaler.hpa, .index = NOT_SIMULATED};
    Inventory inventory = {.flags = *flags};
    Words names = {0};
    Checkpoint mark = context_mark(ctx);
    if (resolved->template && !pod_template_read(ctx, resolved->template, &subject.pod))
        subject.pod = (PodTemplate){0};
    for (const Check *check = CHECKS; subject.hpa && check < CHECKS + CHECK_COUNT; check++) {
        context_rewind(ctx, mark);
        if (check->of_autoscaler)
            check->of_autoscaler(&(CheckRun){ctx, check->name, &inventory, &subject});
        if (ctx->diagnostics.count > mark.diagnostics)
            LIST_ADD(&ctx->arena, names, check->name);
    }
    context_rewind(ctx, mark);
    return names;
}

Origin subject_origin(const CheckSubject *subject, const char *path)
{
    const Node *field = node_at(node_get(subject->resolved.translation.hpa, "spec"), path);
    return (field && field->origin.file ? field : subject->input.source.document)->origin;
}

Milli subject_idle_usage(const CheckSubject *subject, const MetricNeed *need)
{
    const Entry *entry = draft_metric_entry(subject->input.settings, need);
    const char *text = entry ? node_text(node_get(entry->value, "idle")) : NULL;
    Milli idle;
    return text && quantity_parse(text, &idle) && idle >= 0 ? idle : NO_QUANTITY;
}

bool subject_has_own_manifest(const CheckSubject *subject)
{
    return subject->resolved.manifest && !subject->resolved.translation.target;
}

const char *target_key(Arena *arena, const char *namespace, const char *kind, const char *name)
{
    return arena_printf(arena, "%s/%s/%s", namespace ? namespace : "", kind ? kind : "",
                        name ? name : "");
}

const CheckSubject *subject_on(const CheckRun *run, const char *namespace, const char *kind,
                               const char *name)
{
    const Inventory *inventory = run->inventory;
    const Node *position =
        node_get(inventory->first_on_target, target_key(&run->ctx->arena, namespace, kind, name));
    return position ? &inventory->subjects.items[(size_t)position->number] : NULL;
}

const char *label_key(Arena *arena, const Entry *label)
{
    const char *value = label ? node_text(label->value) : NULL;
    return value && label->key ? arena_printf(arena, "%s=%s", label->key, value) : "";
}

static const Node *index_targets(Arena *arena, const Inventory *inventory)
{
    Node *first = node_new_map(arena, NOWHERE);
    for (size_t i = inventory->subjects.count; i-- > 0;) {
        const CheckSubject *subject = &inventory->subjects.items[i];
        const Translation *own = &subject->resolved.translation;
        if (subject->hpa && !own->target)
            node_put(arena, first,
                     target_key(arena, own->target_namespace, own->target_kind, own->target_name),
                     node_integer(arena, NOWHERE, (int64_t)i));
    }
    return first;
}

static void add_position(Arena *arena, Node *index, const char *key, size_t position)
{
    Node *positions = (Node *)node_get(index, key);
    if (!positions) {
        positions = node_new_list(arena, NOWHERE);
        node_put(arena, index, key, positions);
    }
    node_append(arena, positions, node_integer(arena, NOWHERE, (int64_t)position));
}

static const Node *index_labels(Arena *arena, const Inventory *inventory)
{
    Node *index = node_new_map(arena, NOWHERE), *seen = node_new_map(arena, NOWHERE);
    for (size_t i = 0; i < inventory->objects.count; i++) {
        const Object *object = inventory->objects.items[i];
        const char *identity = target_key(arena, object->namespace, object->kind, object->name);
        if (!catalog_is_workload(object->kind) || node_get(seen, identity))
            continue;
        node_put(arena, seen, identity, object->root);
        add_position(arena, index, label_key(arena, NULL), i);
        const Node *labels = node_at(object->root, "spec.template.metadata.labels");
        for (size_t j = 0; j < node_count(labels); j++)
            if (*label_key(arena, &labels->entries[j]))
                add_position(arena, index, label_key(arena, &labels->entries[j]), i);
    }
    return index;
}

void inventory_index(Arena *arena, Inventory *inventory)
{
    inventory->first_on_target = index_targets(arena, inventory);
    inventory->by_label = index_labels(arena, inventory);
}
