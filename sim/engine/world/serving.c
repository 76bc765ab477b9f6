/* Ready pods share the load evenly, unless it is sticky. Then each keeps what it has, and only load
 * that has no pod is spread: growth, the load of pods that went, and connections that ended. A fall
 * is taken from all in proportion. */
#include "sim/engine/world/serving.h"

#include "sim/scenario/autoscaler.h"

/* Connections end at random, which is followed in this many steps to their mean life. */
enum { STEPS_PER_LIFE = 20 };

/* The most that one pod serves. Pods that may run past 100% before they count as overloaded also
 * serve that much. */
static double most_served(const Workload *spec)
{
    return GREATER(GREATER(spec->overload_at, spec->serves_up_to), 1);
}

/* What pods with that much capacity serve of `load`. */
static double served_of(const Workload *spec, double load, double capacity)
{
    double most = capacity * most_served(spec);
    return load <= most ? load : spec->collapses_to > 0 ? most * spec->collapses_to : most;
}

Serving serving_new(const Scenario *scenario, const Workload *spec, Pods *pods)
{
    Serving serving = {
        .spec = spec,
        .pods = pods,
        .is_sticky = spec->connection_life > 0 && spec->load,
        .pod_suffices = spec->load ? pod_suffices_for(spec) : 0,
        .replay = {scenario->trace, spec->load, scenario->load_factor, .load = NAN},
        .reconnects_at = NEVER,
    };
    replay_seek(&serving.replay, 0);
    return serving;
}

Strain strain_of(const Serving *serving, double load, Count ready)
{
    const Workload *spec = serving->spec;
    if (SELDOM(serving->pod_suffices <= 0))
        return (Strain){.needed = NO_COUNT, .utilization = NAN};
    Count needed = count_ceil(load / serving->pod_suffices);
    double capacity = ready * spec->capacity;
    Strain strain = {needed, ready - needed, 0, USUALLY(ready > 0) ? load / capacity : NAN};
    if (SELDOM(strain.spare < 0))
        strain.unserved = load - served_of(spec, load, capacity);
    return strain;
}

/* Spare pods on one side do not help the other, so the worse side counts. */
static Strain side_by_side(Strain one, Strain other, Count needed)
{
    bool is_short = one.spare < 0 || other.spare < 0;
    int64_t spare =
        is_short ? (int64_t)LESSER(one.spare, 0) + LESSER(other.spare, 0) : one.spare + other.spare;
    return (Strain){needed, (Count)GREATER(spare, -INT32_MAX), one.unserved + other.unserved,
                    fmax(one.utilization, other.utilization)};
}

RARE static void split_traffic(Serving *serving)
{
    Routing routing = serving->routing;
    double load = serving->replay.load, routed = load * routing.share;
    Strain canary = strain_of(serving, routed, routing.ready);
    Strain stable = strain_of(serving, load - routed, serving->pods->all.ready - routing.ready);
    serving->strain = side_by_side(canary, stable, serving->strain.needed);
}

/* Each Ready pod keeps that share of its load, and the rest of the whole is spread. */
static void spread_sticky_load(Serving *serving, double kept)
{
    Pods *pods = serving->pods;
    Cohort *end = pods->cohorts + pods->cohort_count;
    double load = serving->replay.load, held = pods->all.settled * pods->carried.load;
    for (const Cohort *cohort = pods->cohorts; cohort < end; cohort++)
        held += cohort->count * cohort->carried.load;
    if (held * kept > load)
        kept = load / held;
    double added = fmax(0, load - held * kept) / GREATER(pods->all.ready, 1);
    pods->carried.load = pods->carried.load * kept + added;
    for (Cohort *cohort = pods->cohorts; cohort < end; cohort++)
        if (cohort->phase >= POD_READY)
            cohort->carried.load = cohort->carried.load * kept + added;
}

/* Some pods may be short while the whole is not. Where none is, the spare pods are the whole's. */
static void weigh_sticky_load(Serving *serving)
{
    const Pods *pods = serving->pods;
    Strain whole = serving->strain, groups = {.utilization = NAN};
    for (size_t i = 0; i <= pods->cohort_count; i++) {
        const Cohort *cohort = i < pods->cohort_count ? &pods->cohorts[i] : NULL;
        Count ready = !cohort ? pods->all.settled : cohort->phase >= POD_READY ? cohort->count : 0;

        /* Sums of shares come out a hair high, which must not count as one more pod needed. */
        double load = ready * (cohort ? cohort->carried : pods->carried).load * (1 - 1e-12);
        groups = side_by_side(groups, strain_of(serving, load, ready), whole.needed);
    }
    groups.spare = groups.spare < 0 ? LESSER(groups.spare, whole.spare) : whole.spare;
    serving->strain = groups;
}

