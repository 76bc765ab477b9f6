/* Each score is a whole number from 0 to 100 times a weight. The highest sum wins, and where the
 * real scheduler would draw lots, the oldest node does.
 *
 * Above 100 nodes the real scheduler stops looking once it has found enough that fit, and goes on
 * from there for the next pod. So does this, except under `least-allocated`, which gives the best
 * of all nodes. */
#include "models/cluster/scoring.h"

#include "models/cluster/pods.h"
#include "models/cluster/topology_scores.h"

#include <math.h>

enum { TAINT_WEIGHT = 3, LEAST_SAMPLE = 100 };

typedef struct {
    bool packs;        /* MostAllocated in place of LeastAllocated */
    bool full_profile; /* with BalancedAllocation and the topology scores */
} Profile;

static const Profile PROFILES[SCORING_COUNT] = {
    [SCORING_DEFAULT] = {.full_profile = true},
    [SCORING_LEAST_ALLOCATED] = {0},
    [SCORING_MOST_ALLOCATED] = {.packs = true},
    [SCORING_DEFAULT_MOST_ALLOCATED] = {.packs = true, .full_profile = true},
};

/* `part × 100 div whole`. Doubles give it exactly for any real node, and several times sooner. */
static int32_t whole_percent(int64_t part, int64_t whole)
{
    return (int32_t)((double)(GREATER(0, LESSER(part, whole)) * TOP_SCORE) / (double)whole);
}

/* The scores go by the index, and look at the node itself only for the stand-ins of its pods. */
static int32_t allocation_score(const Cluster *cluster, const ShapeState *shape, size_t slot,
                                const PodKind *kind, bool packs)
{
    const ClusterNode *node = cluster_node(cluster, shape->nodes.items[slot]);
    int32_t sum = 0;
    for (int i = RESOURCE_CPU; i <= RESOURCE_MEMORY; i++) {
        int64_t whole = shape->spec->allocatable.of[i];
        int64_t left = room_at(&shape->rooms, slot)->free.of[i] - kind->scored.of[i];
        if (cluster->scheduler->has_stand_ins)
            left -= node->scored.of[i] - node->used.of[i];
        sum += whole_percent(packs ? whole - left : left, whole);
    }
    return sum / 2;
}

static int32_t balance_score(const ShapeState *shape, size_t slot, const PodKind *kind)
{
    double shares[2];
    for (int i = RESOURCE_CPU; i <= RESOURCE_MEMORY; i++) {
        int64_t whole = shape->spec->allocatable.of[i];
        int64_t left = room_at(&shape->rooms, slot)->free.of[i] - kind->requests.of[i];
        shares[i] = (double)(whole - left) / (double)whole;
    }
    return (int32_t)((1 - fabs((shares[RESOURCE_CPU] - shares[RESOURCE_MEMORY]) / 2)) * TOP_SCORE);
}

static Count soft_taints(const PodKind *kind, size_t shape, bool marked)
{
    return kind->access[shape].soft_taints + (marked && !kind->ignores_soft_taint);
}

/* Whether anti-affinity or spread keeps the pod off the node. Anti-affinity does so for the rest of
 * the turn, which then need not come across the node. */
static bool node_refuses(Cluster *cluster, NodeId id, const PodKind *kind)
{
    const ClusterNode *node = cluster_node(cluster, id);
    if (kind->repelled.count == 0 || !node_repels(cluster, node, kind))
        return kind->has_hard_spread &&
               !spread_admits(&cluster->scheduler->spread, node_site(cluster, id));
    room_set(&cluster->shapes[node->shape].rooms, node->slot, &ROOM_CLOSED);
    VECTOR_ADD(cluster->scheduler->barred, id);
    return true;
}

static bool shape_admits(const Cluster *cluster, size_t shape, const PodKind *kind)
{
    return kind->access[shape].admission == ADMITTED &&
           (!kind->has_hard_spread || spread_admits_shape(&cluster->scheduler->spread, shape));
}

/* The best node so far. */
typedef struct {
    NodeId node;
    int32_t score;
} Leader;

#define NO_LEADER ((Leader){NO_NODE, INT32_MIN})

static bool beats(const Cluster *cluster, NodeId id, int32_t score, Leader leader)
{
    if (score != leader.score)
        return score > leader.score;
    return cluster_node(cluster, id)->serial < cluster_node(cluster, leader.node)->serial;
}

