/* One key is searched for at a time. A search can explain anything with the wrong cause, so it
 * tries only plausible values, and keeps one only if the choice that is made on one half of the
 * recording also helps on the other.
 *
 * When samples and syncs fell is the luck of one run, which must not be carried into a prediction
 * as a delay or a capacity. A long recording shows those phases clearly, so they are fitted first.
 * A short one is run at several phases, and they are fitted last. */
#include "sim/study/backtest/search.h"

#include "sim/base/duration.h"
#include "sim/base/format.h"
#include "sim/scenario/autoscaler.h"
#include "sim/study/backtest/agreement.h"

#include <math.h>

enum {
    ROUNDS = 2,
    SHIFTS = 3,
    SHORT_RECORDING = 6 * HOUR,
    MOST_PHASES = 15,
    LEVEL_STEPS = 12,
    MOST_SETTINGS = 2
};

/* A value must bring the error on the unseen halves below this share of the present one. */
#define HELPS 0.97

/* Values that get within this share of the best one's gain are as good as it is. */
#define AS_GOOD 0.05

/* What the HPA may plausibly have seen of the recorded CPU, whose query can count other containers
 * too, or smooth away peaks. */
#define LEAST_SEEN 0.45
#define MOST_SEEN 1.25

static const Seconds START_UPS[] = {5, 10, 15, 20, 30, 45, 60, 75, 90, 120, 150, 180, 240, 300};
static const Seconds CPU_DELAYS[] = {0, 5, 10, 15, 20, 30};
static const Seconds DELAYS[] = {0, 5, 10, 15, 20, 30, 45, 60, 90};
static const Seconds RATE_WINDOWS[] = {0, 15, 30, 60, 120, 300};
static const Seconds SCRAPE_PERIODS[] = {15, 30, 60};

/* How a kind of value is searched for. */
typedef struct {
    bool shifts_clocks;
    double least_gain; /* in replica-seconds of error. Chance alone can account for less */
} Rules;

/* A capacity is the user's guess, and any gain improves on it. A recorded cost stands until it
 * does worse than one chance scale-up, which is held for five minutes and counts as both distance
 * and bias. A time must account for more than one pod that came a minute off. */
static const Rules FOR_PHASE = {false, 0}, FOR_CAPACITY = {true, 0},
                   FOR_COST = {true, 2 * 5 * MINUTE}, FOR_TIME = {true, 2 * MINUTE};

/* Values to try together. Those not used have a null key. */
typedef struct {
    Fitted settings[MOST_SETTINGS];
    double errors[2]; /* on each half of the recording */
} Candidate;

/* The first sets nothing, and so stands for the present values. */
typedef LIST(Candidate) Candidates;

static Candidates candidates_new(const Calibrator *calibrator)
{
    Candidates candidates = {0};
    LIST_ADD(&calibrator->ctx->arena, candidates, (Candidate){0});
    return candidates;
}

/* The error is the distance plus the bias, since savings are judged by the mean. It is infinite
 * where the scenario is refused, and is summed over `shifts` phases of the metrics' clocks. */
static void try_candidate(const Calibrator *calibrator, int shifts, Candidate *candidate)
{
    Context trial = {0};
    Inputs inputs = *calibrator->inputs;
    bool ok = true;
    for (size_t i = 0; ok && i < MOST_SETTINGS && candidate->settings[i].key; i++)
        ok = calibration_set(&trial, &inputs, candidate->settings[i].key,
                             candidate->settings[i].value);
    const Scenario *built = ok ? scenario_build(&trial, &inputs) : NULL;
    Agreement agreement;
    candidate->errors[0] = candidate->errors[1] = built ? 0 : INFINITY;
    for (int shift = 0; built && shift < shifts; shift++) {
        Scenario scenario = *agreement_start_as_observed(&trial.arena, built);
        scenario.sampling.shift = (double)shift / shifts;
        ok = agreement_measure(&trial, &scenario, calibrator->index, &agreement);
        for (size_t half = 0; half < 2; half++)
            candidate->errors[half] +=
                ok ? agreement.half_errors[half] + fabs(agreement.half_biases[half]) : INFINITY;
    }
    context_free(&trial);
}

