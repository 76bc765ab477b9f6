/* A pass tries three methods in turn: it deletes empty nodes, consolidates several nodes at once,
 * or consolidates one. The first that finds a command has it validated 15 s later. */
#include "models/karpenter/disruption.h"

#include <stdlib.h>

enum { PASS_PERIOD = 10, VALIDATION_DELAY = 15, STAMP_LIFE = 5 * MINUTE, LONGEST_PREFIX = 100 };

void disruption_open(DisruptionLoop *loop, Karpenter *karpenter, KarpenterTrial *trial)
{
    Market *market = &karpenter->market;
    *loop = (DisruptionLoop){
        .karpenter = karpenter,
        .trial = trial,
        .validating = METHOD_COUNT,
        .command.options = market_new_set(market),
        .fruitless = {LONG_AGO, LONG_AGO, LONG_AGO},
        .dealt = market_alloc(market, karpenter->spec->pool_count, sizeof(size_t)),
    };
    candidates_open(&loop->candidates, karpenter);
}

void disruption_close(DisruptionLoop *loop)
{
    candidates_close(&loop->candidates);
    free(loop->command.nodes.items);
    free(loop->command.hosts.items);
    free(loop->listed.items);
}

/* Any method that has candidates renews a stamp that has grown old. */
static void read_stamp(DisruptionLoop *loop)
{
    Karpenter *karpenter = loop->karpenter;
    if (karpenter->cluster->now >= karpenter->stamp + STAMP_LIFE)
        karpenter->stamp = karpenter->cluster->now;
    loop->wake_at = LESSER(loop->wake_at, karpenter->stamp + STAMP_LIFE);
}

/* Leaves in the command those of its nodes that are candidates and within the allowance. */
static void keep_allowed(DisruptionLoop *loop, DisruptionReason reason)
{
    Karpenter *karpenter = loop->karpenter;
    NodeRefs *nodes = &loop->command.nodes;
    size_t kept = 0;
    candidates_allow(&loop->candidates, reason);
    for (size_t i = 0; i < nodes->count; i++) {
        NodeId id = nodes->items[i].id;
        if (ref_phase(karpenter, nodes->items[i]) != NODE_READY ||
            !is_candidate(karpenter, id, reason))
            continue;
        Count *allowance = allowance_for(&loop->candidates, id);
        node_keep(karpenter, id, *allowance > 0 ? KEPT_AWAITING_TURN : KEPT_BY_NODE_BUDGET, NO_KIND,
                  NEVER);
        if (*allowance == 0)
            continue;
        --*allowance;
        nodes->items[kept++] = nodes->items[i];
    }
    nodes->count = kept;
}

static bool find_empty_nodes(DisruptionLoop *loop)
{
    CandidateList *candidates = &loop->candidates;
    Disruption *command = &loop->command;
    candidates_find(candidates, REASON_EMPTY);
    if (candidates->list.count == 0)
        return false;
    read_stamp(loop);
    candidates_sort(candidates);
    command->nodes.count = command->hosts.count = 0;
    command->launch.shape = NO_SHAPE;
    for (size_t i = 0; i < candidates->list.count; i++)
        VECTOR_ADD(command->nodes, candidates->list.items[i].node);
    keep_allowed(loop, REASON_EMPTY);
    return command->nodes.count > 0;
}

/* False when the method has nothing to look at, or has found nothing at this stamp already. */
static bool prepare_consolidation(DisruptionLoop *loop, Method method)
{
    CandidateList *candidates = &loop->candidates;
    if (!loop->has_candidates)
        candidates_find(candidates, REASON_UNDERUTILIZED);
    loop->has_candidates = true;
    if (candidates->list.count == 0)
        return false;
    read_stamp(loop);
    if (loop->fruitless[method] == loop->karpenter->stamp)
        return false;
    if (!loop->is_sorted)
        candidates_sort(candidates);
    loop->is_sorted = true;
    candidates_allow(candidates, REASON_UNDERUTILIZED);
    return true;
}

