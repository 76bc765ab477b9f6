/* The section of a report on the settings in force, whatever dialect they were written in. */
#include "models/cluster_autoscaler/spec.h"
#include "models/karpenter/karpenter.h"
#include "models/karpenter/spec.h"
#include "models/paasta/legacy.h"
#include "sim/base/duration.h"
#include "sim/base/format.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/output/views/sections.h"
#include "sim/scenario/autoscaler.h"
#include "sim/scenario/cluster.h"

static void add_setting(Table *table, const char *name, const char *value)
{
    table_add(table, name, STYLE_DIM);
    table_add(table, value, STYLE_PLAIN);
}

static const char *target_of(Arena *arena, const HpaMetric *metric)
{
    if (metric->target_type == HPA_UTILIZATION)
        return arena_printf(arena, "%d%% of the request", (int)metric->target);
    return arena_printf(arena, "%s%s", quantity_format(arena, metric->target),
                        metric->target_type == HPA_AVERAGE_VALUE ? " per pod" : "");
}

static const char *limit_of(Arena *arena, const HpaRules *rules)
{
    if (rules->select == HPA_SELECT_DISABLED)
        return "disabled";
    const char **policies = ARENA_ARRAY(arena, const char *, rules->policy_count);
    for (size_t i = 0; i < rules->policy_count; i++) {
        const HpaPolicy *policy = &rules->policies[i];
        const char *amount = policy->type == HPA_POLICY_PODS
                                 ? format_count(arena, policy->value, "pod")
                                 : arena_printf(arena, "%d%%", policy->value);
        policies[i] =
            arena_printf(arena, "%s per %s", amount, duration_format(arena, policy->period));
    }
    const char *choice =
        rules->select == HPA_SELECT_MAX ? ", whichever is more" : ", whichever is less";
    return arena_printf(arena, "at most %s%s",
                        text_join(arena, policies, rules->policy_count, " or "),
                        rules->policy_count > 1 ? choice : "");
}

static const char *rules_of(Arena *arena, const HpaRules *rules, const HpaFlags *flags,
                            const char *limit)
{
    return arena_printf(arena, "window %s; tolerance %s; %s",
                        duration_format(arena, hpa_window(rules, flags)),
                        format_percent(arena, hpa_tolerance(rules, flags)), limit);
}

static void add_hpa(Table *table, const HpaSpec *hpa, const HpaFlags *flags)
{
    Arena *arena = table->arena;
    for (size_t i = 0; i < hpa->metric_count; i++)
        add_setting(table, arena_printf(arena, "target for %s", hpa->metrics[i].name),
                    target_of(arena, &hpa->metrics[i]));
    const char *up = hpa->has_behavior
                         ? limit_of(arena, &hpa->up)
                         : "no behavior, so at most to double, or to 4 pods, per sync";
    const char *down = hpa->has_behavior ? limit_of(arena, &hpa->down) : "no limit";
    add_setting(table, "scale up", rules_of(arena, &hpa->up, flags, up));
    add_setting(table, "scale down", rules_of(arena, &hpa->down, flags, down));
    add_setting(table, "sync period", duration_format(arena, flags->sync_period));
}

static void add_legacy(Table *table, const LegacySpec *legacy, Seconds period)
{
    add_setting(table, "decision policy", LEGACY_POLICY_NAMES[legacy->policy]);
    add_setting(table, "setpoint", format_percent(table->arena, legacy->setpoint));
    add_setting(table, "period", duration_format(table->arena, period));
}

static void add_pod(Table *table, const Workload *workload)
{
    Arena *arena = table->arena;
    add_setting(table, "a new pod",
                arena_printf(arena, "runs after %s and is Ready after %s",
                             duration_format(arena, workload->pod.pending_for),
                             duration_format(arena, workload->pod.ready_after)));
    if (workload->load && workload->load_name)
        add_setting(table, "demand", workload->load_name);
    if (workload->capacity > 0)
        add_setting(table, "capacity",
                    arena_printf(arena, "%s per pod; overloaded above %s of that",
                                 format_number(arena, workload->capacity),
                                 format_percent(arena, workload->overload_at)));
}

