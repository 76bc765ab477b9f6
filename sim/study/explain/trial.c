#include "sim/study/explain/trial.h"

#include "models/keda/keda.h"
#include "sim/base/text.h"
#include "sim/input/document/read.h"
#include "sim/scenario/autoscaler.h"
#include "sim/scenario/cluster.h"
#include "sim/scenario/deploy.h"
#include "sim/study/variant.h"

#include <math.h>
#include <string.h>

typedef struct {
    Seconds moment;
    GaugeWatch *watches;
    size_t count;
    const Run *run;
} Watching;

static void follow(GaugeWatch *watch, Seconds now, Count value)
{
    bool has_moved = watch->first_at != NEVER;
    Count from = has_moved ? watch->last : watch->value;
    Way way = value > from ? UPWARD : DOWNWARD;
    if (value == from || watch->has_turned)
        return;
    if (watch->direction != EITHER_DIRECTION && way != watch->direction) {
        watch->has_turned = has_moved;
        return;
    }
    if (!has_moved) {
        watch->first_at = now;
        watch->first = value;
    }
    watch->direction = way;
    watch->last_at = now;
    watch->last = value;
}

static void read_gauges(void *self, const Run *run, Seconds now)
{
    Watching *watching = self;
    watching->run = run;
    for (GaugeWatch *watch = watching->watches; watch < watching->watches + watching->count;
         watch++) {
        Count value = watch->gauge->read(watch->gauge, run);
        if (now <= watching->moment)
            watch->value = value;
        else
            follow(watch, now, value);
    }
}

/* A node goes after the second's inspection, and the next may be a whole scan away. */
static void note_deletion(void *self, const Change *change)
{
    const Watching *watching = self;
    if (watching->run && change->at > watching->moment && change->kind == CHANGE_NODE_DELETED)
        read_gauges(self, watching->run, change->at);
}

static bool run_watched(Context *ctx, Scenario scenario, Seconds end, Watching *watching)
{
    for (size_t i = 0; i < watching->count; i++)
        watching->watches[i].first_at = watching->watches[i].last_at = NEVER;
    Observer observer = {watching, .change = note_deletion, .inspect = read_gauges};
    scenario.duration = end;
    scenario.warmup = 0;
    return !engine_run(ctx, &scenario, &(RunOptions){&observer, 1}).stopped;
}

bool trial_of_settings(const Scene *scene, const Words *texts, GaugeWatch *watches, size_t count,
                       bool *adds_behavior)
{
    Context *ctx = scene->ctx;
    Checkpoint mark = context_mark(ctx);
    Setting *settings = ARENA_ARRAY(&ctx->arena, Setting, texts->count);
    for (size_t i = 0; i < texts->count; i++) {
        const char *text = texts->items[i], *sign = strchr(text, '=');
        settings[i] = (Setting){arena_text(&ctx->arena, text, (size_t)(sign - text)),
                                document_read_value(ctx, sign + 1, NOWHERE)};
    }
    if (context_rewind(ctx, mark).count > 0)
        return false;

    Sandbox sandbox;
    bool applies =
        sandbox_build(&sandbox, &(Variant){scene->inputs, NULL, settings, texts->count}, NULL) &&
        run_watched(&sandbox.ctx, *sandbox.scenario, scene->at + 1,
                    &(Watching){scene->at, watches, count});
    *adds_behavior = false;
    for (size_t i = 0; i < sandbox.ctx.diagnostics.count; i++)
        *adds_behavior |= text_equal(sandbox.ctx.diagnostics.items[i].check, "first-behavior");
    sandbox_free(&sandbox);
    return applies;
}

static void stop_before(Seconds *end, Seconds moment, Seconds event)
{
    if (event > moment)
        *end = LESSER(*end, event);
}

/* The end of an outage or a pause, a promotion and a provider's recovery are what is waited for. */
static Seconds next_beginning(const Scenario *scenario, Seconds moment)
{
    Seconds end = moment + DAY;
    for (size_t i = 0; i < scenario->event_count; i++) {
        const Event *event = &scenario->events[i];
        if (event->kind != EVENT_OUTAGE_ENDS && event->kind != EVENT_PAUSE_ENDS)
            stop_before(&end, moment, event->at);
    }
    for (size_t i = 0; i < scenario->workload_count; i++) {
        const DeployPlan *plan = scenario->workloads[i].deploys;
        for (size_t j = 0; plan && j < plan->action_count; j++)
            if (plan->actions[j].kind == ACTION_DEPLOY)
                stop_before(&end, moment, plan->actions[j].at);
    }
    for (size_t i = 0; scenario->cluster && i < scenario->cluster->event_count; i++)
        if (scenario->cluster->events[i].kind != POOL_EVENT_SUPPLY)
            stop_before(&end, moment, scenario->cluster->events[i].at);
    return end;
}

Seconds trial_of_time(const Scene *scene, GaugeWatch *watches, size_t count)
{
    Checkpoint mark = context_mark(scene->ctx);
    Scenario held = *scene->scenario;
    Trace trace = *held.trace;
    trace.rows = trace_row_at(&trace, scene->at) + 1;
    held.trace = &trace;
    Seconds end = next_beginning(&held, scene->at);
    run_watched(scene->ctx, held, end, &(Watching){scene->at, watches, count});
    context_rewind(scene->ctx, mark);
    return end - scene->at;
}

