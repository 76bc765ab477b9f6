#include "sim/engine/world/pods.h"

#include "models/common/alloc.h"

#include <math.h>
#include <stdlib.h>

/* Under sticky load, old cohorts are told apart only while their loads differ by more than this
 * share, and no more than so many of them. That keeps a step's cost from following the replicas. */
static const double SAME_LOAD = 0.01;
enum { MOST_OLD_COHORTS = 8 };

static bool start_shows(const Workload *spec)
{
    bool shows = spec->connection_life > 0;
    for (size_t i = 0; i < spec->metric_count; i++) {
        const MetricModel *model = &spec->metrics[i];
        shows |= model->idle > 0 || model->warming > 0 || model->starting != NO_QUANTITY;
    }
    return shows;
}

Pods pods_new(const Workload *spec, Seconds memory, bool are_watched)
{
    const PodModel *model = &spec->pod;
    Seconds warm = GREATER(model->ready_after, model->pending_for + model->warm_for);
    Pods pods = {.spec = spec,
                 .carried.overrun_since = NEVER,
                 .review_at = NEVER,
                 .due = NEVER,
                 .advance_at = NEVER,
                 .start_shows = start_shows(spec),
                 .are_watched = are_watched};
    Seconds *begins = pods.ages.begins;
    begins[POD_RUNNING] = model->pending_for;
    begins[POD_READY] = model->ready_after;
    begins[POD_AVAILABLE] = model->ready_after + model->min_ready;
    begins[POD_SETTLED] = GREATER(begins[POD_AVAILABLE], warm + memory);
    pods_add_set(&pods);
    return pods;
}

static void forget_usage(const Pods *pods, Cohort *cohort)
{
    for (size_t i = 0; cohort->usage && i < pods->spec->metric_count; i++)
        free(cohort->usage[i].steps);
    free(cohort->usage);
}

void pods_free(Pods *pods)
{
    for (size_t i = 0; i < pods->cohort_count; i++)
        forget_usage(pods, &pods->cohorts[i]);
    free(pods->sets);
    free(pods->cohorts);
}

size_t pods_add_set(Pods *pods)
{
    pods->sets = alloc_resized(pods->sets, pods->set_count + 1, sizeof *pods->sets);
    pods->sets[pods->set_count] = (PodCounts){0};
    return pods->set_count++;
}

static void count_in(PodCounts *counts, PodPhase phase, Count change)
{
    counts->size += change;
    if (phase == POD_PENDING)
        counts->pending += change;
    if (phase >= POD_READY)
        counts->ready += change;
    if (phase >= POD_AVAILABLE)
        counts->available += change;
    if (phase == POD_SETTLED)
        counts->settled += change;
}

static void count_placed(Pods *pods, size_t set, PodPhase phase, Count change)
{
    count_in(&pods->all, phase, change);
    count_in(&pods->sets[set], phase, change);
}

static void count_unplaced(Pods *pods, size_t set, Count change)
{
    count_placed(pods, set, POD_PENDING, change);
    pods->all.unplaced += change;
    pods->sets[set].unplaced += change;
}

void pods_create(Pods *pods, size_t set, Count count)
{
    count_unplaced(pods, set, count);
}

static void set_phase(Pods *pods, Cohort *cohort, PodPhase phase)
{
    count_placed(pods, cohort->set, cohort->phase, -cohort->count);
    count_placed(pods, cohort->set, phase, cohort->count);
    cohort->phase = phase;
}

/* When they enter a phase from POD_READY on. */
static Seconds phase_begins(const Pods *pods, const Cohort *cohort, PodPhase phase)
{
    return cohort->ready_at + pods->ages.begins[phase] - pods->ages.begins[POD_READY];
}

