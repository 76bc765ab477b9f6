#include "sim/output/views/explain.h"

#include "sim/base/text.h"
#include "sim/output/json.h"

enum { MOST_BRIEF_TOPICS = 6 };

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
    [TOPIC_RECORDING] = {"recording"},
};

static const char *const LEVER_NAMES[LEVER_KIND_COUNT] = {"time", "load", "setting"};

static void add_lever(Page *page, const Lever *lever)
{
    Arena *arena = page_arena(page);
    Cell label = {LEVER_NAMES[lever->kind]};
    if (lever->kind == LEVER_SETTING) {
        Words options = {0};
        for (size_t i = 0; i < lever->settings.count; i++)
            LIST_ADD(arena, options,
                     arena_printf(arena, "--set %s",
                                  text_quoted_for_shell(arena, lever->settings.items[i])));
        page_term(page, label, (Cell){text_join_by(arena, options, " "), STYLE_GOOD});
        label.text = NULL;
    }
    page_term(page, label, (Cell){lever->text});
}

static void add_topic(Page *page, const Trace *trace, const Topic *topic, Seconds at)
{
    Arena *arena = page_arena(page);
    page_paragraph(page, topic->answer);
    if (topic->at != at)
        page_note(page, arena_printf(arena, "(as of %s at %s)", TOPICS[topic->kind].decision,
                                     trace_format_moment(arena, trace, topic->at)));
    for (size_t i = 0; i < topic->steps.count; i++)
        page_term(page, (Cell){topic->steps.items[i].label}, (Cell){topic->steps.items[i].text});
    if (topic->levers.count > 0)
        page_section(page, "What would change it");
    for (size_t i = 0; i < topic->levers.count; i++)
        add_lever(page, &topic->levers.items[i]);
}

Page *moment_page(Context *ctx, const Trace *trace, const Explanation *explanation)
{
    Arena *arena = &ctx->arena;
    const char *title =
        arena_printf(arena, "At %s%s%s", trace_format_moment(arena, trace, explanation->at),
                     trace->zone_name ? ", " : "", trace->zone_name ? trace->zone_name : "");
    Page *page = page_new(ctx, title, NULL);
    for (size_t i = 0; i < explanation->recorded.count; i++)
        add_topic(page, trace, &explanation->recorded.items[i], explanation->at);
    if (explanation->recorded.count > 0)
        page_paragraph(page, "In the simulation:");
    Words brief = {0};
    for (size_t i = 0; i < explanation->topics.count; i++) {
        const Topic *topic = &explanation->topics.items[i];
        if (topic->is_detailed)
            add_topic(page, trace, topic, explanation->at);
        else
            LIST_ADD(arena, brief, topic->answer);
    }
    page_section(page, "Also (--about NAME gives the working)");
    page_list(page, (Words){brief.items, LESSER(brief.count, MOST_BRIEF_TOPICS)});
    page_note_rest(page, brief.count, MOST_BRIEF_TOPICS);
    return page;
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
        json_object_set_new(object, "time", json_of_moment(trace, lever->at));
    } else if (lever->kind == LEVER_LOAD) {
        json_object_set_new(object, "load", json_of_number(lever->load));
    } else {
        json_object_set_new(object, "set",
                            json_of_words((Words){lever->settings.items, lever->settings.count}));
    }
    return object;
}

static json_t *json_of_topic(const Trace *trace, const Topic *topic)
{
    json_t *object = json_pack("{ss so sI ss so}", "kind", TOPICS[topic->kind].key, "subject",
                               json_of_text(topic->subject), "seconds", (json_int_t)topic->at,
                               "reason", topic->reason, "answer", json_of_text(topic->answer));
    if (topic->runaway)
        json_object_set_new(object, "runaway", json_string(topic->runaway));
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
    json_t *topics = json_array(), *recorded = json_array();
    for (size_t i = 0; i < explanation->topics.count; i++)
        json_array_append_new(topics, json_of_topic(trace, &explanation->topics.items[i]));
    for (size_t i = 0; i < explanation->recorded.count; i++)
        json_array_append_new(recorded, json_of_topic(trace, &explanation->recorded.items[i]));
    return json_pack("{sI so so so}", "seconds", (json_int_t)explanation->at, "time",
                     json_of_moment(trace, explanation->at), "recorded", recorded, "topics",
                     topics);
}
