#include "sim/engine/controllers/nodes/ledger.h"

#include "sim/base/text.h"
#include "sim/scenario/cluster.h"

Ledger ledger_new(Run *run, const NodeAutoscalers *autoscalers)
{
    const Cluster *cluster = autoscalers->cluster;
    ClusterOutcome *outcome = ARENA_NEW(&run->ctx->arena, ClusterOutcome);
    outcome->pools = ARENA_ARRAY(&run->ctx->arena, PoolOutcome, cluster->spec->pool_count);
    outcome->shape_seconds = ARENA_ARRAY(&run->ctx->arena, int64_t, cluster->spec->shape_count);
    return (Ledger){
        .run = run,
        .cluster = cluster,
        .autoscalers = autoscalers,
        .outcome = outcome,
        .waits = ARENA_ARRAY(&run->arena, OpenWait, run->scenario->workload_count),
    };
}

static void note_unscored_stays(Ledger *ledger)
{
    for (size_t i = 0; i < ledger->cluster->spec->autoscaler_count; i++)
        for (StayReason reason = 0; reason < MOST_STAY_REASONS; reason++)
            ledger->unscored_stays[i][reason] =
                cluster_stay_seconds(ledger->cluster, i, reason, ledger->run->scenario->warmup);
}

static int64_t scored_stay(const Ledger *ledger, size_t autoscaler, StayReason reason)
{
    if (ledger->at <= ledger->run->scenario->warmup)
        return 0;
    return cluster_stay_seconds(ledger->cluster, autoscaler, reason, ledger->at) -
           ledger->unscored_stays[autoscaler][reason];
}

void ledger_advance(Ledger *ledger, Seconds now)
{
    const Cluster *cluster = ledger->cluster;
    Seconds seconds = run_scored(ledger->run, ledger->at, now);
    ledger->at = now;
    if (seconds == 0)
        return;
    for (size_t i = 0; i < cluster->spec->pool_count; i++) {
        PoolOutcome *pool = &ledger->outcome->pools[i];
        Count target = pool_target(&cluster->pools[i]);
        pool->node_seconds += target * seconds;
        pool->peak_nodes = GREATER(pool->peak_nodes, target);
    }
    for (size_t i = 0; i < cluster->shapes_in_use.count; i++) {
        size_t shape = cluster->shapes_in_use.items[i];
        ledger->outcome->shape_seconds[shape] +=
            (Count)cluster->shapes[shape].nodes.count * seconds;
    }
    if (now - seconds == ledger->run->scenario->warmup)
        note_unscored_stays(ledger);
    ledger->peak_nodes = GREATER(ledger->peak_nodes, (Count)cluster->by_age.count);
    ledger->pending_seconds += ledger->pending * seconds;
}

static void end_wait(Ledger *ledger, Count pods, Seconds created)
{
    Waits *waits = &ledger->outcome->waits;
    Seconds seconds = run_scored(ledger->run, created, ledger->at);
    waits->pods += seconds > 0 ? pods : 0;
    waits->longest = GREATER(waits->longest, seconds);
}

void ledger_count_pods(Ledger *ledger, const PodChange *change)
{
    const Scenario *scenario = ledger->run->scenario;
    ClusterOutcome *outcome = ledger->outcome;
    size_t kind = cluster_group(ledger->cluster, change->group)->kind;
    if (ledger->at < scenario->warmup)
        return;
    if (kind >= scenario->workload_count) {
        if (change->kind == PODS_PREEMPTED &&
            scenario->cluster->fillers[kind - scenario->workload_count].placeholder)
            outcome->displaced_placeholders += change->count;
        return;
    }
    if (change->kind == PODS_BOUND || change->bound_at == NEVER)
        end_wait(ledger, change->count, change->created);
    ledger->evictions += change->kind == PODS_EVICTED ? change->count : 0;
    outcome->preempted_pods += change->kind == PODS_PREEMPTED ? change->count : 0;
    outcome->lost_pods += change->kind == PODS_LOST ? change->count : 0;
}

