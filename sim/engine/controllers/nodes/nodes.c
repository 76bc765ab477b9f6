/* Runs models/cluster inside the engine: each ReplicaSet of a workload is a group of pods there,
 * and the cluster's journals are played back onto the workloads, the ledger and the observers. */
#include "sim/engine/controllers/nodes/nodes.h"

#include "models/cluster/cluster.h"
#include "sim/base/format.h"
#include "sim/base/limits.h"
#include "sim/engine/controllers/nodes/announce.h"
#include "sim/engine/controllers/nodes/ledger.h"
#include "sim/engine/workload.h"

#include <string.h>

struct Nodes {
    Run *run;
    const ClusterPlan *plan;
    ClusterSpec spec;
    Cluster *cluster;
    NodeAutoscalers autoscalers;
    Ledger ledger;
    LIST(size_t) sets; /* by group: which of its workload's ReplicaSets it is */
    int64_t pods;      /* of all groups */
    bool has_evicted;  /* before this second's scheduling */
    size_t next_event;
    Seconds next_row;               /* NEVER when nobody listens */
    LIST(size_t) followed;          /* the workloads with a budget whose pods may surge or fail */
    Count *pool_nodes, *type_nodes; /* for ScanRow */
};

const Cluster *run_cluster(const Run *run)
{
    return run->nodes ? run->nodes->cluster : NULL;
}

const NodeAutoscalers *run_node_autoscalers(const Run *run)
{
    return run->nodes ? &run->nodes->autoscalers : NULL;
}

/* The workload that a group belongs to; null for a filler. */
static WorkloadRun *owner_of(const Nodes *nodes, size_t group)
{
    size_t kind = cluster_group(nodes->cluster, group)->kind;
    return kind < nodes->run->scenario->workload_count ? &nodes->run->workloads[kind] : NULL;
}

static void mirror(const Nodes *nodes, WorkloadRun *workload, const PodChange *change)
{
    size_t set = nodes->sets.items[change->group];
    Seconds now = nodes->cluster->now;
    if (change->kind == PODS_BOUND) {
        pods_place(&workload->pods, set, change->count, change->bound_at, now);
    } else {
        pods_remove(&workload->pods, set, change->count, change->bound_at);
        if (change->kind != PODS_DELETED)
            pods_create(&workload->pods, set, change->count);
    }
    workload_touch(workload, now);
}

/* True when that touched a workload. */
static bool play_pod_changes(Nodes *nodes)
{
    Cluster *cluster = nodes->cluster;
    const PodChange *changes = cluster->pod_changes.items;
    size_t count = cluster->pod_changes.count;
    bool touched = false;
    Count run_length = 0;
    for (size_t i = 0; i < count; i++) {
        WorkloadRun *workload = owner_of(nodes, changes[i].group);
        ledger_count_pods(&nodes->ledger, &changes[i]);
        if (workload)
            mirror(nodes, workload, &changes[i]);
        touched |= workload != NULL;

        /* Changes that differ only in the pods' ages are told as one. */
        run_length += changes[i].count;
        if (i + 1 < count && changes[i + 1].group == changes[i].group &&
            changes[i + 1].kind == changes[i].kind)
            continue;
        if (workload)
            ledger_review_wait(&nodes->ledger, workload->index);
        if (run_is_observed(nodes->run))
            announce_pods(nodes->run, cluster,
                          &(PodChange){changes[i].kind, changes[i].group, run_length});
        run_length = 0;
    }
    cluster->pod_changes.count = 0;
    return touched;
}

static void refuse_size(Nodes *nodes, const char *noun, int limit)
{
    Run *run = nodes->run;
    Arena *arena = &run->ctx->arena;
    if (!run->stopped)
        fail(run->ctx, NOWHERE, "at %s the cluster passes the limit of %s; simulate a part of it",
             trace_format_moment(arena, run->scenario->trace, nodes->cluster->now),
             format_count(arena, limit, noun));
    run->stopped = true;
}

