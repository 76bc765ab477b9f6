/* A hash table from text to anything, for lookups that must not grow with the number of names. */
#pragma once

#include "sim/base/arena.h"

typedef struct {
    const char *key;
    void *value;
} IndexEntry;

/* A zeroed Index is empty. It lives in the arena, and keeps its keys without copying them. */
typedef struct {
    IndexEntry *entries;
    size_t count, capacity; /* the capacity is a power of two */
} Index;

/* The value under `key`, or null. */
void *index_find(const Index *index, const char *key);

/* Adds the value, or replaces the one that is there. */
void index_put(Arena *arena, Index *index, const char *key, void *value);

/* The value under `key`. Where there is none, it adds `size` zeroed bytes, such as an
 * empty list. */
void *index_find_or_add(Arena *arena, Index *index, const char *key, size_t size)
    __attribute__((returns_nonnull));
