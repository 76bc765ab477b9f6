#include "sim/input/cluster/read.h"

#include "models/cluster_autoscaler/cluster_autoscaler.h"
#include "sim/base/text.h"
#include "sim/input/cluster/declared.h"
#include "sim/input/cluster/deployment.h"
#include "sim/input/cluster/dump.h"
#include "sim/input/cluster/flags.h"
#include "sim/input/cluster/karpenter.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/field.h"
#include "sim/scenario/reservation.h"

#include <math.h>

static const char *const SCORINGS[SCORING_COUNT] = {
    [SCORING_DEFAULT] = "default",
    [SCORING_LEAST_ALLOCATED] = "least-allocated",
    [SCORING_MOST_ALLOCATED] = "most-allocated",
    [SCORING_DEFAULT_MOST_ALLOCATED] = "default-most-allocated",
};

static const char *const SCALE_INS[SCALE_IN_COUNT] = {
    [SCALE_IN_REPLICASET] = "replicaset",
    [SCALE_IN_NEWEST] = "newest",
};

static const Key CLUSTER_ROWS[] = {
    {"pools", "Groups of nodes of one size.", SECTION(POOL_KEYS), .shapes = OR_LIST | BY_NAME},
    {"autoscaler", "The cluster autoscaler's flags, by their real names.", KEY_MAP},
    {"manifests", "Files that describe the cluster.", KEY_TEXT, .shapes = OR_LIST},
    {"release", "Of the cluster autoscaler.", KEY_TEXT},
    {"scheduler", "How nodes are scored.", AS_CHOICE(ClusterSpec, scoring, SCORINGS)},
    {"scale_in", "Which pods a scale-down removes.", AS_CHOICE(ClusterSpec, scale_in, SCALE_INS)},
    {"headroom", "Placeholder pods that keep room free.", SECTION(HEADROOM_KEYS),
     .shapes = OR_LIST},
    {"pool_defaults", "What holds for every pool.", SECTION(POOL_DEFAULT_KEYS)},
    {"karpenter", "Karpenter's flags, by their real names.", SECTION(KARPENTER_KEYS)},
    {"instance_types", "A CSV file of the machines on offer, with their prices.", KEY_TEXT},
    {"node_ready_after", "From ordering a node until it is Ready, unless its pool says.",
     KEY_DURATION},
    {"seed", "For the choices that are random.", AS_COUNT(ClusterSpec, seed)},
};
const KeySet CLUSTER_KEYS = {"cluster", KEY_ROWS(CLUSTER_ROWS)};

static bool read_listed_manifests(ClusterReading *reading, Inputs *inputs)
{
    Context *ctx = reading->ctx;
    const Node *paths = field_items(&ctx->arena, reading->cluster, "manifests");

    /* Variants share the list until one of them adds to it. */
    inputs->files.capacity = inputs->files.count;
    for (size_t i = 0; i < paths->count; i++) {
        const Node *item = node_item(paths, i);
        const char *path = field_path(&ctx->arena, item);
        if (!path)
            return fail(ctx, item->origin, "manifests holds %s; give the paths of files",
                        node_describe(&ctx->arena, item));
        if (!catalog_add_file(ctx, &reading->catalog, path, item->origin))
            return false;
        LIST_ADD(&ctx->arena, inputs->files, path);
    }
    reading->listed = reading->catalog.objects.count;
    return true;
}

static bool read_instance_types(ClusterReading *reading, Inputs *inputs)
{
    Context *ctx = reading->ctx;
    const Node *stated = node_get(reading->cluster, "instance_types");
    reading->prices = reading->scenario ? reading->scenario->prices : DEFAULT_PRICES;
    reading->has_catalog = stated != NULL;
    if (!stated)
        return true;
    const char *path = field_path(&ctx->arena, stated);
    if (!path)
        return fail(ctx, stated->origin, "instance_types is %s; give the path of a CSV file",
                    node_describe(&ctx->arena, stated));
    LIST_ADD(&ctx->arena, inputs->files, path);
    return instance_types_read(ctx, path, stated->origin, &reading->instance_types);
}

static bool take_objects(ClusterReading *reading, const Catalog *from, bool with_workloads)
{
    for (size_t i = 0; from && i < from->objects.count; i++) {
        const Object *object = &from->objects.items[i];
        bool wanted = declared_concerns_cluster(object) ||
                      (with_workloads && text_equal(object->kind, "Deployment"));
        if (wanted && !catalog_add_document(reading->ctx, &reading->catalog, object->root))
            return false;
    }
    return true;
}