/* A search of the whole index for the highest LeastAllocated score. */
typedef struct {
    Cluster *cluster;
    const PodKind *kind;
    size_t shape;
    int32_t pod_spare; /* what the pod takes of Room.spare in that shape */
    Leader leader;
} BranchSearch;

/* With no other score to outweigh it, a soft taint more always loses. */
static int32_t taint_penalty(const BranchSearch *search, bool marked)
{
    return soft_taints(search->kind, search->shape, marked) * (TOP_SCORE + 1);
}

/* No node under the branch scores higher. INT32_MIN when none has room. */
static int32_t score_ceiling(const BranchSearch *search, size_t branch)
{
    const ShapeState *shape = &search->cluster->shapes[search->shape];
    const Room *room = &shape->rooms.branches.items[branch];
    const Resources *need = &search->kind->requests;
    int32_t ceiling = INT32_MIN, apart = 0;
    if (!resources_fit(need, &room->free))
        return ceiling;
    for (int i = RESOURCE_CPU; i <= RESOURCE_MEMORY; i++)
        apart += whole_percent(room->free.of[i] - need->of[i], shape->spec->allocatable.of[i]);
    for (int marked = 0; marked <= 1; marked++) {
        int32_t together = (room->spare[marked] - search->pod_spare) / (SPARE_SCALE / TOP_SCORE);
        int32_t score = LESSER(apart, together) / 2 - taint_penalty(search, marked);
        if (room->spare[marked] >= 0)
            ceiling = GREATER(ceiling, score);
    }
    return ceiling;
}

/* `branch` covers `width` slots from `first` on. */
static void search_branch(BranchSearch *search, size_t branch, size_t first, size_t width,
                          int32_t ceiling)
{
    const ShapeState *shape = &search->cluster->shapes[search->shape];
    if (ceiling == INT32_MIN ||
        !beats(search->cluster, shape->nodes.items[first], ceiling, search->leader))
        return;
    if (width > 1) {
        int32_t ceilings[] = {score_ceiling(search, 2 * branch),
                              score_ceiling(search, 2 * branch + 1)};
        size_t better = ceilings[1] > ceilings[0], worse = 1 - better, half = width / 2;
        search_branch(search, 2 * branch + better, first + better * half, half, ceilings[better]);
        search_branch(search, 2 * branch + worse, first + worse * half, half, ceilings[worse]);
        return;
    }
    NodeId id = shape->nodes.items[first];
    const ClusterNode *node = cluster_node(search->cluster, id);
    int32_t score = allocation_score(search->cluster, shape, first, search->kind, false) -
                    taint_penalty(search, node->soft_tainted);
    if (beats(search->cluster, id, score, search->leader) &&
        !node_refuses(search->cluster, id, search->kind))
        search->leader = (Leader){id, score};
}

static NodeId choose_least_allocated(Cluster *cluster, const PodKind *kind)
{
    BranchSearch search = {cluster, kind, .leader = NO_LEADER};
    for (size_t i = 0; i < cluster->shapes_in_use.count; i++) {
        search.shape = cluster->shapes_in_use.items[i];
        const ShapeState *shape = &cluster->shapes[search.shape];
        const Resources *whole = &shape->spec->allocatable;
        if (!shape_admits(cluster, search.shape, kind) || !resources_fit(&kind->requests, whole))
            continue;
        search.pod_spare =
            (int32_t)(SPARE_SCALE * (resources_share(&kind->requests, whole, RESOURCE_CPU) +
                                     resources_share(&kind->requests, whole, RESOURCE_MEMORY)));
        search_branch(&search, 1, 0, shape->rooms.leaves, score_ceiling(&search, 1));
    }
    return search.leader.node;
}

/* How many fitting nodes are enough: half of a small cluster, down to 5% of a large one. */
static int64_t sample_size(Count nodes)
{
    int64_t percent = GREATER(50 - nodes / 125, 5);
    return GREATER(nodes * percent / 100, LEAST_SAMPLE);
}

/* The room that a node needs to reach a score. LeastAllocated and BalancedAllocation add up to at
 * most 100 plus the lesser of the percentages of CPU and of memory that the pod leaves free. */
static Resources room_to_score(const NodeShape *shape, const PodKind *kind, int32_t score)
{
    Resources room = kind->requests;
    for (int i = RESOURCE_CPU; i <= RESOURCE_MEMORY; i++)
        room.of[i] += shape->allocatable.of[i] * (score - TOP_SCORE) / TOP_SCORE - 1;
    return room;
}