static double whole_error(const Candidate *candidate)
{
    return candidate->errors[0] + candidate->errors[1];
}

static const Candidate *best_on_half(const Candidates *candidates, size_t half)
{
    const Candidate *best = candidates->items;
    for (const Candidate *each = best; each < candidates->items + candidates->count; each++)
        if (each->errors[half] < best->errors[half])
            best = each;
    return best;
}

/* Counts are whole, so a range of values often does equally well. The middle one is the least
 * wrong wherever in that range the truth lies. */
static const Candidate *middle_of_best(const Candidates *candidates)
{
    const Candidate *first = candidates->items, *end = first + candidates->count;
    double least = INFINITY;
    for (const Candidate *each = first; each < end; each++)
        least = fmin(least, whole_error(each));
    double bound = least + AS_GOOD * (whole_error(first) - least);
    size_t count = 0, passed = 0;
    for (const Candidate *each = first; each < end; each++)
        count += whole_error(each) <= bound;
    for (const Candidate *each = first; each < end; each++)
        if (whole_error(each) <= bound && passed++ == count / 2)
            return each;
    return first;
}

static bool search(Calibrator *calibrator, Candidates candidates, Rules rules)
{
    Arena *arena = &calibrator->ctx->arena;
    Seconds duration = calibrator->scenario->duration;
    int shifts = rules.shifts_clocks && duration < SHORT_RECORDING ? SHIFTS : 1;
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < candidates.count; i++)
        try_candidate(calibrator, shifts, &candidates.items[i]);

    double present = whole_error(candidates.items);
    double unseen =
        best_on_half(&candidates, 0)->errors[1] + best_on_half(&candidates, 1)->errors[0];
    if (!(unseen < HELPS * present) ||
        (present - unseen) / shifts * (double)duration < rules.least_gain)
        return true;
    const Candidate *best = middle_of_best(&candidates);
    const char *basis =
        arena_printf(arena, "the replicas: %s less error on the half that was held out",
                     format_percent(arena, 1 - unseen / present));
    for (size_t i = 0; i < MOST_SETTINGS && best->settings[i].key; i++)
        if (!calibrator_adopt(calibrator, best->settings[i].key, best->settings[i].value, basis))
            return false;
    return calibrator_rebuild(calibrator);
}

static const char *capacity_text(const Calibrator *calibrator, double capacity)
{
    Arena *arena = &calibrator->ctx->arena;
    const Column *load =
        trace_column(calibrator->scenario->trace, calibrated_workload(calibrator)->load_name);
    FileUnit unit = load ? load->file_unit : (FileUnit){0};
    return unit.per > 0
               ? arena_printf(arena, "%.4f/s", capacity)
               : arena_printf(arena, "%.4g", unit.factor > 0 ? capacity / unit.factor : capacity);
}

/* Which key says how much of a pod the load takes, if that is to be searched for. */
typedef enum { LEVEL_FIXED, LEVEL_CAPACITY, LEVEL_COST } LevelKey;

static LevelKey level_key(const Calibrator *calibrator)
{
    const Workload *workload = calibrated_workload(calibrator);
    const Node *settings = calibrator->stated_settings, *metrics = node_get(settings, "metrics");
    const MetricModel *cpu = calibrated_cpu(calibrator);
    if (node_get(settings, "recorded_replicas"))
        return LEVEL_FIXED;
    if (calibrator->knows_cost)
        return cpu ? LEVEL_COST : LEVEL_FIXED;
    for (size_t i = 0; i < node_count(metrics); i++)
        if (node_get(node_item(metrics, i), "per_unit"))
            return LEVEL_FIXED;
    if (node_get(settings, "capacity") &&
        (cpu || !workload->autoscaler.hpa || workload->autoscaler.alert))
        return LEVEL_CAPACITY;
    return cpu && workload->observed.cpu && !workload->observed.load ? LEVEL_COST : LEVEL_FIXED;
}

