#include "sim/output/explain/moment.h"

#include "sim/base/text.h"
#include "sim/base/timestamp.h"
#include "sim/output/json.h"

enum { MOST_BRIEF_TOPICS = 6, WIDEST_LABEL = 16 };

static const struct {
    const char *key, *decision;
} TOPICS[TOPIC_KIND_COUNT] = {
    [TOPIC_HPA] = {"hpa", "the HPA's sync"},
    [TOPIC_KEDA] = {"keda", "KEDA's poll"},
    [TOPIC_PAASTA] = {"paasta", "the run of PaaSTA's loop"},
    [TOPIC_UNSCALED] = {"unscaled"},
    [TOPIC_ROLLOUT] = {"rollout"},
    [TOPIC_POD] = {"pod"},
    [TOPIC_NODE] = {"node"},
};

static const char *const LEVER_NAMES[LEVER_KIND_COUNT] = {"time", "load", "setting"};

static const char *lead_of(Arena *arena, const char *label, size_t width)
{
    const char *printable = text_printable(arena, label);
    size_t own = text_width(printable);
    return arena_printf(arena, "  %s%*s", printable, (int)(width - LESSER(own, width)) + 2, "");
}

/* A label too long for its column stands on a line of its own. */
static void print_step(const Terminal *terminal, const char *label, size_t width, const char *text)
{
    if (text_width(text_printable(terminal->arena, label)) > width) {
        terminal_print(terminal, STYLE_PLAIN, "  %s\n", label);
        label = "";
    }
    terminal_wrap(terminal, lead_of(terminal->arena, label, width), text);
}

static void print_lever(const Terminal *terminal, const Lever *lever, size_t width)
{
    const char *label = LEVER_NAMES[lever->kind];
    if (lever->kind == LEVER_SETTING) {
        terminal_print(terminal, STYLE_PLAIN, "%s", lead_of(terminal->arena, label, width));
        for (size_t i = 0; i < lever->settings.count; i++)
            terminal_print(terminal, STYLE_GOOD, "%s--set %s", i ? " " : "",
                           text_quoted_for_shell(terminal->arena, lever->settings.items[i]));
        terminal_print(terminal, STYLE_PLAIN, "\n");
        label = "";
    }
    print_step(terminal, label, width, lever->text);
}

static size_t label_width(const Terminal *terminal, const Topic *topic)
{
    size_t width = text_width(LEVER_NAMES[LEVER_SETTING]);
    for (size_t i = 0; i < topic->steps.count; i++) {
        size_t own = text_width(text_printable(terminal->arena, topic->steps.items[i].label));
        width = own <= WIDEST_LABEL ? GREATER(width, own) : width;
    }
    return width;
}

static void print_topic(const Terminal *terminal, const Trace *trace, const Topic *topic,
                        Seconds at)
{
    size_t width = label_width(terminal, topic);
    terminal_print(terminal, STYLE_PLAIN, "\n");
    terminal_wrap(terminal, "", topic->answer);
    if (topic->at != at)
        terminal_print(terminal, STYLE_DIM, "  (as of %s at %s)\n", TOPICS[topic->kind].decision,
                       trace_format_moment(terminal->arena, trace, topic->at));
    for (size_t i = 0; i < topic->steps.count; i++)
        print_step(terminal, topic->steps.items[i].label, width, topic->steps.items[i].text);
    if (topic->levers.count > 0)
        terminal_print(terminal, STYLE_BOLD, "What would change it\n");
    for (size_t i = 0; i < topic->levers.count; i++)
        print_lever(terminal, &topic->levers.items[i], width);
}

void moment_print(const Terminal *terminal, const Trace *trace, const Explanation *explanation)
{
    size_t brief = 0;
    terminal_print(terminal, STYLE_BOLD, "At %s\n",
                   trace_format_moment(terminal->arena, trace, explanation->at));
    for (size_t i = 0; i < explanation->topics.count; i++) {
        const Topic *topic = &explanation->topics.items[i];
        if (topic->is_detailed) {
            print_topic(terminal, trace, topic, explanation->at);
            continue;
        }
        if (brief++ == 0)
            terminal_print(terminal, STYLE_BOLD, "\nAlso (--about NAME gives the working)\n");
        if (brief <= MOST_BRIEF_TOPICS)
            terminal_wrap(terminal, "  - ", topic->answer);
    }
    if (brief > MOST_BRIEF_TOPICS)
        terminal_print(terminal, STYLE_DIM, "  and %zu more, which --json lists\n",
                       brief - MOST_BRIEF_TOPICS);
}

json_t *json_of_time(const Trace *trace, Seconds moment)
{
    char text[TIMESTAMP_SIZE];
    if (!trace->dated)
        return json_null();
    timestamp_format(trace->start + moment, text);
    return json_string(text);
}

static json_t *json_of_lever(const Trace *trace, const Lever *lever)
{
    json_t *object = json_pack("{ss sb so}", "kind", LEVER_NAMES[lever->kind], "works",
                               lever->works, "text", json_of_text(lever->text));
    if (!lever->works)
        return object;
    json_object_set_new(object, "outcome",
                        lever->outcome == GAUGE_DONE ? json_null() : json_integer(lever->outcome));
    if (lever->kind == LEVER_TIME) {
        json_object_set_new(object, "seconds", json_integer(lever->at));
        json_object_set_new(object, "time", json_of_time(trace, lever->at));
    } else if (lever->kind == LEVER_LOAD) {
        json_object_set_new(object, "load", json_of_number(lever->load));
    } else {
        json_t *settings = json_array();
        for (size_t i = 0; i < lever->settings.count; i++)
            json_array_append_new(settings, json_of_text(lever->settings.items[i]));
        json_object_set_new(object, "set", settings);
    }
    return object;
}

static json_t *json_of_topic(const Trace *trace, const Topic *topic)
{
    json_t *object = json_pack("{ss so sI ss so}", "kind", TOPICS[topic->kind].key, "subject",
                               json_of_text(topic->subject), "seconds", (json_int_t)topic->at,
                               "reason", topic->reason, "answer", json_of_text(topic->answer));
    for (size_t i = 0; i < topic->facts.count; i++)
        json_object_set_new(object, topic->facts.items[i].name,
                            json_of_number(topic->facts.items[i].value));
    json_t *steps = json_array(), *levers = topic->is_detailed ? json_array() : json_null();
    for (size_t i = 0; i < topic->steps.count; i++)
        json_array_append_new(steps, json_pack("{so so}", "label",
                                               json_of_text(topic->steps.items[i].label), "text",
                                               json_of_text(topic->steps.items[i].text)));
    for (size_t i = 0; i < topic->levers.count; i++)
        json_array_append_new(levers, json_of_lever(trace, &topic->levers.items[i]));
    json_object_set_new(object, "steps", steps);
    json_object_set_new(object, "unblock", levers);
    return object;
}

json_t *moment_json(const Trace *trace, const Explanation *explanation)
{
    json_t *topics = json_array();
    for (size_t i = 0; i < explanation->topics.count; i++)
        json_array_append_new(topics, json_of_topic(trace, &explanation->topics.items[i]));
    return json_pack("{sI so so}", "seconds", (json_int_t)explanation->at, "time",
                     json_of_time(trace, explanation->at), "topics", topics);
}
