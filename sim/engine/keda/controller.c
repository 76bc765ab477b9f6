#include "sim/engine/keda/controller.h"

#include "sim/base/duration.h"
#include "sim/engine/workload.h"

#include <stdio.h>

/* 2024-01-01 00:00, which was a Monday. */
enum { UNDATED_START = 1704067200 };

enum { ACCOUNT_SIZE = 256 };

typedef struct {
    const KedaSpec *spec;
    KedaState state;
    KedaDecision decision;
    Seconds next_poll;
    KedaReading *readings; /* this and the next have one for each trigger */
    CronWindow *windows;
} KedaController;

/* A trace with no dates is taken to begin on a Monday at midnight, on the trigger's own clock. */
static Seconds start_time(const Trace *trace, const Cron *cron)
{
    if (trace->dated)
        return trace->start;
    size_t period = cron->offset_count - 1;
    while (period > 0 && cron->offsets[period].from > UNDATED_START)
        period--;
    return UNDATED_START - cron->offsets[period].offset;
}

static KedaReading read_trigger(KedaController *keda, const WorkloadRun *workload, size_t index,
                                const HpaReading *metered, Seconds now)
{
    const KedaTrigger *trigger = &keda->spec->triggers[index];
    if (!trigger->cron)
        return (KedaReading){!metered->available, metered->available ? metered->total : 0};

    CronWindow *window = &keda->windows[index];
    Seconds unix_time = start_time(workload->run->scenario->trace, trigger->cron) + now;
    if (unix_time >= window->until)
        *window = cron_window(trigger->cron, unix_time);
    const Meter *meter = &workload->meters[workload->autoscaler->links[trigger->metric].model];
    return (KedaReading){meter->outages > 0,
                         window->open ? (Milli)trigger->cron->replicas * 1000 : 0};
}

static void serve_hpa(void *state, WorkloadRun *workload, Seconds now, HpaReading *readings)
{
    KedaController *keda = state;
    /* At zero the HPA is disabled and asks for nothing, so nothing counts toward a fallback. */
    if (workload->replicas == 0)
        return;
    for (size_t i = 0; i < keda->spec->trigger_count; i++) {
        HpaReading *reading = &readings[keda->spec->triggers[i].metric];
        KedaReading served =
            keda_serve(keda->spec, &keda->state, i, read_trigger(keda, workload, i, reading, now),
                       workload->replicas, workload->pods.all.ready);
        reading->available = !served.failed;
        reading->total = served.value;
    }
}

static void *start(WorkloadRun *workload)
{
    const KedaSpec *spec = workload->autoscaler->keda;
    if (!spec)
        return NULL;
    Run *run = workload->run;
    KedaController *keda = ARENA_NEW(&run->arena, KedaController);
    keda->spec = spec;
    keda->state.last_active = LONG_AGO;
    keda->state.triggers = ARENA_ARRAY(&run->arena, TriggerState, spec->trigger_count);
    keda->readings = ARENA_ARRAY(&run->arena, KedaReading, spec->trigger_count);
    keda->windows = ARENA_ARRAY(&run->arena, CronWindow, spec->trigger_count);
    for (size_t i = 0; i < spec->trigger_count; i++) {
        keda->windows[i].until = LONG_AGO;
        if (spec->triggers[i].cron && !run->scenario->trace->dated)
            assume(run->ctx, "the trace has no dates, so for KEDA's cron triggers it begins on "
                             "Monday 1 January 2024 at 00:00 in their time zone");
    }
    workload->amend_readings = serve_hpa;
    workload->amender = keda;
    return keda;
}