/* A pod whose container has crashed is still Running to Kubernetes. */
static void update_phase(Pods *pods, Cohort *cohort, Seconds now)
{
    const Seconds *begins = pods->ages.begins;
    PodPhase phase = pod_phase(&pods->ages, now - cohort->ready_at + begins[POD_READY]);
    if (phase == POD_PENDING && cohort->failed_at != NEVER)
        phase = POD_RUNNING;
    set_phase(pods, cohort, LESSER(phase, POD_AVAILABLE));

    const Seconds moments[] = {
        cohort->runs_at, cohort->runs_at + pods->spec->pod.warm_for, cohort->ready_at,
        phase_begins(pods, cohort, POD_AVAILABLE),
        pods->spec->connection_life > 0 ? phase_begins(pods, cohort, POD_SETTLED) : NEVER};
    cohort->due = NEVER;
    for (size_t i = 0; i < LENGTH(moments); i++)
        if (moments[i] > now)
            cohort->due = LESSER(cohort->due, moments[i]);
}

/* Where nothing follows from a pod's beginning to run, that can wait for the workload's
 * next step. */
static void await_cohort(Pods *pods, const Cohort *cohort, Seconds now)
{
    if (cohort->phase == POD_PENDING && !pods->start_shows && !pods->are_watched) {
        pods->advance_at = LESSER(pods->advance_at, cohort->due);
        pods_due_by(pods, cohort->ready_at);
        return;
    }
    Seconds settles_at = phase_begins(pods, cohort, POD_SETTLED);
    pods_due_by(pods, settles_at > now ? LESSER(cohort->due, settles_at) : cohort->due);
}

/* Its pods are already counted in its phase. */
static Cohort *add_cohort(Pods *pods, Cohort cohort)
{
    pods->cohorts = alloc_reserve(pods->cohorts, pods->cohort_count + 1, &pods->cohort_capacity,
                                  sizeof *pods->cohorts);
    pods->cohorts[pods->cohort_count] = cohort;
    return &pods->cohorts[pods->cohort_count++];
}

/* The meters fill each signal when they first see it. */
static Signal *new_usage(Pods *pods)
{
    pods->have_own_usage = true;
    return alloc_zeroed(pods->spec->metric_count + 1, sizeof(Signal));
}

RARE HOT void pods_place(Pods *pods, size_t set, Count count, Seconds started, Seconds now)
{
    const Seconds *begins = pods->ages.begins;
    bool is_sticky = pods->spec->connection_life > 0;
    count_unplaced(pods, set, -count);
    if (count == 0 || started == BEFORE_THE_RUN || (begins[POD_SETTLED] == 0 && !is_sticky)) {
        count_placed(pods, set, POD_SETTLED, count);
        return;
    }
    for (size_t i = pods->cohort_count; i-- > 0 && pods->cohorts[i].started == started;) {
        Cohort *cohort = &pods->cohorts[i];
        if (cohort->set == set && cohort->failed_at == NEVER) {
            cohort->count += count;
            count_placed(pods, set, cohort->phase, count);
            return;
        }
    }
    count_placed(pods, set, POD_PENDING, count);
    Cohort *cohort = add_cohort(
        pods, (Cohort){count, POD_PENDING, set, started, started, started + begins[POD_RUNNING],
                       started + begins[POD_READY], NEVER, .carried.overrun_since = NEVER});
    if (is_sticky || pods->spec->pod.warm_for > 0)
        cohort->usage = new_usage(pods);
    update_phase(pods, cohort, now);
    await_cohort(pods, cohort, now);
}

/* The pods of a set that a removal looks at. */
typedef struct {
    Seconds oldest, newest;
    PodPhase latest;
} Choice;

/* Takes as many as it can of `*count` from the chosen cohorts, newest first. An emptied cohort goes
 * at the next pods_advance. */
static void take_cohorts(Pods *pods, size_t set, Count *count, Choice choice)
{
    for (size_t i = pods->cohort_count; *count > 0 && i-- > 0;) {
        Cohort *cohort = &pods->cohorts[i];
        if (cohort->set != set || cohort->phase > choice.latest ||
            cohort->started < choice.oldest || cohort->first_started > choice.newest)
            continue;
        Count taken = LESSER(*count, cohort->count);
        cohort->count -= taken;
        pods->advance_at = LONG_AGO;
        *count -= taken;
        count_placed(pods, set, cohort->phase, -taken);
        pods->stopped += cohort->phase >= POD_READY ? taken : 0;
    }
}

