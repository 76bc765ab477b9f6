#include "sim/study/explain/levers.h"

#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/study/explain/trial.h"

#include <math.h>

enum { BISECTIONS = 50 };

#define FINEST_LOAD 1e-3
#define LARGEST_LOAD 1e15

/* Whether its gauge is a workload's count. */
static bool is_on_count(const Topic *topic)
{
    return topic->kind <= TOPIC_UNSCALED;
}

static const Gauge *awaited_gauge(const Topic *topic)
{
    return topic->awaited.read ? &topic->awaited : &topic->gauge;
}

static void add_time(const Scene *scene, Topic *topic, const GaugeWatch *watch, Seconds horizon)
{
    Arena *arena = scene->arena;
    const Gauge *gauge = watch->gauge;
    Lever lever = {LEVER_TIME, watch->first_at != NEVER, .outcome = watch->first,
                   .at = watch->first_at};
    if (!lever.works) {
        const char *span = horizon < DAY ? arena_printf(arena, "the %s until the next event",
                                                        format_time_span(arena, (double)horizon))
                                         : "the next day";
        lever.text = arena_printf(arena, "None: at this load it stays so for %s.", span);
    } else {
        const char *then =
            watch->last == watch->first
                ? ""
                : arena_printf(arena, ", and by %s %s", scene_when(scene, watch->last_at),
                               gauge->word(arena, gauge, watch->last));
        lever.text = arena_printf(arena, "If the load stays as it is, at %s %s%s.",
                                  scene_when(scene, watch->first_at),
                                  gauge->word(arena, gauge, watch->first), then);
    }
    LIST_ADD(arena, topic->levers, lever);
}

static bool moves(const SteadyTrial *trial, Way way, double load)
{
    Count count = trial_of_load(trial, load);
    return way == UPWARD ? count > trial->topic->replicas : count < trial->topic->replicas;
}

/* The load nearest to `now` that moves the count, in the digits that a person is shown. */
static double nearest_load(const SteadyTrial *trial, Way way, double now)
{
    double near = now, far = way == UPWARD ? fmax(2 * now, 1) : 0;
    while (way == UPWARD && far < LARGEST_LOAD && !moves(trial, way, far))
        far *= 2;
    if (!moves(trial, way, far))
        return NAN;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (near + far) / 2;
        *(moves(trial, way, middle) ? &far : &near) = middle;
    }
    double unit = fmin(fmax(pow(10, floor(log10(fmax(far, FINEST_LOAD))) - 2), FINEST_LOAD), 1);
    double round_load = round(far / unit) * unit;
    return moves(trial, way, round_load) ? round_load
                                         : fmax(round_load + (way == UPWARD ? unit : -unit), 0);
}

static const char *word_threshold(Arena *arena, Way way, double load)
{
    if (load <= (way == UPWARD ? FINEST_LOAD : 0))
        return way == UPWARD ? "at anything above 0" : "at 0";
    return arena_printf(arena, "at %s or %s", format_number(arena, load),
                        way == UPWARD ? "more" : "less");
}

static void add_load(const SteadyTrial *trial, Topic *topic, Way way)
{
    Arena *arena = trial->scene->arena;
    const char *name;
    double now = steady_load(trial, &name);
    Count bound = way == UPWARD ? topic->autoscaler->max_replicas : topic->autoscaler->min_replicas;
    if (isnan(now) || way * ((int64_t)topic->replicas - bound) >= 0 || moves(trial, way, now))
        return;

    Lever lever = {LEVER_LOAD, .load = nearest_load(trial, way, now)};
    lever.works = !isnan(lever.load);
    if (lever.works) {
        lever.outcome = trial_of_load(trial, lever.load);
        lever.text = arena_printf(arena, "With %s steady %s (now %s), it calls for %d.", name,
                                  word_threshold(arena, way, lever.load), format_number(arena, now),
                                  lever.outcome);
    } else if (way == DOWNWARD) {
        lever.text = arena_printf(arena, "None: with %s at 0 it still calls for %d.", name,
                                  trial_of_load(trial, 0));
    } else {
        lever.text =
            arena_printf(arena, "None: no level of %s calls for over %d.", name, topic->replicas);
    }
    LIST_ADD(arena, topic->levers, lever);
}

static void add_loads(const Scene *scene, Topic *topic)
{
    SteadyTrial trial = {scene, topic, trace_row_at(scene->scenario->trace, scene->at)};
    if (!topic->autoscaler)
        return;
    add_load(&trial, topic, topic->direction);
    if (topic->direction == DOWNWARD && topic->interest < INTEREST_HELD)
        add_load(&trial, topic, UPWARD);
}

static Count read_unplaced(const Gauge *gauge, const Run *run)
{
    return run_workload(run, gauge->index).census.unplaced;
}

/* A higher count is no remedy where the cluster has no room for it, so that is read too. */
static bool add_setting(const Scene *scene, Topic *topic, const Remedy *remedy, Count value)
{
    Arena *arena = scene->arena;
    Gauge room = {read_unplaced, .index = topic->gauge.index};
    GaugeWatch watches[] = {{&topic->gauge}, {&room}};
    bool adds_behavior;
    if (!trial_of_settings(scene, &remedy->settings, watches, is_on_count(topic) ? 2 : 1,
                           &adds_behavior))
        return false;
    Count outcome = watches[0].value, unplaced = watches[1].value;
    if (outcome == value || topic->direction * ((int64_t)outcome - value) < 0)
        return false;
    const char *text =
        arena_printf(arena, "Set so from the start, by now %s%s.%s",
                     topic->gauge.word(arena, &topic->gauge, outcome),
                     unplaced > 0 ? arena_printf(arena, ", with %s left without a node",
                                                 format_count(arena, unplaced, "pod"))
                                  : "",
                     adds_behavior ? " A first behavior also changes the scale-up rules." : "");
    LIST_ADD(arena, topic->levers,
             (Lever){LEVER_SETTING, true, text, outcome, .settings = remedy->settings});
    return true;
}

static void add_settings(const Scene *scene, Topic *topic, Count value)
{
    Words achieved = {0};
    for (size_t i = 0; i < topic->remedies.count; i++) {
        const Remedy *remedy = &topic->remedies.items[i];
        if (text_index(remedy->aim, achieved.items, achieved.count) < 0 &&
            add_setting(scene, topic, remedy, value))
            LIST_ADD(scene->arena, achieved, remedy->aim);
    }
}

void levers_find(const Scene *scene, Topic *topics, size_t count)
{
    GaugeWatch *watches = ARENA_ARRAY(scene->arena, GaugeWatch, 2 * count);
    for (size_t i = 0; i < count; i++) {
        /* Where a count goes next is news whichever way it is. */
        Way direction = is_on_count(&topics[i]) ? EITHER_DIRECTION : topics[i].direction;
        watches[2 * i] = (GaugeWatch){awaited_gauge(&topics[i]), direction};
        watches[2 * i + 1] = (GaugeWatch){&topics[i].gauge};
    }
    Seconds horizon = trial_of_time(scene, watches, 2 * count);
    for (size_t i = 0; i < count; i++) {
        topics[i].is_detailed = true;
        if (topics[i].kind == TOPIC_UNSCALED)
            continue;
        add_time(scene, &topics[i], &watches[2 * i], horizon);
        add_loads(scene, &topics[i]);
        add_settings(scene, &topics[i], watches[2 * i + 1].value);
    }
}
