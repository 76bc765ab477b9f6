#include "sim/base/index.h"

#include "sim/base/text.h"

#include <string.h>

/* The entry that has the key, or else the free one where it belongs. */
static IndexEntry *entry_for(const Index *index, const char *key)
{
    size_t slot = text_hash(key, strlen(key)) & (index->capacity - 1);
    while (index->entries[slot].key && strcmp(index->entries[slot].key, key) != 0)
        slot = (slot + 1) & (index->capacity - 1);
    return &index->entries[slot];
}

void *index_find(const Index *index, const char *key)
{
    return index->count > 0 ? entry_for(index, key)->value : NULL;
}

void index_put(Arena *arena, Index *index, const char *key, void *value)
{
    if (2 * index->count >= index->capacity) {
        Index larger = {NULL, index->count, index->capacity ? 2 * index->capacity : 8};
        larger.entries = ARENA_ARRAY(arena, IndexEntry, larger.capacity);
        for (size_t i = 0; i < index->capacity; i++)
            if (index->entries[i].key)
                *entry_for(&larger, index->entries[i].key) = index->entries[i];
        *index = larger;
    }
    IndexEntry *entry = entry_for(index, key);
    index->count += !entry->key;
    *entry = (IndexEntry){key, value};
}

void *index_find_or_add(Arena *arena, Index *index, const char *key, size_t size)
{
    void *value = index_find(index, key);
    if (!value)
        index_put(arena, index, key, value = arena_alloc(arena, 1, size));
    return value;
}