static const Workload *workload_of(const SteadyTrial *trial)
{
    return &trial->scene->scenario->workloads[trial->topic->gauge.index];
}

static const MetricModel *deciding_model(const SteadyTrial *trial)
{
    return &workload_of(trial)->metrics[trial->topic->autoscaler->links[trial->topic->link].model];
}

/* A metric that follows no demand leaves the question to the workload's load. */
static Demand varied_demand(const SteadyTrial *trial)
{
    Demand own = deciding_model(trial)->demand;
    return own.kind == DEMAND_OWN ? own : (Demand){DEMAND_LOAD, workload_of(trial)->load_name};
}

double steady_load(const SteadyTrial *trial, const char **name)
{
    const MetricModel *model = deciding_model(trial);
    Demand demand = varied_demand(trial);
    const double *values = demand_values(workload_of(trial), &demand);
    *name = model->kind == METER_QUEUE ? model->name : demand.name;
    if (model->kind == METER_QUEUE)
        return trial->topic->backlog;
    return values ? values[trial->row] : NAN;
}

/* The models on a trace of one row. A queue has no steady length of its own, so it is given one. */
static const MetricModel *steady_models(Arena *arena, const SteadyTrial *trial, const double *load)
{
    const Workload *workload = workload_of(trial);
    const MetricModel *deciding = deciding_model(trial);
    Demand varied = varied_demand(trial);
    MetricModel *models =
        arena_copy(arena, workload->metrics, workload->metric_count, sizeof *models);
    for (size_t i = 0; i < workload->metric_count; i++) {
        MetricModel *model = &models[i];
        const double *values = demand_values(workload, &model->demand);
        bool is_varied = deciding->kind == METER_QUEUE
                             ? &workload->metrics[i] == deciding
                             : model->kind != METER_QUEUE && model->demand.kind == varied.kind &&
                                   text_equal(model->demand.name, varied.name);
        if (model->kind == METER_QUEUE)
            *model = (MetricModel){model->name, METER_TOTAL, .per_unit = 1000};
        else if (values)
            model->demand = (Demand){DEMAND_OWN, model->demand.name, values + trial->row};
        if (is_varied)
            model->demand = (Demand){DEMAND_OWN, varied.name, load};
    }
    return models;
}

typedef struct {
    Count replicas;
    bool is_settled;
} FirstDecision;

static void note_first_decision(void *self, const SyncRow *row)
{
    FirstDecision *first = self;
    const Autoscaler *autoscaler = row->autoscaler;
    Count least = autoscaler_traits(autoscaler).least_active;
    if (first->is_settled)
        return;
    first->is_settled = row->desired != NO_COUNT || row->census.replicas != first->replicas;
    first->replicas = row->desired == NO_COUNT
                          ? row->census.replicas
                          : LESSER(GREATER(row->desired, least), autoscaler->max_replicas);

    /* KEDA has the last word below the HPA's minimum. */
    if (autoscaler->min_replicas < least && row->census.replicas < least)
        first->replicas = row->census.replicas;
}

/* The topic's workload on its own, with nothing but its autoscaler acting on it. */
static const Workload *steady_workload(Arena *arena, const SteadyTrial *trial, const double *load)
{
    Workload *workload = arena_copy(arena, workload_of(trial), 1, sizeof *workload);
    workload->autoscaler = *trial->topic->autoscaler;
    workload->metrics = steady_models(arena, trial, load);
    workload->replicas = trial->topic->replicas;
    workload->load = workload->followed_replicas = workload->observed_replicas = NULL;
    workload->capacity = workload->service_time = 0;
    workload->deploys = NULL;

    /* The ScaledObject is as old as the run, not as this trial. */
    if (workload->autoscaler.keda) {
        KedaSpec *keda = arena_copy(arena, workload->autoscaler.keda, 1, sizeof *keda);
        keda->initial_cooldown = LONG_AGO;
        workload->autoscaler.keda = keda;
    }
    return workload;
}

Count trial_of_load(const SteadyTrial *trial, double load)
{
    Context *ctx = trial->scene->ctx;
    Scenario alone = *trial->scene->scenario;
    Trace trace = *alone.trace;
    trace.rows = 1;
    trace.start += trial->scene->at;
    alone.trace = &trace;
    alone.workloads = steady_workload(&ctx->arena, trial, &load);
    alone.workload_count = 1;
    alone.cluster = NULL;
    alone.event_count = 0;
    alone.warmup = alone.phase = 0;

    /* Two decisions, since PaaSTA's loop has no reading of CPU until its second. */
    alone.duration = autoscaler_period(trial->topic->autoscaler, &alone) + 1;
    FirstDecision first = {trial->topic->replicas};
    Checkpoint mark = context_mark(ctx);
    engine_run(ctx, &alone, &(RunOptions){&(Observer){&first, .sync = note_first_decision}, 1});
    context_rewind(ctx, mark);
    return first.replicas;
}
