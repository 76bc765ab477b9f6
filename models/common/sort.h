/* Sorting by an order that needs more than the two items. It stands in for qsort_r, whose arguments
 * come in another order on macOS. */
#pragma once

#include <stddef.h>

typedef int Comparator(const void *left, const void *right, void *context);

/* As qsort, passing `context` to `compare`, which must not itself call this. The items may be null
 * if there are none. */
void sort_with(void *items, size_t count, size_t size, Comparator *compare, void *context);
