#include "sim/input/dialects/hpa/defaults.h"
#include "sim/input/document/edit.h"
#include "sim/input/kubernetes/hpa.h"

const Node *hpa_utilization_metric(Arena *arena, const char *resource, const Node *percentage)
{
    Node *body = node_new_map(arena, percentage->origin);
    node_put_text(arena, body, "name", resource);
    return hpa_new_metric(arena, HPA_RESOURCE, body, HPA_UTILIZATION, percentage);
}

const Node *hpa_default_metrics(Arena *arena, Origin origin)
{
    Node *metrics = node_new_list(arena, origin);
    node_append(arena, metrics,
                hpa_utilization_metric(arena, HPA_DEFAULT_METRIC.name,
                                       node_integer(arena, origin, HPA_DEFAULT_METRIC.target)));
    return metrics;
}

const Node *hpa_default_policies(Arena *arena, Origin origin, const HpaRules *defaults)
{
    Node *policies = node_new_list(arena, origin);
    for (size_t i = 0; i < defaults->policy_count; i++) {
        const HpaPolicy *rule = &defaults->policies[i];
        Node *policy = node_new_map(arena, origin);
        node_put_text(arena, policy, "type", HPA_POLICY_TYPE_NAMES[rule->type]);
        node_put(arena, policy, "value", node_integer(arena, origin, rule->value));
        node_put(arena, policy, "periodSeconds", node_integer(arena, origin, rule->period));
        node_append(arena, policies, policy);
    }
    return policies;
}

/* Puts the entry of `stated` in `filled`, or else `otherwise`, which may be null. */
static void fill(Arena *arena, Node *filled, const Node *stated, const char *key,
                 const Node *otherwise)
{
    if (node_get(stated, key))
        node_put_entry(arena, filled, *node_entry(stated, key));
    else
        node_put(arena, filled, key, otherwise);
}

static const Node *filled_rules(Arena *arena, const Node *behavior, const char *direction,
                                const HpaRules *defaults)
{
    const Node *stated = node_get(behavior, direction);
    Origin origin = (stated ? stated : behavior)->origin;
    Node *rules = node_new_map(arena, origin);
    fill(arena, rules, stated, "stabilizationWindowSeconds",
         defaults->window == HPA_FROM_FLAG ? NULL : node_integer(arena, origin, defaults->window));
    fill(arena, rules, stated, "selectPolicy",
         node_string(arena, origin, HPA_SELECT_NAMES[defaults->select]));
    fill(arena, rules, stated, "policies", hpa_default_policies(arena, origin, defaults));
    fill(arena, rules, stated, "tolerance", NULL);
    return rules;
}

const Node *hpa_with_defaults(Arena *arena, const Node *spec)
{
    Node *filled = node_new_map(arena, spec->origin);
    fill(arena, filled, spec, "scaleTargetRef", NULL);
    fill(arena, filled, spec, "minReplicas", node_integer(arena, spec->origin, 1));
    fill(arena, filled, spec, "maxReplicas", NULL);
    fill(arena, filled, node_count(node_get(spec, "metrics")) ? spec : NULL, "metrics",
         hpa_default_metrics(arena, spec->origin));

    const Node *stated = node_get(spec, "behavior");
    if (stated) {
        Node *behavior = node_new_map(arena, stated->origin);
        node_put(arena, behavior, "scaleUp",
                 filled_rules(arena, stated, "scaleUp", &HPA_DEFAULT_SCALE_UP));
        node_put(arena, behavior, "scaleDown",
                 filled_rules(arena, stated, "scaleDown", &HPA_DEFAULT_SCALE_DOWN));
        node_put_entry(arena, filled,
                       (Entry){"behavior", node_entry(spec, "behavior")->origin, behavior});
    }
    return filled;
}
