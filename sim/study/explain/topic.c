#include "sim/study/explain/topic.h"

#include "sim/base/format.h"

#include <string.h>

const char *const HOLD_KEYS[HOLD_COUNT] = {
    [HOLD_NONE] = "none",
    [HOLD_TOLERANCE] = "tolerance",
    [HOLD_UP_WINDOW] = "scale_up_window",
    [HOLD_DOWN_WINDOW] = "scale_down_window",
    [HOLD_UP_RATE] = "scale_up_limit",
    [HOLD_DOWN_RATE] = "scale_down_limit",
    [HOLD_MIN] = "minimum",
    [HOLD_MAX] = "maximum",
    [HOLD_NO_METRIC] = "missing_metric",
    [HOLD_STARTING_PODS] = "pods_starting",
    [HOLD_PAUSED] = "paused",
    [HOLD_NO_NODE] = "no_node",
    [HOLD_QUOTA] = "quota",
    [HOLD_AT_ZERO] = "at_zero",
};

void topic_step(const Scene *scene, Topic *topic, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Step step = {label, arena_vprintf(scene->arena, format, arguments)};
    va_end(arguments);
    LIST_ADD(scene->arena, topic->steps, step);
}

void topic_fact(const Scene *scene, Topic *topic, const char *name, double value)
{
    LIST_ADD(scene->arena, topic->facts, (Fact){name, value});
}

const char *scene_setting(const Scene *scene, size_t workload, const char *setting)
{
    if (workload == NO_WORKLOAD || scene->scenario->workload_count == 1)
        return setting;
    return arena_printf(scene->arena, "%s:%s", scene->scenario->workloads[workload].name, setting);
}

void topic_try(const Scene *scene, Topic *topic, const char *aim, size_t workload,
               const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *setting = arena_vprintf(scene->arena, format, arguments);
    va_end(arguments);
    Remedy remedy = {aim};
    LIST_ADD(scene->arena, remedy.settings, scene_setting(scene, workload, setting));
    LIST_ADD(scene->arena, topic->remedies, remedy);
}

const char *scene_key(const Scene *scene, size_t workload, const char *common_key)
{
    return dialect_own_key(scene->ctx, &scene->inputs->workloads[workload].source, common_key);
}

void topic_try_bound(const Scene *scene, Topic *topic, size_t workload, const char *common_key,
                     Count value)
{
    topic_try(scene, topic, common_key, workload, "%s=%d", scene_key(scene, workload, common_key),
              value);
}

const char *scene_moment(const Scene *scene, Seconds moment)
{
    const Trace *trace = scene->scenario->trace;
    const char *text = trace_format_moment(scene->arena, trace, moment);
    size_t date = strlen("2026-01-02 ");
    bool is_same_day =
        trace->dated &&
        strncmp(text, trace_format_moment(scene->arena, trace, scene->at), date) == 0;
    return is_same_day ? text + date : text;
}

const char *scene_when(const Scene *scene, Seconds moment)
{
    const char *text = scene_moment(scene, moment);
    if (moment == scene->at)
        return text;
    if (moment > scene->at)
        return arena_printf(scene->arena, "%s (in %s)", text,
                            format_time_span(scene->arena, (double)(moment - scene->at)));
    return arena_printf(scene->arena, "%s (%s ago)", text,
                        format_time_span(scene->arena, (double)(scene->at - moment)));
}

Seconds shorter_than(Seconds elapsed)
{
    Seconds unit = elapsed > MINUTE ? MINUTE : 5;
    return GREATER(elapsed - 1, 0) / unit * unit;
}

static Count read_count(const Gauge *gauge, const Run *run)
{
    return run_workload(run, gauge->index).census.replicas;
}

static const char *word_count(Arena *arena, const Gauge *gauge, Count value)
{
    (void)gauge;
    return arena_printf(arena, "the count is %d", value);
}

Topic topic_of_count(const Scene *scene, TopicKind kind, size_t workload, Seconds at, Count before,
                     Count after)
{
    const char *name = scene->scenario->workloads[workload].name;
    Topic topic = {
        .kind = kind,
        .subject = name,
        .at = at,
        .reason = HOLD_KEYS[HOLD_NONE],
        .interest = INTEREST_USUAL,
        .direction = DOWNWARD,
        .gauge = {read_count, word_count, name, workload},
        .replicas = after,
    };
    topic_fact(scene, &topic, "current", before);
    topic_fact(scene, &topic, "replicas", after);
    return topic;
}

const char *word_move(const Scene *scene, const Topic *topic, Count before, Count after)
{
    if (before == after)
        return arena_printf(scene->arena, "%s stays at %d", topic->subject, after);
    return arena_printf(scene->arena, "%s %s from %d to %d", topic->subject,
                        after > before ? "rises" : "falls", before, after);
}
