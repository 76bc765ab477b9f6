/* Memory that is handed out piece by piece and released all at once, and lists that live in it. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;

/* A zeroed Arena is empty and ready. One thread uses it at a time. */
typedef struct {
    ArenaBlock *blocks;
    char *next;
    size_t left;
} Arena;

/* Zeroed room for `count` items, aligned for any type. Never null. */
void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* The first `length` bytes of `text`, terminated. */
char *arena_text(Arena *arena, const char *text, size_t length) __attribute__((returns_nonnull));
char *arena_printf(Arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));
char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0), returns_nonnull));

/* Takes over a malloc'ed block, so that a large array need not be copied. Returns it. */
void *arena_adopt(Arena *arena, void *block);

/* Releases everything, leaving the arena empty and ready. */
void arena_free(Arena *arena);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))

/* A growing array. A zeroed one is empty. Adding to it may move its items. */
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses): a type takes none */                   \
        size_t count, capacity;                                                                    \
    }

/* Appends the last argument, which must not itself read or change the list. */
#define LIST_ADD(arena, list, ...)                                                                 \
    ((list).items =                                                                                \
         arena_grow(arena, (list).items, (list).count, &(list).capacity, sizeof *(list).items),    \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)

/* Room for one more than `count` items; serves LIST_ADD. */
void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));

typedef LIST(const char *) Words;
