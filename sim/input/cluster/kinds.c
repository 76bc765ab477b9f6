/* From a pod template to a PodKind: its size, the pools that admit it and how it is evicted. */
#include "sim/base/text.h"
#include "sim/input/cluster/flags.h"
#include "sim/input/cluster/reading.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/field.h"
#include "sim/input/kubernetes/pod.h"

#include <string.h>

#define ANNOTATION "cluster-autoscaler.kubernetes.io/"
#define REQUIRED "requiredDuringSchedulingIgnoredDuringExecution"
#define PREFERRED "preferredDuringSchedulingIgnoredDuringExecution"

/* What the scheduler scores a container by when it requests nothing. */
enum { STAND_IN_CPU = 100, STAND_IN_MEMORY = 200 << 20 };

/* More than any node has, yet safe to multiply by a count of pods. */
#define MOST_REQUESTED (((int64_t)1 << 43) + 1)

static const char *const UNMODELLED[] = {
    "affinity.podAffinity." REQUIRED,
    "affinity.nodeAffinity." PREFERRED,
    "nodeName",
    "resourceClaims",
    "schedulingGates",
    "runtimeClassName",
};

static void warn_unmodelled(Context *ctx, const Node *node, const char *what, const char *owner)
{
    warn(ctx, "constraint-not-modelled", node->origin,
         "%s of %s is not simulated, so its real pods may need other nodes", what, owner);
}

static bool is_gpu(const char *resource)
{
    return text_ends_with(resource, "/gpu");
}

/* Counts a container's GPUs, for which a limit alone is the request, and warns of other devices. */
static bool read_devices(Context *ctx, const Node *container, PodKind *kind)
{
    const Node *asked = node_merged(&ctx->arena, node_at(container, "resources.limits"),
                                    node_at(container, "resources.requests"));
    for (size_t i = 0; node_is(asked, NODE_MAP) && i < asked->count; i++) {
        const char *resource = asked->entries[i].key;
        Count gpus = 0;
        if (is_gpu(resource) && !field_count(ctx, asked, resource, 0, 10000, &gpus))
            return false;
        kind->requests.of[RESOURCE_GPU] += gpus;
        if (!is_gpu(resource) && !text_equal(resource, "cpu") && !text_equal(resource, "memory") &&
            node_get(node_at(container, "resources.requests"), resource))
            warn_unmodelled(ctx, node_item(asked, i),
                            arena_printf(&ctx->arena, "the %s request", resource), kind->name);
    }
    return true;
}

static bool read_requests(Context *ctx, const Node *template, PodKind *kind)
{
    PodTemplate pod;
    if (!pod_template_read(ctx, template, &pod))
        return false;
    int64_t memory = pod.scheduled_memory / 1000 + (pod.scheduled_memory % 1000 > 0);
    kind->requests.of[RESOURCE_CPU] = LESSER(pod.scheduled_cpu, MOST_REQUESTED);
    kind->requests.of[RESOURCE_MEMORY] = LESSER(memory, MOST_REQUESTED);
    kind->requests.of[RESOURCE_PODS] = 1;
    const Node *containers = node_at(template, "spec.containers");
    for (size_t i = 0; i < node_count(containers); i++)
        if (!read_devices(ctx, node_item(containers, i), kind))
            return false;
    kind->scored = kind->requests;
    for (size_t i = 0; i < pod.container_count; i++) {
        if (pod.containers[i].cpu_request == NO_QUANTITY)
            kind->scored.of[RESOURCE_CPU] += STAND_IN_CPU;
        if (pod.containers[i].memory_request == NO_QUANTITY)
            kind->scored.of[RESOURCE_MEMORY] += STAND_IN_MEMORY;
    }
    return true;
}

/* Any one term will do. An empty term matches nothing. */
static bool meets_affinity(const Node *labels, const Node *terms)
{
    for (size_t i = 0; i < node_count(terms); i++) {
        const Node *expressions = node_get(node_item(terms, i), "matchExpressions");
        if ((node_count(expressions) > 0 || node_get(node_item(terms, i), "matchFields")) &&
            labels_meet(labels, expressions))
            return true;
    }
    return !terms;
}

/* The parts of a pod's spec that decide which nodes admit it. Each may be null. */
typedef struct {
    const Node *selector, *affinity_terms, *tolerations;
} NodeDemands;

static NodeAccess access_to(const ClusterReading *reading, size_t shape, const NodeDemands *pod)
{
    const PoolNotes *pool = &reading->pool_notes.items[reading->shapes.items[shape].pool];
    const Node *labels = reading->shape_labels.items[shape];
    if (!labels_include(labels, pod->selector))
        return (NodeAccess){BARRED_BY_SELECTOR};
    if (!meets_affinity(labels, pod->affinity_terms))
        return (NodeAccess){BARRED_BY_AFFINITY};
    NodeAccess access = {ADMITTED};
    for (size_t i = 0; i < pool->taints.count; i++) {
        const Taint *taint = &pool->taints.items[i];
        if (taint_tolerated(taint, pod->tolerations))
            continue;
        if (taint->effect != EFFECT_PREFER_NO_SCHEDULE)
            return (NodeAccess){BARRED_BY_TAINT};
        access.soft_taints++;
    }
    return access;
}

