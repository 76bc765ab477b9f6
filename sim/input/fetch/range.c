#include "sim/input/fetch/range.h"

#include "sim/base/index.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/trace/exports.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_POINTS_OF_A_SERIES = 10000, /* the server refuses more than 11,000 */
    MOST_POINTS_OF_A_PAGE = 1000000, /* which take Jansson about 300 MB */
    FEWEST_POINTS_TO_SPLIT = 16,
    SLOW_STEP = 10 * MINUTE,
};

/* The values from `first` up to `end` of one query, each of which is `stride` points long. */
typedef struct {
    const Query *query;
    size_t stride, first, end;
} RangePage;

typedef struct {
    Context *ctx;
    Client *client;
    const RangeRequest *request;
    RangeResult *result;
    Origin origin;
    Index columns; /* by query, owner and name */
    LIST(const Query *) refused;
    size_t pages_done, pages;
    bool insists_on_times; /* stop at a point that lies between those asked for */
    bool met_other_times;
} Fetcher;

static Seconds time_of(const Fetcher *fetcher, const RangePage *page, size_t index)
{
    const RangeRequest *request = fetcher->request;
    return request->start + page->query->lead + (Seconds)(index * page->stride) * request->step;
}

/* Both ends of a range are inclusive, so a page ends one step before the next begins. */
static void ask_for(Fetcher *fetcher, RangePage page)
{
    Arena *arena = &fetcher->ctx->arena;
    const char *parameters[] = {
        "query",   page.query->promql,
        "start",   arena_printf(arena, "%" PRId64, time_of(fetcher, &page, page.first)),
        "end",     arena_printf(arena, "%" PRId64, time_of(fetcher, &page, page.end - 1)),
        "step",    arena_printf(arena, "%" PRId64, (Seconds)page.stride * fetcher->request->step),
        "nocache", "1",
    };
    fetcher->pages++;
    client_ask(fetcher->client, parameters,
               LENGTH(parameters) - (fetcher->request->skips_cache ? 0 : 2),
               arena_copy(arena, &page, 1, sizeof page));
}

static size_t value_count(const RangeRequest *request, size_t stride)
{
    return (request->points + stride - 1) / stride;
}

/* The client sends the last request first, so the pages are asked for from the end. */
static void ask_for_all(Fetcher *fetcher, const Query *query)
{
    size_t stride = query->is_slow ? (size_t)GREATER(SLOW_STEP / fetcher->request->step, 1) : 1;
    size_t most =
        LESSER(MOST_POINTS_OF_A_SERIES, MOST_POINTS_OF_A_PAGE / GREATER(query->series, 1) + 1);
    for (size_t end = value_count(fetcher->request, stride), first; end > 0; end = first) {
        first = (end - 1) / most * most;
        ask_for(fetcher, (RangePage){query, stride, first, end});
    }
}

static const char *label_of(json_t *series, const char *label)
{
    return label ? json_string_value(json_object_get(export_at(series, "metric"), label)) : NULL;
}