RARE static void serve_sticky(Serving *serving, Seconds now)
{
    Pods *pods = serving->pods;
    Seconds life = serving->spec->connection_life, step = GREATER(life / STEPS_PER_LIFE, 1);
    bool reconnects = now >= serving->reconnects_at;
    spread_sticky_load(serving, reconnects ? exp(-(double)step / (double)life) : 1);
    if (pods->all.ready == pods->all.settled || life == NEVER)
        serving->reconnects_at = NEVER;
    else if (reconnects || serving->reconnects_at == NEVER)
        serving->reconnects_at = now + step;
    pods_review_at(pods, serving->reconnects_at);
    if (pods->all.ready > pods->all.settled)
        weigh_sticky_load(serving);
}

void serve(Serving *serving, Seconds now)
{
    serving->now = now;
    serving->load = serving->replay.load;
    serving->strain = strain_of(serving, serving->replay.load, serving->pods->all.ready);
    if (SELDOM(serving->is_sticky))
        serve_sticky(serving, now);
    if (SELDOM(serving->routing.share > 0))
        split_traffic(serving);
}

/* Every metric's demand sticks where the load does. */
RARE static Milli sticky_part(const Serving *serving, const MetricModel *model, double load)
{
    const Workload *spec = serving->spec;
    if (model->counts_served)
        load = served_of(spec, load, spec->capacity);
    return nearest_milli(replay_total(&serving->replay, model) * (load / serving->replay.load));
}

static Milli ready_usage(const Serving *serving, const MetricModel *model, const PodLoad *carried)
{
    if (SELDOM(serving->is_sticky) && serving->replay.load > 0)
        return model->idle + sticky_part(serving, model, carried->load);
    return model->idle +
           nearest_milli(serving_total(serving, model)) / GREATER(serving->pods->all.ready, 1);
}

RARE static Milli cohort_usage(const Serving *serving, const MetricModel *model,
                               const Cohort *cohort)
{
    Seconds ran_for = serving->now - cohort->runs_at;
    if (ran_for < 0)
        return 0;
    Milli warming = ran_for < serving->spec->pod.warm_for ? model->warming : 0;
    if (cohort->phase >= POD_READY)
        return ready_usage(serving, model, &cohort->carried) + warming;
    bool is_starting = model->starting != NO_QUANTITY && !cohort_was_ready(cohort);
    return (is_starting ? model->starting : model->idle) + warming;
}

Milli serving_usage(const Serving *serving, const MetricModel *model, const Cohort *cohort)
{
    Milli usage = cohort ? cohort_usage(serving, model, cohort)
                         : ready_usage(serving, model, &serving->pods->carried);

    /* Without a sign, NO_QUANTITY is more than any usage. */
    return (Milli)LESSER((uint64_t)usage, (uint64_t)model->cap);
}

RARE static double sum_usage(const Serving *serving, const MetricModel *model, PodPhase earliest)
{
    const Pods *pods = serving->pods;
    double sum = pods->all.settled * (double)serving_usage(serving, model, NULL);
    for (size_t i = 0; i < pods->cohort_count; i++)
        if (pods->cohorts[i].phase >= earliest)
            sum +=
                pods->cohorts[i].count * (double)serving_usage(serving, model, &pods->cohorts[i]);
    return sum;
}

static bool is_even(const Serving *serving, const MetricModel *model)
{
    return serving->pods->cohort_count == 0 || (!serving->is_sticky && model->warming == 0);
}

double serving_total_usage(const Serving *serving, const MetricModel *model)
{
    if (!is_even(serving, model))
        return sum_usage(serving, model, POD_READY);
    double ready = serving->pods->all.ready;
    double total = serving_total(serving, model) + (double)model->idle * ready;
    return model->cap == NO_QUANTITY ? total : LESSER(total, (double)model->cap * ready);
}

double serving_all_usage(const Serving *serving, const MetricModel *model)
{
    return sum_usage(serving, model, POD_RUNNING);
}

/* The order of operations is that of PaaSTA's recordings, some of whose counts sit on a half. */
double serving_mean_share(const Serving *serving, const MetricModel *model, double full)
{
    Count ready = GREATER(serving->pods->all.ready, 1);
    if (!is_even(serving, model))
        return sum_usage(serving, model, POD_READY) / ready / full;
    double load = replay_demand(&serving->replay, &model->demand) * (model->per_unit / full) +
                  (double)model->base / full;
    double share = load / ready + (double)model->idle / full;
    return model->cap == NO_QUANTITY ? share : fmin(share, (double)model->cap / full);
}
