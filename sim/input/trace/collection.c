#include "sim/input/trace/collection.h"

#include "sim/base/text.h"
#include "sim/input/trace/exports.h"
#include "sim/input/trace/gaps.h"
#include "sim/input/trace/names.h"
#include "sim/input/trace/normalize.h"

#include <math.h>

/* Far above any load, and far enough below overflow for every sum and product made of it. */
#define MOST_LOAD 1e30

static ParsedFile plan_reading(Arena *arena, const Collection *collection,
                               const TraceOptions *options, const TraceRequest *asked)
{
    ParsedFile parsed = {options};
    for (size_t i = 0; i < asked->columns.count; i++)
        wanted_add(arena, &parsed.wanted, asked->columns.items[i].name);
    wanted_add(arena, &parsed.wanted, "replicas");
    if (options->column)
        wanted_add(arena, &parsed.wanted, node_text(options->column));
    if (collection->column.name)
        wanted_add(arena, &parsed.wanted, collection->column.name);
    parsed.wants_load =
        (asked->load && !collection->column.name) || (options->name && !options->column);
    return parsed;
}

/* The `name` option tells apart files whose columns are all named_load the same. */
static bool rename_column(Context *ctx, const ParsedFile *parsed)
{
    const TraceOptions *options = parsed->options;
    Collection alone = {0};
    for (size_t i = 0; i < parsed->series.count; i++)
        series_set_add(&ctx->arena, &alone.series, parsed->series.items[i]);
    SeriesList found = {0};
    if (!options->column)
        found = collection_loads(&ctx->arena, &alone);
    else if (!collection_find(ctx, &alone,
                              &(ColumnRequest){node_text(options->column), options->column->origin},
                              &found))
        return false;
    for (size_t i = 0; i < found.count; i++) {
        Series *series = found.items[i];
        if (!series->kept)
            return fail(ctx, options->origin,
                        "%s has several columns; say with \"column\" which is to be named \"%s\"",
                        parsed->file, options->name);
        series->name = series->name == series->measure ? options->name : series->name;
        series->measure = series->heading = series->quantity = options->name;
    }
    return true;
}

/* A column that is named as the `load` is no count for merely sounding like one. */
static void mark_replica_counts(Arena *arena, const SeriesList *list, const TraceRequest *asked,
                                const char *load)
{
    SeriesSet set = {0};
    WantedNames replicas = {0};
    wanted_add(arena, &replicas, "replicas");
    for (size_t i = 0; i < list->count; i++) {
        Series *series = list->items[i];
        bool is_load = load && name_same(load, series->measure);
        series->counts_replicas = (!is_load && name_counts_replicas(series->heading)) ||
                                  wanted_may_mean(arena, &replicas, series);
        series_set_add(arena, &set, series);
    }
    for (size_t i = 0; i < asked->columns.count; i++) {
        const ColumnRequest *request = &asked->columns.items[i];
        SeriesList found = request->counts_replicas ? series_matching(arena, &set, request->name)
                                                    : (SeriesList){0};
        for (size_t j = 0; j < found.count; j++)
            found.items[j]->counts_replicas = true;
    }
}

/* Brings the values to cores, bytes and rates per second, and applies the `scale` option. A scale
 * near the unit's own factor, such as 0.001 on millicores, is the user converting by hand. */
static void convert_series(Arena *arena, Series *series)
{
    if (series->counts_replicas)
        series->kind = READ_AS_GAUGE;
    double scale = series->counts_replicas ? 1 : series->options->scale;
    Unit unit = series->counts_replicas ? (Unit){0} : series->stated;
    double factor = unit_applied(unit, 1);
    bool is_by_hand = factor != 1 && fabs(log(scale / factor)) < LESSER(log(4), fabs(log(scale)));
    series->growth = is_by_hand ? scale / factor : scale;
    unit = is_by_hand ? (Unit){0} : unit;
    series->applied = unit_described(arena, unit);

    double max = series->summary.max * GREATER(unit_applied(unit, scale), 1);
    if (!(max <= MOST_LOAD))
        series_reject(arena, series, 0, "\"%s\" reaches %g, which is too large to be load",
                      series->name, max);
    for (size_t i = 0; i < series->samples.count && (scale != 1 || factor != 1); i++)
        series->samples.values[i] = unit_applied(unit, series->samples.values[i]) * scale;
}

/* Whether `later` is more of the same series, as next week's export is. Two that cover mostly the
 * same time are different things under one name. */
static bool continues(const Series *earlier, const Series *later)
{
    bool is_same = name_same(earlier->name, later->name) ||
                   (earlier->name == earlier->measure && later->name == later->measure &&
                    name_same(earlier->quantity, later->quantity));
    if (!earlier->kept || !later->kept || earlier->dated != later->dated || !is_same ||
        earlier->options == later->options)
        return false;
    Summary a = earlier->summary, b = later->summary;
    if (a.count == 0 || b.count == 0)
        return true;
    int64_t overlap = LESSER(a.last, b.last) - GREATER(a.first, b.first);
    return 2 * overlap < LESSER(a.last - a.first, b.last - b.first);
}