static void take_settled(Pods *pods, size_t set, Count *count)
{
    Count taken = LESSER(*count, pods->sets[set].settled);
    *count -= taken;
    count_placed(pods, set, POD_SETTLED, -taken);
    pods->stopped += taken;
}

/* Settled pods have lost their start times, so any of them stands for another: one that has failed
 * since goes first. */
void pods_remove(Pods *pods, size_t set, Count count, Seconds started)
{
    if (started == UNPLACED) {
        count_unplaced(pods, set, -count);
        return;
    }
    take_cohorts(pods, set, &count, (Choice){started, started, POD_SETTLED});
    take_cohorts(pods, set, &count, (Choice){LONG_AGO, LONG_AGO, POD_SETTLED});
    take_settled(pods, set, &count);
    take_cohorts(pods, set, &count, (Choice){LONG_AGO, NEVER, POD_SETTLED});
}

void pods_remove_newest(Pods *pods, size_t set, Count count)
{
    if (SELDOM(pods->cohort_count > 0)) {
        take_cohorts(pods, set, &count, (Choice){LONG_AGO, NEVER, POD_RUNNING});
        take_cohorts(pods, set, &count, (Choice){LONG_AGO, NEVER, POD_SETTLED});
    }
    take_settled(pods, set, &count);
}

void pods_fail_cohort(Pods *pods, Cohort *cohort, Failure failure)
{
    const Seconds *begins = pods->ages.begins;
    cohort->failed_at = failure.at;
    cohort->ready_at = failure.until;
    cohort->carried = (PodLoad){0, NEVER};
    if (failure.crashes) {
        cohort->runs_at = failure.until;
        cohort->ready_at += begins[POD_READY] - begins[POD_RUNNING];
        cohort->crashes++;
        pods->crashed += cohort->count;
    }
    if (!cohort->usage)
        cohort->usage = new_usage(pods);
    update_phase(pods, cohort, failure.at);
    await_cohort(pods, cohort, failure.at);
}

static Cohort *split_cohort(Pods *pods, size_t index, Count count)
{
    Cohort part = pods->cohorts[index];
    pods->cohorts[index].count -= count;
    pods->advance_at = LONG_AGO;
    part.count = count;
    if (part.usage) {
        part.usage = new_usage(pods);
        for (size_t i = 0; i < pods->spec->metric_count; i++)
            part.usage[i] = signal_copy(&pods->cohorts[index].usage[i]);
    }
    return add_cohort(pods, part);
}

void pods_fail(Pods *pods, Count count, Failure failure)
{
    size_t cohort_count = pods->cohort_count;
    for (size_t set = 0; set < pods->set_count; set++) {
        Count taken = LESSER(count, pods->sets[set].settled);
        Cohort old = {taken, POD_SETTLED, set, LONG_AGO, LONG_AGO, LONG_AGO};
        count -= taken;
        if (taken > 0)
            pods_fail_cohort(pods, add_cohort(pods, old), failure);
    }
    for (size_t i = 0; i < cohort_count; i++) {
        Count taken = LESSER(count, pods->cohorts[i].count);
        if (taken == 0 || pods->cohorts[i].phase < POD_READY)
            continue;
        count -= taken;
        pods_fail_cohort(pods, split_cohort(pods, i, taken), failure);
    }
}

static bool is_old(const Pods *pods, const Cohort *cohort, Seconds now)
{
    return cohort->count > 0 && now >= phase_begins(pods, cohort, POD_SETTLED);
}

/* The nearest old cohort of its set before it; null for the settled pods. */
static Cohort *elder_of(const Pods *pods, Cohort *cohort, Seconds now)
{
    for (Cohort *elder = cohort; elder-- > pods->cohorts;)
        if (elder->set == cohort->set && is_old(pods, elder, now))
            return elder;
    return NULL;
}

