#include "sim/input/cluster/instance_types.h"

#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/document/field.h"
#include "sim/input/trace/csv/preview.h"
#include "sim/scenario/cluster.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { MOST_CATALOG_ROWS = 50000 };

static const char *const COLUMNS[] = {
    "name",
    "price",
    "cpu",
    "memory",
    "pods",
    "gpus",
    "arch",
    "zone",
    "capacity_type",
    "allocatable_cpu",
    "allocatable_memory",
};

typedef struct {
    Context *ctx;
    const char *path;
    InstanceTypes *types;
    Words header;
    Node *first_rows; /* by name */
    Node *offerings;  /* the line of each */
    bool failed;
} CatalogReading;

bool resources_read(Context *ctx, const Node *map, Resources *resources)
{
    /* Far above any machine, yet safe to sum over a whole cluster. */
    static const int64_t MOST[RESOURCE_COUNT] = {100000000, (int64_t)1 << 43, 10000, 100000};
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        const char *key = resource_name(resource);
        Milli amount = NO_QUANTITY;
        if (!field_quantity(ctx, map, key, &amount))
            return false;
        if (amount == NO_QUANTITY)
            continue;
        if (resource != RESOURCE_CPU)
            amount = amount / 1000 + (amount % 1000 > 0);
        if (amount > MOST[resource])
            return fail(ctx, node_get(map, key)->origin,
                        "%s is %s, past the limit of %s; check its unit", key,
                        node_get(map, key)->text,
                        resource_format(&ctx->arena, resource, MOST[resource]));
        resources->of[resource] = amount;
    }
    return true;
}

/* A column whose name has a slash is a label. */
static bool read_header(CatalogReading *reading, const Row *row, Origin origin)
{
    Context *ctx = reading->ctx;
    Words *header = &reading->header;
    for (size_t i = 0; i < row->count; i++) {
        const char *written = arena_printf(&ctx->arena, "%s", row->cells[i]);
        bool is_label = strchr(written, '/');
        const char *name = is_label ? written : text_as_name(&ctx->arena, written, '_');
        if (text_index(name, header->items, header->count) >= 0)
            return fail(ctx, origin, "there are two columns \"%s\"; remove one", written);
        if (!is_label && text_index(name, COLUMNS, LENGTH(COLUMNS)) < 0)
            return fail(ctx, origin, "unknown column \"%s\" in the catalog of instance types; %s",
                        written, text_suggest(&ctx->arena, name, COLUMNS, LENGTH(COLUMNS)));
        LIST_ADD(&ctx->arena, *header, name);
    }
    for (size_t i = 0; i < 2; i++)
        if (text_index(COLUMNS[i], header->items, header->count) < 0)
            return fail(ctx, origin,
                        "the catalog of instance types has no column \"%s\"; begin it with a line "
                        "such as name,cpu,memory,price",
                        COLUMNS[i]);
    return true;
}

static bool read_allocatable(Context *ctx, const Node *cells, CatalogRow *row)
{
    Node *stated = node_new_map(&ctx->arena, cells->origin);
    node_put(&ctx->arena, stated, "cpu", node_get(cells, "allocatable_cpu"));
    node_put(&ctx->arena, stated, "memory", node_get(cells, "allocatable_memory"));
    row->allocatable = row->capacity;
    if (!resources_read(ctx, stated, &row->allocatable))
        return false;
    if (row->allocatable.of[RESOURCE_CPU] == 0 || row->allocatable.of[RESOURCE_MEMORY] < 1 << 20)
        return fail(
            ctx, cells->origin,
            "%s has next to no cpu or memory; give both, and memory with a unit, as in 16Gi",
            row->machine.name);
    return resources_fit(&row->allocatable, &row->capacity) ||
           fail(ctx, cells->origin, "%s has more allocatable than it has in all; lower that",
                row->machine.name);
}

