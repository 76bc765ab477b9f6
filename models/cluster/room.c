#include "models/cluster/room.h"

#include <string.h>

/* A search tries so many neighbouring slots one by one, which beats walking the lowest branches. */
enum { BLOCK = 16 };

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

void room_remove(RoomIndex *index, size_t slot, size_t slots)
{
    Room *branches = index->branches.items;
    size_t first = index->leaves + slot, last = index->leaves + slots - 1;
    memmove(&branches[first], &branches[first + 1], (last - first) * sizeof *branches);
    branches[last] = ROOM_CLOSED;
    for (first /= 2, last /= 2; first > 0; first /= 2, last /= 2)
        for (size_t at = first; at <= last; at++)
            branches[at] = roomier(&branches[2 * at], &branches[2 * at + 1]);
}

/* The first block after the branch `at` that may have room, as a branch too; or 0. The branches
 * from `blocks` on are those of one block each. */
static size_t next_block(const Room *branches, size_t blocks, const Resources *need, size_t at)
{
    for (;;) {
        /* On to the next branch to the right, climbing out of those that end here. */
        while (at % 2 == 1)
            at /= 2;
        if (at == 0)
            return 0;
        for (at++; resources_fit(need, &branches[at].free); at *= 2)
            if (at >= blocks)
                return at;
    }
}

size_t room_find(const RoomIndex *index, const Resources *need, size_t from)
{
    const Room *branches = index->branches.items;
    const Resources wanted = *need;
    size_t leaves = index->leaves;
    for (size_t at = leaves + from; at >= leaves && at < 2 * leaves;) {
        size_t block = at / BLOCK;
        const Room *end = &branches[LESSER((block + 1) * BLOCK, 2 * leaves)];
        for (const Room *room = &branches[at]; room < end; room++)
            if (resources_fit(&wanted, &room->free))
                return (size_t)(room - branches) - leaves;
        at = next_block(branches, leaves / BLOCK, &wanted, block) * BLOCK;
    }
    return NO_SLOT;
}