static void play_node_changes(Nodes *nodes)
{
    Cluster *cluster = nodes->cluster;
    for (size_t i = 0; i < cluster->node_changes.count; i++) {
        const NodeChange *change = &cluster->node_changes.items[i];
        ledger_count_nodes(&nodes->ledger, change);
        if (change->kind == NODES_ORDERED)
            nodes->run->nodes_ordered += change->to - change->from;
        if (run_is_observed(nodes->run))
            announce_nodes(nodes->run, cluster, change);
    }
    cluster->node_changes.count = 0;
    if (cluster->by_age.count > MOST_NODES)
        refuse_size(nodes, "node", MOST_NODES);
}

static void review_waits(Nodes *nodes)
{
    for (size_t i = 0; i < nodes->cluster->queue.count && nodes->cluster->pending > 0; i++) {
        const WorkloadRun *workload = owner_of(nodes, nodes->cluster->queue.items[i]);
        if (workload)
            ledger_review_wait(&nodes->ledger, workload->index);
    }
}

/* The group of a kind's ReplicaSet, opened on first use. */
static size_t group_of(Nodes *nodes, size_t kind, size_t set)
{
    const Indexes *groups = &nodes->cluster->kinds[kind].groups;
    while (groups->count <= set) {
        LIST_ADD(&nodes->run->arena, nodes->sets, groups->count);
        cluster_add_group(nodes->cluster, kind);
    }
    return groups->items[set];
}

static bool resize_group(Nodes *nodes, size_t kind, size_t set, Count change)
{
    size_t group = group_of(nodes, kind, set);
    if (nodes->pods + change > MOST_CLUSTER_PODS) {
        refuse_size(nodes, "pod", MOST_CLUSTER_PODS);
        return false;
    }
    nodes->pods += change;
    cluster_scale(nodes->cluster, group, cluster_group(nodes->cluster, group)->replicas + change);
    return true;
}

static ClusterSpec spec_for(Run *run)
{
    ClusterSpec spec = run->scenario->cluster->spec;
    PodKind *kinds = arena_copy(&run->arena, spec.kinds, spec.kind_count, sizeof *kinds);
    for (size_t i = 0; i < run->scenario->workload_count; i++) {
        kinds[i].ages = run->workloads[i].pods.ages;
        kinds[i].stops_after = run->scenario->workloads[i].pod.stops_after;
    }
    spec.kinds = kinds;
    return spec;
}

/* The background was there first. */
static void place_first_pods(Nodes *nodes)
{
    size_t workloads = nodes->run->scenario->workload_count;
    for (size_t i = 0; i < nodes->plan->filler_count; i++)
        resize_group(nodes, workloads + i, 0, nodes->plan->fillers[i].replicas);
    for (size_t i = 0; i < workloads; i++)
        resize_group(nodes, i, 0, nodes->run->workloads[i].pods.all.size);
    do
        cluster_schedule_running(nodes->cluster);
    while (node_autoscalers_act(&nodes->autoscalers, TURN_BEFORE_THE_START));
    play_pod_changes(nodes);
    review_waits(nodes);
    nodes->ledger.outcome->unplaced_at_start = nodes->ledger.pending;
}

static bool may_surge_or_fail(const Scenario *scenario, size_t index)
{
    const Workload *workload = &scenario->workloads[index];
    return workload->deploys || scenario->event_count > 0 || workload->pod.unready_above > 0 ||
           workload->pod.crash_above > 0;
}

Nodes *nodes_start(Run *run)
{
    Nodes *nodes = ARENA_NEW(&run->arena, Nodes);
    *nodes = (Nodes){
        .run = run, .plan = run->scenario->cluster, .spec = spec_for(run), .next_row = NEVER};
    nodes->cluster = cluster_new(&nodes->spec);
    nodes->autoscalers = node_autoscalers_new(nodes->cluster);
    nodes->ledger = ledger_new(run, &nodes->autoscalers);
    nodes->pool_nodes = ARENA_ARRAY(&run->arena, Count, nodes->spec.pool_count);
    nodes->type_nodes = ARENA_ARRAY(&run->arena, Count, nodes->plan->instance_type_count);
    for (size_t i = 0; i < run->options.observer_count; i++)
        if (run->options.observers[i].scan)
            nodes->next_row = 0;
    for (size_t i = 0; i < run->scenario->workload_count; i++)
        if (nodes->spec.kinds[i].budget != NO_BUDGET && may_surge_or_fail(run->scenario, i))
            LIST_ADD(&run->arena, nodes->followed, i);
    place_first_pods(nodes);
    return nodes;
}