/* Tries values that are `ratio` apart, around the present one. A cost, which starts from the
 * `recorded` one, is known better than a guessed capacity and takes finer steps. */
static bool search_level(Calibrator *calibrator, double recorded, double ratio)
{
    LevelKey key = level_key(calibrator);
    if (key == LEVEL_FIXED)
        return true;
    Candidates candidates = candidates_new(calibrator);
    for (int step = -LEVEL_STEPS; step <= LEVEL_STEPS; step++) {
        Fitted level;
        if (key == LEVEL_CAPACITY) {
            double capacity = calibrated_workload(calibrator)->capacity * pow(ratio, step);
            level = (Fitted){calibrator_key(calibrator, "capacity"),
                             capacity_text(calibrator, capacity)};
        } else {
            double cost = calibrated_cpu(calibrator)->per_unit * pow(ratio, step / 4.0);
            if (cost < LEAST_SEEN * recorded || cost > MOST_SEEN * recorded)
                continue;
            level = (Fitted){calibrator_cpu_key(calibrator, "per_unit"),
                             calibrator_cost_text(calibrator, cost / 1000)};
        }
        if (step != 0)
            LIST_ADD(&calibrator->ctx->arena, candidates, (Candidate){{level}});
    }
    return search(calibrator, candidates, key == LEVEL_CAPACITY ? FOR_CAPACITY : FOR_COST);
}

static bool search_times(Calibrator *calibrator, const char *key, const Seconds *times,
                         size_t count, Rules rules)
{
    Arena *arena = &calibrator->ctx->arena;
    Candidates candidates = candidates_new(calibrator);
    for (size_t i = 0; i < count; i++)
        LIST_ADD(arena, candidates, (Candidate){{{key, duration_format(arena, times[i])}}});
    return search(calibrator, candidates, rules);
}

static bool search_phase(Calibrator *calibrator, const char *key, Seconds period)
{
    Seconds phases[MOST_PHASES];
    size_t count = (size_t)GREATER(LESSER(period, MOST_PHASES), 1);
    for (size_t i = 0; i < count; i++)
        phases[i] = period * (Seconds)i / (Seconds)count;
    return search_times(calibrator, key, phases, count, FOR_PHASE);
}

static bool search_sync_phase(Calibrator *calibrator)
{
    const Autoscaler *autoscaler = &calibrated_workload(calibrator)->autoscaler;
    return node_at(calibrator->stated, "controller.phase") ||
           search_phase(calibrator, "controller.phase",
                        autoscaler_period(autoscaler, calibrator->scenario));
}

/* No pod is Ready before its probes allow. */
static bool search_start_up(Calibrator *calibrator)
{
    if (calibrator->knows_start_up)
        return true;
    size_t first = 0;
    while (first < LENGTH(START_UPS) && START_UPS[first] < calibrator->pod.probe_delay)
        first++;
    return search_times(calibrator, calibrator_key(calibrator, "pod.ready_after"),
                        START_UPS + first, LENGTH(START_UPS) - first, FOR_TIME);
}

/* A period shows only with the right phase, so the two are tried together. */
static bool search_period(Calibrator *calibrator, const MetricModel *model, bool is_cpu)
{
    Arena *arena = &calibrator->ctx->arena;
    const char *every =
        is_cpu ? "sampling.every" : calibrator_metric_key(calibrator, model->name, "every");
    const char *phase = calibrator_metric_key(calibrator, model->name, "phase");
    Candidates candidates = candidates_new(calibrator);
    if (!is_cpu)
        LIST_ADD(arena, candidates, (Candidate){{{every, "0s"}}});
    for (size_t i = 0; i < LENGTH(SCRAPE_PERIODS); i++)
        for (Seconds at = model->clock.phase % SCRAPE_PERIODS[0]; at < SCRAPE_PERIODS[i];
             at += SCRAPE_PERIODS[0])
            LIST_ADD(arena, candidates,
                     (Candidate){{{every, duration_format(arena, SCRAPE_PERIODS[i])},
                                  {phase, duration_format(arena, at)}}});
    return search(calibrator, candidates, FOR_TIME);
}