/* Bisects for the longest run of first candidates that can go together. */
static bool find_several_nodes(DisruptionLoop *loop)
{
    const Karpenter *karpenter = loop->karpenter;
    const CandidateList *candidates = &loop->candidates;
    bool lacked_allowance = false, found = false;
    if (!prepare_consolidation(loop, METHOD_MULTI_NODE))
        return false;
    loop->listed.count = 0;
    for (size_t i = 0; i < candidates->list.count; i++) {
        NodeRef node = candidates->list.items[i].node;
        Count *allowance = allowance_for(candidates, node.id);
        lacked_allowance |= *allowance == 0;
        if (*allowance == 0 || state_of(karpenter, node.id)->is_empty)
            continue;
        --*allowance;
        VECTOR_ADD(loop->listed, node);
    }
    int64_t low = 1, high = LESSER((int64_t)loop->listed.count - 1, LONGEST_PREFIX);
    while (low <= high) {
        int64_t middle = (low + high) / 2;
        bool can_go = consolidation_judge(loop->trial, loop->listed.items, (size_t)middle + 1,
                                          &loop->command) == NO_OBJECTION;
        found |= can_go;
        low = can_go ? middle + 1 : low;
        high = can_go ? high : middle - 1;
    }
    if (!found && !lacked_allowance) {
        loop->fruitless[METHOD_MULTI_NODE] = karpenter->stamp;
    } else if (!found && loop->listed.count > 1) {
        Seconds reordered_at = candidates_reordered_at(candidates);
        loop->wake_at = LESSER(loop->wake_at, reordered_at);
    }
    return found;
}

/* Lists the first candidate of each pool, then the second of each, and so on. */
static void deal_by_pool(DisruptionLoop *loop)
{
    const Karpenter *karpenter = loop->karpenter;
    const RankedNode *list = loop->candidates.list.items;
    size_t count = loop->candidates.list.count, pools = 0;

    /* `dealt` holds the position of each pool's next candidate, in the order of their first. */
    for (size_t i = 0; i < count && pools < karpenter->spec->pool_count; i++) {
        size_t at = 0, pool = state_of(karpenter, list[i].node.id)->pool;
        while (at < pools && state_of(karpenter, list[loop->dealt[at]].node.id)->pool != pool)
            at++;
        if (at == pools)
            loop->dealt[pools++] = i;
    }
    loop->listed.count = 0;
    for (size_t turn = 0; loop->listed.count < count; turn = turn + 1 < pools ? turn + 1 : 0) {
        size_t *next = &loop->dealt[turn];
        if (*next == count)
            continue;
        size_t pool = state_of(karpenter, list[*next].node.id)->pool;
        VECTOR_ADD(loop->listed, list[*next].node);
        do
            ++*next;
        while (*next < count && state_of(karpenter, list[*next].node.id)->pool != pool);
    }
}

static bool find_one_node(DisruptionLoop *loop)
{
    Karpenter *karpenter = loop->karpenter;
    bool lacked_allowance = false;
    if (!prepare_consolidation(loop, METHOD_SINGLE_NODE))
        return false;
    deal_by_pool(loop);
    for (size_t i = 0; i < loop->listed.count; i++) {
        NodeRef node = loop->listed.items[i];
        KarpenterNode *state = state_of(karpenter, node.id);
        if (*allowance_for(&loop->candidates, node.id) == 0) {
            lacked_allowance = true;
            node_keep(karpenter, node.id, KEPT_BY_NODE_BUDGET, NO_KIND, NEVER);
            continue;
        }
        if (state->is_empty || state->judged_in == karpenter->epoch)
            continue;
        StayReason objection = consolidation_judge(loop->trial, &node, 1, &loop->command);
        if (objection == NO_OBJECTION)
            return true;
        node_keep(karpenter, node.id, objection,
                  objection == KEPT_NO_PLACE ? loop->trial->culprit : NO_KIND, NEVER);
        state->judged_in = karpenter->epoch;
    }
    if (!lacked_allowance)
        loop->fruitless[METHOD_SINGLE_NODE] = karpenter->stamp;
    return false;
}

