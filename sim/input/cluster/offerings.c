/* From a NodePool's requirements and the catalog to its shapes of node. */
#include "sim/base/quantity.h"
#include "sim/input/cluster/karpenter.h"
#include "sim/input/cluster/shapes.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/field.h"

#include <string.h>

enum { MOST_SHAPES = 100000 };

typedef struct {
    ClusterReading *reading;
    NodePoolManifest *pool;
    Ec2Kubelet kubelet;
    Resources daemons;
    const Node *requirements; /* those that can be told from the catalog */
    const Node *own_labels;   /* a list of maps: one for each choice that the NodePool leaves */
    size_t *met;              /* by requirement: the offerings that meet it and all before it */
} OfferingList;

bool label_is_well_known(const char *key)
{
    static const char *const PREFIXES[] = {
        "karpenter.sh/",
        "karpenter.k8s.aws/",
        "karpenter.azure.com/",
        "eks.amazonaws.com/i",
        "kubernetes.io/arch",
        "kubernetes.io/os",
        "beta.kubernetes.io/",
        "node.kubernetes.io/",
        "topology.kubernetes.io/zone",
        "topology.k8s.aws/",
        "failure-domain.beta.kubernetes.io/zone",
    };
    for (size_t i = 0; i < LENGTH(PREFIXES); i++)
        if (text_after(key, PREFIXES[i]))
            return true;
    return false;
}

static bool read_eviction_threshold(Context *ctx, const Node *thresholds, Ec2Kubelet *kubelet)
{
    static const char KEY[] = "memory.available";
    const char *text = node_text(node_get(thresholds, KEY));
    Milli amount = kubelet->eviction_bytes * 1000;
    if (text && text_ends_with(text, "%")) {
        bool is_read = field_share(ctx, thresholds, KEY, &kubelet->eviction_share);

        /* 100% turns the threshold off. */
        kubelet->eviction_share = kubelet->eviction_share < 1 ? kubelet->eviction_share : 0;
        kubelet->eviction_bytes = 0;
        return is_read;
    }
    bool is_read = field_quantity(ctx, thresholds, KEY, &amount);
    kubelet->eviction_bytes = amount / 1000;
    return is_read;
}

static bool read_node_class(const ClusterReading *reading, const Node *reference,
                            Ec2Kubelet *kubelet)
{
    Context *ctx = reading->ctx;
    const Object *class = catalog_find(&reading->catalog, node_get(reference, "kind")->text, NULL,
                                       node_get(reference, "name")->text);
    const Node *spec = class ? node_get(class->root, "spec") : NULL,
               *map = node_get(spec, "kubelet");
    const char *alias = node_text(node_at(spec, "amiSelectorTerms[0].alias"));
    *kubelet = EC2_DEFAULT_KUBELET;
    kubelet->vm_memory_overhead = reading->karpenter->options.vm_memory_overhead;
    kubelet->reserves_by_pods =
        text_equal(node_text(node_get(spec, "amiFamily")), "Bottlerocket") ||
        (alias && text_after(alias, "bottlerocket@"));
    if (!field_count(ctx, map, "maxPods", 0, 100000, &kubelet->max_pods) ||
        !field_count(ctx, map, "podsPerCore", 0, 100000, &kubelet->pods_per_core) ||
        !resources_read(ctx, node_get(map, "kubeReserved"), &kubelet->kube_reserved) ||
        !resources_read(ctx, node_get(map, "systemReserved"), &kubelet->system_reserved) ||
        !read_eviction_threshold(ctx, node_get(map, "evictionHard"), kubelet))
        return false;
    if (kubelet->reserves_by_pods)
        kubelet->pods_per_core = 0;
    if (class && map && !reading->instance_types.rows.items[0].sized_by_name)
        assume(ctx, "the catalog's sizes already allow for the kubelet settings of %s",
               class->name);
    return true;
}

static const Node *text_node(Arena *arena, const char *text)
{
    return node_string(arena, NOWHERE, text);
}

static void put_all(Arena *arena, Node *labels, const Node *more)
{
    for (size_t i = 0; i < node_count(more); i++)
        node_put_entry(arena, labels, more->entries[i]);
}

static Node *row_labels(const OfferingList *list, const CatalogRow *row)
{
    Arena *arena = &list->reading->ctx->arena;
    const Node *linux = text_node(arena, "linux");
    Node *labels = node_new_map(arena, list->pool->root->origin);
    node_put(arena, labels, "kubernetes.io/os", linux);
    node_put(arena, labels, "beta.kubernetes.io/os", linux);
    node_put(arena, labels, HOSTNAME_LABEL, text_node(arena, ""));
    node_put(arena, labels, NODEPOOL_LABEL, text_node(arena, list->pool->name));
    node_put(arena, labels, CAPACITY_TYPE_LABEL,
             text_node(arena, row->spot ? "spot" : "on-demand"));
    instance_type_label(arena, &row->machine, node_get(list->pool->node_class, "group")->text,
                        labels);
    put_all(arena, labels, row->labels);
    return labels;
}