/* Refuses to join a file whose unit was converted with one that states none. The bare numbers could
 * be in the first file's unit, or in the one that it was converted to. */
static void check_same_unit(Arena *arena, Series *series, const Series *more)
{
    const Series *converted = series->applied.name ? series : more;
    const Series *other = converted == series ? more : series;
    if (converted->applied.name && other->stated.per == 0 && other->stated.multiple == 0 &&
        other->options->scale == converted->options->scale)
        series_reject(arena, series, 0,
                      "\"%s\" is %s in %s, but has no unit in %s; state it in that file's header",
                      series->quantity, converted->applied.name, converted->file, other->file);
    /* A bare --capacity can be in the file's own unit only where the files have the same. */
    if (series->applied.factor != more->applied.factor) {
        series->derivation = "is in different units in its files, and each is converted";
        series->applied = (FileUnit){.per = series->applied.per > 0};
    }
}

static void append_series(Series *series, Series *more)
{
    for (size_t i = 0; i < more->samples.count; i++)
        samples_add(&series->samples, more->samples.times[i], more->samples.values[i]);
    samples_free(&more->samples);
    if (more->summary.first < series->summary.first)
        series->first_line = 0;
    if (more->summary.last > series->summary.last)
        series->last_line = 0;
    series->summary = summary_merged(series->summary, more->summary);
    if (more->error && !series->error) {
        series->file = more->file;
        series->error = more->error;
        series->error_line = more->error_line;
    }
}

static void gather(Arena *arena, Collection *collection, const SeriesList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        Series *series = list->items[i];
        convert_series(arena, series);
        SeriesList near =
            series_set_near(arena, &collection->series,
                            series->name == series->measure ? series->quantity : series->name);
        size_t same = 0;
        while (same < near.count && !continues(near.items[same], series))
            same++;
        if (same == near.count) {
            series_set_add(arena, &collection->series, series);
            continue;
        }
        check_same_unit(arena, near.items[same], series);
        append_series(near.items[same], series);
    }
}

/* Every page of an answer but the last points to a next one. */
static bool check_complete(Context *ctx, const Collection *collection, const ParsedFile *parsed)
{
    const char *cause = parsed->incomplete;
    bool lacks_page = parsed->has_next_page;
    for (size_t i = 0; i < collection->parsed_files.count; i++) {
        const ParsedFile *other = &collection->parsed_files.items[i];
        lacks_page &= other->has_next_page || !text_equal(other->format, parsed->format);
    }
    if (lacks_page)
        cause = "it is one page of several, and each needs its own --trace";
    return !cause ||
           export_allow_partial(ctx, (Origin){parsed->file}, cause, parsed->options->allow_partial);
}

/* A --series that matches in no file is a mistake, even where it ruled nothing out. */
static bool check_filters(Context *ctx, const Collection *collection)
{
    const ParsedFile *unmet = NULL;
    bool met = false;
    for (size_t i = 0; i < collection->parsed_files.count; i++) {
        const ParsedFile *parsed = &collection->parsed_files.items[i];
        if (parsed->options->series.count == 0)
            continue;
        met |= parsed->filter_met;
        if (!parsed->filter_met && (!unmet || parsed->series.count == 0))
            unmet = parsed;
    }
    if (!unmet || (met && unmet->series.count > 0))
        return true;
    const Words *asked = &unmet->options->series, *known = &unmet->ruled_out;
    return fail(ctx, unmet->options->series_origin, "no series in %s has %s; %s", unmet->file,
                text_join(&ctx->arena, asked->items, asked->count, " and "),
                known->count
                    ? text_suggest(&ctx->arena, asked->items[0], known->items, known->count)
                    : "its columns have no labels, so choose one with --column");
}

static bool read_file(Context *ctx, Collection *collection, ParsedFile parsed,
                      const TraceRequest *asked)
{
    Arena *arena = &ctx->arena;
    bool done = parsed_file_read(ctx, &parsed);
    for (size_t i = 0; i < parsed.series.count; i++)
        LIST_ADD(arena, collection->owned, parsed.series.items[i]);
    if (!done || (parsed.options->name && parsed.series.count > 0 && !rename_column(ctx, &parsed)))
        return false;
    mark_replica_counts(arena, &parsed.series, asked, collection->column.name);
    gather(arena, collection, &parsed.series);
    LIST_ADD(arena, collection->parsed_files, parsed);
    if (parsed.options->scale != 1)
        assume(ctx, "the load in %s is multiplied by %g", parsed.file, parsed.options->scale);
    return true;
}