/* The files on the command line come last, so that they replace what the scenario names. */
static bool gather_manifests(ClusterReading *reading, Inputs *inputs)
{
    if (!read_listed_manifests(reading, inputs))
        return false;
    for (size_t i = 0; i < inputs->workload_count; i++) {
        const Catalog *catalog = inputs->workloads[i].catalog;
        bool seen =
            catalog == inputs->shared || (i > 0 && catalog == inputs->workloads[i - 1].catalog);
        if (!seen && !take_objects(reading, catalog, false))
            return false;
    }
    if (!take_objects(reading, inputs->shared, true))
        return false;
    for (size_t i = 0; i < reading->catalog.objects.count; i++) {
        const Object *object = &reading->catalog.objects.items[i];
        if (text_equal(object->kind, "PriorityClass") &&
            text_equal(node_text(node_get(object->root, "globalDefault")), "true"))
            reading->default_priority_class = object->root;
    }
    return true;
}

/* With no replica of the autoscaler, the pools keep their bounds but nothing acts on them. */
static void heed_stopped_autoscaler(ClusterReading *reading)
{
    const Node *replicas =
        node_at(deployment_find(&reading->ctx->arena, &reading->catalog).root, "spec.replicas");
    if (!text_equal(node_text(replicas), "0"))
        return;
    warn(reading->ctx, "autoscaler-stopped", replicas->origin,
         "the autoscaler has 0 replicas, so no pool is autoscaled until an event enables one");
    for (size_t i = 0; i < reading->pools.count; i++)
        if (!run_by_karpenter(&reading->pools.items[i]))
            reading->pools.items[i].bounds.autoscaled = false;
}

static void warn_of_pools(const ClusterReading *reading)
{
    const ClusterSpec *spec = &reading->plan->spec;
    size_t priced = 0, unpriced = 0, ranked = 0;
    bool by_priority = false;
    for (size_t i = 0; i < spec->pool_count; i++) {
        bool has_price = !isnan(spec->shapes[spec->pools[i].first_shape].price);
        priced += has_price;
        unpriced = has_price ? unpriced : i;
        ranked +=
            !run_by_karpenter(&spec->pools[i]) && reading->ca->pools[i].priority != NO_PRIORITY;
    }
    for (size_t i = 0; i < reading->ca->flags.expanders.count; i++)
        by_priority |= reading->ca->flags.expanders.items[i] == EXPANDER_PRIORITY;
    Origin origin = reading->pool_notes.items[unpriced].entry->origin;
    if (priced > 0 && priced < spec->pool_count && !reading->lacks_size)
        warn(reading->ctx, "pool-without-price", origin,
             "pool %s has no price, so the cluster's cost is unknown; give one, even 0",
             spec->pools[unpriced].name);
    if (spec->pool_count - reading->nodepool_names.count > 1 && by_priority != (ranked > 0))
        warn(reading->ctx, "priority-expander", reading->pool_notes.items[0].entry->origin, "%s",
             by_priority
                 ? "no pool has a priority for the priority expander; give each one, or add "
                   "the expander's ConfigMap"
                 : "the pools' priorities have no effect; set the autoscaler's expander to "
                   "priority");
}

static void warn_of_misfits(const ClusterReading *reading)
{
    const ClusterSpec *spec = &reading->plan->spec;
    for (size_t i = 0; i < spec->kind_count; i++) {
        const char *why = cluster_describe_misfit(&reading->ctx->arena, spec, i);
        if (why)
            warn(reading->ctx, "pod-fits-no-pool", reading->kind_notes.items[i].origin,
                 "a pod of %s fits no pool and stays Pending: %s", spec->kinds[i].name, why);
    }
}

static bool read_pods(ClusterReading *reading)
{
    ClusterPlan *plan = reading->plan;
    if (!daemonsets_read(reading) || !workload_kinds_read(reading) || !fillers_read(reading) ||
        !dump_read_background(reading) || !relations_read(reading) || !karpenter_read_pods(reading))
        return false;
    CaKindSpec *settings = ARENA_ARRAY(&reading->ctx->arena, CaKindSpec, reading->kinds.count);
    for (size_t i = 0; i < reading->kinds.count; i++)
        settings[i] = reading->kind_notes.items[i].ca;
    reading->ca->kinds = settings;
    plan->spec.kinds = reading->kinds.items;
    plan->spec.kind_count = reading->kinds.count;
    plan->fillers = reading->fillers.items;
    plan->filler_count = reading->fillers.count;
    warn_of_misfits(reading);
    return true;
}

