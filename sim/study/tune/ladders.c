#include "sim/study/tune/ladders.h"

#include "sim/base/quantity.h"
#include "sim/scenario/autoscaler.h"
#include "sim/study/tune/behavior.h"

enum { LEAST_PERCENT = 10, MOST_PERCENT = 90, PERCENT_STEP = 5 };
/* A single pod is down whenever it is replaced, so no saving is claimed for that. */
enum { FEWEST_AVAILABLE = 2 };
enum { AMOUNT_REACH = 5, MOST_REQUEST_SHRINKAGE = 8, MOST_REQUEST_GROWTH = 2 };

/* Round numbers about a tenth apart, in any decade. */
static const double ROUND[] = {10, 11, 12, 13, 14, 15, 16, 18, 20, 22, 25,
                               28, 30, 35, 40, 45, 50, 55, 60, 70, 80, 90};

static const double AVERAGING_WINDOWS[] = {60, 120, 180, 300, 600, 900, 1200, 1800, 2700, 3600};
static const Milli CPU_REQUESTS[] = {10,   20,   50,   75,   100,  150,  200,   250,
                                     300,  400,  500,  600,  750,  1000, 1250,  1500,
                                     2000, 2500, 3000, 4000, 6000, 8000, 12000, 16000};

typedef const char *Speller(Arena *arena, double value);

static const char *as_number(Arena *arena, double value)
{
    return arena_printf(arena, "%.12g", value);
}

static const char *as_quantity(Arena *arena, double units)
{
    return units < 1 || units != floor(units) ? quantity_format(arena, llround(units * 1000))
                                              : as_number(arena, units);
}

static const char *as_mebibytes(Arena *arena, double value)
{
    return arena_printf(arena, "%.0fMi", value);
}

/* The round multiples of `grain` from `least` to `most`, other than the home. */
static void add_round_steps(LadderMaker *maker, double least, double most, double home,
                            double grain, Speller *spell)
{
    for (int power = -4; power <= 12; power++) {
        for (size_t i = 0; i < LENGTH(ROUND); i++) {
            double grains = ROUND[i] * pow(10, power) / grain, value = round(grains) * grain;
            if (ladder_is_same(round(grains), grains) && value >= least && value <= most &&
                !ladder_is_same(value, home))
                ladder_add_step(maker, value, spell(&maker->ctx->arena, value), STEP_NAMED);
        }
    }
}

static void add_share_steps(LadderMaker *maker, double home, double idle)
{
    for (int percent = LEAST_PERCENT; percent <= MOST_PERCENT; percent += PERCENT_STEP) {
        double share = percent / 100.0;
        if (!ladder_is_same(share, home) && share > idle)
            ladder_add_step(maker, share, arena_printf(&maker->ctx->arena, "%d%%", percent),
                            percent <= CAUTIOUS_PERCENT || share < home ? STEP_CAUTIOUS
                                                                        : STEP_BEYOND);
    }
}

/* Where the amount tells how busy a pod is, the same shares of its capacity bound it. Returns the
 * height of the home. */
static double add_amount_steps(LadderMaker *maker, Setpoint setpoint, NeedKind kind)
{
    double home = setpoint.value;
    double unit = kind == NEED_MEMORY ? 1 << 20 : 1;
    bool is_whole = kind == NEED_MEMORY || (home == floor(home) && home >= AMOUNT_REACH);
    Speller *spell = kind == NEED_MEMORY             ? as_mebibytes
                     : kind == NEED_CPU && !is_whole ? as_quantity
                                                     : as_number;
    home /= unit;
    double full = home / setpoint.busy_share * (1 + 1e-9);
    double most = fmax(home, fmin(home * AMOUNT_REACH, full * MOST_PERCENT / 100));
    add_round_steps(maker, home / AMOUNT_REACH, most, home, is_whole ? 1 : 0.001, spell);
    ladder_mark_steps(maker, 0, INFINITY, STEP_BEYOND);
    ladder_mark_steps(maker, 0, fmax(home, fmin(most, full * CAUTIOUS_PERCENT / 100)),
                      STEP_CAUTIOUS);
    return home;
}

/* Overload is scored on the load, so the risk in raising another metric's target would not show.
 * `settable` is the number of metrics that have a target. */
