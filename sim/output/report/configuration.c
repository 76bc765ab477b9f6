/* The section of a report on the settings in force, whatever dialect they were written in. */
#include "models/paasta/legacy.h"
#include "sim/base/duration.h"
#include "sim/base/format.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/output/cells.h"
#include "sim/output/report/sections.h"
#include "sim/scenario/cluster.h"

static void add_setting(Cells *cells, const char *name, const char *value)
{
    cells_add(cells, name, STYLE_DIM);
    cells_add(cells, value, STYLE_PLAIN);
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

static void add_hpa(Cells *cells, const HpaSpec *hpa, const HpaFlags *flags)
{
    Arena *arena = cells->arena;
    for (size_t i = 0; i < hpa->metric_count; i++)
        add_setting(cells, arena_printf(arena, "target for %s", hpa->metrics[i].name),
                    target_of(arena, &hpa->metrics[i]));
    const char *up = hpa->has_behavior
                         ? limit_of(arena, &hpa->up)
                         : "no behavior, so at most to double, or to 4 pods, per sync";
    const char *down = hpa->has_behavior ? limit_of(arena, &hpa->down) : "no limit";
    add_setting(cells, "scale up", rules_of(arena, &hpa->up, flags, up));
    add_setting(cells, "scale down", rules_of(arena, &hpa->down, flags, down));
    add_setting(cells, "sync period", duration_format(arena, flags->sync_period));
}

static void add_legacy(Cells *cells, const LegacySpec *legacy, Seconds period)
{
    add_setting(cells, "decision policy", LEGACY_POLICY_NAMES[legacy->policy]);
    add_setting(cells, "setpoint", format_percent(cells->arena, legacy->setpoint));
    add_setting(cells, "period", duration_format(cells->arena, period));
}

static void add_pod(Cells *cells, const Workload *workload)
{
    Arena *arena = cells->arena;
    add_setting(cells, "a new pod",
                arena_printf(arena, "runs after %s and is Ready after %s",
                             duration_format(arena, workload->pod.pending_for),
                             duration_format(arena, workload->pod.ready_after)));
    if (workload->load && workload->load_name)
        add_setting(cells, "demand", workload->load_name);
    if (workload->capacity > 0)
        add_setting(cells, "capacity",
                    arena_printf(arena, "%s per pod; overloaded above %s of that",
                                 format_number(arena, workload->capacity),
                                 format_percent(arena, workload->overload_at)));
}

static void add_workload(Arena *arena, Page *page, const Scenario *scenario,
                         const Workload *workload)
{
    const Autoscaler *autoscaler = &workload->autoscaler;
    Cells cells = {arena};
    cells_add_all(&cells, (const char *[]){"setting", workload->name}, 2);
    if (autoscaler->hpa || autoscaler->legacy)
        add_setting(
            &cells, "replicas",
            arena_printf(arena, "%d to %d", autoscaler->min_replicas, autoscaler->max_replicas));
    else
        add_setting(&cells, "replicas", workload->followed_replicas ? "as recorded" : "fixed");
    if (autoscaler->hpa)
        add_hpa(&cells, autoscaler->hpa, &scenario->flags);
    if (autoscaler->legacy)
        add_legacy(&cells, autoscaler->legacy, scenario->legacy_period);
    add_pod(&cells, workload);
    page_table(page, "ll", cells.list.items, cells.list.count);
}

static void add_pool(Cells *cells, const PoolSpec *pool)
{
    Arena *arena = cells->arena;
    PoolBounds bounds = pool->bounds;
    const char *const row[] = {
        pool->name,
        bounds.autoscaled ? arena_printf(arena, "%d to %d", bounds.min, bounds.max) : "fixed",
        format_number(arena, pool->nodes),
        resource_format(arena, RESOURCE_CPU, pool->allocatable.of[RESOURCE_CPU]),
        resource_format(arena, RESOURCE_MEMORY, pool->allocatable.of[RESOURCE_MEMORY]),
        duration_format(arena, pool->ready_after),
        duration_format(arena, pool->options.unneeded_time),
        isnan(pool->price) ? "" : format_number(arena, pool->price),
    };
    cells_add_all(cells, row, LENGTH(row));
}

static void add_cluster(Arena *arena, Page *page, const ClusterSpec *cluster)
{
    static const char *const HEADER[] = {"pool",          "nodes",         "at the start",
                                         "cpu",           "memory",        "Ready after",
                                         "unneeded time", "price per hour"};
    Cells cells = {arena};
    cells_add_all(&cells, HEADER, LENGTH(HEADER));
    for (size_t i = 0; i < cluster->pool_count; i++)
        add_pool(&cells, &cluster->pools[i]);
    page_table(page, "llrrrrrr", cells.list.items, cells.list.count);
}

void section_configuration(Context *ctx, Page *page, const Scenario *scenario,
                           const size_t *indexes, size_t count)
{
    page_detail_section(page, "Configuration");
    for (size_t i = 0; i < count; i++)
        add_workload(&ctx->arena, page, scenario, &scenario->workloads[indexes[i]]);
    if (count < scenario->workload_count)
        page_paragraph(page, arena_printf(&ctx->arena, "These are %zu of the %zu workloads.", count,
                                          scenario->workload_count));
    if (scenario->cluster)
        add_cluster(&ctx->arena, page, &scenario->cluster->spec);
}