/* Numbers the instance types: those of the catalog in its order, and then those of other pools. */
static void list_instance_types(const ClusterReading *reading)
{
    Arena *arena = &reading->ctx->arena;
    const InstanceTypes *catalog = &reading->instance_types;
    ClusterPlan *plan = reading->plan;
    size_t *types = ARENA_ARRAY(arena, size_t, reading->shapes.count);
    Node *numbers = node_new_map(arena, NOWHERE);
    for (size_t i = 0; i < catalog->rows.count; i++)
        node_put(arena, numbers, catalog->rows.items[i].machine.name,
                 node_integer(arena, NOWHERE, (int64_t)catalog->rows.items[i].type));
    for (size_t i = 0; i < reading->shapes.count; i++) {
        const char *name = reading->shapes.items[i].instance_type;
        if (name && !node_get(numbers, name))
            node_put(arena, numbers, name, node_integer(arena, NOWHERE, (int64_t)numbers->count));
        types[i] = name ? (size_t)node_get(numbers, name)->number : NO_INSTANCE_TYPE;
    }
    plan->instance_types = node_keys(arena, numbers).items;
    plan->instance_type_count = numbers->count;
    plan->catalog_type_count = reading->has_catalog ? catalog->type_count : 0;
    plan->shape_types = types;
}

/* Puts the pools in the plan, once all are read. */
static bool finish_pools(ClusterReading *reading)
{
    ClusterSpec *spec = &reading->plan->spec;
    spec->pools = reading->pools.items;
    spec->pool_count = reading->pools.count;
    spec->shapes = reading->shapes.items;
    spec->shape_count = reading->shapes.count;
    spec->zones = reading->zones.items;
    spec->zone_count = (Domain)reading->zones.count;
    CaPoolSpec *settings = ARENA_ARRAY(&reading->ctx->arena, CaPoolSpec, spec->pool_count);
    for (size_t i = 0; i < spec->pool_count; i++)
        settings[i] = reading->pool_notes.items[i].ca;
    reading->ca->pools = settings;
    list_instance_types(reading);
    if (!deployment_read_priorities(reading->ctx, &reading->catalog, spec->pools, settings,
                                    spec->pool_count))
        return false;
    if (spec->pool_count > 0)
        warn_of_pools(reading);
    return true;
}

static bool cluster_autoscaler_scales_a_pool(const ClusterReading *reading)
{
    for (size_t i = 0; i < reading->pools.count; i++)
        if (!run_by_karpenter(&reading->pools.items[i]) &&
            reading->pool_notes.items[i].bounds.autoscaled)
            return true;
    return false;
}

static bool read_pools(Context *ctx, Inputs *inputs, const Scenario *scenario,
                       ClusterReading *reading)
{
    const Node *cluster = node_get(inputs->scenario, "cluster");
    ClusterPlan *plan = ARENA_NEW(&ctx->arena, ClusterPlan);
    CaSpec *ca = ARENA_NEW(&ctx->arena, CaSpec);
    *reading = (ClusterReading){ctx, inputs, scenario, cluster, .plan = plan, .ca = ca};
    plan->spec.autoscalers[plan->spec.autoscaler_count++] =
        (NodeAutoscalerSpec){&CLUSTER_AUTOSCALER, ca};
    if (!keys_read(ctx, cluster, &CLUSTER_KEYS, &plan->spec) ||
        !gather_manifests(reading, inputs) || !flags_read(ctx, cluster, &reading->catalog, ca) ||
        !read_instance_types(reading, inputs) || !karpenter_read(reading) || !pools_read(reading) ||
        !karpenter_add_pools(reading))
        return false;
    heed_stopped_autoscaler(reading);
    if (reading->nodepool_names.count > 0 && !cluster_autoscaler_scales_a_pool(reading))
        context_retract(ctx, RELEASE_ASSUMPTION);
    plan->row_period = ca->flags.scan_interval;
    return finish_pools(reading);
}

static const Node *first_pool_event(Arena *arena, const Node *scenario)
{
    const Node *events = field_items(arena, scenario, "events");
    for (size_t i = 0; i < events->count; i++) {
        const EventType *type = event_type(node_item(events, i));
        if (type && type->subject == ON_POOL)
            return node_item(events, i);
    }
    return NULL;
}

static void warn_of_idle_autoscaler(Context *ctx, const Inputs *inputs)
{
    const Node *autoscaler = deployment_find(&ctx->arena, inputs->shared).root;
    if (autoscaler)
        warn(
            ctx, "autoscaler-without-pools", autoscaler->origin,
            "no file names a pool for this autoscaler, so nodes are not simulated; list them under "
            "cluster.pools");
}

