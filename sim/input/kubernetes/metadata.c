#include "sim/input/kubernetes/metadata.h"

#include "sim/base/text.h"
#include "sim/input/document/edit.h"
#include "sim/input/kubernetes/schema.h"

#include <ctype.h>
#include <string.h>

#define LOWER_CASE_NAME "abcdefghijklmnopqrstuvwxyz0123456789-"
#define LABEL_VALUE LOWER_CASE_NAME "ABCDEFGHIJKLMNOPQRSTUVWXYZ_."

enum { LONGEST_LABEL = 63, LONGEST_DOMAIN = 253, AUTHORED_FIELDS = 5 };

/* The first AUTHORED_FIELDS are the author's, and the rest the server's. */
static const SchemaField METADATA[] = {
    {"name", SCHEMA_TEXT},
    {"generateName", SCHEMA_TEXT},
    {"namespace", SCHEMA_TEXT},
    {"labels", SCHEMA_LABELS},
    {"annotations", SCHEMA_LABELS},
    {"uid"},
    {"selfLink"},
    {"resourceVersion"},
    {"generation"},
    {"creationTimestamp"},
    {"deletionTimestamp"},
    {"deletionGracePeriodSeconds"},
    {"ownerReferences"},
    {"finalizers"},
    {"managedFields"},
    {0},
};

static const char *const SERVER_ANNOTATIONS[] = {
    "kubectl.kubernetes.io/last-applied-configuration",
    "autoscaling.alpha.kubernetes.io/conditions",
    "autoscaling.alpha.kubernetes.io/current-metrics",
};

static bool is_word(const char *text, size_t length, const char *alphabet)
{
    return length && strspn(text, alphabet) >= length && isalnum((unsigned char)text[0]) &&
           isalnum((unsigned char)text[length - 1]);
}

static bool is_domain(const char *text)
{
    if (strlen(text) > LONGEST_DOMAIN)
        return false;
    for (size_t length; is_word(text, length = strcspn(text, "."), LOWER_CASE_NAME);
         text += length + 1)
        if (!text[length])
            return true;
    return false;
}

static bool is_label_value(const char *text)
{
    return strlen(text) <= LONGEST_LABEL && is_word(text, strlen(text), LABEL_VALUE);
}

bool metadata_is_label_name(const char *text)
{
    return strlen(text) <= LONGEST_LABEL && is_word(text, strlen(text), LOWER_CASE_NAME);
}

bool metadata_is_qualified_name(Arena *arena, const char *text)
{
    const char *slash = strchr(text, '/');
    if (!slash)
        return is_label_value(text);
    return is_domain(arena_text(arena, text, (size_t)(slash - text))) && is_label_value(slash + 1);
}

static bool check_labels(Context *ctx, const Node *labels)
{
    bool valid = true;
    for (size_t i = 0; i < node_count(labels); i++) {
        const Entry *label = &labels->entries[i];
        const char *value = node_text(label->value);
        if (!metadata_is_qualified_name(&ctx->arena, label->key) ||
            (value && *value && !is_label_value(value)))
            valid = fail(ctx, label->origin,
                         "the label \"%s\" is not valid; in its name and value use at most 63 "
                         "letters and digits, with only \"-\", \"_\" and \".\" between them",
                         label->key);
    }
    return valid;
}

static bool check_name(Context *ctx, const Node *metadata, const char *key,
                       bool (*is_valid)(const char *))
{
    const Node *name = node_get(metadata, key);
    return !name || !*name->text || is_valid(name->text) ||
           fail(ctx, name->origin, "metadata.%s is %s; use lower-case letters, digits and \"-\"",
                key, node_describe(&ctx->arena, name));
}

bool metadata_check(Context *ctx, const Node *object)
{
    const Node *metadata = node_get(object, "metadata");
    if (metadata && !schema_read(ctx, metadata, METADATA, "metadata"))
        return false;
    const char *name = node_text(node_get(metadata, "name"));
    if ((!name || !*name) && !node_get(metadata, "generateName"))
        return fail(ctx, (metadata ? metadata : object)->origin,
                    "metadata.name is missing; add it");
    bool named = check_name(ctx, metadata, "name", is_domain);
    bool placed = check_name(ctx, metadata, "namespace", metadata_is_label_name);
    return check_labels(ctx, node_get(metadata, "labels")) && named && placed;
}

const Node *metadata_annotated(Arena *arena, const Node *object, const char *key, const Node *value)
{
    const Node *old = node_get(object, "metadata"), *annotations = node_get(old, "annotations");
    if (!value && !node_entry(annotations, key))
        return object;
    if (value) {
        Node *more = node_is(annotations, NODE_MAP) ? node_copy(arena, annotations)
                                                    : node_new_map(arena, value->origin);
        node_put(arena, more, key, value);
        annotations = more;
    } else {
        annotations = node_without(arena, annotations, key);
    }
    Node *metadata =
        node_is(old, NODE_MAP) ? node_copy(arena, old) : node_new_map(arena, object->origin);
    node_put(arena, metadata, "annotations", annotations);
    Node *annotated = node_copy(arena, object);
    node_put(arena, annotated, "metadata",
             annotations->count ? metadata : node_without(arena, metadata, "annotations"));
    return annotated;
}

const Node *metadata_stripped(Arena *arena, const Node *object)
{
    for (size_t i = 0; i < LENGTH(SERVER_ANNOTATIONS); i++)
        object = metadata_annotated(arena, object, SERVER_ANNOTATIONS[i], NULL);
    const Node *metadata = node_get(object, "metadata");
    for (const SchemaField *field = &METADATA[AUTHORED_FIELDS]; field->name; field++)
        metadata = node_without(arena, metadata, field->name);
    Node *stripped = node_copy(arena, node_without(arena, object, "status"));
    node_put(arena, stripped, "metadata", metadata);
    return stripped;
}