static double *values_for(Fetcher *fetcher, const RangePage *page, json_t *series)
{
    Arena *arena = &fetcher->ctx->arena;
    const Query *query = page->query;
    const char *owner = query->owner || query->is_users ? query->owner : label_of(series, "owner");
    const char *part = label_of(series, query->split);
    const char *name = part ? arena_printf(arena, "%s.%s", query->column, part) : query->column;
    const char *key =
        arena_printf(arena, "%p %s %s", (const void *)query, owner ? owner : "", name);
    double *values = index_find(&fetcher->columns, key);
    if (values)
        return values;
    size_t count = value_count(fetcher->request, page->stride);
    values = ARENA_ARRAY(arena, double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = NAN;
    index_put(arena, &fetcher->columns, key, values);
    LIST_ADD(arena, fetcher->result->columns,
             (FetchedColumn){query, arena_printf(arena, "%s", owner ? owner : ""), name, values,
                             page->stride});
    return values;
}

/* Our own queries leave no label that could tell two series apart but a cluster's. */
static bool refuse_several(const Fetcher *fetcher, const Query *query, json_t *result)
{
    if (query->is_users)
        return fail(fetcher->ctx, fetcher->origin,
                    "the query for \"%s\" gives several series at once; put it in sum(...), narrow "
                    "its labels, or add --sum",
                    query->column);
    Arena *arena = &fetcher->ctx->arena;
    Words clusters = {0};
    for (size_t i = 0; i < json_array_size(result); i++) {
        json_t *labels = export_at(json_array_get(result, i), "metric");
        for (void *at = json_object_iter(labels); at; at = json_object_iter_next(labels, at)) {
            const char *key = json_object_iter_key(at);
            const char *value = json_string_value(json_object_iter_value(at));
            const char *pair = arena_printf(arena, "--label %s=%s", key, value ? value : "");
            if (strstr(key, "cluster") && text_index(pair, clusters.items, clusters.count) < 0)
                LIST_ADD(arena, clusters, pair);
        }
    }
    return fail(fetcher->ctx, fetcher->origin,
                "the server has this workload in several clusters; choose one with %s",
                clusters.count ? client_masked(fetcher->client, text_join(arena, clusters.items,
                                                                          clusters.count, " or "))
                               : "--label");
}

/* A point that the server has moved goes to the nearest that was asked for. */
static bool store_series(Fetcher *fetcher, const RangePage *page, json_t *result, json_t *series)
{
    const char *metric = label_of(series, "__name__");
    if (metric && text_ends_with(metric, "_total")) {
        metric = client_masked(fetcher->client, metric);
        return fail(fetcher->ctx, fetcher->origin,
                    "%s is a counter, which only ever grows; ask for sum(rate(%s[2m]))", metric,
                    metric);
    }
    json_t *points = export_at(series, "values");
    double *values = NULL, step = (double)page->stride * (double)fetcher->request->step;
    for (size_t i = 0; i < json_array_size(points); i++) {
        json_t *pair = json_array_get(points, i);
        double time = json_number_value(json_array_get(pair, 0)), value;
        double steps = (time - (double)time_of(fetcher, page, 0)) / step,
               point = floor(steps + 0.5);
        const char *text = json_string_value(json_array_get(pair, 1));
        if (fetcher->insists_on_times && page->stride == 1 && fabs(steps - point) * step > 0.5) {
            fetcher->met_other_times = true;
            return false;
        }
        if (point < (double)page->first || point >= (double)page->end || !text ||
            !number_parse(text, &value))
            continue;
        values = values ? values : values_for(fetcher, page, series);
        double *slot = &values[(size_t)point];
        if (!isnan(*slot) && !(fetcher->request->sum && page->query->is_users))
            return refuse_several(fetcher, page->query, result);
        *slot = isnan(*slot) ? value : *slot + value;
    }
    return true;
}

static void keep_warning(const Fetcher *fetcher, const char *warning)
{
    Words *warnings = &fetcher->result->warnings;
    if (warning && text_index(warning, warnings->items, warnings->count) < 0)
        LIST_ADD(&fetcher->ctx->arena, *warnings,
                 arena_printf(&fetcher->ctx->arena, "%.500s", warning));
}

static bool store_answer(Fetcher *fetcher, const RangePage *page, json_t *answer)
{
    const char *incomplete = export_prometheus_incomplete(answer);
    if (!export_check_prometheus_status(fetcher->ctx, fetcher->origin, answer) ||
        (incomplete && !export_allow_partial(fetcher->ctx, fetcher->origin, incomplete,
                                             fetcher->request->allow_partial)))
        return false;
    if (incomplete)
        keep_warning(fetcher, "the answer was incomplete, so it understates the load");
    json_t *warnings = export_at(answer, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        keep_warning(fetcher, json_string_value(json_array_get(warnings, i)));

    if (!text_equal(json_string_value(export_at(answer, "data.resultType")), "matrix"))
        return fail(
            fetcher->ctx, fetcher->origin,
            "the reply is not that of a range query; check that this is a Prometheus server");
    json_t *result = export_at(answer, "data.result");
    for (size_t i = 0; i < json_array_size(result); i++)
        if (!store_series(fetcher, page, result, json_array_get(result, i)))
            return false;
    return true;
}

static bool was_refused(const Fetcher *fetcher, const Query *query)
{
    for (size_t i = 0; i < fetcher->refused.count; i++)
        if (fetcher->refused.items[i] == query)
            return true;
    return false;
}

/* The halves go before all that waits. Where no page is small enough, that shows after ten requests
 * and not after a thousand. */
static void ask_for_halves(Fetcher *fetcher, const RangePage *page)
{
    size_t middle = (page->first + page->end) / 2;
    fetcher->pages--;
    ask_for(fetcher, (RangePage){page->query, page->stride, middle, page->end});
    ask_for(fetcher, (RangePage){page->query, page->stride, page->first, middle});
}

static bool take_reply(Fetcher *fetcher, const Reply *reply)
{
    const RangePage *page = reply->tag;
    const RangeRequest *request = fetcher->request;
    bool is_given_up = was_refused(fetcher, page->query);
    if (!is_given_up && reply->is_too_large && page->end - page->first >= FEWEST_POINTS_TO_SPLIT) {
        ask_for_halves(fetcher, page);
        return true;
    }
    if (request->progress)
        request->progress(request->state, page->query->column, ++fetcher->pages_done,
                          fetcher->pages);
    if (is_given_up)
        return true;
    if (reply->answer)
        return store_answer(fetcher, page, reply->answer);
    if (!reply->is_refusal || !page->query->may_be_refused)
        return fail(fetcher->ctx, fetcher->origin, "%s", reply->error);
    warn(fetcher->ctx, "fetch-refused", fetcher->origin, "\"%s\" is left out: %s",
         page->query->column, reply->error);
    LIST_ADD(&fetcher->ctx->arena, fetcher->refused, page->query);
    return true;
}

/* The pages that the server did grant would make a column with holes, which a run would fill in. */
static void drop_refused_columns(const Fetcher *fetcher)
{
    RangeResult *result = fetcher->result;
    size_t kept = 0;
    for (size_t i = 0; i < result->columns.count; i++)
        if (!was_refused(fetcher, result->columns.items[i].query))
            result->columns.items[kept++] = result->columns.items[i];
    result->columns.count = kept;
}

static bool fetch_all(Fetcher *fetcher, const Queries *queries)
{
    *fetcher->result = (RangeResult){0};
    for (size_t i = queries->count; i-- > 0;)
        ask_for_all(fetcher, &queries->items[i]);
    bool goes_on = true;
    for (Reply reply; goes_on && client_next(fetcher->client, &reply); json_decref(reply.answer))
        goes_on = take_reply(fetcher, &reply);
    client_cancel(fetcher->client);
    drop_refused_columns(fetcher);
    return goes_on;
}

static int by_query_and_name(const void *left, const void *right)
{
    const FetchedColumn *a = left, *b = right;
    return a->query != b->query ? (a->query > b->query) - (a->query < b->query)
                                : strcmp(a->name, b->name);
}

/* Servers with a cache move points to multiples of the step. VictoriaMetrics can be asked not to.
 * The query frontends of Thanos and Mimir cannot, so the period moves to where their points are. */
bool range_fetch(Context *ctx, Client *client, RangeRequest *request, const Queries *queries,
                 RangeResult *result)
{
    for (;;) {
        Seconds past = request->start % request->step;
        Fetcher fetcher = {
            ctx, client, request, result, {client_address(client)}, .insists_on_times = past > 0};
        if (fetch_all(&fetcher, queries))
            break;
        if (!fetcher.met_other_times)
            return false;
        request->start += request->skips_cache ? request->step - past : 0;
        request->skips_cache = !request->skips_cache;
    }
    if (result->columns.count > 0)
        qsort(result->columns.items, result->columns.count, sizeof *result->columns.items,
              by_query_and_name);
    return true;
}