/* One shape's part of the sample. */
typedef struct {
    Cluster *cluster;
    const PodKind *kind;
    size_t shape;
    bool packs, balances;

    /* A node is plain if it has no soft taint and none of the group's pods. Plain nodes differ only
     * in LeastAllocated and BalancedAllocation, so one with less room than `to_win` needs no
     * scoring. In a large cluster most nodes are plain. */
    bool prunes;
    bool taint_loses; /* a soft taint costs more than those two scores can make up */
    Resources to_win;
    int32_t best;
} ShapeSample;

static void add_candidate(ShapeSample *sample, size_t slot, bool is_plain)
{
    const PodKind *kind = sample->kind;
    const ShapeState *shape = &sample->cluster->shapes[sample->shape];
    int32_t score = allocation_score(sample->cluster, shape, slot, kind, sample->packs) +
                    (sample->balances ? balance_score(shape, slot, kind) : 0);
    Count taints = soft_taints(kind, sample->shape, room_at(&shape->rooms, slot)->spare[1] >= 0);
    VECTOR_ADD(sample->cluster->scheduler->candidates,
               (FeasibleNode){shape->nodes.items[slot], score, taints, (uint32_t)sample->shape});

    /* The slots that follow hold younger nodes, which lose a tie. */
    if (is_plain && score >= sample->best) {
        sample->best = score;
        sample->to_win = room_to_score(shape->spec, kind, score + 1);
    }
}

static bool lacks_room_to_win(const Room *room, const Resources *to_win)
{
    return room->free.of[RESOURCE_CPU] < to_win->of[RESOURCE_CPU] ||
           room->free.of[RESOURCE_MEMORY] < to_win->of[RESOURCE_MEMORY];
}

/* The end of the run of plain nodes from `slot` on that have room for the pod, but too little to
 * win. Most of a large sample is passed over here. */
static size_t skip_losers(const ShapeSample *sample, size_t slot, size_t end)
{
    const ShapeState *shape = &sample->cluster->shapes[sample->shape];
    const Resources need = sample->kind->requests, to_win = sample->to_win;
    const Count *tally = sample->cluster->tally.items;
    const NodeId *ids = shape->nodes.items;
    for (const Room *room = room_at(&shape->rooms, slot); slot < end; slot++, room++)
        if (!lacks_room_to_win(room, &to_win) || !resources_fit(&need, &room->free) ||
            room->spare[1] >= 0 || tally[ids[slot]] > 0)
            break;
    return slot;
}

/* Looks at the slots from `slot` up to `end`, until `wanted` nodes pass the filters. Returns how
 * many did. */
static int64_t sample_slots(ShapeSample *sample, size_t slot, size_t end, int64_t wanted)
{
    Cluster *cluster = sample->cluster;
    ShapeState *shape = &cluster->shapes[sample->shape];
    const Resources need = sample->kind->requests;
    const Room *rooms = room_at(&shape->rooms, 0);
    const NodeId *ids = shape->nodes.items;
    const Count *tally = cluster->tally.items;
    bool filters = sample->kind->repelled.count > 0 || sample->kind->has_hard_spread;
    int64_t left = wanted;
    for (; slot < end; slot++) {
        if (sample->prunes && !filters) {
            size_t next = skip_losers(sample, slot, LESSER(end, slot + (size_t)left) - 1);
            left -= (int64_t)(next - slot);
            slot = next;
        }
        if (!resources_fit(&need, &rooms[slot].free) &&
            (slot = room_find(&shape->rooms, &need, slot + 1)) >= end)
            break;
        if (filters && node_refuses(cluster, ids[slot], sample->kind))
            continue;
        const Room *room = &rooms[slot];
        bool is_bare = sample->prunes && tally[ids[slot]] == 0,
             is_plain = is_bare && room->spare[1] < 0;
        bool loses = is_plain ? lacks_room_to_win(room, &sample->to_win)
                              : is_bare && sample->taint_loses && sample->best > 0;
        if (!loses)
            add_candidate(sample, slot, is_plain);
        if (--left == 0) {
            shape->sample_from = slot + 1;
            break;
        }
    }
    return wanted - left;
}

