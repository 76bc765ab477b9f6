/* Karpenter's controllers in the order of a second. Before the workloads step, nodes expire, drain
 * and go. After scheduling, a batch may close, the disruption loop may run, and what still waits
 * triggers the next batch. */
#include "models/cluster/nodes.h"
#include "models/karpenter/disruption.h"
#include "models/karpenter/provisioning.h"
#include "models/karpenter/termination.h"

#include <stdlib.h>

static const ReasonText KEPT_REASONS[KEPT_END] = {
    [KEPT_CONSOLIDATION_OFF] = {"consolidation_disabled", NULL, "consolidateAfter is Never"},
    [KEPT_DO_NOT_DISRUPT] = {"do_not_disrupt", NULL, "do-not-disrupt protected them"},
    [KEPT_NOT_EMPTY] = {"not_empty", NULL, "they held pods, and only empty nodes may go"},
    [KEPT_NOMINATED] = {"nominated", NULL, "pods were expected on them"},
    [KEPT_NOT_QUIET] = {"not_quiet_long_enough", NULL,
                        "a pod had come or gone within consolidateAfter"},
    [KEPT_BY_POD_BUDGET] = {"blocked_by_budget", NULL,
                            "a PodDisruptionBudget had no disruption left"},
    [KEPT_BY_NODE_BUDGET] = {"nodepool_budget", NULL,
                             "their NodePool's budget allowed no more disruptions"},
    [KEPT_NO_PLACE] = {"no_place_to_move_pods", NULL, "their pods fitted nowhere else"},
    [KEPT_NODE_IN_FLIGHT] = {"awaiting_new_node", NULL,
                             "their pods would have moved to a node that was still starting"},
    [KEPT_NOTHING_CHEAPER] = {"nothing_cheaper", NULL, "no cheaper node would hold their pods"},
    [KEPT_SPOT] = {"spot_to_spot", NULL, "spot was not to be swapped for other spot"},
    [KEPT_SMALL_SAVING] = {"saving_too_small", NULL,
                           "the saving was too small for the policy Balanced"},
    [KEPT_AWAITING_TURN] = {"awaiting_consolidation", NULL,
                            "consolidation had not come to them yet"},
};

const char *const KARPENTER_CAUSES[KARPENTER_CAUSE_COUNT] = {
    [LAUNCHED_FOR_PODS] = "as the cheapest that holds pods that had no node",
    [LAUNCHED_AS_REPLACEMENT] = "as a cheaper home for pods of other nodes",
    [DISRUPTED_EMPTY] = "it is empty",
    [DISRUPTED_WITH_OTHERS] = "its pods, and those of others that go with it, fit on the rest",
    [DISRUPTED_ALONE] = "its pods fit on other nodes",
    [REPLACED_WITH_OTHERS] = "one cheaper node replaces it and others",
    [REPLACED_ALONE] = "a cheaper node replaces it",
    [DISRUPTED_EXPIRED] = "it has reached expireAfter",
    [REPLACEMENT_FAILED] = "its replacement did not join, so it stays",
    [NEVER_REGISTERED] = "it did not join in time",
};

typedef struct {
    Karpenter karpenter;
    KarpenterTrial trial;
    Provisioner provisioner;
    DisruptionLoop loop;
    Terminator terminator;
} Controllers;

static void *create(Cluster *cluster, const void *settings, size_t index)
{
    const KarpenterSpec *spec = settings;
    Controllers *self = alloc_zeroed(1, sizeof *self);
    Karpenter *karpenter = &self->karpenter;
    *karpenter = (Karpenter){cluster, spec, index, .revision = -1};
    market_open(&karpenter->market, cluster->spec, spec);
    karpenter->own_pools =
        market_alloc(&karpenter->market, cluster->spec->pool_count, sizeof(size_t));
    for (size_t i = 0; i < cluster->spec->pool_count; i++)
        karpenter->own_pools[i] = NO_POOL;
    for (size_t i = 0; i < spec->pool_count; i++)
        karpenter->own_pools[spec->pools[i].pool] = i;

    trial_open(&self->trial, karpenter);
    provisioner_open(&self->provisioner, karpenter, &self->trial);
    disruption_open(&self->loop, karpenter, &self->trial);
    self->terminator = (Terminator){karpenter, .stepped_at = LONG_AGO};
    return self;
}

static void destroy(void *state)
{
    Controllers *self = state;
    terminator_close(&self->terminator);
    disruption_close(&self->loop);
    provisioner_close(&self->provisioner);
    trial_close(&self->trial);
    market_close(&self->karpenter.market);
    free(self->karpenter.nodes.items);
    free(self);
}

static Seconds due(const void *state)
{
    const Controllers *self = state;
    const Cluster *cluster = self->karpenter.cluster;
    if (self->karpenter.revision != cluster->revision)
        return cluster->now + 1;
    Seconds batch = LESSER(self->provisioner.closes, self->provisioner.next_trigger);
    Seconds pass = disruption_due(&self->loop), drain = terminator_due(&self->terminator);
    return LESSER(batch, LESSER(pass, drain));
}

/* Pods that were running before the start have the nodes that one batch would launch for them. */
static bool before_the_start(void *state)
{
    Controllers *self = state;
    Cluster *cluster = self->karpenter.cluster;
    size_t first = cluster->by_age.count;
    karpenter_observe(&self->karpenter);
    if (!self->karpenter.spec->starts_with_nodes || provisioner_launch(&self->provisioner) == 0)
        return false;
    for (size_t i = first; i < cluster->by_age.count; i++) {
        cluster_node(cluster, cluster->by_age.items[i])->joins_at = 0;
        state_of(&self->karpenter, cluster->by_age.items[i])->launch = (NodeChange){0};
    }
    nodes_join(cluster);
    cluster->node_changes.count = 0;
    return true;
}

static bool before_pods(void *state)
{
    Controllers *self = state;
    karpenter_observe(&self->karpenter);
    return terminator_step(&self->terminator);
}

static bool after_scheduling(void *state)
{
    Controllers *self = state;
    karpenter_observe(&self->karpenter);
    bool acted = provisioner_close_batch(&self->provisioner);
    karpenter_observe(&self->karpenter);
    acted |= disruption_step(&self->loop);
    karpenter_observe(&self->karpenter);
    provisioner_trigger(&self->provisioner);
    return acted;
}

static WaitStatus explain_wait(const void *state, size_t kind)
{
    return provisioner_explain_wait(&((const Controllers *)state)->provisioner, kind);
}

const NodeAutoscalerType KARPENTER = {
    .name = "karpenter",
    .stay_reasons = KEPT_REASONS,
    .stay_reason_count = KEPT_END,
    .create = create,
    .free = destroy,
    .due = due,
    .turns = {[TURN_BEFORE_THE_START] = before_the_start,
              [TURN_BEFORE_PODS] = before_pods,
              [TURN_AFTER_SCHEDULING] = after_scheduling},
    .explain_wait = explain_wait,
};

KarpenterNodeStatus karpenter_node_status(const void *self, NodeId id)
{
    const Karpenter *karpenter = &((const Controllers *)self)->karpenter;
    const KarpenterNode *state = state_of(karpenter, id);
    bool waits = cluster_node(karpenter->cluster, id)->phase == NODE_CORDONED &&
                 state->draining_since == NEVER;
    return (KarpenterNodeStatus){pool_of(karpenter, id), state->launch,
                                 state->cause,           state->until,
                                 state->culprit,         waits ? state->replacement.id : NO_NODE};
}
