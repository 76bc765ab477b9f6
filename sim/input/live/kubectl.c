#include "sim/input/live/kubectl.h"

#include "sim/base/limits.h"
#include "sim/base/process.h"
#include "sim/base/text.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/read.h"

#include <string.h>

/* kubectl fails as a whole on a kind that the cluster lacks, so each such kind is asked apart. */
static const struct {
    const char *resources;
    bool is_required;
} LISTINGS[] = {
    {"horizontalpodautoscalers,deployments,statefulsets", true},
    {"scaledobjects.keda.sh"},
    {"rollouts.argoproj.io"},
    {"resourcequotas"},
};

/* Other annotations can hold anything: an agent's database password, or a copy of the object. */
static bool is_read_annotation(const char *key)
{
    static const char *const PREFIXES[] = {
        "autoscaling.alpha.kubernetes.io/",
        "autoscaling.keda.sh/",
        "cluster-autoscaler.kubernetes.io/",
        "config.linkerd.io/proxy-",
        "controller.kubernetes.io/",
        "hpasim/",
        "karpenter.sh/",
        "kubectl.kubernetes.io/default-container",
        "linkerd.io/inject",
        "sidecar.istio.io/inject",
        "sidecar.istio.io/proxy",
    };
    for (size_t i = 0; key && i < LENGTH(PREFIXES); i++)
        if (text_after(key, PREFIXES[i]))
            return true;
    return false;
}

/* `section` is the key of the map that holds the entry. */
static bool is_left_out(const char *section, const Entry *entry)
{
    static const char *const SECTIONS[] = {"env",          "envFrom",     "command",
                                           "args",         "httpHeaders", "volumes",
                                           "volumeMounts", "status",      "managedFields"};
    if (text_equal(section, "annotations"))
        return !is_read_annotation(entry->key);
    /* A label may be called `env` too, but its value is a scalar. */
    return entry->key && !node_text(entry->value) &&
           text_index(entry->key, SECTIONS, LENGTH(SECTIONS)) >= 0;
}

/* KEDA takes these from a trigger's own metadata as well as from a Secret. */
static bool is_credential(const char *key)
{
    static const char *const ENDINGS[] = {
        "password",  "Password",    "Secret",        "Token",      "apiKey",
        "clientKey", "credentials", "customHeaders", "connection", "connectionString"};
    for (size_t i = 0; key && i < LENGTH(ENDINGS); i++)
        if (text_ends_with(key, ENDINGS[i]))
            return true;
    return false;
}

/* An address keeps its scheme, which tells how RabbitMQ's messages are counted. */
static const Node *masked_text(Arena *arena, const char *key, const Node *value)
{
    if (is_credential(key))
        return node_string(arena, value->origin, "***");
    const char *login = strstr(value->text, "://"), *host = login ? strrchr(login, '@') : NULL;
    if (!host || strpbrk(value->text, " \n"))
        return value;
    return node_string(
        arena, value->origin,
        arena_printf(arena, "%.*s://***%s", (int)(login - value->text), value->text, host));
}

static const Node *without_secrets(Arena *arena, const char *section, const Node *object,
                                   bool is_in_trigger)
{
    if (node_count(object) == 0)
        return object;
    Node *kept = (object->kind == NODE_MAP ? node_new_map : node_new_list)(arena, object->origin);
    for (size_t i = 0; i < object->count; i++) {
        Entry entry = object->entries[i];
        if (is_left_out(section, &entry))
            continue;
        entry.value = is_in_trigger && node_is(entry.value, NODE_STRING)
                          ? masked_text(arena, entry.key, entry.value)
                          : without_secrets(arena, entry.key, entry.value,
                                            is_in_trigger || text_equal(entry.key, "triggers"));
        node_put_entry(arena, kept, entry);
    }
    return kept;
}

const Node *object_without_secrets(Arena *arena, const Node *object)
{
    return without_secrets(arena, NULL, object, false);
}

static Words command_for(Arena *arena, const char *resources, const char *context,
                         const char *namespace)
{
    Words command = process_command(arena, "kubectl", "get", resources, "-o", "json", NULL);
    LIST_ADD(arena, command,
             namespace ? arena_printf(arena, "--namespace=%s", namespace) : "--all-namespaces");
    if (context)
        LIST_ADD(arena, command, arena_printf(arena, "--context=%s", context));
    return command;
}

/* Most of the JSON that kubectl prints is indentation, which would count against the limit. */
static const char *unindented(Arena *arena, const char *text)
{
    if (*text != '{')
        return text;
    char *compact = arena_alloc(arena, strlen(text) + 1, 1), *end = compact;
    while (*text) {
        *end++ = *text;
        text += *text == '\n' ? 1 + strspn(text + 1, " ") : 1;
    }
    return compact;
}

static bool add_listing(Context *ctx, Words command, bool is_required, Node *items)
{
    Arena *arena = &ctx->arena;
    Origin origin = {.file = process_command_line(arena, command)};
    ProcessResult result;
    ProcessOutcome outcome = process_run(ctx, command, NULL, MOST_JSON_BYTES, &result);
    if (outcome == PROCESS_NOT_INSTALLED)
        return fail(ctx, NOWHERE,
                    "kubectl is not on the PATH; install it, or name the files or folders that "
                    "hold the workloads' manifests");
    if (outcome == PROCESS_FAILED)
        return false;
    if (result.status != 0) {
        const char *last = strrchr(result.err, '\n');
        const char *cause = last ? last + 1 : result.err;
        if (is_required)
            return fail(ctx, origin, "%s; check --context and --namespace, or name the manifests",
                        cause);
        if (!strstr(result.err, "doesn't have a resource type"))
            warn(ctx, "scan-unlisted", origin, "these objects are left out: %s", cause);
        return true;
    }
    const char *text = unindented(arena, result.out);
    if (strlen(text) > MOST_YAML_BYTES)
        return fail(
            ctx, origin,
            "this prints over %d MB, which is the limit; name the namespaces with --namespace, "
            "and each is listed by itself",
            MOST_YAML_BYTES >> 20);
    Documents documents = {0};
    if (!document_read_bytes(ctx, origin.file, text, strlen(text), &documents))
        return false;
    for (size_t i = 0; i < documents.count; i++) {
        const Node *listed = node_get(documents.items[i], "items");
        for (size_t j = 0; j < node_count(listed); j++)
            node_append(arena, items, object_without_secrets(arena, node_item(listed, j)));
    }
    return true;
}

const Node *kubectl_objects(Context *ctx, const char *context, Words namespaces)
{
    Arena *arena = &ctx->arena;
    Node *items = node_new_list(arena, NOWHERE);
    for (size_t i = 0; i < GREATER(namespaces.count, 1); i++) {
        const char *namespace = namespaces.count > 0 ? namespaces.items[i] : NULL;
        for (size_t j = 0; j < LENGTH(LISTINGS); j++)
            if (!add_listing(ctx, command_for(arena, LISTINGS[j].resources, context, namespace),
                             LISTINGS[j].is_required, items))
                return NULL;
    }
    Node *list = node_new_map(arena, NOWHERE);
    node_put_text(arena, list, "apiVersion", "v1");
    node_put_text(arena, list, "kind", "List");
    if (context)
        node_put_text(arena, node_put_map(arena, list, "metadata"), "context", context);
    node_put(arena, list, "items", items);
    return list;
}