/* Takes up to `wanted` of the shape's nodes into the sample, going on from where the last ended. */
static void sample_shape(Cluster *cluster, size_t index, const PodKind *kind, int64_t wanted,
                         bool taint_loses)
{
    Profile profile = PROFILES[cluster->spec->scoring];
    bool requests = kind->requests.of[RESOURCE_CPU] > 0 || kind->requests.of[RESOURCE_MEMORY] > 0;
    ShapeSample sample = {cluster, kind, index, profile.packs, profile.full_profile && requests};
    sample.taint_loses = taint_loses;
    sample.prunes = sample.balances && !sample.packs && cluster->ready_nodes > LEAST_SAMPLE &&
                    kind->spread_count + kind->affinity_count == 0;
    size_t count = cluster->shapes[index].nodes.count,
           start = LESSER(cluster->shapes[index].sample_from, count);
    int64_t found = sample_slots(&sample, start, count, wanted);
    if (found < wanted) {
        /* Back at the start the nodes are older, and win a tie. */
        sample.to_win = room_to_score(cluster->shapes[index].spec, kind, sample.best);
        found += sample_slots(&sample, 0, start, wanted - found);
    }
    cluster->scheduler->feasible += found;
}

/* Each shape gives its share of the sample. */
static void sample_nodes(Cluster *cluster, const PodKind *kind)
{
    const Indexes *shapes = &cluster->shapes_in_use;
    int64_t admitted = 0, size = sample_size(cluster->ready_nodes);

    /* Taints are scored against the node with the most, so a lone one costs the whole weight. */
    bool taint_loses = !kind->ignores_soft_taint;
    for (size_t i = 0; i < shapes->count; i++) {
        taint_loses &= kind->access[shapes->items[i]].soft_taints == 0;
        if (shape_admits(cluster, shapes->items[i], kind))
            admitted += cluster->shapes[shapes->items[i]].ready;
    }
    cluster->scheduler->candidates.count = 0;
    cluster->scheduler->feasible = 0;
    for (size_t i = 0; admitted > 0 && i < shapes->count; i++) {
        Count ready = cluster->shapes[shapes->items[i]].ready;
        if (shape_admits(cluster, shapes->items[i], kind) && ready > 0)
            sample_shape(cluster, shapes->items[i], kind, (size * ready + admitted - 1) / admitted,
                         taint_loses);
    }
}

static NodeId best_candidate(const Cluster *cluster)
{
    FeasibleNode *candidates = cluster->scheduler->candidates.items;
    size_t count = cluster->scheduler->candidates.count;
    Count most_taints = 1;
    for (size_t i = 0; i < count; i++)
        most_taints = GREATER(most_taints, candidates[i].taints);
    Leader leader = NO_LEADER;
    for (size_t i = 0; i < count; i++) {
        if (candidates[i].taints > 0)
            candidates[i].score -= TAINT_WEIGHT * (TOP_SCORE * candidates[i].taints / most_taints);
        if (beats(cluster, candidates[i].node, candidates[i].score, leader))
            leader = (Leader){candidates[i].node, candidates[i].score};
    }
    return leader.node;
}

void scoring_begin_turn(Cluster *cluster, size_t group)
{
    for (size_t i = 0; i < cluster->shapes_in_use.count; i++)
        shape_index(cluster, cluster->shapes_in_use.items[i]);
    if (cluster_group(cluster, group)->spec->spread_count > 0)
        spread_count_cluster(&cluster->scheduler->spread, cluster, group);
    if (PROFILES[cluster->spec->scoring].full_profile)
        topology_scores_begin(cluster, group);
}

NodeId scoring_choose(Cluster *cluster, size_t group)
{
    const PodGroup *owner = cluster_group(cluster, group);
    if (cluster->spec->scoring == SCORING_LEAST_ALLOCATED)
        return choose_least_allocated(cluster, owner->spec);
    sample_nodes(cluster, owner->spec);
    if (PROFILES[cluster->spec->scoring].full_profile && cluster->scheduler->candidates.count > 1)
        topology_scores_add(cluster, group);
    return best_candidate(cluster);
}

void scoring_count(Cluster *cluster, size_t group, NodeId id)
{
    if (cluster_group(cluster, group)->spec->spread_count > 0)
        spread_add_pods(&cluster->scheduler->spread, node_site(cluster, id), group, 1);
    topology_scores_count(cluster, group, id);
}

void scoring_end_turn(Cluster *cluster, size_t group)
{
    NodeIds *barred = &cluster->scheduler->barred;
    while (barred->count > 0) {
        const ClusterNode *node = cluster_node(cluster, barred->items[--barred->count]);
        Room room = node_room(cluster, node);
        room_set(&cluster->shapes[node->shape].rooms, node->slot, &room);
    }
    topology_scores_forget(cluster, group);
}