static void move_to(Nodes *nodes, Seconds now)
{
    if (now == nodes->cluster->now)
        return;
    ledger_advance(&nodes->ledger, now);
    cluster_advance(nodes->cluster, now);
}

void nodes_resize_set(Nodes *nodes, WorkloadRun *workload, size_t set, Count change, Seconds now)
{
    move_to(nodes, now);
    if (change > 0)
        pods_create(&workload->pods, set, change);

    /* A stopped run still ends its second, and controllers wait to see their change made. */
    bool stopped = nodes->run->stopped || !resize_group(nodes, workload->index, set, change);
    if (stopped && change < 0)
        pods_create(&workload->pods, set, change);
    play_pod_changes(nodes);
    ledger_review_wait(&nodes->ledger, workload->index);
}

static bool has_autoscaled_pool(const Cluster *cluster, size_t autoscaler)
{
    for (size_t i = 0; i < cluster->spec->pool_count; i++)
        if (cluster->pools[i].spec->autoscaler == autoscaler && cluster->pools[i].bounds.autoscaled)
            return true;
    return false;
}

/* Creates pods in place of those that went, and plays both journals. */
static void play_changes(Nodes *nodes)
{
    cluster_replace_pods(nodes->cluster);
    play_node_changes(nodes);
    play_pod_changes(nodes);
    review_waits(nodes);
}

static void apply_zone_event(Nodes *nodes, const PoolEvent *event)
{
    announce_zone_event(nodes->run, nodes->cluster, event);
    if (event->kind == ZONE_EVENT_OUT)
        cluster_lose_zone(nodes->cluster, event->zone);
    if (event->kind == ZONE_EVENT_NODES_DELETED)
        cluster_delete_unreachable(nodes->cluster, event->zone);
    if (event->kind == ZONE_EVENT_BACK)
        cluster_restore_zone(nodes->cluster, event->zone);
    for (size_t pool = 0; pool < nodes->spec.pool_count; pool++)
        node_autoscalers_follow_pool(&nodes->autoscalers, pool);
}

static void apply_pool_event(Nodes *nodes, const PoolEvent *event)
{
    Cluster *cluster = nodes->cluster;
    size_t owner = nodes->spec.pools[event->pool].autoscaler;
    bool was_on = has_autoscaled_pool(cluster, owner);
    announce_pool_event(nodes->run, cluster, event);
    if (event->kind == POOL_EVENT_ADD || event->kind == POOL_EVENT_RESIZE)
        cluster_resize_pool(cluster, event->pool, event->count);
    if (event->kind == POOL_EVENT_ADD || event->kind == POOL_EVENT_BOUNDS)
        cluster_bound_pool(cluster, event->pool, event->bounds);
    if (event->kind == POOL_EVENT_LOSE)
        cluster_lose_nodes(cluster, event->pool, event->count);
    if (event->kind == POOL_EVENT_SUPPLY)
        cluster_set_supply(cluster, event->pool, event->supply);
    node_autoscalers_follow_pool(&nodes->autoscalers, event->pool);
    if (has_autoscaled_pool(cluster, owner) != was_on)
        announce_autoscaler(nodes->run, cluster, owner, !was_on);
}

static Seconds next_event_at(const Nodes *nodes)
{
    const ClusterPlan *plan = nodes->plan;
    return nodes->next_event < plan->event_count ? plan->events[nodes->next_event].at : NEVER;
}

