#include "sim/input/trace/choose.h"

#include "sim/base/path.h"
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

static bool by_quantity(const Series *series, const char *name)
{
    return name_same(series->quantity, name);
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
    const char *file = path_name(series->file);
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
    by_full_name, by_measure, by_spelling, by_quantity, by_label, by_file, by_pattern,
};

/* "web-*" is a pattern, though it is spelled like "web". */
static bool answers(size_t way, const Series *series, const char *name)
{
    bool exact = WAYS[way] == by_full_name || WAYS[way] == by_measure;
    bool is_pattern = strchr(name, '*') != NULL;
    return (exact || is_pattern == (WAYS[way] == by_pattern)) && WAYS[way](series, name);
}

static bool may_answer(const Series *series, const char *name)
{
    const char *labels = text_after(name, series->measure);
    bool found = labels && *labels == '{';
    for (size_t way = 0; way < LENGTH(WAYS) && !found; way++)
        found = answers(way, series, name);
    return found;
}

/* The folded form of every name but a pattern by which the series can be found. */
static Words keys_of(Arena *arena, const Series *series)
{
    const char *file = path_name(series->file);
    Words keys = {0};
    LIST_ADD(arena, keys, series->name);
    LIST_ADD(arena, keys, series->measure);
    LIST_ADD(arena, keys, series->quantity);
    for (size_t i = 0; i < series->labels.count; i++)
        LIST_ADD(arena, keys, series->labels.items[i].value);
    if (name_is_generic(series->measure)) {
        LIST_ADD(arena, keys, series->file);
        LIST_ADD(arena, keys, arena_text(arena, file, strcspn(file, ".")));
    }
    for (size_t i = 0; i < keys.count; i++)
        keys.items[i] = name_folded(arena, keys.items[i]);
    return keys;
}

static void file_name_under(Arena *arena, Index *index, const char *key, const char *name)
{
    Words *names = index_find_or_add(arena, index, key, sizeof *names);
    LIST_ADD(arena, *names, name);
}

void wanted_add(Arena *arena, WantedNames *wanted, const char *name)
{
    if (strchr(name, '*')) {
        LIST_ADD(arena, wanted->patterns, name);
        return;
    }
    file_name_under(arena, &wanted->by_key, name_folded(arena, name), name);
    if (strchr(name, '{'))
        file_name_under(arena, &wanted->by_key,
                        name_folded(arena, arena_text(arena, name, strcspn(name, "{"))), name);
}

static bool may_answer_any(const Series *series, const Words *names)
{
    for (size_t i = 0; names && i < names->count; i++)
        if (may_answer(series, names->items[i]))
            return true;
    return false;
}

bool wanted_may_mean(Arena *arena, const WantedNames *wanted, const Series *series)
{
    Words keys = keys_of(arena, series);
    for (size_t i = 0; i < keys.count; i++)
        if (may_answer_any(series, index_find(&wanted->by_key, keys.items[i])))
            return true;
    return may_answer_any(series, &wanted->patterns);
}

void series_set_add(Arena *arena, SeriesSet *set, Series *series)
{
    Words keys = keys_of(arena, series);
    LIST_ADD(arena, set->all, series);
    for (size_t i = 0; i < keys.count; i++) {
        SeriesList *list = index_find_or_add(arena, &set->by_key, keys.items[i], sizeof *list);
        if (list->count == 0 || list->items[list->count - 1] != series)
            LIST_ADD(arena, *list, series);
    }
}

SeriesList series_set_near(Arena *arena, const SeriesSet *set, const char *name)
{
    const SeriesList *list =
        strchr(name, '*') ? &set->all : index_find(&set->by_key, name_folded(arena, name));
    return list ? *list : (SeriesList){0};
}

SeriesList series_matching(Arena *arena, const SeriesSet *set, const char *name)
{
    SeriesList near = series_set_near(arena, set, name), primary = {0}, secondary = {0};
    for (size_t way = 0; way < LENGTH(WAYS) && primary.count + secondary.count == 0; way++) {
        for (size_t i = 0; i < near.count; i++) {
            SeriesList *found = near.items[i]->secondary ? &secondary : &primary;
            if (answers(way, near.items[i], name))
                LIST_ADD(arena, *found, near.items[i]);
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
