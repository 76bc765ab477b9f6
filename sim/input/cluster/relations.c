/* What ties kinds of pod to each other: the budgets that select them, anti-affinity and spread. */
#include "sim/base/text.h"
#include "sim/input/cluster/budget.h"
#include "sim/input/cluster/selection.h"
#include "sim/input/document/edit.h"

typedef LIST(BudgetSpec) Budgets;

/* The eviction API refuses a pod that has two budgets, as if it had one that allows nothing. */
static void forbid_evictions(Context *ctx, const Object *second, Budgets *budgets, PodKind *kind)
{
    const char *names =
        arena_printf(&ctx->arena, "%s and %s", budgets->items[kind->budget].name, second->name);
    warn(ctx, "overlapping-budgets", second->root->origin,
         "the budgets %s both select %s, so every eviction is refused; remove one", names,
         kind->name);
    kind->budget = budgets->count;
    LIST_ADD(&ctx->arena, *budgets, (BudgetSpec){names, .max_unavailable = true});
}

static void add_budget(ClusterReading *reading, const LabelIndex *index, const Object *object,
                       Budgets *budgets, BudgetSpec budget)
{
    size_t position = budgets->count;
    KindList kinds = kinds_matching(index, node_at(object->root, "spec.selector"));
    LIST_ADD(&reading->ctx->arena, *budgets, budget);
    for (size_t i = 0; i < kinds.count; i++) {
        PodKind *kind = &reading->kinds.items[kinds.items[i]];
        if (!namespaces_match(reading->kind_notes.items[kinds.items[i]].namespace,
                              object->namespace))
            continue;
        if (kind->budget == NO_BUDGET)
            kind->budget = position;
        else
            forbid_evictions(reading->ctx, object, budgets, kind);
    }
}

static bool read_budgets(ClusterReading *reading, const LabelIndex *index)
{
    Budgets budgets = {0};
    for (size_t i = 0; i < reading->catalog.objects.count; i++) {
        const Object *object = &reading->catalog.objects.items[i];
        BudgetSpec budget;
        if (!text_equal(object->kind, "PodDisruptionBudget"))
            continue;
        if (!budget_read(reading->ctx, object, &budget))
            return false;
        add_budget(reading, index, object, &budgets, budget);
    }
    reading->plan->spec.budgets = budgets.items;
    reading->plan->spec.budget_count = budgets.count;
    return true;
}

static void repel(Arena *arena, KindList *repelled, size_t a, size_t b)
{
    for (size_t i = 0; i < repelled[a].count; i++)
        if (repelled[a].items[i] == b)
            return;
    LIST_ADD(arena, repelled[a], b);
    if (a != b)
        LIST_ADD(arena, repelled[b], a);
}

static bool read_term(ClusterReading *reading, const LabelIndex *index, size_t kind,
                      const Node *term, KindList *repelled)
{
    bool by_host = text_equal(node_text(node_get(term, "topologyKey")), HOSTNAME_LABEL);
    if (!by_host || node_count(node_get(term, "namespaceSelector")) > 0 ||
        term_names_revision(term))
        warn(reading->ctx, "constraint-not-modelled", term->origin,
             "this anti-affinity of %s is %s; only a plain term on " HOSTNAME_LABEL " is modelled",
             reading->kinds.items[kind].name,
             by_host ? "simulated by its labelSelector alone" : "not simulated");
    KindSet others;
    if (!kinds_selected(index, kind, term, &others))
        return false;
    for (size_t i = 0; by_host && i < others.count; i++)
        repel(&reading->ctx->arena, repelled, kind, others.items[i]);
    return true;
}

/* Two pods cannot have one port of a node. `owners` maps each port to the kinds that use it. */
static void claim_host_ports(Arena *arena, const Node *spec, size_t kind, Node *owners,
                             KindList *repelled)
{
    const Node *containers = node_get(spec, "containers"), *network = node_get(spec, "hostNetwork");
    const char *key =
        node_is(network, NODE_BOOL) && network->number > 0 ? "containerPort" : "hostPort";
    for (size_t i = 0; i < node_count(containers); i++) {
        const Node *ports = node_get(node_item(containers, i), "ports");
        for (size_t at = 0; at < node_count(ports); at++) {
            const char *number = node_text(node_get(node_item(ports, at), key));
            const char *protocol = node_text(node_get(node_item(ports, at), "protocol"));
            if (!number || text_equal(number, "0"))
                continue;
            const char *port = arena_printf(arena, "%s/%s", number, protocol ? protocol : "TCP");
            const Node *kinds = kind_file_under(arena, owners, port, kind);
            for (size_t other = 0; other < kinds->count; other++)
                repel(arena, repelled, kind, kind_at(kinds, other));
        }
    }
}

static bool read_repulsion(ClusterReading *reading, const LabelIndex *index)
{
    Arena *arena = &reading->ctx->arena;
    KindList *repelled = ARENA_ARRAY(arena, KindList, reading->kinds.count);
    Node *port_owners = node_new_map(arena, NOWHERE);
    for (size_t kind = 0; kind < reading->kinds.count; kind++) {
        const Node *spec = node_get(reading->kind_notes.items[kind].template, "spec");
        const Node *terms = node_at(
            spec, "affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution");
        for (size_t i = 0; i < node_count(terms); i++)
            if (!read_term(reading, index, kind, node_item(terms, i), repelled))
                return false;
        claim_host_ports(arena, spec, kind, port_owners, repelled);
    }
    for (size_t kind = 0; kind < reading->kinds.count; kind++)
        reading->kinds.items[kind].repelled = (KindSet){repelled[kind].items, repelled[kind].count};
    return true;
}

bool relations_read(ClusterReading *reading)
{
    LabelIndex index = label_index(reading);
    return read_budgets(reading, &index) && read_repulsion(reading, &index) &&
           spread_read(reading, &index);
}
