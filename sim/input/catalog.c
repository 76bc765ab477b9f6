#include "sim/input/catalog.h"

#include "sim/base/text.h"
#include "sim/input/kubernetes/hpa.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { KEY_SIZE = 512 };

static const char *const WORKLOAD_KINDS[] = {
    "Rollout",          "Deployment", "StatefulSet", "ReplicaSet", "ReplicationController",
    "DeploymentConfig",
};

bool catalog_is_workload(const char *kind)
{
    return text_index(kind, WORKLOAD_KINDS, LENGTH(WORKLOAD_KINDS)) >= 0;
}

/* The index has lists of positions under "Kind", "kind/NAME" and "kind/NAME/NAMESPACE", and under
 * "owned/NAME/NAMESPACE" for the HPAs that the ScaledObject of that name made. A reference may give
 * a kind in lower case. A name too long to be valid is cut short, so a lookup compares it again. */
static const char *position_key(char key[KEY_SIZE], const char *kind, const char *name,
                                const char *namespace)
{
    snprintf(key, KEY_SIZE, "%.80s/%.300s%s%.100s", kind, name, namespace ? "/" : "",
             namespace ? namespace : "");
    for (char *at = key; *at && *at != '/'; at++)
        *at = (char)tolower((unsigned char)*at);
    return key;
}

typedef LIST(size_t) Positions;

static Positions positions_under(const Catalog *catalog, const char *key)
{
    const Positions *positions = index_find(&catalog->positions, key);
    return positions ? *positions : (Positions){0};
}

/* A null `namespace` gives those of any, and an empty one those that state none. */
static Positions positions_of(const Catalog *catalog, const char *kind, const char *name,
                              const char *namespace)
{
    char key[KEY_SIZE];
    return positions_under(catalog, position_key(key, kind, name, namespace));
}

/* Null past the last. */
static Object *object_at(const Catalog *catalog, Positions positions, size_t index)
{
    return index < positions.count ? &catalog->objects.items[positions.items[index]] : NULL;
}

static Object *find_exactly(const Catalog *catalog, const char *kind, const char *namespace,
                            const char *name)
{
    Positions positions = positions_of(catalog, kind, name, namespace ? namespace : "");
    Object *object;
    for (size_t i = 0; (object = object_at(catalog, positions, i)); i++)
        if (text_equal(object->name, name) && text_equal(object->namespace, namespace))
            break;
    return object;
}

const Object *catalog_find(const Catalog *catalog, const char *kind, const char *namespace,
                           const char *name)
{
    if (!kind || !name)
        return NULL;
    const Object *found = find_exactly(catalog, kind, namespace, name);
    if (!found)
        found = namespace ? find_exactly(catalog, kind, NULL, name)
                          : object_at(catalog, positions_of(catalog, kind, name, NULL), 0);
    return found && text_equal(found->name, name) ? found : NULL;
}

const Object *catalog_find_workload(const Catalog *catalog, const char *namespace, const char *name)
{
    const Object *found = NULL;
    for (size_t i = 0; i < LENGTH(WORKLOAD_KINDS) && !found; i++)
        found = catalog_find(catalog, WORKLOAD_KINDS[i], namespace, name);
    return found;
}

Words catalog_namesakes(Arena *arena, const Catalog *catalog, const char *kind, const char *name)
{
    Words names = {0};
    Positions positions = kind && name ? positions_of(catalog, kind, name, NULL) : (Positions){0};
    if (positions.count < 2 || find_exactly(catalog, kind, NULL, name))
        return names;
    const Object *object;
    for (size_t i = 0; (object = object_at(catalog, positions, i)); i++)
        LIST_ADD(arena, names,
                 arena_printf(arena, "%s/%s", object->namespace ? object->namespace : "", name));
    return names;
}

const Object *catalog_of_kind(const Catalog *catalog, const char *kind, size_t index)
{
    return object_at(catalog, positions_under(catalog, kind), index);
}

static void add_position(Arena *arena, Catalog *catalog, const char *key, const Object *object)
{
    Positions *positions = index_find(&catalog->positions, key);
    if (!positions) {
        positions = ARENA_NEW(arena, Positions);
        index_put(arena, &catalog->positions, arena_text(arena, key, strlen(key)), positions);
    }
    LIST_ADD(arena, *positions, (size_t)(object - catalog->objects.items));
}

