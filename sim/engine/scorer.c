#include "sim/engine/scorer.h"

#include "models/common/alloc.h"
#include "sim/base/text.h"
#include "sim/scenario/reservation.h"

#include <math.h>
#include <stdlib.h>

static void swap(TailEntry *one, TailEntry *other)
{
    TailEntry kept = *one;
    *one = *other;
    *other = kept;
}

/* Keeps only the highest values that fill the wanted time, and makes the least of them the floor.
 * This is a quickselect in which each entry weighs its seconds. They must fill that time. */
RARE static void tail_trim(Tail *tail)
{
    TailEntry *from = tail->entries, *end = from + tail->count;
    for (Seconds wanted = tail->wanted;;) {
        /* Sorts the range into those above the pivot, those at it, and those below. */
        double pivot = from[(end - from) / 2].value;
        TailEntry *equal = from, *below = end;
        Seconds above = 0, at_pivot = 0;
        for (TailEntry *entry = from; entry < below;) {
            if (entry->value < pivot) {
                swap(entry, --below);
            } else if (entry->value > pivot) {
                above += entry->seconds;
                swap(entry++, equal++);
            } else {
                at_pivot += entry++->seconds;
            }
        }
        if (above >= wanted) {
            end = equal;
        } else if (above + at_pivot < wanted) {
            wanted -= above + at_pivot;
            from = below;
        } else {
            equal->seconds = wanted - above;
            tail->count = (size_t)(equal - tail->entries) + 1;
            tail->kept = tail->wanted;
            tail->floor = pivot;
            return;
        }
    }
}

static void tail_insert(Tail *tail, double value, Seconds seconds)
{
    tail->entries =
        alloc_reserve(tail->entries, tail->count + 1, &tail->capacity, sizeof *tail->entries);
    tail->entries[tail->count++] = (TailEntry){value, seconds};
    tail->kept += seconds;
    if (tail->kept >= 3 * tail->wanted)
        tail_trim(tail);
}

/* The least value that 99% of the `total` seconds added do not exceed; NaN for none. */
static double tail_p99(Tail *tail, Seconds total)
{
    if (tail->count == 0)
        return NAN;
    tail->wanted = total / 100 + 1;
    tail_trim(tail);
    return tail->floor;
}

static const Meter *cpu_meter(const Workload *spec, const Meter *meters)
{
    for (size_t i = 0; i < spec->metric_count; i++)
        if (spec->metrics[i].kind == METER_PER_POD && text_ends_with(spec->metrics[i].name, "cpu"))
            return &meters[i];
    return NULL;
}

Scorer scorer_new(const Run *run, size_t workload, const Serving *serving, const Meter *meters)
{
    const Workload *spec = &run->scenario->workloads[workload];
    double cores = pod_reservation(&spec->pod).cores;
    return (Scorer){
        .run = run,
        .spec = spec,
        .is_observed = run_is_observed(run),
        .warmup = run->scenario->warmup,
        .serving = serving,
        .cpu = isnan(cores) ? NULL : cpu_meter(spec, meters),
        .cpu_request = 1000 * cores,
        .load_scored_until = run->scenario->warmup,
        .pods_scored_until = run->scenario->warmup,
        .span.workload = workload,
        .utilizations = {.wanted = run_scored(run, 0, run->scenario->duration) / 100 + 1,
                         .floor = -1},
    };
}

RARE static void add_high_utilization(Scorer *scorer, Seconds seconds)
{
    double utilization = scorer->serving->strain.utilization;
    if (isnan(utilization)) {
        scorer->without_utilization += seconds;
        return;
    }
    scorer->peak_utilization = GREATER(scorer->peak_utilization, utilization);
    tail_insert(&scorer->utilizations, utilization, seconds);
}

static void score_load(Scorer *scorer, Seconds seconds)
{
    const Strain *strain = &scorer->serving->strain;
    scorer->demand += scorer->serving->load * (double)seconds;
    scorer->used_cpu_seconds += scorer->used_cpu * (double)seconds;
    if (SELDOM(strain->spare < 0)) {
        scorer->overloaded += seconds;
        scorer->overload += seconds;
        scorer->longest_overload = GREATER(scorer->longest_overload, scorer->overload);
        scorer->short_seconds -= strain->spare * seconds;
        scorer->unserved += strain->unserved * (double)seconds;
    } else {
        scorer->overload = 0;
        if (strain->spare > 0) {
            scorer->oversupplied += seconds;
            scorer->spare_seconds += strain->spare * seconds;
        }
    }
    if (SELDOM(!(strain->utilization <= scorer->utilizations.floor)))
        add_high_utilization(scorer, seconds);
}