static bool holds_nodepool(const Catalog *catalog)
{
    for (size_t i = 0; catalog && i < catalog->objects.count; i++)
        if (nodepool_is(&catalog->objects.items[i]))
            return true;
    return false;
}

static bool names_nodepool(const Inputs *inputs)
{
    for (size_t i = 0; i < inputs->workload_count; i++) {
        const Catalog *catalog = inputs->workloads[i].catalog;
        if ((i == 0 || catalog != inputs->workloads[i - 1].catalog) && holds_nodepool(catalog))
            return true;
    }
    return holds_nodepool(inputs->shared);
}

bool cluster_read(Context *ctx, Inputs *inputs, const Timetable *timetable, Scenario *scenario)
{
    bool is_stated = node_get(inputs->scenario, "cluster");
    if (!is_stated && !inputs->declares_no_nodes && !names_nodepool(inputs)) {
        const Node *pools = declared_pools(ctx, inputs->shared);
        if (!pools)
            return false;
        inputs->declares_no_nodes = pools->count == 0;
        if (inputs->declares_no_nodes)
            warn_of_idle_autoscaler(ctx, inputs);
    }
    if (!is_stated && inputs->declares_no_nodes) {
        const Node *event = first_pool_event(&ctx->arena, inputs->scenario);
        return !event || fail(ctx, event->origin,
                              "the event is about nodes, but there is no cluster; add `cluster`");
    }
    ClusterReading reading;
    if (!read_pools(ctx, inputs, scenario, &reading) || !read_pods(&reading) ||
        !pool_events_read(&reading, timetable) || !karpenter_check_events(&reading))
        return false;
    scenario->cluster = reading.plan;
    return true;
}

bool cluster_hand_over(Context *ctx, const Inputs *baseline, Inputs *rival)
{
    Inputs copy = *baseline;
    ClusterReading reading = {ctx, &copy, NULL, node_get(copy.scenario, "cluster")};
    if (!holds_nodepool(rival->shared))
        return true;
    if (!gather_manifests(&reading, &copy))
        return false;
    if (!holds_nodepool(&reading.catalog))
        rival->scenario = node_with(ctx, rival->scenario, "cluster.karpenter.takes_over",
                                    node_bool(&ctx->arena, NOWHERE, true));
    return rival->scenario != NULL;
}

static bool came_from(const Catalog *catalog, const Object *object)
{
    const Object *own = catalog ? catalog_find(catalog, object->kind, NULL, object->name) : NULL;
    return own && own->root == object->root;
}

/* Only that catalog knows the chart or overlay that rendered the object. */
static const Catalog *first_catalog_of(const ClusterReading *reading, const Object *object)
{
    const Inputs *inputs = reading->inputs;
    if (came_from(inputs->shared, object))
        return inputs->shared;
    for (size_t i = 0; i < inputs->workload_count; i++)
        if (came_from(inputs->workloads[i].catalog, object))
            return inputs->workloads[i].catalog;
    return arena_copy(&reading->ctx->arena, &reading->catalog, 1, sizeof reading->catalog);
}

bool cluster_nodepools(Context *ctx, const Inputs *inputs, EditedNodePools *pools)
{
    Inputs copy = *inputs;
    ClusterReading reading = {ctx, &copy, NULL, node_get(copy.scenario, "cluster")};
    *pools = (EditedNodePools){0};
    if (!gather_manifests(&reading, &copy))
        return false;
    NodePoolObjects objects = karpenter_list_nodepools(&reading);
    for (size_t i = 0; i < objects.count; i++) {
        const Object *object = objects.items[i];
        EditedNodePool pool = {object->name, first_catalog_of(&reading, object), object->root,
                               karpenter_edited_nodepool(&reading, object)};
        if (!pool.edited)
            return false;
        LIST_ADD(&ctx->arena, *pools, pool);
    }
    return true;
}

bool cluster_outline(Context *ctx, Inputs *inputs, const ClusterPlan **plan)
{
    ClusterReading reading;
    *plan = NULL;
    if (!read_pools(ctx, inputs, NULL, &reading))
        return false;
    if (reading.pools.count == 0 || reading.lacks_size)
        return true;
    if (!read_pods(&reading))
        return false;
    if (!first_pool_event(&ctx->arena, inputs->scenario))
        *plan = reading.plan;
    return true;
}
