#include "sim/engine/cluster/announce.h"

#include "sim/base/duration.h"
#include "sim/base/format.h"

static const char *const NODE_EVENTS[NODE_CHANGE_COUNT] = {
    [NODES_ORDERED] = "nodes_ordered",
    [NODES_RAISED_TO_MIN] = "nodes_ordered",
    [NODES_JOINED] = "nodes_joined",
    [NODES_GIVEN_UP] = "nodes_given_up",
    [NODES_FAILED] = "nodes_given_up",
    [NODES_RESIZED] = "pool_resized",
    [NODES_LOST] = "nodes_lost",
    [POOL_TIMED_OUT] = "pool_backed_off",
    [POOL_REFUSED] = "pool_backed_off",
    [NODE_DRAIN_STARTED] = "drain_started",
    [NODE_DRAIN_CANCELLED] = "drain_failed",
    [NODE_DRAIN_TIMED_OUT] = "drain_failed",
    [NODE_DELETED] = "node_deleted",
};

static const char *describe_node(Arena *arena, const Cluster *cluster, const NodeChange *change)
{
    const char *pods = format_count(arena, change->pods, "pod");
    const char *culprit = cluster->spec->kinds[change->pod_kind].name;
    if (change->kind == NODE_DRAIN_CANCELLED)
        return arena_printf(arena, "a pod of %s can no longer be moved", culprit);
    if (change->kind == NODE_DRAIN_TIMED_OUT)
        return arena_printf(arena, "the budget of %s refused evictions for %s; %s left", culprit,
                            duration_format(arena, cluster->spec->flags.max_eviction_time), pods);
    const char *unneeded = duration_format(arena, cluster->now - change->moment);
    if (change->pods == 0)
        return arena_printf(arena, "unneeded for %s; empty", unneeded);
    return arena_printf(arena, "unneeded for %s; %s requested; %s %s", unneeded,
                        format_percent(arena, change->utilization), pods,
                        change->kind == NODE_DELETED ? "evicted" : "to move");
}

static const char *describe_pool(Arena *arena, const Cluster *cluster, const NodeChange *change)
{
    const PoolSpec *pool = &cluster->spec->pools[change->pool];
    const char *provision_time = duration_format(arena, pool->options.provision_time);
    switch (change->kind) {
    case NODES_ORDERED:
        return arena_printf(arena, "no room for %s, such as those of %s",
                            format_count(arena, change->pods, "pod"),
                            cluster->spec->kinds[change->pod_kind].name);
    case NODES_RAISED_TO_MIN:
        return "below its minimum, with enforce-node-group-min-size";
    case NODES_JOINED:
        return arena_printf(arena, "Ready after %s", duration_format(arena, pool->ready_after));
    case NODES_GIVEN_UP:
        return arena_printf(arena, "not registered within %s", provision_time);
    case NODES_FAILED:
        return "the provider reported the machines as failed";
    case NODES_LOST:
        return "an event; the provider orders replacements";
    case POOL_TIMED_OUT:
        return arena_printf(arena, "an order was open for over %s; no more for %s", provision_time,
                            duration_format(arena, change->moment - cluster->now));
    case POOL_REFUSED:
        return arena_printf(arena, "the provider failed an order; no more for %s",
                            duration_format(arena, change->moment - cluster->now));
    default:
        return "an event";
    }
}

void announce_nodes(const Run *run, const Cluster *cluster, const NodeChange *change)
{
    Arena arena = {0};
    const char *subject = cluster->spec->pools[change->pool].name;
    if (change->node > 0)
        subject = arena_printf(&arena, "%s-%d", subject, change->node);
    Change row = {cluster->now, NO_WORKLOAD, subject, NODE_EVENTS[change->kind],
                  change->from, change->to};
    if (row.from == row.to)
        row.from = row.to = NO_COUNT;
    run_announce(run, row, "%s",
                 (change->node > 0 ? describe_node : describe_pool)(&arena, cluster, change));
    arena_free(&arena);
}

void announce_pods(const Run *run, const Cluster *cluster, const PodChange *change)
{
    static const struct {
        const char *event, *cause;
    } WORDS[] = {
        [PODS_EVICTED] = {"pods_evicted", "evicted from a node that is being drained"},
        [PODS_PREEMPTED] = {"pods_preempted", "made way for a pod of higher priority"},
        [PODS_LOST] = {"pods_lost", "lost with a node"},
    };
    const PodGroup *group = cluster_group(cluster, change->group);
    if (!WORDS[change->kind].event)
        return;
    size_t workload = group->kind < run->scenario->workload_count ? group->kind : NO_WORKLOAD;
    Change row = {cluster->now, workload, group->spec->name, WORDS[change->kind].event,
                  NO_COUNT,     NO_COUNT};
    run_announce(run, row, "%d pod%s %s", change->count, change->count == 1 ? "" : "s",
                 WORDS[change->kind].cause);
}

void announce_pool_event(const Run *run, const Cluster *cluster, const PoolEvent *event)
{
    static const char *const SUPPLIES[SUPPLY_COUNT] = {
        [SUPPLY_DELIVERS] = "delivers machines",
        [SUPPLY_STALLS] = "makes machines that never register",
        [SUPPLY_IGNORES] = "takes orders but makes no machine",
        [SUPPLY_FAILS] = "reports new machines as failed",
        [SUPPLY_REFUSES] = "refuses orders",
    };
    const char *name = cluster->spec->pools[event->pool].name;
    Change row = {cluster->now, NO_WORKLOAD, name, "pool_changed", NO_COUNT, NO_COUNT};
    if (event->kind == POOL_EVENT_ADD)
        row.event = "pool_added";
    if (event->kind == POOL_EVENT_SUPPLY)
        run_announce(run, row, "the provider now %s", SUPPLIES[event->supply]);
    else if (event->bounds.autoscaled)
        run_announce(run, row, "autoscaled from %d to %d nodes", event->bounds.min,
                     event->bounds.max);
    else if (event->kind == POOL_EVENT_ADD || event->kind == POOL_EVENT_BOUNDS)
        run_announce(run, row, "not autoscaled");
}

void announce_autoscaler(const Run *run, const Cluster *cluster)
{
    bool on = cluster->autoscaling;
    Change row = {cluster->now,
                  NO_WORKLOAD,
                  "cluster-autoscaler",
                  on ? "autoscaler_started" : "autoscaler_stopped",
                  NO_COUNT,
                  NO_COUNT};
    run_announce(run, row, "%s pool is autoscaled", on ? "a" : "no");
}
