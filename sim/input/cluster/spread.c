/* Topology spread constraints and preferred pod affinity, resolved against shapes and kinds. */
#include "sim/input/cluster/selection.h"
#include "sim/input/cluster/shapes.h"
#include "sim/input/document/field.h"

#define PREFERRED "preferredDuringSchedulingIgnoredDuringExecution"

enum { MOST_WEIGHT = 100 };

typedef LIST(AffinityTerm) AffinityTerms;

typedef struct {
    ClusterReading *reading;
    const LabelIndex *index;
    LIST(const Topology *) topologies;
    AffinityTerms *terms; /* by kind */
} SpreadReading;

/* A constraint as it is written. */
typedef struct {
    const char *key;
    Count max_skew, min_domains;
    unsigned when, affinity_policy, taints_policy;
} StatedConstraint;

enum { DO_NOT_SCHEDULE, SCHEDULE_ANYWAY };
enum { HONOR, IGNORE };
static const char *const WHENS[] = {"DoNotSchedule", "ScheduleAnyway"};
static const char *const POLICIES[] = {"Honor", "Ignore"};

static const Key CONSTRAINT_ROWS[] = {
    {"topologyKey", "", AS_TEXT(StatedConstraint, key),
     .missing = "name a node label, such as " ZONE_LABEL},
    {"maxSkew", "", AS_COUNT(StatedConstraint, max_skew), .least = 1, .missing = "give 1 or more"},
    {"whenUnsatisfiable", "", AS_CHOICE(StatedConstraint, when, WHENS)},
    {"minDomains", "", AS_COUNT(StatedConstraint, min_domains), .least = 1},
    {"nodeAffinityPolicy", "", AS_CHOICE(StatedConstraint, affinity_policy, POLICIES)},
    {"nodeTaintsPolicy", "", AS_CHOICE(StatedConstraint, taints_policy, POLICIES)},
    {"labelSelector", "", KEY_MAP},
    {"matchLabelKeys", "", KEY_TEXT, .shapes = OR_LIST},
};
static const KeySet CONSTRAINT_KEYS = {"a topology spread constraint", KEY_ROWS(CONSTRAINT_ROWS)};

static const Topology *make_topology(const ClusterReading *reading, const char *key)
{
    Arena *arena = &reading->ctx->arena;
    Topology *topology = ARENA_NEW(arena, Topology);
    *topology = (Topology){key, .is_zone = text_equal(key, ZONE_LABEL)};
    if (!text_equal(key, HOSTNAME_LABEL))
        topology->domains = shapes_number_values(reading, key, 0, &topology->domain_count);
    return topology;
}

/* Every real node has a zone and a region, so where no pool states one the rule is left out rather
 * than refusing every node. Null then. */
static const Topology *find_topology(SpreadReading *spread, size_t kind, const char *key,
                                     Origin origin)
{
    ClusterReading *reading = spread->reading;
    size_t at = 0;
    while (at < spread->topologies.count && !text_equal(spread->topologies.items[at]->key, key))
        at++;
    if (at == spread->topologies.count)
        LIST_ADD(&reading->ctx->arena, spread->topologies, make_topology(reading, key));
    const Topology *topology = spread->topologies.items[at];
    if (topology->domain_count > 0 || !(topology->is_zone || text_equal(key, REGION_LABEL)))
        return topology;
    if (topology->is_zone)
        warn(reading->ctx, "spread-without-zones", origin,
             "%s is spread over zones, but no pool is in one, so that is not simulated; give the "
             "pools `zones`, as in [a, b, c]",
             reading->kinds.items[kind].name);
    return NULL;
}

static bool has_keys(const PodKind *kind, bool hard, size_t shape)
{
    for (size_t i = 0; i < kind->spread_count; i++) {
        const Domain *domains = kind->spread[i].topology->domains;
        if (kind->spread[i].hard == hard && domains && domains[shape] == NO_DOMAIN)
            return false;
    }
    return true;
}

static bool is_tainted_for(const ClusterReading *reading, size_t shape, const Node *spec)
{
    const Taints *taints = &reading->pool_notes.items[reading->shapes.items[shape].pool].taints;
    for (size_t i = 0; i < taints->count; i++)
        if (taints->items[i].effect != EFFECT_PREFER_NO_SCHEDULE &&
            !taint_tolerated(&taints->items[i], node_get(spec, "tolerations")))
            return true;
    return false;
}

static const bool *shapes_taking_part(const ClusterReading *reading, const PodKind *kind,
                                      const Node *spec, const StatedConstraint *stated)
{
    bool *takes_part = ARENA_ARRAY(&reading->ctx->arena, bool, reading->shapes.count);
    for (size_t shape = 0; shape < reading->shapes.count; shape++) {
        Admission admission = kind->access[shape].admission;
        bool matches = admission != BARRED_BY_SELECTOR && admission != BARRED_BY_AFFINITY;
        takes_part[shape] =
            has_keys(kind, stated->when == DO_NOT_SCHEDULE, shape) &&
            (stated->affinity_policy == IGNORE || matches) &&
            (stated->taints_policy == IGNORE || !is_tainted_for(reading, shape, spec));
    }
    return takes_part;
}

static void bar_shapes_without_keys(const ClusterReading *reading, PodKind *kind)
{
    NodeAccess *access =
        arena_copy(&reading->ctx->arena, kind->access, reading->shapes.count, sizeof *access);
    for (size_t shape = 0; shape < reading->shapes.count; shape++)
        if (access[shape].admission == ADMITTED && !has_keys(kind, true, shape))
            access[shape].admission = BARRED_BY_TOPOLOGY;
    kind->access = access;
}