static bool read_size(Context *ctx, const Node *cells, CatalogRow *row)
{
    const char *name = row->machine.name;
    bool is_known = ec2_type_find(name, &row->machine);
    row->sized_by_name = !node_get(cells, "cpu") && !node_get(cells, "memory");
    if (row->sized_by_name && !is_known)
        return fail(ctx, cells->origin,
                    "the size of %s cannot be worked out from its name, " EC2_COVERAGE
                    "; give its cpu and memory",
                    name);
    if (row->sized_by_name)
        return resources_read(ctx, cells, &row->machine.advertised);
    row->capacity.of[RESOURCE_PODS] =
        is_known ? row->machine.advertised.of[RESOURCE_PODS] : USUAL_PODS;
    if (!resources_read(ctx, cells, &row->capacity))
        return false;
    if (!is_known)
        row->machine.advertised = row->capacity;
    return read_allocatable(ctx, cells, row);
}

/* Numbers the row's type, and refuses one that says something else than an earlier row did. */
static bool file_row(CatalogReading *reading, CatalogRow row, Origin origin)
{
    Context *ctx = reading->ctx;
    Arena *arena = &ctx->arena;
    InstanceTypes *types = reading->types;
    const char *name = row.machine.name;
    const char *offering = arena_printf(arena, "%s %s%s%s", row.spot ? "spot" : "on-demand", name,
                                        row.zone ? " in " : "", row.zone ? row.zone : "");
    const Node *twin = node_get(reading->offerings, offering);
    const Node *first = node_get(reading->first_rows, name);
    const CatalogRow *earlier = first ? &types->rows.items[(size_t)first->number] : NULL;
    if (twin)
        return fail(ctx, origin, "line %d already prices %s; remove one of the two",
                    twin->origin.line, offering);
    if (earlier && (memcmp(&earlier->allocatable, &row.allocatable, sizeof row.allocatable) != 0 ||
                    !text_equal(earlier->machine.arch, row.machine.arch)))
        return fail(ctx, origin, "%s has another size or arch on line %d; make them agree", name,
                    first->origin.line);
    if (!earlier)
        node_put(arena, reading->first_rows, name,
                 node_integer(arena, origin, (int64_t)types->rows.count));
    node_put(arena, reading->offerings, offering, node_bool(arena, origin, true));
    if (row.zone && text_index(row.zone, types->zones.items, types->zones.count) < 0)
        LIST_ADD(arena, types->zones, row.zone);
    row.type = earlier ? earlier->type : types->type_count++;
    types->has_spot |= row.spot;
    LIST_ADD(arena, types->rows, row);
    return true;
}

static const char *without_currency(Arena *arena, const char *text)
{
    static const char *const SIGNS[] = {"$", "\u20AC", "\u00A3"};
    for (size_t i = 0; i < LENGTH(SIGNS); i++) {
        const char *rest = text_after(text, SIGNS[i]);
        if (rest)
            return text_trimmed(arena, rest, strlen(rest));
        if (text_ends_with(text, SIGNS[i]))
            return text_trimmed(arena, text, strlen(text) - strlen(SIGNS[i]));
    }
    return text;
}

/* A price may be as a spreadsheet writes it, such as "$0.096" or "0,096". No machine costs a
 * thousand an hour, so the mark in "1,234" or "1.234" is a decimal one. */
static bool read_price(Context *ctx, const Node *written, double *price)
{
    const char *figure = without_currency(&ctx->arena, written->text);
    CellValue cell = cell_read(figure, strchr(figure, ',') ? MARK_COMMA : MARK_POINT);
    if (cell.kind != CELL_NUMBER || cell.value < 0 || cell.percent || cell.has_multiple || cell.per)
        return fail(ctx, written->origin,
                    "price is \"%s\"; give what an hour costs, as a number of 0 or more",
                    written->text);
    *price = cell.value;
    return true;
}

