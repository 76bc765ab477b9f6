#include "models/cluster/room.h"

#include <string.h>

static Room roomier(const Room *left, const Room *right)
{
    Room most;
    for (int i = 0; i < RESOURCE_COUNT; i++)
        most.free.of[i] = GREATER(left->free.of[i], right->free.of[i]);
    for (size_t i = 0; i < LENGTH(most.spare); i++)
        most.spare[i] = GREATER(left->spare[i], right->spare[i]);
    return most;
}

Room *room_index_begin(RoomIndex *index, size_t slots)
{
    index->stale = false;
    index->leaves = 1;
    while (index->leaves < slots)
        index->leaves *= 2;
    VECTOR_RESIZE(index->branches, 2 * index->leaves);
    Room *leaves = &index->branches.items[index->leaves];
    for (size_t slot = slots; slot < index->leaves; slot++)
        leaves[slot] = ROOM_CLOSED;
    return leaves;
}

void room_index_finish(RoomIndex *index)
{
    Room *branches = index->branches.items;
    for (size_t at = index->leaves - 1; at > 0; at--)
        branches[at] = roomier(&branches[2 * at], &branches[2 * at + 1]);
}

void room_set(RoomIndex *index, size_t slot, const Room *room)
{
    Room *branches = index->branches.items;
    size_t at = index->leaves + slot;
    branches[at] = *room;
    for (at /= 2; at > 0; at /= 2) {
        Room most = roomier(&branches[2 * at], &branches[2 * at + 1]);
        if (memcmp(&most, &branches[at], sizeof most) == 0)
            return;
        branches[at] = most;
    }
}

size_t room_find(const RoomIndex *index, const Resources *need, size_t from)
{
    if (from >= index->leaves)
        return NO_SLOT;
    size_t at = from == 0 ? 1 : index->leaves + from;
    for (;;) {
        if (resources_fit(need, &index->branches.items[at].free)) {
            if (at >= index->leaves)
                return at - index->leaves;
            at *= 2;
            continue;
        }
        /* On to the next branch to the right, climbing out of those that end here. */
        while (at % 2 == 1)
            at /= 2;
        if (at == 0)
            return NO_SLOT;
        at++;
    }
}
