#include "sim/input/admission.h"

#include "sim/base/text.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/field.h"
#include "sim/input/kubernetes/pod.h"

/* The four resources of a proxy, in this order wherever they are listed. */
static const char *const PROXY_PATHS[] = {"resources.requests.cpu", "resources.requests.memory",
                                          "resources.limits.cpu", "resources.limits.memory"};

static const char *const CONTAINER_LISTS[] = {"containers", "initContainers"};

typedef struct {
    const char *mesh, *container;
    /* Given the `metadata` of the pod and of its namespace: the setting that turns injection on. */
    const Node *(*enabled_by)(const Node *pod, const Node *namespace);
    const char *spared[4]; /* the namespaces that it leaves alone */
    const char *yields_to; /* another mesh's proxy, beside which it is not injected; or null */
    const char *annotations[LENGTH(PROXY_PATHS)];
    bool inherits; /* the namespace's annotations hold where the pod has none */
    const char *defaults[LENGTH(PROXY_PATHS)]; /* any one annotation replaces all of them */
} Injector;

static const Node *label(const Node *metadata, const char *key)
{
    return node_get(node_get(metadata, "labels"), key);
}

static const Node *annotation(const Node *metadata, const char *key)
{
    return node_get(node_get(metadata, "annotations"), key);
}

static bool says(const Node *node, const char *text)
{
    return text_equal(node_text(node), text);
}

/* The old annotation can only opt out: the webhook is chosen by labels. */
static const Node *istio_enabled_by(const Node *pod, const Node *namespace)
{
    const Node *own = label(pod, "sidecar.istio.io/inject");
    const Node *shared = label(namespace, "istio-injection");
    if (says(own ? own : annotation(pod, "sidecar.istio.io/inject"), "false") ||
        (shared && !says(shared, "enabled")))
        return NULL;
    const Node *const reasons[] = {says(own, "true") ? own : NULL, shared,
                                   label(pod, "istio.io/rev"), label(namespace, "istio.io/rev")};
    for (size_t i = 0; i < LENGTH(reasons); i++)
        if (reasons[i])
            return reasons[i];
    return NULL;
}

static bool linkerd_enables(const Node *setting)
{
    return says(setting, "enabled") || says(setting, "ingress");
}

/* A value that it does not know turns injection off, on the pod or on the namespace. */
static const Node *linkerd_enabled_by(const Node *pod, const Node *namespace)
{
    const Node *own = annotation(pod, "linkerd.io/inject");
    const Node *shared = annotation(namespace, "linkerd.io/inject");
    bool is_valid =
        !shared || says(shared, "") || says(shared, "disabled") || linkerd_enables(shared);
    if (!is_valid || says(label(namespace, "config.linkerd.io/admission-webhooks"), "disabled"))
        return NULL;
    const Node *setting = own && !says(own, "") ? own : shared;
    return linkerd_enables(setting) ? setting : NULL;
}

static const Injector INJECTORS[] = {
    {"Istio",
     "istio-proxy",
     istio_enabled_by,
     {"kube-system", "kube-public", "kube-node-lease", "local-path-storage"},
     NULL,
     {"sidecar.istio.io/proxyCPU", "sidecar.istio.io/proxyMemory", "sidecar.istio.io/proxyCPULimit",
      "sidecar.istio.io/proxyMemoryLimit"},
     .defaults = {"100m", "128Mi", "2", "1Gi"}},
    {"Linkerd",
     "linkerd-proxy",
     linkerd_enabled_by,
     {"kube-system", "cert-manager"},
     "istio-proxy",
     {"config.linkerd.io/proxy-cpu-request", "config.linkerd.io/proxy-memory-request",
      "config.linkerd.io/proxy-cpu-limit", "config.linkerd.io/proxy-memory-limit"},
     .inherits = true},
};

/* What `written` states, if it is not null, goes before the annotations and the defaults. */
static const Node *make_proxy(Context *ctx, const Injector *injector, const Node *pod,
                              const Node *namespace, const Node *written, Origin origin)
{
    Arena *arena = &ctx->arena;
    const Node *values[LENGTH(PROXY_PATHS)], *stated = NULL;
    for (size_t i = 0; i < LENGTH(values); i++) {
        values[i] = annotation(pod, injector->annotations[i]);
        if (!values[i] && injector->inherits)
            values[i] = annotation(namespace, injector->annotations[i]);
        stated = stated ? stated : values[i];
    }
    Node *bare = node_new_map(arena, stated ? stated->origin : origin);
    node_put(arena, bare, "name", node_string(arena, origin, injector->container));
    const Node *proxy = bare;
    for (size_t i = 0; i < LENGTH(values) && proxy; i++) {
        if (!stated && injector->defaults[i])
            values[i] = node_string(arena, origin, injector->defaults[i]);
        if (node_at(written, PROXY_PATHS[i]))
            values[i] = node_at(written, PROXY_PATHS[i]);
        if (values[i])
            proxy = node_with(ctx, proxy, PROXY_PATHS[i], values[i]);
    }
    const char *cpu = node_text(values[0] ? values[0] : values[2]);
    assume(ctx, "%s injects %s into the pods, with %s (%s)", injector->mesh, injector->container,
           cpu ? arena_printf(arena, "a CPU request of %s", cpu) : "no CPU request",
           injector->annotations[0]);
    return proxy;
}

static bool spares(const Injector *injector, const char *namespace)
{
    for (size_t i = 0; namespace && i < LENGTH(injector->spared); i++)
        if (text_equal(namespace, injector->spared[i]))
            return true;
    return false;
}

