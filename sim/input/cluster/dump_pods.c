/* The Pods of a list: what they take of each node, ask of nodes, and add to the background. */
#include "sim/base/format.h"
#include "sim/input/cluster/dump.h"
#include "sim/input/document/edit.h"
#include "sim/input/kubernetes/pod.h"

#include <string.h>

#define REQUIRED_TERMS                                                                             \
    "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"

/* The name of the node that a Pod takes room on; or null. */
static const char *node_of(const Object *object)
{
    if (!text_equal(object->kind, "Pod"))
        return NULL;
    const char *phase = node_text(node_at(object->root, "status.phase"));
    bool is_over = text_equal(phase, "Succeeded") || text_equal(phase, "Failed") ||
                   node_at(object->root, "metadata.deletionTimestamp");
    return is_over ? NULL : node_text(node_at(object->root, "spec.nodeName"));
}

/* What made the pod, with a ReplicaSet taken for its Deployment. Its kind is null for none. */
static Object owner_of(Arena *arena, const Object *pod)
{
    const Node *reference = node_at(pod->root, "metadata.ownerReferences[0]");
    const char *name = node_text(node_get(reference, "name"));
    Object owner = {node_text(node_get(reference, "kind")), name ? name : pod->name,
                    pod->namespace};
    const char *hash = strrchr(owner.name, '-');
    if (hash && text_equal(owner.kind, "ReplicaSet")) {
        owner.kind = "Deployment";
        owner.name = arena_text(arena, owner.name, (size_t)(hash - owner.name));
    }
    return owner;
}

/* A static pod's owner is its Node. */
static bool goes_with_its_node(const Object *owner)
{
    return text_equal(owner->kind, "DaemonSet") || text_equal(owner->kind, "Node");
}

bool dump_sum_daemons(Context *ctx, const Catalog *catalog, const Node *positions, Resources *sums)
{
    for (size_t i = 0; i < catalog->objects.count; i++) {
        const Object *object = &catalog->objects.items[i];
        const char *node = node_of(object);
        const Node *position = node ? node_get(positions, node) : NULL;
        if (!position)
            continue;
        Object owner = owner_of(&ctx->arena, object);
        PodTemplate pod;
        if (!goes_with_its_node(&owner) ||
            catalog_find(catalog, "DaemonSet", owner.namespace, owner.name))
            continue;
        if (!pod_template_read(ctx, object->root, &pod))
            return false;
        Resources requests = {
            {[RESOURCE_CPU] = LESSER(pod.scheduled_cpu, INT32_MAX),
             [RESOURCE_MEMORY] = LESSER(pod.scheduled_memory / 1000, (int64_t)1 << 43),
             [RESOURCE_PODS] = 1}};
        resources_add(&sums[(size_t)position->number], &requests, 1);
    }
    return true;
}

static void note_selected_keys(Arena *arena, const Node *pod, Node *keys)
{
    const Node *selector = node_at(pod, "spec.nodeSelector"), *terms = node_at(pod, REQUIRED_TERMS);
    for (size_t i = 0; node_is(selector, NODE_MAP) && i < selector->count; i++)
        node_put_entry(arena, keys, selector->entries[i]);
    for (size_t i = 0; i < node_count(terms); i++) {
        const Node *expressions = node_get(node_item(terms, i), "matchExpressions");
        for (size_t at = 0; at < node_count(expressions); at++) {
            const Node *key = node_get(node_item(expressions, at), "key");
            if (node_text(key))
                node_put(arena, keys, key->text, key);
        }
    }
}

const Node *dump_selected_keys(Arena *arena, const Catalog *catalog)
{
    Node *keys = node_new_map(arena, NOWHERE);
    for (size_t i = 0; i < catalog->objects.count; i++) {
        const Object *pod = &catalog->objects.items[i];
        if (node_of(pod) && !text_equal(owner_of(arena, pod).kind, "DaemonSet"))
            note_selected_keys(arena, pod->root, keys);
    }
    return keys;
}

