/* What Karpenter makes of pod templates, beyond what the scheduler does. */
#include "sim/base/duration.h"
#include "sim/input/cluster/karpenter.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/field.h"

#define PREFERRED "spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution"

static bool read_cost(Context *ctx, const Node *template, Count priority, double *cost)
{
    Count deletion_cost = 0;
    bool is_read = field_count(ctx, node_at(template, "metadata.annotations"),
                               "controller.kubernetes.io/pod-deletion-cost", INT32_MIN, INT32_MAX,
                               &deletion_cost);
    *cost = karpenter_pod_cost(priority, deletion_cost);
    return is_read;
}

static Seconds protected_for(Context *ctx, const Node *template)
{
    const Node *value = node_get(node_at(template, "metadata.annotations"), DO_NOT_DISRUPT);
    Seconds span = 0;
    if (text_equal(node_text(value), "true"))
        return NEVER;
    if (value && !text_equal(value->text, "false") &&
        !(value->text && duration_parse(value->text, &span)))
        warn(ctx, "do-not-disrupt-value", value->origin,
             DO_NOT_DISRUPT " is %s, which protects nothing; give \"true\" or a duration",
             node_describe(&ctx->arena, value));
    return span;
}

static bool read_preferences(const ClusterReading *reading, const Node *terms, KarpenterKind *kind)
{
    Arena *arena = &reading->ctx->arena;
    const bool **preferences = ARENA_ARRAY(arena, const bool *, node_count(terms));
    kind->preferences = preferences;
    for (Count weight = 100; weight > 0 && terms; weight--)
        for (size_t i = 0; i < node_count(terms); i++) {
            const Node *expressions = node_at(node_item(terms, i), "preference.matchExpressions");
            Count own = 1;
            if (!field_count(reading->ctx, node_item(terms, i), "weight", 1, 100, &own) ||
                !labels_check_expressions(reading->ctx, expressions))
                return false;
            if (own != weight)
                continue;
            bool *meets = ARENA_ARRAY(arena, bool, reading->shapes.count);
            for (size_t shape = 0; shape < reading->shapes.count; shape++)
                meets[shape] = labels_meet(reading->shape_labels.items[shape], expressions);
            preferences[kind->preference_count++] = meets;
        }
    return true;
}

static bool read_kind(const ClusterReading *reading, size_t index, KarpenterKind *kind)
{
    static const Taint DISRUPTED = {"karpenter.sh/disrupted", "", EFFECT_NO_SCHEDULE};
    const Node *template = reading->kind_notes.items[index].template;
    kind->protected_for = protected_for(reading->ctx, template);
    kind->tolerates_drain = taint_tolerated(&DISRUPTED, node_at(template, "spec.tolerations"));
    return read_cost(reading->ctx, template, reading->kinds.items[index].priority, &kind->cost) &&
           read_preferences(reading, node_at(template, PREFERRED), kind);
}

/* Release 1.13 asks only whether a DaemonSet's selector could meet the pool's requirements, even
 * if no instance type has such labels. */
static bool could_run_in(const ClusterReading *reading, const NodePoolManifest *manifest,
                         const DaemonSetNotes *daemon)
{
    const PoolSpec *pool = &reading->pools.items[manifest->rules.pool];
    const Node *selector = node_at(daemon->template, "spec.nodeSelector");
    const Node *labels = reading->shape_labels.items[pool->first_shape];
    for (size_t i = 0; i < pool->shape_count; i++)
        if (daemon->kind.access[pool->first_shape + i].admission == ADMITTED)
            return true;
    if (!node_is(selector, NODE_MAP) || node_at(daemon->template, "spec.affinity.nodeAffinity") ||
        !labels_may_meet(selector, manifest->requirements))
        return false;
    for (size_t i = 0; i < selector->count; i++) {
        const char *key = selector->entries[i].key;
        bool is_free = label_is_well_known(key) && !text_equal(key, NODEPOOL_LABEL) &&
                       !node_get(manifest->labels, key);
        if (!is_free &&
            !text_equal(node_text(node_get(labels, key)), node_text(node_item(selector, i))))
            return false;
    }
    for (size_t i = 0; i < manifest->taints.count; i++)
        if (manifest->taints.items[i].effect != EFFECT_PREFER_NO_SCHEDULE &&
            !taint_tolerated(&manifest->taints.items[i],
                             node_at(daemon->template, "spec.tolerations")))
            return false;
    return true;
}

static bool add_overhead(const ClusterReading *reading, const DaemonSetNotes *daemon)
{
    const KarpenterReading *karpenter = reading->karpenter;
    PodKind kind = {0};
    double cost = 0;
    Checkpoint mark = context_mark(reading->ctx);

    /* A PriorityClass that no file holds changes little here, and is not worth a warning. */
    if (!priority_read(reading, daemon->template, &kind))
        return false;
    context_rewind(reading->ctx, mark);
    if (!read_cost(reading->ctx, daemon->template, kind.priority, &cost))
        return false;
    for (size_t i = 0; i < karpenter->pools.count; i++) {
        const NodePoolManifest *manifest = &karpenter->pools.items[i];
        const PoolSpec *pool = &reading->pools.items[manifest->rules.pool];
        bool everywhere = karpenter->spec->release < 14 && could_run_in(reading, manifest, daemon);
        for (size_t shape = pool->first_shape; shape < pool->first_shape + pool->shape_count;
             shape++) {
            Offering *offering = &karpenter->offerings.items[shape];
            bool runs = daemon->kind.access[shape].admission == ADMITTED;
            resources_add(&offering->overhead, &daemon->kind.requests, runs || everywhere);
            offering->daemon_cost += runs ? cost : 0;
        }
    }
    return true;
}

static bool may_use(const ClusterReading *reading, size_t kind, const PoolSpec *pool)
{
    for (size_t i = 0; i < pool->shape_count; i++)
        if (reading->kinds.items[kind].access[pool->first_shape + i].admission == ADMITTED)
            return true;
    return false;
}

static void warn_of_rivalry(const ClusterReading *reading, size_t kind)
{
    const PoolSpec *owned[2] = {0};
    for (size_t i = 0; i < reading->pools.count; i++) {
        const PoolSpec *pool = &reading->pools.items[i];
        if (pool->bounds.autoscaled && pool->bounds.max > pool->bounds.min &&
            !owned[run_by_karpenter(pool)] && may_use(reading, kind, pool))
            owned[run_by_karpenter(pool)] = pool;
    }
    if (owned[0] && owned[1])
        warn(reading->ctx, "two-node-autoscalers", reading->kind_notes.items[kind].origin,
             "the pods of %s may use both the autoscaled pool %s and the NodePool %s, so both "
             "autoscalers order nodes for them; hold the pool with `autoscaled: false`, or set one "
             "against the other with `hpasim compare --vs`",
             reading->kinds.items[kind].name, owned[0]->name, owned[1]->name);
}

bool karpenter_read_pods(ClusterReading *reading)
{
    KarpenterSpec *spec = reading->karpenter->spec;
    if (!spec)
        return true;
    KarpenterKind *kinds = ARENA_ARRAY(&reading->ctx->arena, KarpenterKind, reading->kinds.count);
    spec->kinds = kinds;
    for (size_t i = 0; i < reading->kinds.count; i++)
        if (!read_kind(reading, i, &kinds[i]))
            return false;
    for (size_t i = 0; i < reading->daemonsets.count; i++)
        if (!add_overhead(reading, &reading->daemonsets.items[i]))
            return false;
    for (size_t i = 0; i < reading->inputs->workload_count; i++)
        warn_of_rivalry(reading, i);
    return true;
}
