#include "sim/output/explain/story.h"

#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/output/explain/moment.h"
#include "sim/output/json.h"

enum { MOST_FULL_CHAPTERS = 2, MOST_BRIEF_CHAPTERS = 5, MOST_PASSAGES = 10 };

/* The most of each kind that leaves no more than `room` passages; at least one. */
static size_t depth_for(const Chapter *chapter, size_t room)
{
    for (size_t depth = 1; depth < room; depth++) {
        size_t count = 0;
        for (size_t i = 0; i < chapter->passages.count; i++)
            count += chapter->passages.items[i].rank <= depth;
        if (count > room)
            return depth;
    }
    return room;
}

static void print_passages(const Terminal *terminal, const Trace *trace, const Chapter *chapter,
                           size_t room)
{
    Arena *arena = terminal->arena;
    size_t depth = depth_for(chapter, room), width = 0, told = 0;
    for (size_t i = 0; i < chapter->passages.count; i++) {
        const Passage *passage = &chapter->passages.items[i];
        size_t own = text_width(trace_format_moment(arena, trace, passage->from));
        width = passage->rank < depth ? GREATER(width, own) : width;
        told += passage->rank < depth && passage->reason;
    }
    if (told < chapter->episodes)
        terminal_print(terminal, STYLE_BOLD, "The worst %zu of %s\n", told,
                       format_count(arena, (double)chapter->episodes, "episode"));
    else if (chapter->passages.count > 0)
        terminal_print(terminal, STYLE_BOLD, "What happened\n");
    for (size_t i = 0; i < chapter->passages.count; i++) {
        const Passage *passage = &chapter->passages.items[i];
        if (passage->rank < depth)
            terminal_wrap(terminal,
                          arena_printf(arena, "  %-*s  ", (int)width,
                                       trace_format_moment(arena, trace, passage->from)),
                          passage->text);
    }
}

static void print_excess(const Terminal *terminal, const Chapter *chapter)
{
    Arena *arena = terminal->arena;
    const Excess *excess = &chapter->excess;
    terminal_print(terminal, STYLE_BOLD, "Of %s pod-hours, %s were beyond what %s\n",
                   format_number(arena, chapter->pod_hours),
                   format_number(arena, excess->pod_hours),
                   chapter->knows_need ? "the load needed" : "was called for");
    LIST(Cell) cells = {0};
    for (size_t i = 0; i < excess->causes.count; i++) {
        const Cause *cause = &excess->causes.items[i];
        LIST_ADD(arena, cells, (Cell){format_number(arena, cause->pod_hours)});
        LIST_ADD(arena, cells,
                 (Cell){arena_printf(arena, "%.1f%%", 100 * cause->pod_hours / excess->pod_hours),
                        STYLE_DIM});
        LIST_ADD(arena, cells, (Cell){cause->phrase});
    }
    terminal_table(terminal, "  ", "rrl", cells.items, cells.count);
}

static void print_next_question(const Terminal *terminal, const Trace *trace,
                                const Chapter *chapter)
{
    const Passage *worst = NULL;
    for (size_t i = 0; i < chapter->passages.count; i++)
        if (!worst || chapter->passages.items[i].pod_seconds > worst->pod_seconds)
            worst = &chapter->passages.items[i];
    if (worst)
        terminal_print(
            terminal, STYLE_DIM, "\nFor one decision and what would change it: --at %s\n",
            text_quoted_for_shell(terminal->arena,
                                  trace_format_moment(terminal->arena, trace, worst->look_at)));
}

void story_print(const Terminal *terminal, const Trace *trace, const Story *story)
{
    size_t count = story->chapters.count, full = LESSER(count, MOST_FULL_CHAPTERS);
    for (size_t i = 0; i < full; i++) {
        if (i > 0)
            terminal_print(terminal, STYLE_PLAIN, "\n");
        terminal_wrap(terminal, "", story->chapters.items[i].summary);
        print_passages(terminal, trace, &story->chapters.items[i], MOST_PASSAGES / full);
        print_excess(terminal, &story->chapters.items[i]);
    }
    if (count > full)
        terminal_print(terminal, STYLE_BOLD, "\nAlso (--about NAME tells each in full)\n");
    for (size_t i = full; i < LESSER(count, full + MOST_BRIEF_CHAPTERS); i++)
        terminal_wrap(terminal, "  - ", story->chapters.items[i].summary);
    if (count > full + MOST_BRIEF_CHAPTERS)
        terminal_print(terminal, STYLE_DIM, "  and %zu more, which --json lists\n",
                       count - full - MOST_BRIEF_CHAPTERS);
    if (count > 0)
        print_next_question(terminal, trace, story->chapters.items);
}

static json_t *json_of_passage(const Trace *trace, const Passage *passage)
{
    return json_pack("{ss so sI so sI sI sI so}", "kind", passage->kind, "reason",
                     json_of_text(passage->reason), "seconds", (json_int_t)passage->from, "time",
                     json_of_time(trace, passage->from), "until", (json_int_t)passage->until,
                     "worst_at", (json_int_t)passage->look_at, "pod_seconds",
                     (json_int_t)passage->pod_seconds, "text", json_of_text(passage->text));
}

static json_t *json_of_chapter(const Trace *trace, const Chapter *chapter)
{
    json_t *episodes = json_array(), *causes = json_array();
    for (size_t i = 0; i < chapter->passages.count; i++)
        json_array_append_new(episodes, json_of_passage(trace, &chapter->passages.items[i]));
    for (size_t i = 0; i < chapter->excess.causes.count; i++) {
        const Cause *cause = &chapter->excess.causes.items[i];
        json_array_append_new(causes, json_pack("{ss so so}", "cause", cause->key, "metric",
                                                json_of_text(cause->metric), "pod_hours",
                                                json_of_number(cause->pod_hours)));
    }
    return json_pack("{so so so so so so}", "name", json_of_text(chapter->name), "summary",
                     json_of_text(chapter->summary), "episodes", episodes, "pod_hours",
                     json_of_number(chapter->pod_hours), "excess_pod_hours",
                     json_of_number(chapter->excess.pod_hours), "excess", causes);
}

json_t *story_json(const Trace *trace, const Story *story)
{
    json_t *workloads = json_array();
    for (size_t i = 0; i < story->chapters.count; i++)
        json_array_append_new(workloads, json_of_chapter(trace, &story->chapters.items[i]));
    return json_pack("{so}", "workloads", workloads);
}
