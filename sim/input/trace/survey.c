#include "sim/input/trace/survey.h"

#include "sim/input/trace/collection.h"
#include "sim/input/trace/join.h"

#include <math.h>

/* Past this many columns, the remarks on each would bury the table. */
enum { MOST_COLUMNS_REMARKED_ON = 4 };

static bool is_usable(const Series *series)
{
    return !series->error && series->summary.count > 0;
}

static void measure_replay(const Trace *trace, SurveyedColumn *column)
{
    const double *values = trace->columns[0].values;
    double area = 0;
    column->replayed_max = 0;
    for (size_t row = 0; row < trace->rows; row++) {
        Seconds until = row + 1 < trace->rows ? trace->seconds[row + 1] : trace->duration;
        area += values[row] * (double)(until - trace->seconds[row]);
        column->replayed_max = GREATER(column->replayed_max, values[row]);
    }
    column->replayed_mean = area / (double)trace->duration;
}

/* Reads `parts` as a run would, to make one column. Null on failure. */
static const Trace *replay(Context *ctx, Collection *collection, const SeriesList *parts,
                           SurveyedColumn *column)
{
    const Series *first = parts->items[0];
    *column = (SurveyedColumn){column->name, first->file,    first->unit, first->kind,
                               first->dated, first->summary, NAN,         NAN};
    Series *series = collection_combine(ctx, collection, parts, column->name);
    if (!series)
        return NULL;
    column->kind = series->kind;
    column->summary = series->summary;
    column->file_unit = series->applied;
    JoinedColumn joined = {column->name, series};
    const Trace *trace = trace_join(ctx, &(JoinedColumns){&joined, 1}, &collection->files);
    if (trace)
        measure_replay(trace, column);
    return trace;
}

/* A column beside the first has its errors turned into warnings. */
static void add_other(Context *ctx, Collection *collection, Series *series, const char *name,
                      bool remarked_on, Survey *survey)
{
    Checkpoint mark = context_mark(ctx);
    SurveyedColumn column = {name};
    if (!replay(ctx, collection, &(SeriesList){&series, 1}, &column) || !remarked_on)
        context_rewind(ctx, mark);
    if (series->error)
        warn(ctx, "trace-column", ((Origin){series->file, series->error_line}), "%s",
             series->error);
    LIST_ADD(&ctx->arena, survey->columns, column);
}

static bool add_first(Context *ctx, Collection *collection, const SeriesList *parts,
                      const char *name, Survey *survey)
{
    SurveyedColumn column = {name};
    survey->trace = replay(ctx, collection, parts, &column);
    LIST_ADD(&ctx->arena, survey->columns, column);
    return survey->trace != NULL;
}

/* The first of the loads that can be used, or failing that the one whose error is to be shown. */
static size_t find_first(const SeriesList *shown, const SeriesList *loads)
{
    const SeriesList *candidates = loads->count ? loads : shown;
    const Series *first = candidates->items[0];
    for (size_t i = 1; i < candidates->count && !is_usable(first); i++)
        if (is_usable(candidates->items[i]))
            first = candidates->items[i];
    size_t position = 0;
    while (shown->items[position] != first)
        position++;
    return position;
}

static bool list_columns(Context *ctx, Collection *collection, Survey *survey)
{
    Arena *arena = &ctx->arena;
    SeriesList shown = {0}, loads = {0};
    if (!collection->column.name)
        loads = collection_loads(arena, collection);
    else if (!collection_find(ctx, collection, &collection->column, &loads))
        return false;
    for (size_t i = 0; i < collection->series.all.count; i++)
        if (collection->series.all.items[i]->kept)
            LIST_ADD(arena, shown, collection->series.all.items[i]);
    if (collection->column.name)
        shown = loads;
    if (shown.count == 0)
        return collection_refuse_choice(ctx, &collection->series.all);

    survey->is_load = loads.count == 1 || (loads.count > 1 && loads.items[0]->options->sum);
    if (survey->is_load && loads.count > 1)
        return add_first(ctx, collection, &loads, "sum", survey);
    Words names = series_names(arena, &shown);
    size_t first = find_first(&shown, &loads);
    if (!add_first(ctx, collection, &(SeriesList){&shown.items[first], 1}, names.items[first],
                   survey))
        return false;
    for (size_t i = 0; i < shown.count; i++)
        if (i != first)
            add_other(ctx, collection, shown.items[i], names.items[i],
                      shown.count <= MOST_COLUMNS_REMARKED_ON, survey);
    return true;
}

bool trace_survey(Context *ctx, const Node *setting, Survey *survey)
{
    Collection collection;
    *survey = (Survey){0};
    bool done = collection_read(ctx, setting, &(TraceRequest){.load = true}, true, &collection) &&
                list_columns(ctx, &collection, survey);
    for (size_t i = 0; i < collection.parsed_files.count; i++) {
        const ParsedFile *parsed = &collection.parsed_files.items[i];
        LIST_ADD(&ctx->arena, survey->files,
                 (SurveyedFile){parsed->file, parsed->format, parsed->remarks});
    }
    collection_free(&collection);
    return done;
}
