#include "models/hpa/window.h"

#include "models/common/alloc.h"

#include <string.h>

/* Slides the live entries to the front, and leaves as much room again behind them. */
static void make_room(HpaWindow *window)
{
    size_t live = window->end - window->first;
    if (live > 0)
        memmove(window->entries, window->entries + window->first, live * sizeof *window->entries);
    window->first = 0;
    window->end = live;
    window->entries =
        alloc_reserve(window->entries, 2 * live + 32, &window->capacity, sizeof *window->entries);
}

static bool outdoes(const HpaWindow *window, Count later, Count earlier)
{
    return window->lowest ? later <= earlier : later >= earlier;
}

HpaRecommendation hpa_window_add(HpaWindow *window, HpaRecommendation newest)
{
    if (window->end == window->capacity)
        make_room(window);

    HpaRecommendation *entries = window->entries;
    size_t first = window->first, end = window->end;
    while (end > first && outdoes(window, newest.replicas, entries[end - 1].replicas))
        end--;
    while (first < end && newest.at - entries[first].at >= window->length)
        first++;
    entries[end] = newest;
    window->first = first;
    window->end = end + 1;
    return entries[first];
}