static void add_workload(Arena *arena, Page *page, const Scenario *scenario,
                         const Workload *workload)
{
    const Autoscaler *autoscaler = &workload->autoscaler;
    Table table = table_new(arena, "ll", (const char *[]){"setting", workload->name});
    if (autoscaler_exists(autoscaler))
        add_setting(
            &table, "replicas",
            arena_printf(arena, "%d to %d", autoscaler->min_replicas, autoscaler->max_replicas));
    else
        add_setting(&table, "replicas", workload->followed_replicas ? "as recorded" : "fixed");
    if (autoscaler->hpa)
        add_hpa(&table, autoscaler->hpa, &scenario->flags);
    if (autoscaler->legacy)
        add_legacy(&table, autoscaler->legacy, scenario->legacy_period);
    add_pod(&table, workload);
    page_table(page, table);
}

static void add_pool(Table *table, const ClusterSpec *cluster, const CaSpec *autoscaler,
                     size_t index)
{
    const PoolSpec *pool = &cluster->pools[index];
    const NodeShape *shape = &cluster->shapes[pool->first_shape];
    Arena *arena = table->arena;
    PoolBounds bounds = pool->bounds;
    const char *const row[] = {
        pool->name,
        bounds.autoscaled ? arena_printf(arena, "%d to %d", bounds.min, bounds.max) : "fixed",
        format_number(arena, pool->nodes),
        resource_format(arena, RESOURCE_CPU, shape->allocatable.of[RESOURCE_CPU]),
        resource_format(arena, RESOURCE_MEMORY, shape->allocatable.of[RESOURCE_MEMORY]),
        duration_format(arena, pool->ready_after),
        duration_format(arena, autoscaler->pools[index].options.unneeded_time),
        isnan(shape->price) ? "" : format_number(arena, shape->price),
    };
    table_add_all(table, row, LENGTH(row));
}

static void add_pools(Page *page, const ClusterSpec *cluster, size_t autoscaler)
{
    static const char *const HEADER[] = {"pool",          "nodes",         "at the start",
                                         "cpu",           "memory",        "Ready after",
                                         "unneeded time", "price per hour"};
    Table table = table_new(page_arena(page), "llrrrrrr", HEADER);
    for (size_t i = 0; i < cluster->pool_count; i++)
        if (cluster->pools[i].autoscaler == autoscaler)
            add_pool(&table, cluster, cluster->autoscalers[autoscaler].settings, i);
    page_table(page, table);
}

static const char *duration_or_never(Arena *arena, Seconds seconds)
{
    return seconds == NEVER ? "never" : duration_format(arena, seconds);
}

static void add_nodepools(Page *page, const ClusterSpec *cluster, const KarpenterSpec *karpenter)
{
    static const char *const HEADER[] = {"NodePool",      "consolidates", "after",
                                         "expires after", "cpu limit",    "Ready after"};
    static const char *const POLICIES[POLICY_COUNT] = {
        [POLICY_WHEN_EMPTY] = "empty nodes",
        [POLICY_WHEN_UNDERUTILIZED] = "empty or underutilized nodes",
        [POLICY_BALANCED] = "where the saving is worth the disruption",
    };
    Arena *arena = page_arena(page);
    Table table = table_new(arena, "llrrrr", HEADER);
    for (size_t i = 0; i < karpenter->pool_count; i++) {
        const KarpenterPool *pool = &karpenter->pools[i];
        int64_t limit = pool->limits.of[RESOURCE_CPU];
        const char *const row[] = {
            cluster->pools[pool->pool].name,
            POLICIES[pool->policy],
            duration_or_never(arena, pool->consolidate_after),
            duration_or_never(arena, pool->expire_after),
            limit == NO_LIMIT ? "none" : resource_format(arena, RESOURCE_CPU, limit),
            duration_format(arena, cluster->pools[pool->pool].ready_after),
        };
        table_add_all(&table, row, LENGTH(row));
    }
    page_table(page, table);
}

static void add_cluster(Page *page, const ClusterSpec *cluster)
{
    for (size_t i = 0; i < cluster->autoscaler_count; i++) {
        if (cluster->autoscalers[i].type == &KARPENTER)
            add_nodepools(page, cluster, cluster->autoscalers[i].settings);
        else
            add_pools(page, cluster, i);
    }
}

void section_configuration(Page *page, const Scenario *scenario, const size_t *indexes,
                           size_t count)
{
    page_detail_section(page, "Configuration", IN_REPORT);
    for (size_t i = 0; i < count; i++)
        add_workload(page_arena(page), page, scenario, &scenario->workloads[indexes[i]]);
    if (count < scenario->workload_count)
        page_paragraph(page, arena_printf(page_arena(page), "These are %zu of the %zu workloads.",
                                          count, scenario->workload_count));
    if (scenario->cluster)
        add_cluster(page, &scenario->cluster->spec);
}