static void add_setpoint(LadderMaker *maker, size_t link, size_t settable)
{
    const MetricNeed *need =
        &maker->baseline->inputs->resolved[maker->index].translation.needs[link];
    const MetricModel *model =
        autoscaler_metric(maker->workload, &maker->workload->autoscaler, link);
    Setpoint setpoint =
        autoscaler_setpoint(maker->workload, link, &maker->baseline->scenario->flags);
    double home = setpoint.value;
    if (setpoint.is_share || need->kind == NEED_WORKERS)
        add_share_steps(maker, home, setpoint.offset);
    else
        home = add_amount_steps(maker, setpoint, need->kind);

    bool is_scored = model->demand.kind == DEMAND_LOAD ||
                     (model->demand.kind == DEMAND_OWN &&
                      (need->kind == NEED_CPU || need->kind == NEED_WORKERS));
    if (!is_scored)
        ladder_mark_steps(maker, settable == 1 ? home : 0, INFINITY, STEP_NAMED);

    /* A Value target that pods cannot lower holds the count at one bound or the other. Raising it
     * past the load would look like a saving, and would switch the autoscaler off. */
    const HpaSpec *hpa = maker->workload->autoscaler.hpa;
    if (hpa && hpa->metrics[link].target_type == HPA_VALUE && model->kind == METER_TOTAL)
        ladder_mark_steps(maker, 0, INFINITY, STEP_NAMED);
    const char *name = need->alias ? need->alias : need->model.name;
    const char *key =
        settable == 1 ? "setpoint" : arena_printf(&maker->ctx->arena, "%s.setpoint", name);
    ladder_finish(maker, key, home, SAFER_BELOW, KNOB_TARGET)->is_usual =
        is_scored || settable == 1;
}

static void add_setpoints(LadderMaker *maker)
{
    const Translation *translation = &maker->baseline->inputs->resolved[maker->index].translation;
    size_t settable = 0;
    for (size_t i = 0; i < translation->need_count; i++)
        settable += translation->needs[i].kind != NEED_NOTHING;
    for (size_t i = 0; i < translation->need_count; i++)
        if (translation->needs[i].kind != NEED_NOTHING)
            add_setpoint(maker, i, settable);
}

/* A minimum may be there for zones or for a node's failure, which no trace shows, so only --search
 * lowers it. One far below the usual count never holds anything. */
static void add_bounds(LadderMaker *maker, const Scores *scores)
{
    double least = maker->workload->autoscaler.min_replicas;
    double most = maker->workload->autoscaler.max_replicas;
    double mean = scores->of[SCORE_MEAN_REPLICAS], peak = scores->of[SCORE_PEAK_REPLICAS];
    add_round_steps(maker, fmax(1, fmin(least, mean) / 20),
                    fmax(least, fmin(most, fmax(1.5 * peak, least + 2))), least, 1, as_number);
    ladder_mark_steps(maker, FEWEST_AVAILABLE, least, STEP_BEYOND);
    ladder_mark_steps(maker, fmax(least, mean / 10), INFINITY, STEP_CAUTIOUS);
    ladder_finish(maker, "minReplicas", least, SAFER_ABOVE, KNOB_MINIMUM);

    add_round_steps(maker, fmax(1, fmax(least, fmin(peak, most) / 4)), 4 * most, most, 1,
                    as_number);
    if (scores->of[SCORE_AT_MAX_SECONDS] > 0 && scores->of[SCORE_OVERLOADED_SECONDS] > 0)
        ladder_mark_steps(maker, most, INFINITY, STEP_BEYOND);
    ladder_finish(maker, "maxReplicas", most, SAFER_ABOVE, KNOB_MAXIMUM)->is_usual = false;
}

/* The metric that says what CPU the pods use for the load; or null. */
static const MetricModel *cpu_model(const LadderMaker *maker)
{
    const Translation *translation = &maker->baseline->inputs->resolved[maker->index].translation;
    for (size_t link = 0; link < translation->need_count; link++) {
        const MetricModel *model =
            autoscaler_metric(maker->workload, &maker->workload->autoscaler, link);
        if (translation->needs[link].kind == NEED_CPU && model->demand.kind == DEMAND_LOAD)
            return model;
    }
    return NULL;
}