static void account(const KedaDecision *decision, char text[ACCOUNT_SIZE])
{
    static const char *const FINDINGS[] = {
        [KEDA_ACTIVE] = "is always active",
        [KEDA_ACTIVATED] = "is always active",
        [KEDA_TRIGGER_FAILED] = "cannot read a trigger, and changes nothing",
        [KEDA_COOLING_DOWN] = "finds no trigger active",
        [KEDA_DEACTIVATED] = "found no trigger active for the whole cool-down",
        [KEDA_RAISED_TO_MIN] = "found the count below minReplicaCount",
        [KEDA_PAUSED] = "would change the count, but an annotation pauses that direction",
        [KEDA_IDLE] = "finds no trigger active",
    };
    bool is_active = decision->outcome == KEDA_ACTIVE || decision->outcome == KEDA_ACTIVATED;
    if (is_active && decision->trigger)
        snprintf(text, ACCOUNT_SIZE, "KEDA finds the trigger %.200s active",
                 decision->trigger->name);
    else
        snprintf(text, ACCOUNT_SIZE, "KEDA %s", FINDINGS[decision->outcome]);
}

static void poll_triggers(KedaController *keda, WorkloadRun *workload, Seconds now)
{
    const KedaSpec *spec = keda->spec;
    for (size_t i = 0; i < spec->trigger_count; i++) {
        HpaReading metered;
        size_t model = workload->autoscaler->links[spec->triggers[i].metric].model;
        meter_read(&workload->meters[model], workload, now, &metered);
        keda->readings[i] = read_trigger(keda, workload, i, &metered, now);
    }
    keda->decision = keda_poll(spec, &keda->state, keda->readings, workload->replicas, now);
    keda->next_poll = now + spec->polling_interval;

    Count replicas = keda->decision.replicas;
    Pause pause = workload_paused(workload);
    if (replicas == workload->replicas || pause == PAUSE_BOTH ||
        (pause == PAUSE_DOWN && replicas < workload->replicas))
        return;
    char reason[ACCOUNT_SIZE];
    account(&keda->decision, reason);
    workload_autoscale(workload, now, replicas, reason);
}

static Seconds step(void *state, WorkloadRun *workload, Seconds now)
{
    KedaController *keda = state;
    if (now >= keda->next_poll)
        poll_triggers(keda, workload, now);
    return keda->next_poll;
}

const ControllerType KEDA_CONTROLLER = {start, step, NULL};

Count keda_first_count(const WorkloadRun *workload, Count count)
{
    const Autoscaler *autoscaler = workload->autoscaler;
    const KedaSpec *spec = autoscaler->keda;
    bool active = keda_is_always_active(spec);
    for (size_t i = 0; i < spec->trigger_count; i++) {
        const KedaTrigger *trigger = &spec->triggers[i];
        const Cron *cron = trigger->cron;
        if (!cron) {
            size_t model = autoscaler->links[trigger->metric].model;
            double total = workload_total(workload, &workload->spec->metrics[model]);
            active |= keda_trigger_is_active(trigger, meter_milli(total));
        } else if (cron_window(cron, start_time(workload->run->scenario->trace, cron)).open) {
            active = true;
            count = GREATER(count, LESSER(cron->replicas, autoscaler->max_replicas));
        }
    }
    bool may_rest = spec->min_replicas == 0 || spec->idle_replicas != NO_COUNT;
    return active || !may_rest ? count : keda_resting_replicas(spec);
}

bool keda_last_poll(const WorkloadRun *workload, KedaPoll *poll)
{
    const KedaController *keda = workload_controller(workload, &KEDA_CONTROLLER);
    if (keda)
        *poll = (KedaPoll){keda->next_poll - keda->spec->polling_interval, keda->decision,
                           keda->readings, &keda->state};
    return keda != NULL;
}

const char *keda_describe(Arena *arena, const WorkloadRun *workload, Seconds now)
{
    const KedaController *keda = workload_controller(workload, &KEDA_CONTROLLER);
    if (!keda)
        return NULL;
    char text[ACCOUNT_SIZE];
    account(&keda->decision, text);
    if (keda->decision.outcome != KEDA_COOLING_DOWN)
        return arena_printf(arena, "%s", text);
    Seconds due =
        next_tick(keda->next_poll, keda->spec->polling_interval, keda->decision.cooled_at + 1);
    return arena_printf(arena, "%s, and will go to %d in %s unless one becomes so", text,
                        keda_resting_replicas(keda->spec), duration_format(arena, due - now));
}
