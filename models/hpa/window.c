#include "models/hpa/window.h"

#include "models/common/alloc.h"

#include <stdlib.h>
#include <string.h>

/* Entries move through their array, and are brought back to its front only when they reach
 * the end. */
enum { SPARE_ENTRIES = 60 };

static bool outdoes(const HpaWindow *window, Count later, Count earlier)
{
    return window->lowest ? later <= earlier : later >= earlier;
}

HpaWindow hpa_window_copy(const HpaWindow *window)
{
    size_t count = window->entries ? (size_t)(window->end - window->first) : 0;
    size_t capacity = 2 * count + SPARE_ENTRIES;
    HpaRecommendation *entries = alloc_resized(NULL, capacity, sizeof *entries);
    if (count > 0)
        memcpy(entries, window->first, count * sizeof *entries);
    return (HpaWindow){window->length,     window->lowest, entries,
                       entries + capacity, entries,        entries + count};
}

RARE static void make_room(HpaWindow *window)
{
    HpaRecommendation *old = window->entries;
    *window = hpa_window_copy(window);
    free(old);
}

void hpa_window_add(HpaWindow *window, HpaRecommendation newest)
{
    if (window->length == 0 && window->entries) {
        *window->first = newest;
        window->end = window->first + 1;
        return;
    }
    if (SELDOM(window->end == window->room_end))
        make_room(window);
    HpaRecommendation *first = window->first, *last = window->end;
    while (last > first && outdoes(window, newest.replicas, last[-1].replicas))
        last--;
    *last = newest;
    while (first < last && first->at <= newest.at - window->length)
        first++;
    window->first = first;
    window->end = last + 1;
}

Seconds hpa_window_release(const HpaWindow *window, Count replicas)
{
    Seconds release = LONG_AGO;
    for (const HpaRecommendation *entry = window->first; outdoes(window, entry->replicas, replicas);
         entry++)
        release = entry->at + window->length;
    return release;
}
