#include "models/common/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void alloc_failed(void)
{
    fputs("hpasim: error: out of memory; cut the trace to a shorter period, or lower --jobs\n",
          stderr);
    exit(2);
}

void *alloc_zeroed(size_t count, size_t size)
{
    void *items = calloc(count ? count : 1, size ? size : 1);
    if (!items)
        alloc_failed();
    return items;
}

void *alloc_resized(void *items, size_t count, size_t size)
{
    size_t bytes;
    void *resized =
        __builtin_mul_overflow(count, size, &bytes) ? NULL : realloc(items, bytes ? bytes : 1);
    if (!resized)
        alloc_failed();
    return resized;
}

void *alloc_slide(void *items, size_t *first, size_t *end, size_t *capacity, size_t size)
{
    enum { LEAST_ROOM = 4 };
    *end -= *first;
    if (*end > 0)
        memmove(items, (char *)items + *first * size, *end * size);
    *first = 0;
    return alloc_reserve(items, 2 * *end + LEAST_ROOM, capacity, size);
}