static void index_namespace(Arena *arena, Catalog *catalog, const Object *object, const char *kind,
                            const char *name)
{
    char key[KEY_SIZE];
    position_key(key, kind, name, object->namespace ? object->namespace : "");
    add_position(arena, catalog, key, object);
}

static Object *append_object(Arena *arena, Catalog *catalog, Object stated)
{
    char key[KEY_SIZE];
    LIST_ADD(arena, catalog->objects, (Object){stated.kind, stated.name, stated.namespace});
    Object *object = &catalog->objects.items[catalog->objects.count - 1];
    add_position(arena, catalog, object->kind, object);
    add_position(arena, catalog, position_key(key, object->kind, object->name, NULL), object);
    index_namespace(arena, catalog, object, object->kind, object->name);
    return object;
}

const Node *catalog_owner_of(const Node *object)
{
    const Node *references = node_at(object, "metadata.ownerReferences");
    for (size_t i = 0; i < node_count(references); i++) {
        const Node *reference = node_item(references, i),
                   *is_controller = node_get(reference, "controller");
        const char *kind = node_text(node_get(reference, "kind"));
        if (kind && node_text(node_get(reference, "name")) &&
            (text_equal(kind, "ScaledObject") || (is_controller && is_controller->number != 0)))
            return reference;
    }
    return NULL;
}

/* The name of the ScaledObject that made this HPA, or null. */
static const char *scaled_object_of(const char *kind, const Node *root)
{
    const Node *owner = text_equal(kind, HPA_KIND) ? catalog_owner_of(root) : NULL;
    bool is_kedas = text_equal(node_text(node_get(owner, "kind")), "ScaledObject");
    return is_kedas ? node_text(node_get(owner, "name")) : NULL;
}

/* Puts `found` where the object's sources are, or else at the end. */
static void replace_sources(Arena *arena, Catalog *catalog, Object *object, const Sources *found)
{
    Sources *sources = &catalog->sources;
    size_t kept = 0, next = 0;
    for (size_t i = 0; object->has_sources && i < sources->count; i++) {
        if (sources->items[i].document != object->root)
            sources->items[kept++] = sources->items[i];
        else if (next < found->count) {
            LIST_ADD(arena, sources->replaced, sources->items[i]);
            sources->items[kept++] =
                source_succeeding(arena, &sources->items[i], found->items[next++]);
        }
    }
    if (object->has_sources && kept < sources->count) {
        sources->count = kept;
        sources->namesakes = (Index){0};
    }
    for (; next < found->count; next++)
        LIST_ADD(arena, *sources, found->items[next]);
    object->has_sources = found->count > 0;
}

/* An HPA that a ScaledObject among the files made is no source: the ScaledObject is. */
static bool set_root(Context *ctx, Catalog *catalog, Object *object, const Node *root)
{
    const char *owner_name = scaled_object_of(object->kind, root);
    const Dialect *dialect = dialect_of(root);
    Sources found = {0};
    if (dialect && !catalog_find(catalog, "ScaledObject", object->namespace, owner_name) &&
        !dialect->find(ctx, root, &found))
        return false;
    for (size_t i = 0; i < found.count; i++)
        if (!found.items[i].namespace)
            found.items[i].namespace = object->namespace;
    replace_sources(&ctx->arena, catalog, object, &found);
    object->root = root;
    object->first = object->first ? object->first : root;
    if (owner_name)
        index_namespace(&ctx->arena, catalog, object, "owned", owner_name);
    return true;
}

/* A dump may list the HPA that KEDA made before its ScaledObject. */
static void drop_hpas_of(Arena *arena, Catalog *catalog, const Object *owner, const char *namespace)
{
    Positions positions = positions_of(catalog, "owned", owner->name, namespace);
    Object *hpa;
    for (size_t i = 0; (hpa = object_at(catalog, positions, i)); i++)
        if (text_equal(scaled_object_of(hpa->kind, hpa->root), owner->name))
            replace_sources(arena, catalog, hpa, &(Sources){0});
}

/* An object that states no namespace was taken for its only namesake. Now there is a namesake in a
 * second namespace, so it becomes an object of its own again. */