/* Empties a cohort into `elder`, or into the settled pods. Together they carry what they did. */
static void merge(Pods *pods, Cohort *cohort, Cohort *elder)
{
    PodLoad *carried = elder ? &elder->carried : &pods->carried;
    double others = elder ? elder->count : pods->all.settled;
    carried->load +=
        (cohort->carried.load - carried->load) * cohort->count / (others + cohort->count);
    carried->overrun_since = LESSER(carried->overrun_since, cohort->carried.overrun_since);
    if (elder) {
        elder->count += cohort->count;
        elder->started = GREATER(elder->started, cohort->started);
        elder->first_started = LESSER(elder->first_started, cohort->first_started);
    } else {
        set_phase(pods, cohort, POD_SETTLED);
    }
    cohort->count = 0;
}

/* Merges the two old groups whose loads are nearest, if they are alike or there are too many. */
RARE static bool merge_nearest(Pods *pods, Seconds now)
{
    Cohort *nearest = NULL;
    double least_gap = INFINITY;
    int old = 0;
    for (Cohort *cohort = pods->cohorts; cohort < pods->cohorts + pods->cohort_count; cohort++) {
        if (!is_old(pods, cohort, now))
            continue;
        const Cohort *elder = elder_of(pods, cohort, now);
        double own = cohort->carried.load, other = (elder ? elder->carried : pods->carried).load;
        double gap = own == other ? 0 : fabs(own - other) / fmax(own, other);
        old++;
        if (gap < least_gap) {
            least_gap = gap;
            nearest = cohort;
        }
    }
    if (!nearest || (least_gap > SAME_LOAD && old <= MOST_OLD_COHORTS))
        return false;
    merge(pods, nearest, elder_of(pods, nearest, now));
    return true;
}

RARE HOT PodsChange pods_advance(Pods *pods, Seconds now)
{
    PodsChange change = now >= pods->review_at ? PODS_CHANGED : PODS_UNCHANGED;
    bool is_sticky = pods->spec->connection_life > 0;
    Cohort *end = pods->cohorts + pods->cohort_count, *kept = pods->cohorts;
    for (Cohort *cohort = pods->cohorts; cohort < end; cohort++) {
        if (cohort->count > 0 && now >= cohort->due) {
            update_phase(pods, cohort, now);
            bool only_runs = cohort->phase == POD_RUNNING && !pods->start_shows;
            change = GREATER(change, only_runs ? PODS_BEGAN_TO_RUN : PODS_CHANGED);
        }
        if (!is_sticky && is_old(pods, cohort, now))
            merge(pods, cohort, NULL);
    }
    /* Merging waits for a change, so that it does not matter how often the workload is stepped. */
    for (bool merges = is_sticky && change == PODS_CHANGED; merges;)
        merges = merge_nearest(pods, now);

    pods->review_at = now >= pods->review_at ? NEVER : pods->review_at;
    pods->due = pods->advance_at = pods->review_at;
    for (Cohort *cohort = pods->cohorts; cohort < end; cohort++) {
        if (cohort->count > 0) {
            await_cohort(pods, cohort, now);
            *kept++ = *cohort;
        } else {
            forget_usage(pods, cohort);
        }
    }
    pods->cohort_count = (size_t)(kept - pods->cohorts);
    return change;
}

void pods_describe(const Pods *pods, HpaPods *groups)
{
    *groups++ = (HpaPods){.count = pods->all.settled,
                          .ready = true,
                          .started = LONG_AGO,
                          .readiness_changed = LONG_AGO};
    for (size_t i = 0; i < pods->cohort_count; i++) {
        const Cohort *cohort = &pods->cohorts[i];
        bool ready = cohort->phase >= POD_READY;
        Seconds unready_since = cohort->failed_at == NEVER ? cohort->started : cohort->failed_at;
        *groups++ = (HpaPods){
            .count = cohort->count,
            .pending = cohort->phase == POD_PENDING,
            .ready = ready,
            .started = cohort->started,
            .readiness_changed = ready ? cohort->ready_at : unready_since,
        };
    }
    if (pods->all.unplaced > 0)
        *groups = (HpaPods){.count = pods->all.unplaced, .pending = true, .started = UNPLACED};
}
