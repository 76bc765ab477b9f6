#include "sim/input/trace/csv/groups.h"

#include "models/common/alloc.h"
#include "sim/base/text.h"
#include "sim/input/trace/fetched.h"
#include "sim/input/trace/names.h"

#include <stdlib.h>
#include <string.h>

void groups_begin(Context *ctx, const Layout *layout, ParsedFile *parsed, RowGroups *groups)
{
    *groups = (RowGroups){ctx, layout, parsed};
    size_t numeric = 0, candidates = 0;
    for (size_t i = 0; i < layout->names.count; i++)
        numeric += layout->roles[i] == ROLE_MEASURE;
    if (layout->kind == READ_AS_EVENTS)
        LIST_ADD(&ctx->arena, groups->measure_columns, NO_COLUMN);

    for (size_t i = 0; i < layout->names.count; i++) {
        const char *name = layout->names.items[i];
        ColumnRole role = layout->roles[i];
        bool wanted = parsed_file_wants(&ctx->arena, parsed, name);
        /* A column of text is read as numbers where it was asked for, or there is no other. Its
         * first bad cell is then the error. */
        bool needed = wanted || (numeric == 0 && layout->kind != READ_AS_EVENTS);
        if (role == ROLE_LABEL)
            LIST_ADD(&ctx->arena, groups->label_columns, i);
        else if (role == ROLE_MEASURE || role == ROLE_BLANK || (role == ROLE_TEXT && needed))
            LIST_ADD(&ctx->arena, groups->measure_columns, i);
        candidates += role == ROLE_MEASURE && !wanted && !name_counts_replicas(name);
    }
    parsed->has_one_candidate = candidates <= 1;
}

void groups_end(RowGroups *groups)
{
    free(groups->key);
}

static const char *label_in(const RowGroups *groups, const Row *row, size_t column)
{
    const Layout *layout = groups->layout;
    const char *cell = row_cell(row, column);
    bool takes_default = !*cell && layout->default_label &&
                         text_equal(layout->names.items[column], layout->shape->defaulted);
    return takes_default ? layout->default_label : cell;
}

/* What the series of a row have in common. */
static Series model_series(const RowGroups *groups, const Row *row)
{
    Arena *arena = &groups->ctx->arena;
    const CsvShape *shape = groups->layout->shape;
    Series model = {.kind = groups->layout->kind, .secondary = shape->primary != NULL};
    for (size_t i = 0; i < groups->label_columns.count; i++) {
        size_t column = groups->label_columns.items[i];
        const char *cell = label_in(groups, row, column);
        SeriesLabel label = {groups->layout->names.items[column],
                             arena_text(arena, cell, strlen(cell))};
        LIST_ADD(arena, model.labels, label);
        if (shape->primary && name_same(cell, shape->primary))
            model.secondary = false;
        if (model.kind == READ_AS_FOUND && name_among(cell, shape->counted))
            model.kind = READ_AS_EVENTS;
    }
    return model;
}

static bool add_series(RowGroups *groups, const Row *row, RowGroup *group)
{
    const Layout *layout = groups->layout;
    Series model = model_series(groups, row);
    for (size_t i = 0; i < groups->measure_columns.count; i++) {
        size_t column = groups->measure_columns.items[i];
        model.measure = column == NO_COLUMN ? "rows" : layout->names.items[column];
        if (layout->fetched_prefix)
            model.heading = fetched_heading(layout->fetched_prefix, model.measure);
        model.stated = column == NO_COLUMN ? (Unit){0} : layout->units[column];
        model.is_load = layout->shape->load ? name_same(model.measure, layout->shape->load)
                                            : column == NO_COLUMN;
        Series *series = parsed_file_add(groups->ctx, groups->parsed, model);
        if (!series)
            return false;
        if (series->kept)
            LIST_ADD(&groups->ctx->arena, group->feeds, (Feed){column, series});
    }
    return true;
}

static void write_key(RowGroups *groups, const Row *row)
{
    size_t length = 0;
    for (size_t i = 0; i < groups->label_columns.count; i++)
        length += strlen(label_in(groups, row, groups->label_columns.items[i])) + 1;
    char *end = groups->key = alloc_reserve(groups->key, length + 1, &groups->key_capacity, 1);
    for (size_t i = 0; i < groups->label_columns.count; i++) {
        end = stpcpy(end, label_in(groups, row, groups->label_columns.items[i]));
        *end++ = '\n';
    }
    *end = '\0';
}

RowGroup *groups_find(RowGroups *groups, const Row *row)
{
    if (groups->last && groups->label_columns.count == 0)
        return groups->last;
    write_key(groups, row);
    RowGroup *group = index_find(&groups->by_key, groups->key);
    if (group)
        return group;

    Arena *arena = &groups->ctx->arena;
    group = groups->last = ARENA_NEW(arena, RowGroup);
    index_put(arena, &groups->by_key, arena_text(arena, groups->key, strlen(groups->key)), group);
    return add_series(groups, row, group) ? group : NULL;
}