static void run_pass(DisruptionLoop *loop, Method first)
{
    static bool (*const FIND[METHOD_COUNT])(DisruptionLoop *) = {find_empty_nodes,
                                                                 find_several_nodes, find_one_node};
    Karpenter *karpenter = loop->karpenter;
    Seconds now = karpenter->cluster->now;
    loop->wake_at = NEVER;
    loop->has_candidates = loop->is_sorted = false;
    loop->validating = first;
    while (loop->validating < METHOD_COUNT && !FIND[loop->validating](loop))
        loop->validating++;
    bool found = loop->validating < METHOD_COUNT;
    loop->next_pass = now + (found ? VALIDATION_DELAY : PASS_PERIOD);
    loop->idle_in = !found && first == METHOD_EMPTINESS ? karpenter->epoch : 0;
    for (size_t i = 0; found && i < loop->command.nodes.count; i++)
        node_keep(karpenter, loop->command.nodes.items[i].id, KEPT_AWAITING_TURN, NO_KIND,
                  loop->next_pass);
}

/* Emptiness goes ahead with whichever nodes are left. The others need all of theirs. */
static bool validate(DisruptionLoop *loop)
{
    size_t count = loop->command.nodes.count;
    bool is_emptiness = loop->validating == METHOD_EMPTINESS;
    keep_allowed(loop, is_emptiness ? REASON_EMPTY : REASON_UNDERUTILIZED);
    if (is_emptiness)
        return loop->command.nodes.count > 0;
    return loop->command.nodes.count == count &&
           consolidation_still_holds(loop->trial, &loop->command);
}

static void start_command(DisruptionLoop *loop)
{
    static const KarpenterCause CAUSES[METHOD_COUNT][2] = {
        [METHOD_EMPTINESS] = {DISRUPTED_EMPTY},
        [METHOD_MULTI_NODE] = {DISRUPTED_WITH_OTHERS, REPLACED_WITH_OTHERS},
        [METHOD_SINGLE_NODE] = {DISRUPTED_ALONE, REPLACED_ALONE},
    };
    Karpenter *karpenter = loop->karpenter;
    const Disruption *command = &loop->command;
    bool replaces = command->launch.shape != NO_SHAPE;
    NodeRef replacement =
        replaces ? node_ref(karpenter, node_launch(karpenter, command->launch)) : NO_REF;
    for (size_t i = 0; i < command->nodes.count; i++) {
        NodeId id = command->nodes.items[i].id;
        bool is_emptiness = loop->validating == METHOD_EMPTINESS;
        node_disrupt(karpenter, id, CAUSES[loop->validating][replaces],
                     is_emptiness ? shape_of(karpenter, id)->price : command->saving, replacement);
    }
    for (size_t i = 0; i < command->hosts.count; i++)
        if (ref_phase(karpenter, command->hosts.items[i]) != NODE_GONE)
            node_nominate(karpenter, command->hosts.items[i].id);
    loop->validating = METHOD_COUNT;
    loop->next_pass = karpenter->cluster->now + 1;
}

Seconds disruption_due(const DisruptionLoop *loop)
{
    const Karpenter *karpenter = loop->karpenter;
    Seconds now = karpenter->cluster->now, wake_at = now + 1;
    if (loop->validating < METHOD_COUNT)
        return loop->next_pass;
    if (loop->idle_in == karpenter->epoch)
        wake_at = GREATER(wake_at, LESSER(loop->wake_at, karpenter->steady_until));
    return wake_at == NEVER ? NEVER : next_tick(loop->next_pass, PASS_PERIOD, wake_at);
}

bool disruption_step(DisruptionLoop *loop)
{
    const Karpenter *karpenter = loop->karpenter;
    Seconds now = karpenter->cluster->now;
    if (now < loop->next_pass)
        return false;
    if (loop->validating < METHOD_COUNT) {
        bool is_valid = validate(loop);
        if (is_valid)
            start_command(loop);
        else
            run_pass(loop, loop->validating + 1);
        return is_valid;
    }
    bool is_idle = loop->idle_in == karpenter->epoch && now < loop->wake_at;
    if (!is_idle && (now - loop->next_pass) % PASS_PERIOD == 0)
        run_pass(loop, METHOD_EMPTINESS);
    return false;
}