static const Node *container_named(const Node *spec, const char *name)
{
    for (size_t i = 0; name && i < LENGTH(CONTAINER_LISTS); i++)
        for (size_t j = 0; j < node_count(node_get(spec, CONTAINER_LISTS[i])); j++)
            if (says(node_get(node_item(node_get(spec, CONTAINER_LISTS[i]), j), "name"), name))
                return node_item(node_get(spec, CONTAINER_LISTS[i]), j);
    return NULL;
}

static void remove_item(Arena *arena, Node *map, const char *key, const Node *item)
{
    const Node *list = node_get(map, key);
    if (!node_is(list, NODE_LIST))
        return;
    Node *rest = node_new_list(arena, list->origin);
    for (size_t i = 0; i < list->count; i++)
        if (node_item(list, i) != item)
            node_append(arena, rest, node_item(list, i));
    node_put(arena, map, key, rest);
}

/* A proxy that is written out stays as it is, unless its image is `auto`: then it only overrides
 * parts of the injected one. */
static void inject(Context *ctx, const Injector *injector, const Node *pod, const Node *namespace,
                   Node *spec)
{
    const Node *reason = injector->enabled_by(pod, namespace);
    const Node *written = container_named(spec, injector->container);
    if (!reason || says(node_get(spec, "hostNetwork"), "true") ||
        container_named(spec, injector->yields_to) ||
        (written && !says(node_get(written, "image"), "auto")))
        return;
    for (size_t i = 0; written && i < LENGTH(CONTAINER_LISTS); i++)
        remove_item(&ctx->arena, spec, CONTAINER_LISTS[i], written);
    Node *containers = node_copy(&ctx->arena, field_items(&ctx->arena, spec, "containers"));
    node_append(&ctx->arena, containers,
                make_proxy(ctx, injector, pod, namespace, written, reason->origin));
    node_put(&ctx->arena, spec, "containers", containers);
}

/* The API server fills in a LimitRange's missing defaults from the fields after them. */
static const Node *range_default(const Node *item, const char *resource, bool is_request)
{
    static const char *const SOURCES[] = {"defaultRequest", "default", "max", "min"};
    for (size_t i = is_request ? 0 : 1; i < (is_request ? 4U : 3U); i++)
        if (node_get(node_get(item, SOURCES[i]), resource))
            return node_get(node_get(item, SOURCES[i]), resource);
    return NULL;
}

/* A limit that the container states has become its request before a LimitRange sees it. */
static const Node *with_defaults(Context *ctx, const Object *range, const Node *item,
                                 const Node *container)
{
    static const char *const RESOURCES[] = {"cpu", "memory"};
    for (size_t i = 0; i < LENGTH(RESOURCES) && node_is(container, NODE_MAP); i++) {
        const char *requests = PROXY_PATHS[i], *limits = PROXY_PATHS[2 + i];
        const Node *request = range_default(item, RESOURCES[i], true);
        const Node *limit = range_default(item, RESOURCES[i], false);
        if (node_at(container, limits))
            continue;
        if (node_text(request) && !node_at(container, requests)) {
            assume(ctx, "the LimitRange %s gives a %s request of %s to containers that state none",
                   range->name, RESOURCES[i], request->text);
            container = node_with(ctx, container, requests, request);
        }
        if (limit && container)
            container = node_with(ctx, container, limits, limit);
    }
    return container;
}

static void apply_range(Context *ctx, const Object *range, Node *spec)
{
    Arena *arena = &ctx->arena;
    const Node *items = field_items(arena, node_get(range->root, "spec"), "limits");
    for (size_t i = 0; i < items->count; i++) {
        const Node *item = node_item(items, i);
        for (size_t j = 0; j < LENGTH(CONTAINER_LISTS) && says(node_get(item, "type"), "Container");
             j++) {
            const Node *stated = field_items(arena, spec, CONTAINER_LISTS[j]);
            Node *admitted = node_new_list(arena, stated->origin);
            for (size_t k = 0; k < stated->count; k++)
                node_append(arena, admitted, with_defaults(ctx, range, item, node_item(stated, k)));
            if (stated->count > 0)
                node_put(arena, spec, CONTAINER_LISTS[j], admitted);
        }
    }
}

/* An override may shrink the application's request, which must not make it look like a sidecar. */
static const Node *with_application_named(Context *ctx, const Node *template, const Node *deployed)
{
    const Node *name = node_get(pod_application(deployed), "name");
    if (!name || node_equal(name, node_get(pod_application(template), "name")))
        return template;
    const Node *named =
        node_with(ctx, template, "metadata.annotations.\"" DEFAULT_CONTAINER "\"", name);
    return named ? named : template;
}

const Node *admitted_template(Context *ctx, const Catalog *catalog, const Node *manifest,
                              const Node *deployed)
{
    Arena *arena = &ctx->arena;
    const Node *stated = catalog_pod_template(catalog, manifest);
    if (!node_is(node_get(stated, "spec"), NODE_MAP))
        return stated;
    const char *name = node_text(node_at(manifest, "metadata.namespace"));
    const Object *namespace = catalog_find(catalog, "Namespace", NULL, name);
    Node *spec = node_copy(arena, node_get(stated, "spec"));
    for (size_t i = 0; i < LENGTH(INJECTORS); i++)
        if (!spares(&INJECTORS[i], name))
            inject(ctx, &INJECTORS[i], node_get(stated, "metadata"),
                   namespace ? node_get(namespace->root, "metadata") : NULL, spec);

    const Object *range;
    for (size_t i = 0; (range = catalog_of_kind(catalog, "LimitRange", i)); i++)
        if (!name || !range->namespace || text_equal(name, range->namespace))
            apply_range(ctx, range, spec);

    Node *template = node_copy(arena, stated);
    node_put(arena, template, "spec", spec);
    return with_application_named(ctx, template,
                                  deployed ? catalog_pod_template(catalog, deployed) : stated);
}
