#include "sim/input/trace/choose.h"

#include "sim/base/text.h"
#include "sim/input/trace/names.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { MOST_NAMES_LISTED = 8 };

static bool by_full_name(const Series *series, const char *name)
{
    return series->name != series->measure && text_equal(series->name, name);
}

static bool by_measure(const Series *series, const char *name)
{
    return text_equal(series->measure, name);
}

static bool by_spelling(const Series *series, const char *name)
{
    return name_same(series->measure, name);
}

static bool by_label(const Series *series, const char *name)
{
    for (size_t i = 0; i < series->labels.count; i++)
        if (name_same(series->labels.items[i].value, name))
            return true;
    return false;
}

static bool by_file(const Series *series, const char *name)
{
    const char *file = basename(series->file);
    char stem[NAME_MAX + 1];
    snprintf(stem, sizeof stem, "%.*s", (int)strcspn(file, "."), file);
    return name_is_generic(series->measure) &&
           (name_same(stem, name) || text_equal(series->file, name));
}

static bool by_pattern(const Series *series, const char *name)
{
    bool found = fnmatch(name, series->measure, FNM_CASEFOLD) == 0;
    for (size_t i = 0; i < series->labels.count && !found; i++)
        found = fnmatch(name, series->labels.items[i].value, FNM_CASEFOLD) == 0;
    return found;
}

static bool (*const WAYS[])(const Series *, const char *) = {
    by_full_name, by_measure, by_spelling, by_label, by_file, by_pattern,
};

/* "web-*" is a pattern, though it is spelled like "web". */
static bool answers(size_t way, const Series *series, const char *name)
{
    bool exact = WAYS[way] == by_full_name || WAYS[way] == by_measure;
    bool is_pattern = strchr(name, '*') != NULL;
    return (exact || is_pattern == (WAYS[way] == by_pattern)) && WAYS[way](series, name);
}

bool series_may_answer(const Series *series, const char *name)
{
    const char *labels = text_after(name, series->measure);
    bool found = labels && *labels == '{';
    for (size_t way = 0; way < LENGTH(WAYS) && !found; way++)
        found = answers(way, series, name);
    return found;
}

SeriesList series_answering(Arena *arena, const SeriesList *all, const char *name)
{
    SeriesList primary = {0}, secondary = {0};
    for (size_t way = 0; way < LENGTH(WAYS) && primary.count + secondary.count == 0; way++) {
        for (size_t i = 0; i < all->count; i++) {
            SeriesList *found = all->items[i]->secondary ? &secondary : &primary;
            if (answers(way, all->items[i], name))
                LIST_ADD(arena, *found, all->items[i]);
        }
    }
    return primary.count ? primary : secondary;
}

Words series_names(Arena *arena, const SeriesList *list)
{
    bool several_files = false;
    for (size_t i = 1; i < list->count; i++)
        several_files |= list->items[i]->file != list->items[0]->file;

    Words names = {0};
    for (size_t i = 0; i < list->count; i++) {
        const Series *series = list->items[i];
        bool by_its_file = several_files && name_is_generic(series->name);
        LIST_ADD(arena, names, by_its_file ? series->file : series->name);
    }
    return names;
}

const char *names_listed(Arena *arena, const Words *names)
{
    if (names->count <= MOST_NAMES_LISTED)
        return text_join(arena, names->items, names->count, " and ");
    return arena_printf(arena, "%s and %zu more",
                        text_join(arena, names->items, MOST_NAMES_LISTED, ", "),
                        names->count - MOST_NAMES_LISTED);
}
