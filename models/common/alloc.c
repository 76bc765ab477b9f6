#include "models/common/alloc.h"

#include <stdio.h>
#include <stdlib.h>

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
    void *resized = reallocarray(items, count ? count : 1, size ? size : 1);
    if (!resized)
        alloc_failed();
    return resized;
}