/* No type has a GPU or an accelerator unless the catalog says so. Of other labels that it does not
 * give, nothing is known. */
static bool is_in_catalog(const OfferingList *list, const char *key)
{
    const InstanceTypes *types = &list->reading->instance_types;
    if (text_equal(key, ZONE_LABEL) || strstr(key, "/instance-gpu-") ||
        strstr(key, "/instance-accelerator-"))
        return true;
    for (size_t i = 0; i < types->rows.count; i++)
        if (node_get(types->rows.items[i].labels, key))
            return true;
    for (size_t i = 0; i < types->rows.count && label_is_well_known(key); i++)
        if (node_get(row_labels(list, &types->rows.items[i]), key))
            return true;
    return false;
}

static const Node *with_each_value(Arena *arena, const Node *maps, const char *key,
                                   const Node *values)
{
    Node *product = node_new_list(arena, NOWHERE);
    for (size_t i = 0; i < maps->count; i++)
        for (size_t at = 0; at < values->count && product->count <= MOST_SHAPES; at++) {
            Node *map = node_copy(arena, node_item(maps, i));
            node_put(arena, map, key, node_item(values, at));
            node_append(arena, product, map);
        }
    return product;
}

static void require_value(Arena *arena, Node *requirements, const Entry *label)
{
    Node *requirement = node_new_map(arena, label->origin);
    Node *values = node_new_list(arena, label->origin);
    node_append(arena, values, label->value);
    node_put(arena, requirement, "key", text_node(arena, label->key));
    node_put(arena, requirement, "operator", text_node(arena, "In"));
    node_put(arena, requirement, "values", values);
    node_append(arena, requirements, requirement);
}

/* A requirement on a label of the NodePool's own gives its nodes one of the values listed. */
static void sort_requirements(OfferingList *list)
{
    Context *ctx = list->reading->ctx;
    Arena *arena = &ctx->arena;
    const NodePoolManifest *pool = list->pool;
    Node *told = node_new_list(arena, NOWHERE), *maps = node_new_list(arena, NOWHERE);
    Node *own = node_new_map(arena, NOWHERE);
    for (size_t i = 0; i < node_count(pool->labels); i++) {
        if (is_in_catalog(list, pool->labels->entries[i].key))
            require_value(arena, told, &pool->labels->entries[i]);
        else
            node_put_entry(arena, own, pool->labels->entries[i]);
    }
    node_append(arena, maps, own);
    list->own_labels = maps;
    for (size_t i = 0; i < pool->requirements->count; i++) {
        const Node *requirement = node_item(pool->requirements, i);
        const char *key = node_get(requirement, "key")->text;
        const char *test = node_get(requirement, "operator")->text;
        bool is_own = !label_is_well_known(key);
        if (is_in_catalog(list, key) || node_entry(node_item(list->own_labels, 0), key))
            node_append(arena, told, requirement);
        else if (is_own && text_equal(test, "In"))
            list->own_labels =
                with_each_value(arena, list->own_labels, key, node_get(requirement, "values"));
        else if (!is_own || !(text_equal(test, "NotIn") || text_equal(test, "DoesNotExist")))
            warn(ctx, "nodepool-field-not-modelled", requirement->origin,
                 "the requirement on %s of NodePool %s is not simulated; %s", key, pool->name,
                 is_own ? "list its values with In"
                        : "give that label as a column of cluster.instance_types");
    }
    list->requirements = told;
}

static bool is_permitted(const OfferingList *list, const Node *labels)
{
    for (size_t i = 0; i < list->requirements->count; i++) {
        Node one = {NODE_LIST, .entries = &list->requirements->entries[i], .count = 1};
        if (!labels_meet(labels, &one))
            return false;
        list->met[i]++;
    }
    return true;
}

/* AWS's provider leaves out metal and accelerated types while others remain, unless minValues may
 * need them. */
static bool is_last_resort(const NodePoolManifest *pool, const NodeShape *shape)
{
    const char *size = strchr(shape->instance_type, '.');
    for (size_t i = 0; i < pool->requirements->count; i++)
        if (node_get(node_item(pool->requirements, i), "minValues"))
            return false;
    return nodepool_is_on_aws(pool) &&
           (shape->capacity.of[RESOURCE_GPU] > 0 || (size && strstr(size, "metal")));
}

