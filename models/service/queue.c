/* Between changes a wait grows or shrinks linearly, so the longest falls to the first or last item
 * served from some batch, or to the oldest still waiting. Only those are looked at. */
#include "models/service/queue.h"

#include "models/common/alloc.h"

#include <math.h>

static void arrive(Queue *queue, double seconds, double rate)
{
    QUEUE_MAKE_ROOM(queue, batches);
    queue->batches[queue->end++] = (QueueBatch){(double)queue->now, rate, rate * seconds};
}

static void note_wait(Queue *queue, double clock)
{
    double wait = clock - queue->batches[queue->first].first_arrival;
    queue->longest_wait = fmax(queue->longest_wait, wait);
}

static void serve(Queue *queue, double seconds, double rate)
{
    double clock = (double)queue->now, left = rate * seconds;
    while (left > 0 && queue->first < queue->end) {
        QueueBatch *batch = &queue->batches[queue->first];
        double served = fmin(left, batch->amount);
        note_wait(queue, clock);
        clock += served / rate;
        batch->first_arrival += served / batch->rate;
        note_wait(queue, clock);
        left -= served;
        batch->amount -= served;
        queue->first += batch->amount <= 0;
    }
}

void queue_advance(Queue *queue, Seconds until, double arrivals, double drain)
{
    /* Less than this is rounding, and must not wait for ever behind a workload scaled to zero. */
    static const double CRUMB = 1e-9;
    double seconds = (double)(until - queue->now);
    if (seconds <= 0)
        return;
    if (arrivals > 0)
        arrive(queue, seconds, arrivals);
    serve(queue, seconds, drain);
    queue->now = until;
    queue->backlog += (arrivals - drain) * seconds;
    if (queue->backlog <= CRUMB || queue->first == queue->end) {
        queue->backlog = 0;
        queue->first = queue->end;
    } else {
        note_wait(queue, (double)until);
    }
}