void ledger_count_nodes(Ledger *ledger, const NodeChange *change)
{
    PoolOutcome *pool = &ledger->outcome->pools[change->pool];
    if (ledger->at < ledger->run->scenario->warmup || change->kind == NODES_JOINED ||
        change->kind == NODES_LOST)
        return;
    pool->nodes_added += GREATER(change->to - change->from, 0);
    pool->nodes_removed += GREATER(change->from - change->to, 0);
}

void ledger_review_wait(Ledger *ledger, size_t workload)
{
    OpenWait *wait = &ledger->waits[workload];
    WaitStatus status = node_autoscalers_explain_wait(ledger->autoscalers, workload);
    ledger->outcome->waits.seconds[wait->reason] +=
        wait->pods * run_scored(ledger->run, wait->since, ledger->at);
    ledger->pending += status.pods - wait->pods;
    *wait = (OpenWait){status.pods, status.reason, ledger->at};
}

static double pool_cost(const Ledger *ledger, const PoolSpec *pool)
{
    double cost = 0;
    for (size_t i = pool->first_shape; i < pool->first_shape + pool->shape_count; i++)
        cost += (double)ledger->outcome->shape_seconds[i] / HOUR *
                ledger->cluster->spec->shapes[i].price;
    return cost;
}

void ledger_read(const Ledger *ledger, Scores *scores)
{
    const ClusterSpec *spec = ledger->cluster->spec;
    int64_t node_seconds = 0;
    double cost = 0;
    for (size_t i = 0; i < spec->pool_count; i++) {
        node_seconds += ledger->outcome->pools[i].node_seconds;
        cost += pool_cost(ledger, &spec->pools[i]);
    }
    scores->of[SCORE_NODE_HOURS] = (double)node_seconds / HOUR;
    scores->of[SCORE_PEAK_NODES] = ledger->peak_nodes;
    scores->of[SCORE_CLUSTER_COST] = cost;
    scores->of[SCORE_PENDING_POD_SECONDS] = (double)ledger->pending_seconds;
    scores->of[SCORE_EVICTIONS] = (double)ledger->evictions;
}

/* Reasons of one name are summed over the autoscalers. */
static void add_stay(ClusterOutcome *outcome, const ReasonText *reason, int64_t seconds)
{
    size_t at = 0;
    while (at < outcome->stay_count && !text_equal(outcome->stay_reasons[at].name, reason->name))
        at++;
    if (at == outcome->stay_count)
        outcome->stay_reasons[outcome->stay_count++] = *reason;
    outcome->stay_seconds[at] += seconds;
}

static void list_stays(const Ledger *ledger)
{
    const ClusterSpec *spec = ledger->cluster->spec;
    Arena *arena = &ledger->run->ctx->arena;
    size_t most = spec->autoscaler_count * MOST_STAY_REASONS;
    ledger->outcome->stay_reasons = ARENA_ARRAY(arena, ReasonText, most);
    ledger->outcome->stay_seconds = ARENA_ARRAY(arena, int64_t, most);
    for (size_t i = 0; i < spec->autoscaler_count; i++) {
        const NodeAutoscalerType *type = spec->autoscalers[i].type;
        for (StayReason reason = 0; reason < type->stay_reason_count; reason++)
            add_stay(ledger->outcome, stay_reason_text(type, reason),
                     scored_stay(ledger, i, reason));
    }
}

void ledger_close(Ledger *ledger)
{
    list_stays(ledger);
    for (size_t i = 0; i < ledger->cluster->spec->pool_count; i++)
        ledger->outcome->pools[i].cost = pool_cost(ledger, &ledger->cluster->spec->pools[i]);
    for (size_t i = 0; i < ledger->cluster->groups.count; i++) {
        const PodGroup *group = cluster_group(ledger->cluster, i);
        if (group->kind >= ledger->run->scenario->workload_count)
            continue;
        ledger_review_wait(ledger, group->kind);
        for (size_t at = group->bound; at < group->pods.count; at++)
            end_wait(ledger, 1, group->pods.items[at].created);
    }
}
