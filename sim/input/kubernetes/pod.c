#include "sim/input/kubernetes/pod.h"

#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/document/field.h"
#include "sim/input/document/scalar.h"

#include <string.h>

enum { DEFAULT_PROBE_PERIOD = 10 };

typedef struct {
    Milli cpu, memory;
} Size;

/* What the init containers, which start one after another, have come to so far. */
typedef struct {
    Size sidecars, peak;
    Seconds delay;
} Startup;

typedef LIST(Container) Containers;

static Milli add_request(Milli total, Milli request)
{
    return total + LESSER(GREATER(request, 0), INT64_MAX - total);
}

static Size size_with(Size size, const Container *container)
{
    return (Size){add_request(size.cpu, container->cpu_request),
                  add_request(size.memory, container->memory_request)};
}

static Size size_covering(Size a, Size b)
{
    return (Size){GREATER(a.cpu, b.cpu), GREATER(a.memory, b.memory)};
}

static bool read_resource(Context *ctx, const Node *resources, const char *name, Milli *request,
                          Milli *limit)
{
    const Node *requests = node_get(resources, "requests"), *limits = node_get(resources, "limits");
    *limit = NO_QUANTITY;
    if (!field_quantity(ctx, limits, name, limit))
        return false;
    *request = *limit;
    if (!field_quantity(ctx, requests, name, request))
        return false;
    return *limit == NO_QUANTITY || *request <= *limit ||
           fail(ctx, node_get(requests, name)->origin,
                "the %s request, %s, is above its limit, %s; lower it or raise the limit", name,
                node_get(requests, name)->text, node_get(limits, name)->text);
}

/* The API server takes any name with a domain, as in nvidia.com/gpu, and only a few without. */
static bool check_resource_names(Context *ctx, const Node *amounts)
{
    static const char *const STANDARD[] = {"cpu", "memory", "ephemeral-storage"};
    for (size_t i = 0; node_is(amounts, NODE_MAP) && i < amounts->count; i++) {
        const Entry *entry = &amounts->entries[i];
        if (text_index(entry->key, STANDARD, LENGTH(STANDARD)) < 0 && !strchr(entry->key, '/') &&
            !text_after(entry->key, "hugepages-") && node_get(amounts, entry->key) &&
            !placeholder_is_in(entry->key))
            return fail(ctx, entry->origin, "Kubernetes has no resource \"%s\"; %s", entry->key,
                        text_suggest(&ctx->arena, entry->key, STANDARD, LENGTH(STANDARD)));
    }
    return true;
}

/* Reads the `resources` of a container, or of the whole pod. */
static bool read_container(Context *ctx, const Node *node, Container *container)
{
    static const char *const KEYS[] = {"requests", "limits", "claims"};
    const char *name = node_text(node_get(node, "name"));
    const Node *resources = node_get(node, "resources");
    *container = (Container){.name = name ? name : "", .origin = node ? node->origin : NOWHERE};
    return field_check_keys(ctx, resources, "resources", KEYS, LENGTH(KEYS)) &&
           check_resource_names(ctx, node_get(resources, "requests")) &&
           check_resource_names(ctx, node_get(resources, "limits")) &&
           read_resource(ctx, resources, "cpu", &container->cpu_request, &container->cpu_limit) &&
           read_resource(ctx, resources, "memory", &container->memory_request,
                         &container->memory_limit);
}

/* Both kinds of probe count their initial delay from the container's start, but readiness is not
 * tried until the startup probe has passed. */
static bool read_probes(Context *ctx, const Node *container, PodTemplate *pod, Seconds *started,
                        Seconds *ready)
{
    const Node *startup = node_get(container, "startupProbe");
    const Node *readiness = node_get(container, "readinessProbe");
    Count startup_delay = 0, delay = 0, period = 0, successes = 0;
    if (!field_count(ctx, startup, "initialDelaySeconds", 0, INT32_MAX, &startup_delay) ||
        !field_count(ctx, readiness, "initialDelaySeconds", 0, INT32_MAX, &delay) ||
        !field_count(ctx, readiness, "periodSeconds", 0, INT32_MAX, &period) ||
        !field_count(ctx, readiness, "successThreshold", 0, INT32_MAX, &successes))
        return false;
    pod->has_probes |= startup || readiness;
    Seconds repeats = (Seconds)GREATER(successes - 1, 0) * (period ? period : DEFAULT_PROBE_PERIOD);
    *started = startup_delay;
    *ready = GREATER(startup_delay, delay) + LESSER(repeats, INT32_MAX);
    return true;
}