static void score_pods(Scorer *scorer)
{
    const Census *census = &scorer->span.census;
    Seconds seconds = scorer->load_scored_until - scorer->pods_scored_until;
    if (seconds == 0)
        return;
    scorer->pods_scored_until = scorer->load_scored_until;
    scorer->pod_seconds += census->pods * seconds;
    scorer->replica_seconds += census->replicas * seconds;
    scorer->peak_replicas = GREATER(scorer->peak_replicas, census->replicas);
    if (census->replicas >= scorer->max_replicas)
        scorer->at_max += seconds;
}

RARE static void end_span(Scorer *scorer, Seconds now)
{
    Span *span = &scorer->span;
    if (now == span->from)
        return;
    span->until = now;
    span->census.load = scorer->serving->load;
    span->census.needed = scorer->serving->strain.needed;
    span->overloaded = scorer->serving->strain.spare < 0;
    span->utilization = scorer->serving->strain.utilization;
    RUN_NOTIFY(scorer->run, span, span);
    span->from = now;
}

void scorer_advance(Scorer *scorer, Seconds now)
{
    Seconds seconds = now - scorer->load_scored_until;
    if (seconds > 0) {
        scorer->load_scored_until = now;
        score_load(scorer, seconds);
    }
    if (SELDOM(scorer->is_observed))
        end_span(scorer, now);
}

void scorer_set_census(Scorer *scorer, Census census, Count max_replicas)
{
    score_pods(scorer);
    scorer->span.census = census;
    scorer->max_replicas = max_replicas;
    scorer->requested_cpu = scorer->cpu_request * census.pods;
}

void scorer_set_pending(Scorer *scorer, Seconds now, Count pending)
{
    if (scorer->is_observed)
        end_span(scorer, now);
    scorer->span.census.pending = pending;
}

void scorer_note_usage(Scorer *scorer)
{
    const Pods *pods = scorer->serving->pods;
    if (!scorer->cpu)
        return;
    double used = SELDOM(pods->start_shows) && pods->cohort_count > 0
                      ? serving_all_usage(scorer->serving, scorer->cpu->model)
                      : (double)scorer->cpu->usage * scorer->span.census.ready;
    scorer->used_cpu = LESSER(used, scorer->requested_cpu);
}

static Seconds scored_seconds(const Scorer *scorer)
{
    return scorer->load_scored_until - scorer->warmup;
}

void scorer_count_change(Scorer *scorer, Seconds now, Count from, Count to)
{
    int direction = to > from ? 1 : -1;
    if (USUALLY(now >= scorer->warmup)) {
        ++*(to > from ? &scorer->ups : &scorer->downs);
        if (direction == -scorer->last_direction)
            scorer->reversals++;
    }
    scorer->last_direction = direction;
}

void scorer_read(Scorer *scorer, Scores *scores)
{
    score_pods(scorer);
    double *of = scores->of, scored = (double)GREATER(scored_seconds(scorer), 1);
    of[SCORE_POD_HOURS] = (double)scorer->pod_seconds / HOUR;
    of[SCORE_COST] = of[SCORE_POD_HOURS] * scorer->spec->pod_price;
    reservation_score(scorer->spec, scorer->run->scenario->prices,
                      scorer->cpu ? scorer->used_cpu_seconds / 1000 / HOUR : NAN, scores);
    of[SCORE_MEAN_REPLICAS] = (double)scorer->replica_seconds / scored;
    of[SCORE_PEAK_REPLICAS] = scorer->peak_replicas;
    of[SCORE_AT_MAX_SECONDS] = (double)scorer->at_max;
    of[SCORE_SCALE_UPS] = (double)scorer->ups;
    of[SCORE_SCALE_DOWNS] = (double)scorer->downs;
    of[SCORE_REVERSALS] = (double)scorer->reversals;
    if (scorer->serving->strain.needed == NO_COUNT)
        return;

    of[SCORE_OVERLOADED_SECONDS] = (double)scorer->overloaded;
    of[SCORE_LONGEST_OVERLOAD_SECONDS] = (double)scorer->longest_overload;
    of[SCORE_UNSERVED_SHARE] = scorer->demand > 0 ? scorer->unserved / scorer->demand : 0;
    of[SCORE_PEAK_UTILIZATION] =
        scored_seconds(scorer) > scorer->without_utilization ? scorer->peak_utilization : NAN;
    of[SCORE_UNDER_ACCURACY] = (double)scorer->short_seconds / scored;
    of[SCORE_OVER_ACCURACY] = (double)scorer->spare_seconds / scored;
    of[SCORE_UNDER_TIMESHARE] = (double)scorer->overloaded / scored;
    of[SCORE_OVER_TIMESHARE] = (double)scorer->oversupplied / scored;
}

void scorer_finish(Scorer *scorer, Scores *scores)
{
    scorer_read(scorer, scores);
    scores->of[SCORE_P99_UTILIZATION] =
        tail_p99(&scorer->utilizations, scored_seconds(scorer) - scorer->without_utilization);
    free(scorer->utilizations.entries);
}