static void add_row(OfferingList *list, const CatalogRow *row, const Words *zones)
{
    ClusterReading *reading = list->reading;
    Arena *arena = &reading->ctx->arena;
    const Node *shared = row_labels(list, row);
    NodeShape shape = catalog_row_shape(row, &list->kubelet);
    shape.daemons = list->daemons;
    Offering offering = {row->type, shape.daemons,
                         .is_last_resort = is_last_resort(list->pool, &shape)};
    if (shape.allocatable.of[RESOURCE_CPU] <= 0 || shape.allocatable.of[RESOURCE_MEMORY] <= 0)
        return;
    for (size_t zone = 0; zone < (row->zone ? 1 : zones->count); zone++)
        for (size_t i = 0; i < list->own_labels->count && reading->shapes.count <= MOST_SHAPES;
             i++) {
            Node *labels = node_copy(arena, shared);
            node_put(arena, labels, ZONE_LABEL,
                     text_node(arena, row->zone ? row->zone : zones->items[zone]));
            put_all(arena, labels, node_item(list->own_labels, i));
            if (!is_permitted(list, labels))
                continue;
            shape_add(reading, shape, labels);
            LIST_ADD(arena, reading->karpenter->offerings, offering);
        }
}

static bool refuse_requirements(const OfferingList *list)
{
    ClusterReading *reading = list->reading;
    const char *name = list->pool->name;
    size_t first = 0;
    while (first < list->requirements->count && list->met[first] > 0)
        first++;
    if (first == list->requirements->count)
        return fail(reading->ctx, list->pool->root->origin,
                    "the kubelet of NodePool %s reserves all that any instance type has; lower "
                    "the reserves in its node class",
                    name);
    const Node *requirement = node_item(list->requirements, first);
    const char *key = node_get(requirement, "key")->text;
    const char *remedy = "loosen it, or add such a type to cluster.instance_types";
    if (text_equal(key, CAPACITY_TYPE_LABEL) && !reading->instance_types.has_spot)
        remedy = "for spot, give its prices in cluster.instance_types, or set "
                 "cluster.karpenter.spot_discount";
    else if (!reading->has_catalog)
        remedy = "loosen it, or list your types in cluster.instance_types; without that, hpasim "
                 "knows the c, m and r families from generation 5 to 8g";

    /* The real cloud has many more types, so `validate` must not fail a NodePool for that. */
    if (!reading->has_catalog && !reading->scenario) {
        warn(reading->ctx, "no-known-instance-type", requirement->origin,
             "no instance type that hpasim knows meets the requirement on %s of NodePool %s%s; "
             "unless that is a slip, list your types in cluster.instance_types",
             key, name, first > 0 ? " together with those before it" : "");
        reading->lacks_size = true;
        return true;
    }
    return fail(reading->ctx, requirement->origin,
                "no instance type meets the requirement on %s of NodePool %s%s; %s", key, name,
                first > 0 ? " together with those before it" : "", remedy);
}

static bool add_min_values(const OfferingList *list, size_t first)
{
    const ClusterReading *reading = list->reading;
    Arena *arena = &reading->ctx->arena;
    const Node *requirements = list->requirements;
    KarpenterPool *rules = &list->pool->rules;
    MinValues *all = ARENA_ARRAY(arena, MinValues, requirements->count);
    rules->min_values = all;
    for (size_t i = 0; i < requirements->count; i++) {
        const Node *least = node_get(node_item(requirements, i), "minValues");
        if (!least)
            continue;
        const char *key = node_get(node_item(requirements, i), "key")->text;
        Domain count;
        const Domain *values = shapes_number_values(reading, key, first, &count);
        if (count < least->number)
            return fail(reading->ctx, least->origin,
                        "minValues is %s, but the instance types of NodePool %s have only %d "
                        "of %s; lower it, or permit more types",
                        least->text, list->pool->name, count, key);
        all[rules->min_values_count++] = (MinValues){(Count)least->number, values};
    }
    return true;
}

static void note_missing_spot(const OfferingList *list)
{
    Context *ctx = list->reading->ctx;
    Node *spot = node_new_map(&ctx->arena, NOWHERE);
    node_put(&ctx->arena, spot, CAPACITY_TYPE_LABEL, text_node(&ctx->arena, "spot"));
    if (!list->reading->instance_types.has_spot && labels_may_meet(spot, list->requirements))
        assume(ctx,
               "NodePool %s permits spot, but with no spot prices all its nodes are on demand "
               "(cluster.karpenter.spot_discount)",
               list->pool->name);
}

bool offerings_add(ClusterReading *reading, NodePoolManifest *pool, const Words *zones,
                   const Resources *daemons)
{
    OfferingList list = {reading, pool, .daemons = *daemons};
    size_t first = reading->shapes.count;
    if (!read_node_class(reading, pool->node_class, &list.kubelet))
        return false;
    sort_requirements(&list);
    list.met = ARENA_ARRAY(&reading->ctx->arena, size_t, list.requirements->count);
    for (size_t i = 0; i < reading->instance_types.rows.count; i++)
        add_row(&list, &reading->instance_types.rows.items[i], zones);
    if (reading->shapes.count > MOST_SHAPES)
        return fail(reading->ctx, pool->root->origin,
                    "with NodePool %s the pools permit more than the limit of %d offerings; narrow "
                    "their requirements",
                    pool->name, MOST_SHAPES);
    if (reading->shapes.count == first)
        return refuse_requirements(&list);
    note_missing_spot(&list);
    return (!reading->has_catalog && !reading->scenario) || add_min_values(&list, first);
}