static bool separate_namesakes(Context *ctx, Catalog *catalog, Object *joined)
{
    const Node *without_namespace = joined->without_namespace;
    joined->without_namespace = NULL;
    if (!set_root(ctx, catalog, joined, joined->with_namespace))
        return false;
    Object *own = append_object(&ctx->arena, catalog, (Object){joined->kind, joined->name});
    own->without_namespace = without_namespace;
    return set_root(ctx, catalog, own, without_namespace);
}

/* The object that `stated` replaces, or a new one. */
static Object *place_of(Context *ctx, Catalog *catalog, Object stated)
{
    Object *earlier = find_exactly(catalog, stated.kind, stated.namespace, stated.name);
    Positions namesakes = positions_of(catalog, stated.kind, stated.name, NULL);
    Object *only = namesakes.count == 1 ? object_at(catalog, namesakes, 0) : NULL;
    if (earlier && *stated.name)
        return earlier;
    if (!only || !*stated.name || !text_equal(only->name, stated.name))
        return append_object(&ctx->arena, catalog, stated);
    if (!only->namespace) {
        only->namespace = stated.namespace;
        index_namespace(&ctx->arena, catalog, only, only->kind, only->name);
        return only;
    }
    if (!stated.namespace)
        return only;
    if (only->without_namespace && !separate_namesakes(ctx, catalog, only))
        return NULL;
    return append_object(&ctx->arena, catalog, stated);
}

bool catalog_is_adapter_values(const Node *document)
{
    static const char *const LISTS[] = {"rules.custom", "rules.external"};
    for (size_t i = 0; i < LENGTH(LISTS); i++) {
        const Node *rules = node_at(document, LISTS[i]);
        if (node_count(rules) > 0 && node_get(node_item(rules, 0), "seriesQuery"))
            return true;
    }
    return node_at(document, "rules.default") &&
           (node_at(document, "prometheus.url") || node_count(document) == 1);
}

static bool add_object(Context *ctx, Catalog *catalog, const Node *root)
{
    const char *kind =
        catalog_is_adapter_values(root) ? ADAPTER_VALUES : node_text(node_get(root, "kind"));
    const char *name = node_text(node_at(root, "metadata.name"));
    const char *namespace = node_text(node_at(root, "metadata.namespace"));
    namespace = namespace && *namespace ? namespace : NULL;
    Object *object =
        place_of(ctx, catalog, (Object){kind ? kind : "", name ? name : "", namespace});
    if (!object)
        return false;
    *(namespace ? &object->with_namespace : &object->without_namespace) = root;
    bool is_added = set_root(ctx, catalog, object, root);
    object->root = root;
    if (text_equal(kind, "ScaledObject")) {
        drop_hpas_of(&ctx->arena, catalog, object, "");
        if (object->namespace)
            drop_hpas_of(&ctx->arena, catalog, object, object->namespace);
    }
    return is_added;
}

/* Values files have a `kind` too, as a setting, but no apiVersion or metadata beside it. */
static bool is_object(const Node *document)
{
    bool has_version = node_text(node_get(document, "apiVersion")) != NULL;
    bool has_body = node_get(document, "metadata") || node_get(document, "spec");
    return node_text(node_get(document, "kind"))
               ? has_version || has_body
               : (has_version && has_body) || catalog_is_adapter_values(document);
}

/* The API leaves the kind and version off the items of a HorizontalPodAutoscalerList. */
static const Node *list_item(Arena *arena, const Node *list, const Node *item)
{
    const Node *kind = node_get(list, "kind");
    if (!kind || text_equal(kind->text, "List") || item->kind != NODE_MAP || node_get(item, "kind"))
        return item;
    Node *typed = node_new_map(arena, item->origin);
    node_put(arena, typed, "apiVersion", node_get(list, "apiVersion"));
    node_put(arena, typed, "kind",
             node_string(arena, kind->origin,
                         arena_text(arena, kind->text, strlen(kind->text) - strlen("List"))));
    for (size_t i = 0; i < item->count; i++)
        node_put_entry(arena, typed, item->entries[i]);
    return typed;
}

