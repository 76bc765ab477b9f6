/* What a set of files declares, recognised by content: autoscalers, other objects, a scenario. */
#pragma once

#include "sim/base/index.h"
#include "sim/input/dialects/dialect.h"
#include "sim/input/files/gather.h"

/* A document with `kind`, or an item of a List. */
typedef struct {
    const char *kind;
    const char *name;
    const char *namespace; /* null when not stated */
    const Node *root;
    const Node *first;                              /* its root before any later file replaced it */
    const Node *with_namespace, *without_namespace; /* the last root that stated one, and did not */
    bool has_sources;
} Object;

/* An autoscaler's document with a label (see label.h). It is kept out of the sources, and applied
 * later to the workloads that the label names. */
typedef struct {
    const Node *document, *names;
    const Dialect *dialect;
} LabelledDocument;

/* Which labels are heeded. A document whose label is not heeded is added like any other. */
typedef enum {
    LABELS_FOR_SCENARIO,  /* all, if the scenario lists manifests of its own; otherwise none */
    LABELS_ON_SUCCESSORS, /* also that of a document which would replace an autoscaler here */
    LABELS_ALWAYS,
} LabelRule;

/* A zeroed Catalog is empty. A later object replaces an earlier one of the same kind, name and
 * namespace. One that states no namespace counts as its namesake, unless the files have namesakes
 * in several. */
typedef struct Catalog {
    Sources sources;
    LIST(Object) objects; /* of every kind, autoscalers included */
    const Node *scenario; /* the document with `version` or `workloads`, and no `kind`; or null */
    Words files;          /* and folders, as they were named */
    Words layers;         /* those of them that hold Helm values */
    LIST(const Rendering *) renderings;

    /* A folder may hold two versions of an object, as for staging and production, and neither
     * replaces the other. The files with the second go into a catalog of their own. */
    LIST(struct Catalog *) alternatives;
    const Node *second_version; /* in such a catalog: the object that caused it */

    /* Takes each document that nothing recognises. The caller sets it, as --paasta does. */
    const Dialect *fallback;

    LabelRule label_rule; /* the caller sets this too */
    LIST(LabelledDocument) labelled;

    Index positions; /* in `objects`; so a copy of a Catalog may only be read */
} Catalog;

/* Adds files and folders, as contents_gather finds them. It goes on past one that cannot be read or
 * holds nothing that hpasim knows, and is then false. Whether the objects are valid is settled
 * later, by whoever uses them. */
bool catalog_add_paths(Context *ctx, Catalog *catalog, NamedPaths paths);

/* The same for the paths of the command line, and for one path. */
bool catalog_add_files(Context *ctx, Catalog *catalog, const Words *paths);
bool catalog_add_file(Context *ctx, Catalog *catalog, const char *path, Origin asked);

/* The same for a document that is already read. Anything unknown is passed over. */
bool catalog_add_document(Context *ctx, Catalog *catalog, const Node *document);

typedef enum {
    DOCUMENT_OBJECTS, /* an object, or a list of them */
    DOCUMENT_SCENARIO,
    DOCUMENT_OTHER_MAP, /* perhaps in a dialect */
    DOCUMENT_OTHER,
} DocumentKind;

DocumentKind catalog_kind_of(const Node *document);

/* Values for prometheus-adapter's chart are no layer of a workload's. They stand for the ConfigMap
 * that they render, and are kept as an object of this kind. */
#define ADAPTER_VALUES "prometheus-adapter values"
bool catalog_is_adapter_values(const Node *document);

/* The dialect that the catalog would take a document in, or null. */
const Dialect *catalog_dialect_of(const Catalog *catalog, const Node *document);

/* Null when there is none. A null `namespace` matches any. */
const Object *catalog_find(const Catalog *catalog, const char *kind, const char *namespace,
                           const char *name);

/* The namespaces, as "NAMESPACE/NAME", that a name without one could mean; empty when it
 * is clear. */
Words catalog_namesakes(Arena *arena, const Catalog *catalog, const char *kind, const char *name);

/* The rendering that a node came from, or null. */
const Rendering *catalog_rendering_of(const Catalog *catalog, const Node *node);

/* The reference to the object, such as a ScaledObject, that keeps this one as it wants it;
 * or null. */
const Node *catalog_owner_of(const Node *object);

/* The object at `index` among those of one kind; null past the last. */
const Object *catalog_of_kind(const Catalog *catalog, const char *kind, size_t index);

/* The manifest of what the autoscaler scales: the translation's own, else the catalog's;
 * or null. */
const Node *catalog_target(const Catalog *catalog, const Translation *translation);

/* Whether objects of this kind run pods that can be scaled: Deployment, StatefulSet, Rollout... */
bool catalog_is_workload(const char *kind);

/* The object of such a kind with this name; a Rollout comes before the Deployment that it uses. */
const Object *catalog_find_workload(const Catalog *catalog, const char *namespace,
                                    const char *name);

/* The object of such a kind, where there is just one; otherwise null. */
const Object *catalog_only_workload(const Catalog *catalog);

/* The manifest that describes a workload's pods: what a Rollout's `workloadRef` names, where that
 * is among the files, and otherwise the workload's own. */
const Node *catalog_template_holder(const Catalog *catalog, const Node *target);

/* The `template` of that manifest; or null. */
const Node *catalog_pod_template(const Catalog *catalog, const Node *target);
