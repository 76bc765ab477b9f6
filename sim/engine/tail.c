#include "sim/engine/tail.h"

#include "models/common/alloc.h"

#include <math.h>

Tail tail_new(Seconds longest)
{
    return (Tail){.wanted = longest / 100 + 1, .floor = -1};
}

static void remove_least(Tail *tail)
{
    TailEntry *heap = tail->heap, last = heap[--tail->count];
    tail->kept -= heap[0].seconds;
    size_t at = 0;
    for (size_t child = 1; child < tail->count; at = child, child = 2 * at + 1) {
        child += child + 1 < tail->count && heap[child + 1].value < heap[child].value;
        if (last.value <= heap[child].value)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
}

static void trim(Tail *tail)
{
    while (tail->kept - tail->heap[0].seconds >= tail->wanted)
        remove_least(tail);
    if (tail->kept >= tail->wanted)
        tail->floor = tail->heap[0].value;
}

RARE void tail_insert(Tail *tail, double value, Seconds seconds)
{
    tail->heap = alloc_reserve(tail->heap, tail->count + 1, &tail->capacity, sizeof *tail->heap);
    size_t at = tail->count++;
    for (; at > 0 && tail->heap[(at - 1) / 2].value > value; at = (at - 1) / 2)
        tail->heap[at] = tail->heap[(at - 1) / 2];
    tail->heap[at] = (TailEntry){value, seconds};
    tail->kept += seconds;
    trim(tail);
}

double tail_p99(Tail *tail, Seconds total)
{
    if (tail->count == 0)
        return NAN;
    tail->wanted = total / 100 + 1;
    trim(tail);
    return tail->heap[0].value;
}
