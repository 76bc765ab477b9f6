#include "sim/engine/meters/queue.h"

#include "models/common/alloc.h"
#include "models/service/queue.h"
#include "sim/engine/workload.h"

#include <math.h>
#include <stdlib.h>

/* From `from` until the next leg, the backlog moves at `slope` and stops at 0. */
typedef struct {
    Seconds from;
    double backlog, slope;
} Leg;

typedef struct {
    const MetricModel *model;
    Seconds delay, warmup;
    Queue queue;
    double arrivals, drain;
    Leg *legs; /* as far back as a sample reaches */
    size_t first, end, capacity;
} QueueMeter;

static void advance(QueueMeter *meter, Seconds now)
{
    if (meter->queue.now < meter->warmup && now >= meter->warmup) {
        queue_advance(&meter->queue, meter->warmup, meter->arrivals, meter->drain);
        meter->queue.longest_wait = 0;
    }
    queue_advance(&meter->queue, now, meter->arrivals, meter->drain);
}

static void add_leg(QueueMeter *meter, Leg leg)
{
    QUEUE_MAKE_ROOM(meter, legs);
    meter->legs[meter->end++] = leg;
}

static void forget_old_legs(QueueMeter *meter, Seconds now)
{
    Seconds reach = now - meter->delay - meter->model->average_over;
    while (meter->first + 1 < meter->end && meter->legs[meter->first + 1].from <= reach)
        meter->first++;
}

static void *start(WorkloadRun *workload, const MetricModel *model)
{
    QueueMeter *meter = ARENA_NEW(&workload->run->arena, QueueMeter);
    meter->model = model;
    meter->delay = workload->run->scenario->sampling.delay;
    meter->warmup = workload->run->scenario->warmup;
    add_leg(meter, (Leg){.from = -meter->delay - model->average_over});
    return meter;
}

static void note(void *state, const WorkloadRun *workload, Seconds now, bool after_sampling)
{
    (void)after_sampling; /* a backlog does not jump */
    QueueMeter *meter = state;
    advance(meter, now);
    meter->arrivals = workload_demand(workload, meter->model);
    meter->drain = workload->pods.all.ready * meter->model->drain_per_pod;
    forget_old_legs(meter, now);
    add_leg(meter, (Leg){now, meter->queue.backlog, meter->arrivals - meter->drain});
}

static double backlog_at(const Leg *leg, Seconds moment)
{
    return fmax(0, leg->backlog + leg->slope * (double)(moment - leg->from));
}

static double area_under(const Leg *leg, Seconds from, Seconds until)
{
    double first = backlog_at(leg, from), last = backlog_at(leg, until);
    bool empties = last == 0 && leg->slope < 0;
    return (first + last) / 2 * (empties ? first / -leg->slope : (double)(until - from));
}

static double sample(const QueueMeter *meter, Seconds taken_at, Seconds window)
{
    const Leg *leg = &meter->legs[meter->first], *end = &meter->legs[meter->end];
    double area = 0;
    for (; leg + 1 < end && leg[1].from <= taken_at; leg++)
        area += area_under(leg, GREATER(leg->from, taken_at - window), leg[1].from);
    if (window == 0)
        return backlog_at(leg, taken_at);
    return (area + area_under(leg, GREATER(leg->from, taken_at - window), taken_at)) /
           (double)window;
}

static bool read_backlog(void *state, const WorkloadRun *workload, Seconds now, HpaReading *reading)
{
    (void)workload;
    QueueMeter *meter = state;
    const MetricModel *model = meter->model;
    forget_old_legs(meter, now);
    double backlog = sample(meter, now - meter->delay, model->average_over);
    reading->available = true;
    reading->total = meter_milli((double)model->base + model->per_unit * backlog);
    return meter->first + 1 == meter->end && backlog == 0 && meter->arrivals <= meter->drain;
}

static void finish(void *state, const WorkloadRun *workload, Seconds end, Scores *scores)
{
    (void)workload;
    QueueMeter *meter = state;
    advance(meter, end);
    double *longest = &scores->of[SCORE_LONGEST_WAIT_SECONDS];
    *longest = fmax(*longest, round(meter->queue.longest_wait * 1000) / 1000);
    free(meter->queue.batches);
    free(meter->legs);
}

const MeterType QUEUE_METER = {start, note, read_backlog, finish};
