#include "sim/input/trace/load.h"

#include "sim/base/path.h"
#include "sim/base/text.h"
#include "sim/input/trace/collection.h"
#include "sim/input/trace/join.h"
#include "sim/input/trace/names.h"
#include "sim/input/trace/normalize.h"

#define NO_POSITION SIZE_MAX

typedef struct {
    Context *ctx;
    Collection collection;
    JoinedColumns joined;
    Index positions;       /* among those, by name */
    size_t load, replicas; /* positions among the joined columns */
} Loader;

static void append_column(Loader *loader, JoinedColumn column, size_t *position)
{
    Arena *arena = &loader->ctx->arena;
    *position = loader->joined.count;
    index_put(arena, &loader->positions, column.name,
              arena_copy(arena, position, 1, sizeof *position));
    LIST_ADD(arena, loader->joined, column);
}

/* Adds a column, unless one has that name already. */
static bool add_column(Loader *loader, const SeriesList *found, const char *name, size_t *position)
{
    const size_t *known = index_find(&loader->positions, name);
    *position = known ? *known : NO_POSITION;
    if (known || found->count == 0)
        return true;
    Series *series = collection_combine(loader->ctx, &loader->collection, found, name);
    if (!series)
        return false;
    append_column(loader, (JoinedColumn){arena_printf(&loader->ctx->arena, "%s", name), series},
                  position);
    for (size_t i = 0; i < found->count; i++)
        found->items[i]->in_use = true;
    return true;
}

static bool add_requested(Loader *loader, const ColumnRequest *request, size_t *position)
{
    SeriesList found;
    if (!collection_find(loader->ctx, &loader->collection, request, &found))
        return false;
    bool is_empty =
        found.count == 1 && found.items[0]->summary.count == 0 && !found.items[0]->error;
    return (request->optional && is_empty) || add_column(loader, &found, request->name, position);
}

/* Leaves the load unset where several columns could be it, for the caller to ask which. Several
 * series of one measure are added up, or refused here. */
static bool choose_load(Loader *loader)
{
    if (loader->collection.column.name)
        return add_requested(loader, &loader->collection.column, &loader->load);
    SeriesList found = collection_loads(&loader->ctx->arena, &loader->collection);
    bool one_measure = true, kept = found.count > 0;
    for (size_t i = 0; i < found.count; i++) {
        one_measure &= text_equal(found.items[i]->measure, found.items[0]->measure);
        kept &= found.items[i]->kept;
    }
    if (!kept)
        return true;
    const Series *first = found.items[0];
    bool settled = found.count == 1 || first->options->sum;
    if (!settled && (!one_measure || loader->joined.count > 0))
        return true;
    const char *name = found.count == 1 ? first->name : one_measure ? first->measure : "sum";
    return add_column(loader, &found, name, &loader->load);
}

/* A column called "replicas" comes along unasked, if it is sound. */
static void add_replicas(Loader *loader)
{
    Context *ctx = loader->ctx;
    SeriesList found = series_matching(&ctx->arena, &loader->collection.series, "replicas");
    if (found.count != 1)
        return;
    Series *series = found.items[0];
    for (size_t i = 0; i < loader->joined.count; i++)
        if (loader->joined.items[i].series == series)
            loader->replicas = i;
    if (loader->replicas != NO_POSITION || series->error || series->summary.count == 0 ||
        series->dated != loader->joined.items[0].series->dated || !series_normalize(ctx, series))
        return;
    append_column(loader, (JoinedColumn){"replicas", series, .incidental = true},
                  &loader->replicas);
    series->in_use = true;
}

static SeriesList list_unchosen(Loader *loader)
{
    Arena *arena = &loader->ctx->arena;
    SeriesList left = {0};
    for (size_t i = 0; i < loader->collection.series.all.count; i++) {
        Series *series = loader->collection.series.all.items[i];
        if (!series->in_use && !series->secondary && !(series->kept && series->summary.count == 0))
            LIST_ADD(arena, left, series);
    }
    return left;
}

/* With nothing to keep there is no axis of time, so the choice cannot be left to the caller. */
static bool refuse_choice(Loader *loader)
{
    const SeriesList *all = &loader->collection.series.all;
    SeriesList left = list_unchosen(loader);
    if (left.count == 0 && all->items[0]->kept && !series_check(loader->ctx, all->items[0]))
        return false;
    return collection_refuse_choice(loader->ctx, left.count ? &left : all);
}

/* The "value" of a file called cpu.csv could be in cores or in percent. */
static void warn_of_possible_percentage(Context *ctx, const Series *series)
{
    if (series->unit == COLUMN_PLAIN && name_is_generic(series->measure) &&
        name_mentions(path_name(series->file), "cpu") && series->summary.max > 10 &&
        series->summary.max <= 100)
        warn(ctx, "trace-unit", (Origin){series->file},
             "\"%s\" never passes 100, so it may be a CPU percentage, which becomes demand only "
             "with --recorded-replicas; if it is one, call the column cpu_percent",
             series->name);
}

static const Trace *assemble(Loader *loader, const TraceRequest *asked)
{
    size_t position;
    for (size_t i = 0; i < asked->columns.count; i++)
        if (!add_requested(loader, &asked->columns.items[i], &position))
            return NULL;
    if ((asked->load && !choose_load(loader)) ||
        (loader->joined.count == 0 && !refuse_choice(loader)))
        return NULL;
    add_replicas(loader);

    Trace *trace = trace_join(loader->ctx, &loader->joined, &loader->collection.files);
    if (!trace)
        return NULL;
    trace->load = loader->load == NO_POSITION ? NULL : &trace->columns[loader->load];
    trace->replicas = loader->replicas == NO_POSITION ? NULL : &trace->columns[loader->replicas];
    SeriesList left = list_unchosen(loader);
    for (size_t i = 0; i < left.count; i++)
        if (left.items[i]->counts_replicas)
            LIST_ADD(&loader->ctx->arena, trace->unread_counts,
                     arena_printf(&loader->ctx->arena, "%s", left.items[i]->name));
    bool has_replicas = false;
    for (size_t i = 0; i < loader->joined.count; i++)
        has_replicas |= loader->joined.items[i].series->counts_replicas;
    if (trace->load && !has_replicas)
        warn_of_possible_percentage(loader->ctx, loader->joined.items[loader->load].series);
    return trace;
}

const Trace *trace_load(Context *ctx, const Node *setting, const TraceRequest *asked, Words *files,
                        Words *unchosen)
{
    Loader loader = {ctx, .load = NO_POSITION, .replicas = NO_POSITION};
    const Trace *trace = NULL;
    if (collection_read(ctx, setting, asked, false, &loader.collection))
        trace = assemble(&loader, asked);

    for (size_t i = 0; i < loader.collection.files.count; i++)
        LIST_ADD(&ctx->arena, *files, loader.collection.files.items[i].path);
    SeriesList left = trace ? list_unchosen(&loader) : (SeriesList){0};
    Words names = series_names(&ctx->arena, &left);
    for (size_t i = 0; i < names.count; i++)
        LIST_ADD(&ctx->arena, *unchosen, names.items[i]);
    collection_free(&loader.collection);
    return trace;
}