static bool read_access(const ClusterReading *reading, const Node *spec, PodKind *kind)
{
    static const Taint CANDIDATE = {"DeletionCandidateOfClusterAutoscaler", "a time",
                                    EFFECT_PREFER_NO_SCHEDULE};
    const Node *terms = node_at(spec, "affinity.nodeAffinity." REQUIRED ".nodeSelectorTerms");
    NodeDemands pod = {node_get(spec, "nodeSelector"), terms, node_get(spec, "tolerations")};
    for (size_t i = 0; i < node_count(terms); i++) {
        const Node *fields = node_get(node_item(terms, i), "matchFields");
        if (fields)
            warn_unmodelled(reading->ctx, fields, "matchFields", kind->name);
        if (!labels_check_expressions(reading->ctx,
                                      node_get(node_item(terms, i), "matchExpressions")))
            return false;
    }
    NodeAccess *access = ARENA_ARRAY(&reading->ctx->arena, NodeAccess, reading->shapes.count);
    for (size_t i = 0; i < reading->shapes.count; i++)
        access[i] = access_to(reading, i, &pod);
    kind->access = access;
    kind->ignores_soft_taint = taint_tolerated(&CANDIDATE, pod.tolerations);
    return true;
}

static void warn_of_constraints(Context *ctx, const Node *spec, const char *name)
{
    for (size_t i = 0; i < LENGTH(UNMODELLED); i++) {
        const Node *constraint = node_at(spec, UNMODELLED[i]);
        if (node_count(constraint) > 0 || node_text(constraint))
            warn_unmodelled(ctx, constraint, UNMODELLED[i], name);
    }
    const Node *scheduler = node_get(spec, "schedulerName"), *volumes = node_get(spec, "volumes");
    if (scheduler && !text_equal(scheduler->text, "default-scheduler"))
        warn_unmodelled(ctx, scheduler, "schedulerName", name);
    for (size_t i = 0; i < node_count(volumes); i++)
        if (node_get(node_item(volumes, i), "persistentVolumeClaim"))
            warn_unmodelled(ctx, node_item(volumes, i), "the zone of a persistent volume", name);
}

static const Node *priority_class(const ClusterReading *reading, const char *name)
{
    const Object *named = catalog_find(&reading->catalog, "PriorityClass", NULL, name);
    return named ? named->root : name ? NULL : reading->default_priority_class;
}

bool priority_read(const ClusterReading *reading, const Node *template, PodKind *kind)
{
    static const char *const BUILT_IN[] = {"system-cluster-critical", "system-node-critical"};
    Context *ctx = reading->ctx;
    const Node *spec = node_get(template, "spec"), *stated = node_get(spec, "priorityClassName");
    const char *name = node_text(stated) && *stated->text ? stated->text : NULL;
    const Node *class = priority_class(reading, name);
    int built_in = name ? text_index(name, BUILT_IN, LENGTH(BUILT_IN)) : -1;
    if (built_in >= 0)
        kind->priority = 2000000000 + 1000 * built_in;
    else if (name && !class && !node_get(spec, "priority"))
        warn(ctx, "unknown-priority-class", stated->origin,
             "no file holds the PriorityClass %s, so its pods get priority 0; add its manifest",
             name);
    const Node *policy = node_get(class ? class : spec, "preemptionPolicy");
    kind->never_preempts = text_equal(node_text(policy), "Never");
    return field_count(ctx, class, "value", INT32_MIN, INT32_MAX, &kind->priority) &&
           field_count(ctx, spec, "priority", INT32_MIN, INT32_MAX, &kind->priority);
}

static bool has_local_storage(Arena *arena, const Node *volumes, const Node *exempt)
{
    Words safe = text_split(arena, node_text(exempt) ? exempt->text : "", ',');
    for (size_t i = 0; i < node_count(volumes); i++) {
        const Node *volume = node_item(volumes, i);
        const char *name = node_text(node_get(volume, "name"));
        bool on_disk = node_entry(volume, "emptyDir") &&
                       !text_equal(node_text(node_at(volume, "emptyDir.medium")), "Memory");
        if ((on_disk || node_get(volume, "hostPath")) &&
            (!name || text_index(name, safe.items, safe.count) < 0))
            return true;
    }
    return false;
}

static bool read_annotations(Context *ctx, const Node *template, CaKindSpec *kind)
{
    const Node *annotations = node_at(template, "metadata.annotations");
    const char *safe = node_text(node_get(annotations, ANNOTATION "safe-to-evict"));
    if (text_equal(safe, "true") || text_equal(safe, "false"))
        kind->eviction = text_equal(safe, "true") ? EVICTION_SAFE : EVICTION_UNSAFE;
    kind->local_storage =
        has_local_storage(&ctx->arena, node_at(template, "spec.volumes"),
                          node_get(annotations, ANNOTATION "safe-to-evict-local-volumes"));
    return flag_read_duration(ctx, annotations, ANNOTATION "pod-scale-up-delay",
                              &kind->scale_up_delay);
}