/* Leaves `topology` null for a constraint that is left out. */
static bool read_constraint(SpreadReading *spread, size_t kind, const Node *node,
                            StatedConstraint *stated, SpreadConstraint *constraint)
{
    Context *ctx = spread->reading->ctx;
    *stated =
        (StatedConstraint){.min_domains = 1, .affinity_policy = HONOR, .taints_policy = IGNORE};
    if (!keys_read(ctx, node, &CONSTRAINT_KEYS, stated))
        return false;
    *constraint = (SpreadConstraint){
        .topology = find_topology(spread, kind, stated->key, node->origin),
        .max_skew = stated->max_skew,
        .min_domains = stated->min_domains,
        .hard = stated->when == DO_NOT_SCHEDULE,
        .same_revision = term_names_revision(node),
        .skips_cordoned = stated->taints_policy == HONOR,
    };

    /* Unlike elsewhere in Kubernetes, an empty selector counts no pod. */
    const Node *selector = node_get(node, "labelSelector");
    size_t tests = node_count(node_get(selector, "matchLabels")) +
                   node_count(node_get(selector, "matchExpressions")) +
                   node_count(node_get(node, "matchLabelKeys"));
    if (tests > 0 && !kinds_selected(spread->index, kind, node, &constraint->selected))
        return false;
    if (constraint->selected.count == 0)
        warn(ctx, "spread-selects-nothing", node->origin,
             "this constraint of %s selects no simulated pod, so it spreads nothing; give it a "
             "labelSelector with the pod's own labels",
             spread->reading->kinds.items[kind].name);
    return true;
}

static bool read_constraints(SpreadReading *spread, size_t index, const Node *spec)
{
    ClusterReading *reading = spread->reading;
    Arena *arena = &reading->ctx->arena;
    PodKind *kind = &reading->kinds.items[index];
    const Node *nodes = field_items(arena, spec, "topologySpreadConstraints");
    SpreadConstraint *constraints = ARENA_ARRAY(arena, SpreadConstraint, nodes->count);
    StatedConstraint *stated = ARENA_ARRAY(arena, StatedConstraint, nodes->count);
    kind->spread = constraints;
    for (size_t i = 0; i < nodes->count; i++) {
        size_t next = kind->spread_count;
        if (!read_constraint(spread, index, node_item(nodes, i), &stated[next], &constraints[next]))
            return false;
        constraints[next].position = i;
        kind->spread_count += constraints[next].topology != NULL;
    }
    for (size_t i = 0; i < kind->spread_count; i++) {
        constraints[i].takes_part = shapes_taking_part(reading, kind, spec, &stated[i]);
        kind->has_hard_spread |= constraints[i].hard;
    }
    if (kind->has_hard_spread)
        bar_shapes_without_keys(reading, kind);
    return true;
}

/* The term also steers the pods that it selects, towards its owner's or away from them. */
static bool read_preference(SpreadReading *spread, size_t kind, const Node *node, Count sign)
{
    Context *ctx = spread->reading->ctx;
    const Node *stated = node_get(node, "podAffinityTerm");
    const char *key = NULL;
    AffinityTerm term = {.own = true};
    if (!field_require(ctx, node, "weight", "give one from 1 to 100") ||
        !field_count(ctx, node, "weight", 1, MOST_WEIGHT, &term.weight) ||
        !field_require(ctx, node, "podAffinityTerm",
                       "put labelSelector and topologyKey under it") ||
        !field_require(ctx, stated, "topologyKey", "name a node label, such as " HOSTNAME_LABEL) ||
        !field_text(ctx, stated, "topologyKey", &key) ||
        !kinds_selected(spread->index, kind, stated, &term.selected))
        return false;
    term.weight *= sign;
    term.topology = find_topology(spread, kind, key, stated->origin);
    if (!term.topology)
        return true;
    LIST_ADD(&ctx->arena, spread->terms[kind], term);
    KindSet owner = {arena_copy(&ctx->arena, &kind, 1, sizeof kind), 1};
    for (size_t i = 0; i < term.selected.count; i++)
        LIST_ADD(&ctx->arena, spread->terms[term.selected.items[i]],
                 (AffinityTerm){term.topology, term.weight, owner});
    return true;
}

static bool read_preferences(SpreadReading *spread, size_t kind, const Node *affinity, Count sign)
{
    const Node *nodes = field_items(&spread->reading->ctx->arena, affinity, PREFERRED);
    for (size_t i = 0; i < nodes->count; i++)
        if (!read_preference(spread, kind, node_item(nodes, i), sign))
            return false;
    return true;
}

bool spread_read(ClusterReading *reading, const LabelIndex *index)
{
    SpreadReading spread = {
        reading, index,
        .terms = ARENA_ARRAY(&reading->ctx->arena, AffinityTerms, reading->kinds.count)};
    for (size_t kind = 0; kind < reading->kinds.count; kind++) {
        const Node *spec = node_get(reading->kind_notes.items[kind].template, "spec");
        if (!read_constraints(&spread, kind, spec) ||
            !read_preferences(&spread, kind, node_at(spec, "affinity.podAntiAffinity"), -1) ||
            !read_preferences(&spread, kind, node_at(spec, "affinity.podAffinity"), 1))
            return false;
    }
    for (size_t kind = 0; kind < reading->kinds.count; kind++) {
        reading->kinds.items[kind].affinity = spread.terms[kind].items;
        reading->kinds.items[kind].affinity_count = spread.terms[kind].count;
    }
    return true;
}
