/* The series is sampled each minute, but nothing wakes the meter for that: it catches up on the
 * minutes that have passed before it takes in a change or gives a reading. */
#include "sim/engine/paasta/rule.h"

#include "models/paasta/rule.h"
#include "sim/engine/meters/signal.h"
#include "sim/engine/workload.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const MetricModel *model;
    Seconds delay, next_sample;
    Signal total, reporting;
    SampleWindow history;
} RuleMeter;

/* Pods that run but are not Ready report only where the scenario says what. */
static Count starting_pods(const WorkloadRun *workload, const MetricModel *model)
{
    const PodCounts *pods = &workload->pods.all;
    return model->starting == NO_QUANTITY ? 0 : pods->size - pods->pending - pods->ready;
}

static Milli present_total(const WorkloadRun *workload, const MetricModel *model)
{
    double ready = workload->pods.all.ready;
    double total = workload_total(workload, model) + (double)model->idle * ready;
    if (model->cap != NO_QUANTITY)
        total = fmin(total, (double)model->cap * ready);
    total += (double)model->starting * starting_pods(workload, model);
    Milli rounded = meter_milli(total);
    return LESSER(rounded, INT64_MAX / (model->average_over + 1));
}

static Count present_reporting(const WorkloadRun *workload, const MetricModel *model)
{
    return workload->pods.all.ready + starting_pods(workload, model);
}

static void *start(WorkloadRun *workload, const MetricModel *model)
{
    const Scenario *scenario = workload->run->scenario;
    Seconds epoch = scenario->trace->dated ? scenario->trace->start : 0;
    Seconds memory = scenario->sampling.delay + model->average_over + RULE_INTERVAL;
    RuleMeter *meter = ARENA_NEW(&workload->run->arena, RuleMeter);
    meter->model = model;
    meter->delay = scenario->sampling.delay;
    meter->next_sample = -((epoch % RULE_INTERVAL + RULE_INTERVAL) % RULE_INTERVAL);
    meter->total = signal_new(present_total(workload, model), memory);
    meter->reporting = signal_new(present_reporting(workload, model), memory);
    return meter;
}

static void sample_through(RuleMeter *meter, Seconds last)
{
    for (; meter->next_sample <= last; meter->next_sample += RULE_INTERVAL) {
        Seconds scraped_at = meter->next_sample - meter->delay;
        Milli total = signal_sample(&meter->total, scraped_at, meter->model->average_over);
        Count reporting = (Count)signal_sample(&meter->reporting, scraped_at, 0);
        RuleInput input = {.total = (double)total / 1000, .reporting = reporting};
        rule_sample(meter->model->rule, &meter->history, meter->next_sample, &input);
    }
}

static void note(void *state, const WorkloadRun *workload, Seconds now, bool after_sampling)
{
    RuleMeter *meter = state;
    sample_through(meter, now - 1);
    signal_set(&meter->total, now, present_total(workload, meter->model), after_sampling);
    signal_set(&meter->reporting, now, present_reporting(workload, meter->model), after_sampling);
}

static bool read_rule(void *state, const WorkloadRun *workload, Seconds now, HpaReading *reading)
{
    RuleMeter *meter = state;
    const MetricRule *rule = meter->model->rule;
    sample_through(meter, now);
    RuleInput input = {.ready = workload->pods.all.ready,
                       .replicas = workload->replicas,
                       .current_replicas = workload->pods.all.size};
    double value = rule_evaluate(rule, &meter->history, now, &input);

    /* The metrics adapter cuts the value to thousandths. The running sum's last bits must not. */
    reading->available = !isnan(value);
    reading->total = reading->available ? meter_milli(floor(value * 1000 + 1e-6)) : 0;

    Seconds oldest = now - rule->window - meter->delay - meter->model->average_over;
    return rule->window >= RULE_INTERVAL && signal_is_flat_since(&meter->total, oldest) &&
           signal_is_flat_since(&meter->reporting, oldest);
}

static void finish(void *state, const WorkloadRun *workload, Seconds end, Scores *scores)
{
    (void)workload, (void)end, (void)scores;
    RuleMeter *meter = state;
    free(meter->total.steps);
    free(meter->reporting.steps);
    sample_window_free(&meter->history);
}

const MeterType RULE_METER = {start, note, read_rule, finish};
