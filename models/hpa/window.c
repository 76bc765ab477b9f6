#include "models/hpa/window.h"

#include "models/common/alloc.h"

static bool outdoes(const HpaWindow *window, Count later, Count earlier)
{
    return window->lowest ? later <= earlier : later >= earlier;
}

void hpa_window_insert(HpaWindow *window, HpaRecommendation newest)
{
    QUEUE_MAKE_ROOM(window, entries);
    HpaRecommendation *entries = window->entries;
    size_t first = window->first, end = window->end;
    while (end > first && outdoes(window, newest.replicas, entries[end - 1].replicas))
        end--;
    while (first < end && newest.at - entries[first].at >= window->length)
        first++;
    entries[end] = newest;
    window->first = first;
    window->end = end + 1;
}
