/* An index of the free room on a pool's nodes, so that finding a node does not mean trying each.
 *
 * It is a binary tree over the nodes, oldest first. Each branch holds the most that any node under
 * it has of each resource, and a search passes over the branches where a pod cannot fit. */
#pragma once

#include "models/cluster/resources.h"
#include "models/cluster/vector.h"

/* The unit of Room.spare: a whole node's CPU, or its memory, is this many. */
enum { SPARE_SCALE = 10000 };

typedef struct {
    Resources free;

    /* The free shares of CPU and memory, summed: under [1] for a soft-tainted node, else under
     * [0], with -1 in the other. It bounds the LeastAllocated score. */
    int32_t spare[2];
} Room;

/* Where nothing fits. */
#define ROOM_CLOSED ((Room){{{-1, -1, -1, -1}}, {-1, -1}})

#define NO_SLOT SIZE_MAX

/* Branch 1 is the root, and the children of `b` are `2b` and `2b + 1`. Slot `s` is branch
 * `leaves + s`. */
typedef struct {
    VECTOR(Room) branches;
    size_t leaves;
    bool stale; /* its owner's note that the nodes have outgrown it, and it must be built again */
} RoomIndex;

/* Begins an index of so many slots and returns them. Fill each, then call room_index_finish. */
Room *room_index_begin(RoomIndex *index, size_t slots);
void room_index_finish(RoomIndex *index);

static inline const Room *room_at(const RoomIndex *index, size_t slot)
{
    return &index->branches.items[index->leaves + slot];
}

void room_set(RoomIndex *index, size_t slot, const Room *room);

/* Takes `times` of `need` from a slot, and leaves the branches above it as they are. That is
 * quicker where the room is soon given back with room_set, and searches stay right meanwhile. */
static inline void room_borrow(RoomIndex *index, size_t slot, const Resources *need, Count times)
{
    resources_add(&index->branches.items[index->leaves + slot].free, need, -times);
}

/* Drops a slot, moving the later ones of the `slots` in use down. */
void room_remove(RoomIndex *index, size_t slot, size_t slots);

/* The first slot from `from` on that has room for `need`; or NO_SLOT. */
size_t room_find(const RoomIndex *index, const Resources *need, size_t from);