static bool read_row(CatalogReading *reading, const Row *line, Origin origin)
{
    static const char *const CAPACITY_TYPES[] = {"on-demand", "spot"};
    Context *ctx = reading->ctx;
    Arena *arena = &ctx->arena;
    if (line->count > reading->header.count)
        return fail(ctx, origin, "this row has %zu cells, but there are %zu columns", line->count,
                    reading->header.count);
    if (reading->types->rows.count == MOST_CATALOG_ROWS)
        return fail(ctx, origin,
                    "more than the limit of %d offerings; leave out those that no NodePool permits",
                    MOST_CATALOG_ROWS);
    Node *cells = node_new_map(arena, origin), *labels = node_new_map(arena, origin);
    for (size_t i = 0; i < line->count; i++) {
        const char *column = reading->header.items[i];
        if (*line->cells[i])
            node_put(arena, strchr(column, '/') ? labels : cells, column,
                     node_string(arena, origin, arena_printf(arena, "%s", line->cells[i])));
    }
    CatalogRow row = {.machine.arch = "amd64", .labels = labels};
    int spot = 0;
    if (!field_require(ctx, cells, "name", "name the instance type") ||
        !field_require(ctx, cells, "price", "give what an hour of it costs") ||
        !field_text(ctx, cells, "name", &row.machine.name) || !read_size(ctx, cells, &row) ||
        !field_text(ctx, cells, "arch", &row.machine.arch) ||
        !field_text(ctx, cells, "zone", &row.zone) ||
        !field_choice(ctx, cells, "capacity_type", CAPACITY_TYPES, 2, &spot) ||
        !read_price(ctx, node_get(cells, "price"), &row.price))
        return false;
    row.spot = spot;
    return file_row(reading, row, origin);
}

static bool visit_row(void *state, const Row *row)
{
    CatalogReading *reading = state;
    Origin origin = {reading->path, row->line};
    if (row_is_comment(row) || (row->line == 1 && strncasecmp(row->cells[0], "sep=", 4) == 0))
        return true;
    reading->failed = !(reading->header.count == 0 ? read_header : read_row)(reading, row, origin);
    return !reading->failed;
}

bool instance_types_read(Context *ctx, const char *path, Origin asked, InstanceTypes *types)
{
    TextFile file;
    CatalogReading reading = {ctx, path, types, .first_rows = node_new_map(&ctx->arena, NOWHERE),
                              .offerings = node_new_map(&ctx->arena, NOWHERE)};
    *types = (InstanceTypes){0};
    if (!text_file_open(ctx, path, asked, &file))
        return false;
    Preview preview;
    bool is_read = preview_read(ctx, &ctx->arena, &file, &preview) &&
                   rows_walk(ctx, &file, (CsvSyntax){preview.separator}, visit_row, &reading);
    text_file_close(&file);
    if (!is_read || reading.failed)
        return false;
    return types->rows.count > 0 ||
           fail(ctx, (Origin){path},
                "the catalog lists no instance type; give a row for each, under a line such as "
                "name,cpu,memory,price");
}

/* Both prices are rounded so that sums are exact. Otherwise rounding errors would make one node
 * seem a hair cheaper than two of half its size, and any saving is enough for Karpenter. */
static double price_by_size(const Ec2Type *machine, Prices prices)
{
    const int64_t *has = machine->advertised.of;
    double core = ldexp(round(ldexp(prices.core, 32)), -32);
    double gib = ldexp(round(ldexp(prices.gib, 32)), -32);
    return (double)has[RESOURCE_CPU] / 1000 * core + ldexp((double)has[RESOURCE_MEMORY], -30) * gib;
}

InstanceTypes instance_types_of_ec2(Arena *arena, Prices prices)
{
    Words names = ec2_type_names(arena);
    InstanceTypes types = {.type_count = names.count};
    for (size_t i = 0; i < names.count; i++) {
        CatalogRow row = {.type = i, .sized_by_name = true};
        ec2_type_find(names.items[i], &row.machine);
        row.price = price_by_size(&row.machine, prices);
        LIST_ADD(arena, types.rows, row);
    }
    return types;
}