static bool read_init_container(Context *ctx, const Node *node, PodTemplate *pod, Startup *startup,
                                Containers *sidecars)
{
    Container container;
    if (!read_container(ctx, node, &container))
        return false;
    Size running = size_with(startup->sidecars, &container);
    startup->peak = size_covering(startup->peak, running);
    if (!text_equal(node_text(node_get(node, "restartPolicy")), "Always"))
        return true;

    Seconds started = 0, ready = 0;
    if (!read_probes(ctx, node, pod, &started, &ready))
        return false;
    pod->probe_delay = GREATER(pod->probe_delay, startup->delay + ready);
    startup->delay += started;
    startup->sidecars = running;
    LIST_ADD(&ctx->arena, *sidecars, container);
    return true;
}

/* What the scheduler reserves: the pod's own requests or else its containers', and its overhead. */
static bool read_scheduled_size(Context *ctx, const Node *spec, Size size, PodTemplate *pod)
{
    const Container *whole = &pod->whole;
    Size overhead = {0};
    if (!read_container(ctx, spec, &pod->whole) ||
        !field_quantity(ctx, node_get(spec, "overhead"), "cpu", &overhead.cpu) ||
        !field_quantity(ctx, node_get(spec, "overhead"), "memory", &overhead.memory))
        return false;
    const Node *requests = node_at(spec, "resources.requests");
    if (node_get(requests, "cpu") || !size.cpu)
        size.cpu = GREATER(whole->cpu_request, 0);
    if (node_get(requests, "memory") || !size.memory)
        size.memory = GREATER(whole->memory_request, 0);
    pod->scheduled_cpu = add_request(size.cpu, overhead.cpu);
    pod->scheduled_memory = add_request(size.memory, overhead.memory);
    return true;
}

static bool is_named_like_a_sidecar(const char *name)
{
    static const char *const WORDS[] = {"proxy",    "sidecar",  "envoy",  "exporter",
                                        "agent",    "daprd",    "fluent", "otel",
                                        "filebeat", "promtail", "hacheck"};
    for (size_t i = 0; i < LENGTH(WORDS); i++)
        if (strstr(name, WORDS[i]))
            return true;
    return false;
}

/* The higher, the likelier that the container of this name is the application. */
static int application_rank(const Node *metadata, const char *name)
{
    const Node *labels = node_get(metadata, "labels");
    if (!name)
        return 0;
    if (text_equal(name, node_text(node_get(node_get(metadata, "annotations"), DEFAULT_CONTAINER))))
        return 3;
    if (text_equal(name, "app") || text_equal(name, node_text(node_get(labels, "app"))) ||
        text_equal(name, node_text(node_get(labels, "app.kubernetes.io/name"))))
        return 2;
    return !is_named_like_a_sidecar(name);
}

const Node *pod_application(const Node *template)
{
    const Node *containers = node_at(template, "spec.containers"), *best = NULL;
    int best_rank = -1;
    Milli best_cpu = 0;
    for (size_t i = 0; node_is(containers, NODE_LIST) && i < containers->count; i++) {
        const Node *each = node_item(containers, i);
        const Node *request = node_at(each, "resources.requests.cpu");
        const char *text = node_text(request ? request : node_at(each, "resources.limits.cpu"));
        int rank =
            application_rank(node_get(template, "metadata"), node_text(node_get(each, "name")));
        Milli cpu = 0;
        if (text && !quantity_parse(text, &cpu))
            cpu = 0;
        if (rank > best_rank || (rank == best_rank && cpu > best_cpu)) {
            best = each;
            best_rank = rank;
            best_cpu = cpu;
        }
    }
    return best;
}

bool pod_template_read(Context *ctx, const Node *template, PodTemplate *pod)
{
    Arena *arena = &ctx->arena;
    const Node *spec = node_get(template, "spec");
    const Node *init = field_items(arena, spec, "initContainers");
    const Node *regular = field_items(arena, spec, "containers");
    *pod = (PodTemplate){0};

    Containers containers = {0}, sidecars = {0};
    Startup startup = {0};
    for (size_t i = 0; i < init->count; i++)
        if (!read_init_container(ctx, node_item(init, i), pod, &startup, &sidecars))
            return false;

    Size size = startup.sidecars;
    const Node *application = pod_application(template);
    for (size_t i = 0; i < regular->count; i++) {
        Container container;
        Seconds started = 0, ready = 0;
        if (!read_container(ctx, node_item(regular, i), &container) ||
            !read_probes(ctx, node_item(regular, i), pod, &started, &ready))
            return false;
        pod->probe_delay = GREATER(pod->probe_delay, startup.delay + ready);
        size = size_with(size, &container);
        LIST_ADD(arena, containers, container);
        if (node_item(regular, i) == application) {
            memmove(containers.items + 1, containers.items, i * sizeof container);
            containers.items[0] = container;
        }
    }
    for (size_t i = 0; i < sidecars.count; i++)
        LIST_ADD(arena, containers, sidecars.items[i]);
    pod->containers = containers.items;
    pod->container_count = containers.count;
    return read_scheduled_size(ctx, spec, size_covering(size, startup.peak), pod);
}
