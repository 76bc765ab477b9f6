/* Heap memory that never comes back null.
 *
 * Inputs are bounded by stated limits, so running out means that the machine is too small for the
 * job. That is the one error that is not a value: it ends the process with a message and status 2.
 * Release everything from here with free(). */
#pragma once

#include <stddef.h>

/* Zeroed room for `count` items. */
void *alloc_zeroed(size_t count, size_t size) __attribute__((returns_nonnull, malloc));

/* Room for exactly `count` items, keeping those that `items` held. New room is not zeroed. */
void *alloc_resized(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Room for at least `needed` items, doubling `*capacity` when it is too small. */
static inline void *alloc_reserve(void *items, size_t needed, size_t *capacity, size_t size)
{
    if (needed <= *capacity && items)
        return items;
    *capacity = 2 * needed + 4;
    return alloc_resized(items, *capacity, size);
}

/* Slides the items from `*first` to `*end` to the array's front, with as much room again behind. */
void *alloc_slide(void *items, size_t *first, size_t *end, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));

/* Room for one more in the array `items` of a struct with `first`, `end` and `capacity`. */
#define QUEUE_MAKE_ROOM(queue, items)                                                              \
    do {                                                                                           \
        if ((queue)->end == (queue)->capacity)                                                     \
            (queue)->items = alloc_slide((queue)->items, &(queue)->first, &(queue)->end,           \
                                         &(queue)->capacity, sizeof *(queue)->items);              \
    } while (0)

/* For a library's allocation that failed. */
_Noreturn void alloc_failed(void);