const CatalogRow *instance_types_row(const InstanceTypes *types, const char *name, bool spot)
{
    for (size_t i = 0; i < types->rows.count; i++)
        if (types->rows.items[i].spot == spot &&
            text_equal(types->rows.items[i].machine.name, name))
            return &types->rows.items[i];
    return NULL;
}

bool instance_types_find(const InstanceTypes *types, const char *name, Prices prices,
                         CatalogRow *row)
{
    const CatalogRow *listed = instance_types_row(types, name, false);
    if (listed) {
        *row = *listed;
        return true;
    }
    *row = (CatalogRow){.sized_by_name = true};
    bool is_known = ec2_type_find(name, &row->machine);
    row->price = price_by_size(&row->machine, prices);
    return is_known;
}

NodeShape catalog_row_shape(const CatalogRow *row, const Ec2Kubelet *kubelet)
{
    return (NodeShape){
        .instance_type = row->machine.name,
        .spot = row->spot,
        .capacity = row->sized_by_name ? ec2_capacity(&row->machine, kubelet) : row->capacity,
        .allocatable =
            row->sized_by_name ? ec2_allocatable(&row->machine, kubelet) : row->allocatable,
        .price = row->price,
    };
}

void instance_types_add_spot(Arena *arena, InstanceTypes *types, double discount)
{
    double share = ldexp(round(ldexp(1 - discount, 12)), -12);
    for (size_t i = 0, count = types->rows.count; i < count; i++) {
        CatalogRow row = types->rows.items[i];
        row.spot = true;
        row.price *= share;
        LIST_ADD(arena, types->rows, row);
    }
    types->has_spot = true;
}

static void put_label(Arena *arena, Node *labels, const char *key, const char *value)
{
    if (value)
        node_put(arena, labels, key, node_string(arena, NOWHERE, value));
}

/* An EC2 name is a category, a generation, further letters, a dot and a size. */
void instance_type_label(Arena *arena, const Ec2Type *machine, const char *domain, Node *labels)
{
    const char *name = machine->name, *dot = strchr(name, '.');
    const int64_t *has = machine->advertised.of;
    size_t letters = strspn(name, "abcdefghijklmnopqrstuvwxyz");
    size_t digits = strspn(name + letters, "0123456789");
    bool is_ec2 = dot && letters > 0 && digits > 0;
    const char *const OWN[][2] = {
        {"cpu", arena_printf(arena, "%d", (int)(has[RESOURCE_CPU] / 1000))},
        {"memory", arena_printf(arena, "%d", (int)(has[RESOURCE_MEMORY] >> 20))},
        {"gpu-count", has[RESOURCE_GPU] ? arena_printf(arena, "%d", (int)has[RESOURCE_GPU]) : NULL},
        {"category", is_ec2 ? arena_text(arena, name, letters) : NULL},
        {"generation", is_ec2 ? arena_text(arena, name + letters, digits) : NULL},
        {"family", is_ec2 ? arena_text(arena, name, (size_t)(dot - name)) : NULL},
        {"size", is_ec2 ? dot + 1 : NULL},
        {"capability-flex", !is_ec2                  ? NULL
                            : strstr(name, "-flex.") ? "true"
                                                     : "false"},
        {"cpu-manufacturer", machine->manufacturer},
        {"hypervisor", machine->manufacturer ? "nitro" : NULL},
    };
    put_label(arena, labels, INSTANCE_TYPE_LABEL, name);
    put_label(arena, labels, "beta.kubernetes.io/instance-type", name);
    put_label(arena, labels, "kubernetes.io/arch", machine->arch);
    put_label(arena, labels, "beta.kubernetes.io/arch", machine->arch);
    for (size_t i = 0; i < LENGTH(OWN); i++)
        put_label(arena, labels, arena_printf(arena, "%s/instance-%s", domain, OWN[i][0]),
                  OWN[i][1]);
}