bool kind_add(ClusterReading *reading, const char *name, const Node *manifest, const Node *template)
{
    Context *ctx = reading->ctx;
    const Node *spec = node_get(template, "spec");
    KindNotes notes = {node_text(node_at(manifest, "metadata.namespace")), template,
                       manifest ? manifest->origin : NOWHERE};
    notes.ca.system = text_equal(notes.namespace, "kube-system");
    PodKind kind = {
        .name = name,
        .budget = NO_BUDGET,
        .newest_go_first = text_equal(node_text(node_get(manifest, "kind")), "StatefulSet"),
    };
    if (!read_requests(ctx, template, &kind) || !read_access(reading, spec, &kind) ||
        !priority_read(reading, template, &kind) || !read_annotations(ctx, template, &notes.ca))
        return false;
    warn_of_constraints(ctx, spec, name);
    LIST_ADD(&ctx->arena, reading->kinds, kind);
    LIST_ADD(&ctx->arena, reading->kind_notes, notes);
    return true;
}

const Node *kind_file_under(Arena *arena, Node *map, const char *key, size_t kind)
{
    Node *kinds = (Node *)node_get(map, key);
    if (!kinds)
        node_put(arena, map, key, kinds = node_new_list(arena, NOWHERE));
    node_append(arena, kinds, node_integer(arena, NOWHERE, (int64_t)kind));
    return kinds;
}

static void index_targets(ClusterReading *reading)
{
    Arena *arena = &reading->ctx->arena;
    reading->workloads_by_target = node_new_map(arena, NOWHERE);
    for (size_t i = 0; i < reading->inputs->workload_count; i++) {
        const Resolved *resolved = &reading->inputs->resolved[i];
        const Node *deployed =
            catalog_target(reading->inputs->workloads[i].catalog, &resolved->translation);
        const char *names[] = {
            node_text(node_at(resolved->manifest, "metadata.name")),
            node_text(node_at(deployed ? deployed : resolved->manifest, "spec.workloadRef.name")),
            resolved->translation.target_name};
        for (size_t at = 0; at < LENGTH(names); at++)
            if (names[at])
                kind_file_under(arena, reading->workloads_by_target, names[at], i);
    }
}

bool workload_is_simulated(const ClusterReading *reading, const Object *object)
{
    const Node *namesakes = node_get(reading->workloads_by_target, object->name);
    for (size_t i = 0; i < node_count(namesakes); i++)
        if (namespaces_match(reading->inputs->workloads[kind_at(namesakes, i)].namespace,
                             object->namespace))
            return true;
    return false;
}

bool workload_kinds_read(ClusterReading *reading)
{
    index_targets(reading);
    for (size_t i = 0; i < reading->inputs->workload_count; i++) {
        const Resolved *resolved = &reading->inputs->resolved[i];
        const char *name = reading->inputs->workloads[i].name;
        if (!kind_add(reading, name, resolved->manifest, resolved->template))
            return false;
        const int64_t *requests = reading->kinds.items[i].requests.of;
        if (!requests[RESOURCE_CPU] && !requests[RESOURCE_MEMORY] && !requests[RESOURCE_GPU])
            warn(reading->ctx, "pod-without-requests", reading->kind_notes.items[i].origin,
                 "the pods of %s request no cpu or memory, so only their number fills a node; %s",
                 name, resolved->template ? "set their requests" : "add the workload's manifest");
    }
    return true;
}

static bool add_daemonset(ClusterReading *reading, const Object *object)
{
    const Node *template = node_at(object->root, "spec.template");
    PodKind kind = {.name = object->name};
    if (!read_requests(reading->ctx, template, &kind) ||
        !read_access(reading, node_get(template, "spec"), &kind))
        return false;
    for (size_t i = 0; i < reading->shapes.count; i++)
        if (kind.access[i].admission == ADMITTED)
            resources_add(&reading->shapes.items[i].daemons, &kind.requests, 1);
    LIST_ADD(&reading->ctx->arena, reading->daemonsets, (DaemonSetNotes){template, kind});
    return true;
}

bool daemonsets_read(ClusterReading *reading)
{
    for (size_t i = 0; i < reading->catalog.objects.count; i++) {
        const Object *object = &reading->catalog.objects.items[i];
        if (text_equal(object->kind, "DaemonSet") && !add_daemonset(reading, object))
            return false;
    }
    for (size_t i = 0; i < reading->pools.count; i++) {
        const PoolSpec *pool = &reading->pools.items[i];
        Resource lacking = RESOURCE_CPU;
        for (size_t at = 0; at < pool->shape_count && lacking != RESOURCE_COUNT; at++)
            lacking = cluster_short_resource(&(PodKind){0},
                                             &reading->shapes.items[pool->first_shape + at]);
        if (lacking != RESOURCE_COUNT)
            return fail(reading->ctx, reading->pool_notes.items[i].entry->origin,
                        "the DaemonSets of pool %s request more %s than a node has; give it larger "
                        "nodes",
                        pool->name, resource_name(lacking));
    }
    return true;
}