bool collection_read(Context *ctx, const Node *setting, const TraceRequest *asked, bool every,
                     Collection *collection)
{
    *collection = (Collection){0};
    if (!trace_options_read(ctx, setting, &collection->files))
        return false;
    for (size_t i = 0; i < collection->files.count && !collection->column.name; i++) {
        const TraceOptions *options = &collection->files.items[i];
        if (options->column)
            collection->column =
                (ColumnRequest){options->name ? options->name : node_text(options->column),
                                options->column->origin};
    }
    for (size_t i = 0; i < collection->files.count; i++) {
        ParsedFile parsed =
            plan_reading(&ctx->arena, collection, &collection->files.items[i], asked);
        parsed.wants_every = every && !collection->column.name;
        if (!read_file(ctx, collection, parsed, asked))
            return false;
    }
    for (size_t i = 0; i < collection->parsed_files.count; i++)
        if (!check_complete(ctx, collection, &collection->parsed_files.items[i]))
            return false;
    return check_filters(ctx, collection);
}

void collection_free(Collection *collection)
{
    for (size_t i = 0; i < collection->owned.count; i++)
        samples_free(&collection->owned.items[i]->samples);
}

bool collection_find(Context *ctx, const Collection *collection, const ColumnRequest *request,
                     SeriesList *found)
{
    *found = series_matching(&ctx->arena, &collection->series, request->name);
    if (found->count > 0 || request->optional)
        return true;
    Words names = series_names(&ctx->arena, &collection->series.all);
    return fail(ctx, request->origin, "%s has no column \"%s\"; %s",
                collection->files.count > 1 ? "the trace" : collection->series.all.items[0]->file,
                request->name, text_suggest(&ctx->arena, request->name, names.items, names.count));
}

SeriesList collection_loads(Arena *arena, const Collection *collection)
{
    SeriesList named_load = {0}, declared = {0}, others = {0}, empty = {0};
    bool any_in_use = false;
    for (size_t i = 0; i < collection->series.all.count; i++) {
        Series *series = collection->series.all.items[i];
        any_in_use |= series->in_use;
        if (series->secondary || series->counts_replicas)
            continue;
        bool is_empty = series->kept && series->summary.count == 0 && !series->error;
        SeriesList *list = name_same(series->measure, "load") ? &named_load
                           : series->is_load                  ? &declared
                           : is_empty                         ? &empty
                                                              : &others;
        if (series->is_load || !series->in_use)
            LIST_ADD(arena, *list, series);
    }
    if (named_load.count + declared.count > 0)
        return named_load.count ? named_load : declared;
    return others.count > 0 || any_in_use ? others : empty;
}

/* A part of a sum may be empty, or a counter read once, as that of a short-lived pod is. */
static bool can_add(const Series *series)
{
    return series->error || series->summary.count >= (series->kind == READ_AS_COUNTER ? 2U : 1U);
}

static Series *add_up(Context *ctx, Collection *collection, const SeriesList *found,
                      const char *name)
{
    SeriesList parts = {0};
    for (size_t i = 0; i < found->count; i++)
        if (can_add(found->items[i]) || (i + 1 == found->count && parts.count == 0))
            LIST_ADD(&ctx->arena, parts, found->items[i]);
    for (size_t i = 0; i < parts.count; i++) {
        if (!series_check(ctx, parts.items[i]) || !series_normalize(ctx, parts.items[i]) ||
            !gaps_fill_part(ctx, parts.items[i]))
            return NULL;
        if (parts.items[i]->dated != parts.items[0]->dated) {
            fail(ctx, (Origin){parts.items[i]->file},
                 "a file with dates and one without cannot be added up");
            return NULL;
        }
    }
    Words names = series_names(&ctx->arena, &parts);
    assume(ctx, "\"%s\" is the sum of %s", name, names_listed(&ctx->arena, &names));
    Series *sum = series_sum(&ctx->arena, &parts, name);
    LIST_ADD(&ctx->arena, collection->owned, sum);
    return sum;
}

Series *collection_combine(Context *ctx, Collection *collection, const SeriesList *found,
                           const char *name)
{
    Series *first = found->items[0];
    if (found->count == 1)
        return series_check(ctx, first) && series_normalize(ctx, first) ? first : NULL;
    if (first->options->sum)
        return add_up(ctx, collection, found, name);
    Words names = series_names(&ctx->arena, found);
    fail(ctx, (Origin){first->file},
         "\"%s\" could be any of %zu series: %s; choose one with %s, or add them up with --sum",
         name, found->count, names_listed(&ctx->arena, &names),
         first->labels.count && first->file == found->items[1]->file ? "--series" : "--column");
    return NULL;
}

bool collection_refuse_choice(Context *ctx, const SeriesList *candidates)
{
    Words names = series_names(&ctx->arena, candidates);
    return fail(ctx, (Origin){candidates->items[0]->file},
                "it is not clear which column is the load; choose among %s with --column",
                names_listed(&ctx->arena, &names));
}
