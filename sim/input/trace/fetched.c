#include "sim/input/trace/fetched.h"

#include "sim/base/duration.h"
#include "sim/base/text.h"

#include <string.h>

const char *fetched_prefix(Arena *arena, const char *head)
{
    for (const char *note; (note = text_after(head, FETCHED_WINDOW));
         head += strspn(head, "\r\n")) {
        const char *column = arena_text(arena, note, strcspn(note, ":\r\n"));
        if (text_equal(column, "cpu") || text_ends_with(column, ".cpu"))
            return arena_text(arena, column, strlen(column) - strlen("cpu"));
        head += strcspn(head, "\r\n");
    }
    return NULL;
}

const char *fetched_heading(const char *prefix, const char *column)
{
    static const char *const BY_CONTAINER[] = {"cpu", "memory", "cpu_request", "cpu_limit",
                                               "memory_request"};
    const char *heading = text_after(column, prefix) ? text_after(column, prefix) : column;
    for (size_t i = 0; i < LENGTH(BY_CONTAINER); i++) {
        const char *container = text_after(heading, BY_CONTAINER[i]);
        if (container && *container == '.')
            return BY_CONTAINER[i];
    }
    return heading;
}

static void note_window(Arena *arena, const char *note, const SeriesList *list)
{
    const char *colon = strrchr(note, ':');
    Seconds window;
    if (!colon || !duration_parse(colon + 1 + strspn(colon + 1, " "), &window))
        return;
    const char *column = arena_text(arena, note, (size_t)(colon - note));
    for (size_t i = 0; i < list->count; i++) {
        const char *rest = text_after(list->items[i]->measure, column);
        if (rest && (!*rest || *rest == '.'))
            list->items[i]->averaged_over = window;
    }
}

void fetched_read_comments(Context *ctx, const char *file, const char *head, const SeriesList *list)
{
    for (const char *line = head; *line == '#';) {
        size_t length = strcspn(line, "\r\n");
        const char *text = arena_text(&ctx->arena, line, length);
        if (text_after(text, FETCHED_WINDOW))
            note_window(&ctx->arena, text_after(text, FETCHED_WINDOW), list);
        if (text_after(text, FETCHED_WARNING))
            warn(ctx, "server-warning", (Origin){file}, "when this was fetched: %s",
                 text_after(text, FETCHED_WARNING));
        line += length + strspn(line + length, "\r\n");
    }
}
