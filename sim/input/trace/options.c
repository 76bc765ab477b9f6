#include "sim/input/trace/options.h"

#include "sim/input/document/field.h"

static const char *const KEYS[] = {
    "file",       "column",  "name", "series", "sum",   "read_as", "time_column", "timezone",
    "date_order", "decimal", "step", "gaps",   "scale", "from",    "to",
};

static bool read_choices(Context *ctx, const Node *map, TraceOptions *options)
{
    static const char *const GAPS[] = {"hold", "zero", "linear", "error"};
    static const char *const KINDS[] = {"gauge", "counter", "events"};
    static const char *const ORDERS[] = {"day-first", "month-first"};
    static const char *const MARKS[] = {"point", "comma"};
    int gaps = -1, kind = -1, order = -1, mark = -1;
    if (!field_choice(ctx, map, "gaps", GAPS, LENGTH(GAPS), &gaps) ||
        !field_choice(ctx, map, "read_as", KINDS, LENGTH(KINDS), &kind) ||
        !field_choice(ctx, map, "date_order", ORDERS, LENGTH(ORDERS), &order) ||
        !field_choice(ctx, map, "decimal", MARKS, LENGTH(MARKS), &mark))
        return false;
    options->gaps_stated = gaps >= 0;
    options->gaps = gaps < 0 ? GAPS_HOLD : (GapRule)gaps;
    options->read_as = (ReadAs)(kind + 1);
    options->date_order = (DateOrder)(order + 1);
    options->decimal = mark < 0 ? MARK_UNKNOWN : mark == 0 ? MARK_POINT : MARK_COMMA;
    return true;
}

static bool read_series(Context *ctx, const Node *map, TraceOptions *options)
{
    const Node *filters = field_items(&ctx->arena, map, "series");
    for (size_t i = 0; i < node_count(filters); i++) {
        const Node *filter = node_item(filters, i);
        options->series_origin = filter->origin;
        if (!node_text(filter))
            return fail(ctx, filter->origin,
                        "series must be a label's value or LABEL=VALUE, or a list of those");
        LIST_ADD(&ctx->arena, options->series, node_text(filter));
    }
    return true;
}

/* A scalar that is kept as a node, for its origin. */
static bool read_scalar(Context *ctx, const Node *map, const char *key, const Node **scalar)
{
    const char *text = NULL;
    *scalar = node_get(map, key);
    return field_text(ctx, map, key, &text);
}

static bool read_map(Context *ctx, const Node *map, TraceOptions *options)
{
    const Node *zone;
    if (!field_check_keys(ctx, map, "trace", KEYS, LENGTH(KEYS)) ||
        !field_require(ctx, map, "file", "name the trace's file there, or with --trace") ||
        !read_scalar(ctx, map, "column", &options->column) ||
        !read_scalar(ctx, map, "from", &options->from) ||
        !read_scalar(ctx, map, "to", &options->to) || !read_scalar(ctx, map, "timezone", &zone) ||
        !field_text(ctx, map, "name", &options->name) ||
        !field_text(ctx, map, "time_column", &options->time_column) ||
        !field_bool(ctx, map, "sum", &options->sum) ||
        !field_number(ctx, map, "scale", &options->scale) ||
        !field_duration(ctx, map, "step", &options->step) || !read_choices(ctx, map, options) ||
        !read_series(ctx, map, options))
        return false;
    if (node_get(map, "step") && options->step == 0)
        return fail(ctx, node_get(map, "step")->origin, "step must be at least 1s");
    if (zone)
        options->zone = zone_load(ctx, node_text(zone), zone->origin);
    return !zone || options->zone;
}

static bool add_file(Context *ctx, const Node *path, TraceOptions options, TraceFiles *files)
{
    if (!node_text(path) || !*node_text(path))
        return fail(ctx, path->origin, "a trace must be a path, or a map with \"file\"");
    options.path = field_path(&ctx->arena, path);
    options.origin = path->origin;
    LIST_ADD(&ctx->arena, *files, options);
    return true;
}

static bool read_entry(Context *ctx, const Node *entry, TraceFiles *files)
{
    TraceOptions options = {.scale = 1};
    if (!node_is(entry, NODE_MAP))
        return add_file(ctx, entry, options, files);
    if (!read_map(ctx, entry, &options))
        return false;
    const Node *paths = field_items(&ctx->arena, entry, "file");
    for (size_t i = 0; i < node_count(paths); i++)
        if (!add_file(ctx, node_item(paths, i), options, files))
            return false;
    return true;
}

bool trace_options_read(Context *ctx, const Node *setting, TraceFiles *files)
{
    bool is_list = node_is(setting, NODE_LIST);
    size_t count = is_list ? node_count(setting) : setting != NULL;
    for (size_t i = 0; i < count; i++)
        if (!read_entry(ctx, is_list ? node_item(setting, i) : setting, files))
            return false;
    return files->count > 0 || fail(ctx, setting ? setting->origin : NOWHERE,
                                    "there is no trace; name a file of load with --trace");
}