void nodes_arrive(Nodes *nodes, Seconds now)
{
    move_to(nodes, now);
    play_node_changes(nodes);
    while (next_event_at(nodes) <= now && !nodes->run->stopped) {
        const PoolEvent *event = &nodes->plan->events[nodes->next_event++];
        (event->zone == NO_DOMAIN ? apply_pool_event : apply_zone_event)(nodes, event);
        play_changes(nodes);
    }

    /* Evicted pods are replaced as their workloads step, in the workloads' order. */
    if (node_autoscalers_act(&nodes->autoscalers, TURN_BEFORE_PODS)) {
        nodes->has_evicted = true;
        play_node_changes(nodes);
        play_pod_changes(nodes);
    }
}

static Count count_failed(const Pods *pods)
{
    Count failed = 0;
    for (size_t i = 0; i < pods->cohort_count; i++)
        if (pods->cohorts[i].failed_at != NEVER && pods->cohorts[i].phase < POD_READY)
            failed += pods->cohorts[i].count;
    return failed;
}

bool nodes_schedule(Nodes *nodes, Seconds now)
{
    (void)now;
    /* During a deploy a budget goes by the workload's replicas, not by the pods that surge. */
    for (size_t i = 0; i < nodes->followed.count; i++) {
        const WorkloadRun *workload = &nodes->run->workloads[nodes->followed.items[i]];
        cluster_declare(nodes->cluster, workload->index, workload->replicas,
                        count_failed(&workload->pods));
    }
    cluster_schedule(nodes->cluster);
    bool touched = play_pod_changes(nodes);

    /* An evicted pod's successor that found no node is in no journal. */
    if (nodes->has_evicted)
        review_waits(nodes);
    nodes->has_evicted = false;
    return touched;
}

static void write_row(Nodes *nodes, Seconds now)
{
    const Cluster *cluster = nodes->cluster;
    for (size_t i = 0; i < nodes->spec.pool_count; i++)
        nodes->pool_nodes[i] = pool_target(&cluster->pools[i]);
    memset(nodes->type_nodes, 0, nodes->plan->instance_type_count * sizeof(Count));
    for (size_t i = 0; i < cluster->shapes_in_use.count; i++) {
        size_t shape = cluster->shapes_in_use.items[i], type = nodes->plan->shape_types[shape];
        if (type != NO_INSTANCE_TYPE)
            nodes->type_nodes[type] += (Count)cluster->shapes[shape].nodes.count;
    }
    ScanRow row = {now,
                   nodes->ledger.pending,
                   (Count)cluster->by_age.count,
                   cluster->ready_nodes,
                   nodes->pool_nodes,
                   nodes->spec.pool_count,
                   nodes->type_nodes};
    RUN_NOTIFY(nodes->run, scan, &row);
    nodes->next_row = now + nodes->plan->row_period;
}

void nodes_scan(Nodes *nodes, Seconds now)
{
    if (node_autoscalers_act(&nodes->autoscalers, TURN_AFTER_SCHEDULING)) {
        play_node_changes(nodes);
        review_waits(nodes);
    }
    if (now >= nodes->next_row)
        write_row(nodes, now);
}

void nodes_evict(Nodes *nodes, Seconds now)
{
    (void)now;
    if (!node_autoscalers_act(&nodes->autoscalers, TURN_AFTER_ROWS))
        return;
    cluster_schedule(nodes->cluster);
    play_pod_changes(nodes);
    play_node_changes(nodes);
}

Seconds nodes_due(const Nodes *nodes)
{
    Seconds own = cluster_next_due(nodes->cluster),
            autoscalers = node_autoscalers_due(&nodes->autoscalers);
    Seconds work = GREATER(LESSER(own, autoscalers), nodes->cluster->now + 1),
            event = next_event_at(nodes);
    return LESSER(nodes->next_row, LESSER(work, event));
}

void nodes_score(Nodes *nodes, Seconds now, Scores *scores)
{
    ledger_advance(&nodes->ledger, now);
    ledger_read(&nodes->ledger, scores);
}

void nodes_finish(Nodes *nodes, Seconds end, RunResult *result)
{
    nodes_score(nodes, end, &result->cluster);
    ledger_close(&nodes->ledger);
    result->cluster_outcome = nodes->ledger.outcome;
    node_autoscalers_free(&nodes->autoscalers);
    cluster_free(nodes->cluster);
}
