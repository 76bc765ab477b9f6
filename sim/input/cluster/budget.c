#include "sim/input/cluster/budget.h"

#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/cluster/labels.h"
#include "sim/input/document/field.h"

#include <math.h>

static bool read_amount(Context *ctx, const Node *spec, const char *key, BudgetSpec *budget)
{
    const Node *amount = node_get(spec, key);
    budget->percent = amount && amount->text && text_ends_with(amount->text, "%");
    if (!budget->percent)
        return field_count(ctx, spec, key, 0, INT32_MAX, &budget->amount);
    double share;
    if (!share_parse(amount->text, &share) || share < 0 || share > 1)
        return fail(ctx, amount->origin, "%s is %s; give a count, or a percentage up to 100%%", key,
                    amount->text);
    budget->amount = (Count)lround(share * 100);
    return true;
}

bool budget_read(Context *ctx, const Object *object, BudgetSpec *budget)
{
    static const char *const KEYS[] = {"minAvailable", "maxUnavailable", "selector",
                                       "unhealthyPodEvictionPolicy"};
    const Node *spec = node_get(object->root, "spec");
    *budget = (BudgetSpec){object->name, node_get(spec, "maxUnavailable") != NULL};
    if (budget->max_unavailable && node_get(spec, "minAvailable"))
        return fail(ctx, spec->origin,
                    "the budget %s has both minAvailable and maxUnavailable; keep one",
                    object->name);
    return field_check_keys(ctx, spec, "a PodDisruptionBudget's spec", KEYS, LENGTH(KEYS)) &&
           read_amount(ctx, spec, KEYS[budget->max_unavailable], budget) &&
           labels_check_expressions(ctx, node_at(spec, "selector.matchExpressions"));
}

bool budget_selects(const Object *object, const char *namespace, const Node *labels)
{
    return namespaces_match(namespace, object->namespace) &&
           labels_selected(labels, node_get(node_get(object->root, "spec"), "selector"));
}