static const Node *list_items(const Node *document)
{
    const char *kind = node_text(node_get(document, "kind"));
    const Node *items =
        kind && text_ends_with(kind, "List") ? node_get(document, "items") : document;
    return node_is(items, NODE_LIST) ? items : NULL;
}

/* A chart may have a `version` of its own, so a dialect has the first claim on a doubtful one. */
static bool is_scenario(const Node *document)
{
    const Node *version = node_get(document, "version"),
               *workloads = node_get(document, "workloads");
    if (node_is(workloads, NODE_LIST) || text_equal(node_text(version), "1"))
        return true;
    return (version || workloads) && !dialect_of(document);
}

static bool add_scenario(Context *ctx, Catalog *catalog, const Node *document)
{
    const Node *earlier = catalog->scenario;
    if (earlier && !node_equal(earlier, document))
        return fail(ctx, document->origin, "a second scenario, after %s:%d; give one at a time",
                    earlier->origin.file, earlier->origin.line);
    catalog->scenario = document;
    return true;
}

DocumentKind catalog_kind_of(const Node *document)
{
    if (list_items(document) || is_object(document))
        return DOCUMENT_OBJECTS;
    if (!node_is(document, NODE_MAP))
        return DOCUMENT_OTHER;
    return is_scenario(document) ? DOCUMENT_SCENARIO : DOCUMENT_OTHER_MAP;
}

/* Any map can be a layer of values, once there are values to lay it on. */
const Dialect *catalog_dialect_of(const Catalog *catalog, const Node *document)
{
    DocumentKind kind = catalog_kind_of(document);
    const Dialect *own = kind == DOCUMENT_SCENARIO ? NULL : dialect_of(document);
    if (own || kind != DOCUMENT_OTHER_MAP)
        return own;
    const Sources *sources = &catalog->sources;
    const Dialect *last = sources->count > 0 ? sources->items[sources->count - 1].dialect : NULL;
    return last && last->is_layered ? last : catalog->fallback;
}

static bool add_objects(Context *ctx, Catalog *catalog, const Node *document)
{
    const Node *items = list_items(document);
    if (!items)
        return !is_object(document) || add_object(ctx, catalog, document);
    for (size_t i = 0; i < items->count; i++)
        if (!add_objects(ctx, catalog, list_item(&ctx->arena, document, node_item(items, i))))
            return false;
    return true;
}

bool catalog_add_document(Context *ctx, Catalog *catalog, const Node *document)
{
    DocumentKind kind = catalog_kind_of(document);
    if (kind == DOCUMENT_OBJECTS)
        return add_objects(ctx, catalog, document);
    if (kind == DOCUMENT_SCENARIO)
        return add_scenario(ctx, catalog, document);
    const Dialect *dialect = kind == DOCUMENT_OTHER ? NULL : catalog_dialect_of(catalog, document);
    return !dialect || dialect->find(ctx, document, &catalog->sources);
}

const Rendering *catalog_rendering_of(const Catalog *catalog, const Node *node)
{
    for (size_t i = 0; i < catalog->renderings.count; i++)
        if (text_equal(catalog->renderings.items[i]->name, node->origin.file))
            return catalog->renderings.items[i];
    return NULL;
}

const Node *catalog_target(const Catalog *catalog, const Translation *translation)
{
    if (translation->target)
        return translation->target;
    const Object *target = catalog_find(catalog, translation->target_kind,
                                        translation->target_namespace, translation->target_name);
    return target ? target->root : NULL;
}

const Object *catalog_only_workload(const Catalog *catalog)
{
    const Object *found = NULL;
    for (size_t i = 0; i < catalog->objects.count; i++) {
        if (!catalog_is_workload(catalog->objects.items[i].kind))
            continue;
        if (found)
            return NULL;
        found = &catalog->objects.items[i];
    }
    return found;
}

const Node *catalog_template_holder(const Catalog *catalog, const Node *target)
{
    const Node *reference = node_at(target, "spec.workloadRef");
    const Object *referred = catalog_find(catalog, node_text(node_get(reference, "kind")),
                                          node_text(node_at(target, "metadata.namespace")),
                                          node_text(node_get(reference, "name")));
    return referred ? referred->root : target;
}

const Node *catalog_pod_template(const Catalog *catalog, const Node *target)
{
    return node_at(catalog_template_holder(catalog, target), "spec.template");
}
