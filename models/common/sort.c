#include "models/common/sort.h"

#include <stdlib.h>

/* qsort gives its comparison no context, so each thread keeps that of its sort here. */
static _Thread_local struct {
    Comparator *compare;
    void *context;
} sorting;

static int compare_in_context(const void *left, const void *right)
{
    return sorting.compare(left, right, sorting.context);
}

void sort_with(void *items, size_t count, size_t size, Comparator *compare, void *context)
{
    if (count < 2)
        return;
    sorting.compare = compare;
    sorting.context = context;
    qsort(items, count, size, compare_in_context);
}
