#include "sim/base/arena.h"

#include "models/common/alloc.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 32 * 1024, ALIGNMENT = alignof(max_align_t) };

struct ArenaBlock {
    ArenaBlock *next;
    void *memory;
};

void *arena_adopt(Arena *arena, void *block)
{
    ArenaBlock *entry = alloc_zeroed(1, sizeof *entry);
    *entry = (ArenaBlock){.next = arena->blocks, .memory = block};
    arena->blocks = entry;
    return block;
}

void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    if (size && count > BLOCK_BYTES / 4 / size)
        return arena_adopt(arena, alloc_zeroed(count, size));

    size_t bytes = (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->next || bytes > arena->left) {
        arena->next = arena_adopt(arena, alloc_zeroed(BLOCK_BYTES, 1));
        arena->left = BLOCK_BYTES;
    }
    void *room = arena->next;
    arena->next += bytes;
    arena->left -= bytes;
    return room;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_alloc(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *arena_text(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1, 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
{
    char short_text[256];
    va_list first_try;
    va_copy(first_try, arguments);
    int length = vsnprintf(short_text, sizeof short_text, format, first_try);
    va_end(first_try);
    if (length < 0)
        alloc_failed();
    if ((size_t)length < sizeof short_text)
        return arena_text(arena, short_text, (size_t)length);

    char *text = arena_alloc(arena, (size_t)length + 1, 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity && items)
        return items;
    *capacity = 2 * count + 2;
    void *larger = arena_alloc(arena, *capacity, size);
    return count && items ? memcpy(larger, items, count * size) : larger;
}

void arena_free(Arena *arena)
{
    for (ArenaBlock *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block->memory);
        free(block);
    }
    *arena = (Arena){0};
}
