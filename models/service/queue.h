/* A first-in, first-out backlog, treated as a fluid: steady rates in and out between changes. */
#pragma once

#include "models/common/units.h"

/* What arrived at one rate and still waits. */
typedef struct {
    double first_arrival, rate, amount;
} QueueBatch;

/* A zeroed Queue is empty at time 0. Release `batches` with free(). */
typedef struct {
    Seconds now;
    double backlog;
    double longest_wait; /* of anything served, or still waiting */
    QueueBatch *batches;
    size_t first, end, capacity;
} Queue;

/* Runs the queue until `until`, with both rates per second. */
void queue_advance(Queue *queue, Seconds until, double arrivals, double drain);