/* The metric whose clock is searched for: CPU, or else the autoscaler's first. */
static const MetricModel *sampled_metric(const Calibrator *calibrator)
{
    const Workload *workload = calibrated_workload(calibrator);
    const MetricModel *cpu = calibrated_cpu(calibrator);
    return cpu ? cpu : autoscaler_metric(workload, &workload->autoscaler, 0);
}

/* The clock of CPU is metrics-server's, and so the whole cluster's. */
static bool search_sampling(Calibrator *calibrator)
{
    if (calibrator->scenario->sampling.ideal ||
        autoscaler_traits(&calibrated_workload(calibrator)->autoscaler).link_count == 0)
        return true;
    const MetricModel *model = sampled_metric(calibrator);
    const Node *own = node_get(node_get(calibrator->stated_settings, "metrics"), model->name);
    const Node *shared = node_get(calibrator->stated, "sampling");
    const MetricNeed *need = calibrator->inputs->resolved[calibrator->index].translation.needs;
    bool is_cpu = calibrated_cpu(calibrator) != NULL;
    bool knows_phase = model->clock.every == 0 || node_get(own, "phase");
    bool knows_period = node_get(own, "every") || (is_cpu && node_get(shared, "every"));
    bool knows_window =
        is_cpu || need->kind != NEED_QUANTITY || need->query || node_get(own, "average_over");
    bool knows_delay = node_get(own, "delay") || node_get(shared, "delay");
    return (knows_window ||
            search_times(calibrator, calibrator_metric_key(calibrator, model->name, "average_over"),
                         RATE_WINDOWS, LENGTH(RATE_WINDOWS), FOR_TIME)) &&
           (knows_phase || knows_period ||
            search_period(calibrator, sampled_metric(calibrator), is_cpu)) &&
           (knows_delay ||
            search_times(calibrator, calibrator_metric_key(calibrator, model->name, "delay"),
                         is_cpu ? CPU_DELAYS : DELAYS, is_cpu ? LENGTH(CPU_DELAYS) : LENGTH(DELAYS),
                         FOR_TIME));
}

static bool search_sample_phase(Calibrator *calibrator)
{
    if (autoscaler_traits(&calibrated_workload(calibrator)->autoscaler).link_count == 0)
        return true;
    const MetricModel *model = sampled_metric(calibrator);
    const Node *own = node_get(node_get(calibrator->stated_settings, "metrics"), model->name);
    return model->clock.every == 0 || node_get(own, "phase") ||
           search_phase(calibrator, calibrator_metric_key(calibrator, model->name, "phase"),
                        model->clock.every);
}

static bool search_phases(Calibrator *calibrator)
{
    return search_sample_phase(calibrator) && search_sync_phase(calibrator);
}

/* A measured cost gets only a small correction, or it would stand in for the timing. */
bool search_unmeasured(Calibrator *calibrator)
{
    static const double COARSE = 1.3, FINE = 1.04, FINEST = 1.008;
    const MetricModel *cpu = calibrated_cpu(calibrator);
    double recorded = cpu ? cpu->per_unit : 0;
    if (!calibrator->knows_cost && !search_level(calibrator, recorded, COARSE))
        return false;

    /* Over a long time, a cost that is a hair off moves many changes, as a wrong clock does. */
    if (calibrator->scenario->duration >= SHORT_RECORDING &&
        !(search_level(calibrator, recorded, FINEST) && search_phases(calibrator)))
        return false;
    const Scenario *before = NULL;
    for (size_t round = 0; round < ROUNDS && before != calibrator->scenario; round++) {
        before = calibrator->scenario;
        if (!search_sampling(calibrator) ||
            (!calibrator->knows_cost && !search_level(calibrator, recorded, FINE)) ||
            !search_start_up(calibrator))
            return false;
    }
    return search_level(calibrator, recorded, FINEST) && search_phases(calibrator);
}