/* Smaller pods need a higher maximum to serve the same peak. A larger pod does more at once, and no
 * trace says that its memory would still do, so that grows with it. */
static void add_companions(LadderMaker *maker, Knob *knob, const Container *container, Milli idle)
{
    Arena *arena = &maker->ctx->arena;
    Axis most = {"maxReplicas"}, memory = {"resources.requests.memory"};
    for (size_t rung = 0; rung < knob->axis.values.count; rung++) {
        Milli request = container->cpu_request;
        if (knob->axis.values.items[rung])
            quantity_parse(knob->axis.values.items[rung]->text, &request);
        double growth = (double)(request - idle) / (double)(container->cpu_request - idle);
        double mebibytes = ceil((double)container->memory_request / 1000 / (1 << 20) * growth);
        ladder_add_value(
            maker, &most,
            growth < 1 ? as_number(arena, ceil(maker->workload->autoscaler.max_replicas / growth))
                       : NULL);
        ladder_add_value(maker, &memory,
                         growth > 1 && mebibytes > 0 ? as_mebibytes(arena, mebibytes) : NULL);
    }
    LIST_ADD(arena, knob->companions, most);
    LIST_ADD(arena, knob->companions, memory);
}

/* A pod keeps the CPU that it needs to start, and as much for the load as it burns idle. It grows
 * only as far as its limits let it. */
static void add_request(LadderMaker *maker)
{
    const Container *container = maker->workload->pod.containers;
    const MetricModel *cpu = cpu_model(maker);
    if (!cpu || maker->workload->pod.container_count == 0 || container->cpu_request <= cpu->idle)
        return;
    double home = (double)container->cpu_request;
    Milli needs = GREATER(GREATER(2 * cpu->idle, cpu->starting), cpu->idle + cpu->warming);
    double least = fmin(home, fmax(home / MOST_REQUEST_SHRINKAGE, (double)needs));
    double most = home * MOST_REQUEST_GROWTH;
    if (container->cpu_limit > 0)
        most = fmin(most, (double)container->cpu_limit);
    if (container->memory_limit > 0 && container->memory_request > 0)
        most =
            fmin(most, home * (double)container->memory_limit / (double)container->memory_request);
    for (size_t i = 0; i < LENGTH(CPU_REQUESTS); i++) {
        double request = (double)CPU_REQUESTS[i];
        if (request >= least && request <= most && request != home)
            ladder_add_step(maker, request, quantity_format(&maker->ctx->arena, CPU_REQUESTS[i]),
                            request < home ? STEP_BEYOND : STEP_NAMED);
    }
    Ladder *ladder = ladder_finish(maker, "resources.requests.cpu", home, UNORDERED, KNOB_REQUEST);
    add_companions(maker, &ladder->whole, container, cpu->idle);
    add_companions(maker, &ladder->beyond, container, cpu->idle);
}

/* A longer average is slower to see a rise, too. */
static void add_averaging(LadderMaker *maker)
{
    Seconds windows[WINDOW_KIND_COUNT];
    const char *key = autoscaler_averaging_key(maker->workload);
    if (!key)
        return;
    autoscaler_windows(maker->workload, &maker->baseline->scenario->flags, windows);
    double home = (double)windows[WINDOW_AVERAGING];
    ladder_add_listed(maker, AVERAGING_WINDOWS, LENGTH(AVERAGING_WINDOWS), home);
    ladder_mark_steps(maker, ladder_shortest_time(maker), home, STEP_CAUTIOUS);
    ladder_finish(maker, key, home, UNORDERED, KNOB_OTHER);
}

Ladders ladders_of(Context *ctx, const Baseline *baseline, size_t workload)
{
    LadderMaker maker = {ctx, baseline, workload, &baseline->scenario->workloads[workload]};
    if (!autoscaler_exists(&maker.workload->autoscaler))
        return maker.ladders;
    add_setpoints(&maker);
    add_bounds(&maker, &baseline->result->workloads[workload].scores);
    behavior_add_ladders(&maker);
    add_averaging(&maker);
    add_request(&maker);
    return maker.ladders;
}