/* Its pods are on the cluster already, as a workload's or as those of a listed manifest. */
static bool is_accounted_for(const ClusterReading *reading, const Object *owner)
{
    const Object *manifest =
        owner->kind ? catalog_find(&reading->catalog, owner->kind, owner->namespace, owner->name)
                    : NULL;
    return goes_with_its_node(owner) || workload_is_simulated(reading, owner) ||
           (manifest && catalog_is_workload(manifest->kind) &&
            manifest < reading->catalog.objects.items + reading->listed);
}

static bool is_admitted_anywhere(const ClusterReading *reading, const PodKind *kind)
{
    for (size_t i = 0; i < reading->shapes.count; i++)
        if (kind->access[i].admission == ADMITTED)
            return true;
    return false;
}

/* A running pod had a node, even if it asks for one by name or for labels that no pool has now. */
static bool add_kind(ClusterReading *reading, const char *name, const Node *pod)
{
    Arena *arena = &reading->ctx->arena;
    if (!kind_add(reading, name, pod, pod))
        return false;
    if (is_admitted_anywhere(reading, &reading->kinds.items[reading->kinds.count - 1]))
        return true;
    reading->kinds.count--;
    reading->kind_notes.count--;
    Node *spec = node_copy(arena, node_without(arena, node_get(pod, "spec"), "nodeSelector"));
    if (node_is(node_get(spec, "affinity"), NODE_MAP))
        node_put(arena, spec, "affinity",
                 node_without(arena, node_get(spec, "affinity"), "nodeAffinity"));
    Node *untied = node_copy(arena, pod);
    node_put(arena, untied, "spec", spec);
    return kind_add(reading, name, untied, untied);
}

/* The scheduler places the pod anew. What it cannot model of these pods is not worth a warning
 * each, as nobody chose them for the simulation. */
static bool add_owner(ClusterReading *reading, const Object *pod, const Object *owner,
                      const char *name)
{
    Context *ctx = reading->ctx;
    Checkpoint mark = context_mark(ctx);
    if (!add_kind(reading, name, pod->root))
        return false;
    context_rewind(ctx, mark);
    size_t kind = reading->kinds.count - 1;
    CaKindSpec *settings = &reading->kind_notes.items[kind].ca;
    if (!owner->kind && settings->eviction == EVICTION_UNSTATED)
        settings->eviction = EVICTION_UNSAFE;
    LIST_ADD(&ctx->arena, reading->fillers, (Filler){0, reading->kinds.items[kind].priority < 0});
    return true;
}

bool dump_read_background(ClusterReading *reading)
{
    Arena *arena = &reading->ctx->arena;
    Node *fillers = node_new_map(arena, NOWHERE);
    double pods = 0;
    for (size_t i = 0; i < reading->catalog.objects.count; i++) {
        const Object *pod = &reading->catalog.objects.items[i];
        if (!node_of(pod) ||
            !dump_is_machine(catalog_find(&reading->catalog, "Node", NULL, node_of(pod))))
            continue;
        Object owner = owner_of(arena, pod);
        const char *name =
            arena_printf(arena, "%s/%s", owner.namespace ? owner.namespace : "default", owner.name);
        if (!node_get(fillers, name)) {
            bool is_skipped = is_accounted_for(reading, &owner);
            node_put(
                arena, fillers, name,
                node_integer(arena, NOWHERE, is_skipped ? -1 : (int64_t)reading->fillers.count));
            if (!is_skipped && !add_owner(reading, pod, &owner, name))
                return false;
        }
        double filler = node_get(fillers, name)->number;
        if (filler >= 0)
            reading->fillers.items[(size_t)filler].replicas++;
        pods += filler >= 0;
    }
    if (pods > 0)
        assume(reading->ctx,
               "the %s listed beside the simulated workloads stay as background, and are scheduled "
               "anew",
               format_count(arena, pods, "pod"));
    return true;
}
