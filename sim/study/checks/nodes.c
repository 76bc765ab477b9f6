/* Checks of a workload against the nodes that it runs on. */
#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/input/cluster/budget.h"
#include "sim/scenario/cluster.h"
#include "sim/study/checks/check.h"
#include "sim/study/checks/wording.h"

#include <inttypes.h>

enum { MOST_REPLICAS_TRIED = 1000 };

static const char *describe_pools(Arena *arena, const ClusterPlan *plan, size_t kind)
{
    Words parts = {0};
    for (size_t pool = 0; pool < plan->spec.pool_count; pool++) {
        Count each =
            cluster_pods_per_node(&plan->spec, kind, cluster_best_shape(&plan->spec, kind, pool));
        if (each > 0 && cluster_nodepool(&plan->spec, pool))
            LIST_ADD(arena, parts,
                     arena_printf(arena, "%s: %" PRId64 " within its limits",
                                  plan->spec.pools[pool].name,
                                  cluster_most_pods_in(plan, pool, kind)));
        else if (each > 0)
            LIST_ADD(arena, parts,
                     arena_printf(arena, "%s: %s × %d", plan->spec.pools[pool].name,
                                  format_count(arena, cluster_most_nodes(plan, pool), "node"),
                                  each));
    }
    return parts.count ? text_join(arena, parts.items, parts.count, ", ") : NULL;
}

void check_pool_room(const CheckRun *run)
{
    Arena *arena = &run->ctx->arena;
    const CheckSubject *subject = run->subject;
    const ClusterPlan *plan = run->inventory->cluster;
    if (!plan || subject->index == NOT_SIMULATED)
        return;
    int64_t most = cluster_most_pods(plan, subject->index);
    const char *pools = describe_pools(arena, plan, subject->index);

    /* The cluster's reader warns of a pod that fits no pool at all. */
    if (most >= subject->hpa->max_replicas || !pools)
        return;
    caution(run, subject_origin(subject, "maxReplicas"),
            "%s is %d, but at their largest and with no other workload the pools hold %" PRId64
            " of these pods (%s), so the rest would stay Pending; raise a pool's %s, or lower this",
            dialect_own_key(run->ctx, &subject->input.source, "maxReplicas"),
            subject->hpa->max_replicas, most, pools,
            plan->spec.autoscaler_count > 1 ? "limits" : "max");
}

static bool blocks(const BudgetSpec *budget, Count replicas)
{
    return budget_wanted(budget, replicas) >= replicas;
}

static const char *describe_budget(Arena *arena, const BudgetSpec *budget)
{
    return arena_printf(arena, "%s: %d%s",
                        budget->max_unavailable ? "maxUnavailable" : "minAvailable", budget->amount,
                        budget->percent ? "%" : "");
}

static void judge_workload(const CheckRun *run, const BudgetSpec *budget, Origin origin,
                           const Object *workload)
{
    Arena *arena = &run->ctx->arena;
    const CheckSubject *subject =
        subject_on(run, workload->namespace, workload->kind, workload->name);
    const Node *stated = node_at(workload->root, "spec.replicas");

    /* Without `replicas` or an HPA in these files, the count is set somewhere else. */
    if (!subject && !(node_is(stated, NODE_INTEGER) && stated->number >= 1))
        return;
    Count least = subject ? GREATER(subject->hpa->min_replicas, 1) : count_ceil(stated->number);
    Count most = subject ? subject->hpa->max_replicas : least, last = least;
    if (!blocks(budget, least))
        return;
    while (last < most && last - least < MOST_REPLICAS_TRIED && blocks(budget, last + 1))
        last++;
    const char *sizes = last == least ? format_count(arena, least, "replica")
                                      : arena_printf(arena, "%d to %d replicas", least, last);
    caution(run, origin,
            "%s lets no pod of %s be evicted at %s%s, so its nodes cannot be drained%s; use "
            "maxUnavailable: 1, or keep more replicas",
            describe_budget(arena, budget), workload->name, sizes,
            last == most ? ", which is all it ever has" : "", last == most ? "" : " then");
}

/* A budget over several workloads counts their pods together, and no one count tells. */
static const Object *only_selected(const CheckRun *run)
{
    Arena *arena = &run->ctx->arena;
    const Inventory *inventory = run->inventory;
    const Node *wanted = node_at(run->object->root, "spec.selector.matchLabels");
    const Node *fewest = node_get(inventory->by_label, label_key(arena, NULL));
    for (size_t i = 0; i < node_count(wanted); i++) {
        const Node *labelled = node_get(inventory->by_label, label_key(arena, &wanted->entries[i]));
        fewest = node_count(labelled) < node_count(fewest) ? labelled : fewest;
    }
    const Object *selected = NULL;
    for (size_t i = 0; i < node_count(fewest); i++) {
        const Object *each = inventory->objects.items[(size_t)node_item(fewest, i)->number];
        if (!budget_selects(run->object, each->namespace,
                            node_at(each->root, "spec.template.metadata.labels")))
            continue;
        if (selected)
            return NULL;
        selected = each;
    }
    return selected;
}

void check_budget(const CheckRun *run)
{
    const Object *object = run->object;
    BudgetSpec budget;
    if (!text_equal(object->kind, "PodDisruptionBudget") || !budget_read(run->ctx, object, &budget))
        return;
    const Node *amount =
        node_at(object->root, budget.max_unavailable ? "spec.maxUnavailable" : "spec.minAvailable");
    if (!amount)
        return;
    if (blocks(&budget, 1) && blocks(&budget, MOST_REPLICAS_TRIED) &&
        (budget.percent || budget.max_unavailable)) {
        caution(run, amount->origin,
                "%s lets no pod be evicted at any count, so their nodes can never be drained; use "
                "maxUnavailable: 1",
                describe_budget(&run->ctx->arena, &budget));
        return;
    }

    const Object *selected = only_selected(run);
    if (selected)
        judge_workload(run, &budget, amount->origin, selected);
}
