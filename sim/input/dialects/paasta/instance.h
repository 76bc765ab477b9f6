/* Telling PaaSTA's files from others, and their instances as Sources, with what the files around
 * them say.
 *
 * `section` is the instance's key. For a pasted part it is null, and `document` is the instance. */
#pragma once

#include "sim/input/dialects/dialect.h"
#include "sim/input/document/node.h"

typedef enum {
    SHAPE_FOREIGN,
    SHAPE_FILE,       /* a map of instances */
    SHAPE_INSTANCE,   /* one instance's keys, if only `autoscaling` */
    SHAPE_SECTION,    /* what stands under `autoscaling` */
    SHAPE_HORIZONTAL, /* what stands under `horizontal_autoscaling` */
} PaastaShape;

PaastaShape paasta_shape(const Node *document);

/* Whether a top-level key only holds anchors. */
static inline bool paasta_is_template(const char *key)
{
    return key[0] == '_';
}

/* Where an instance stands. The path SERVICE/TYPE-CLUSTER.yaml alone gives the first two. */
typedef struct {
    const char *service, *cluster, *instance;
    bool is_placed;          /* otherwise those are stand-ins */
    bool is_kubernetes_file; /* as opposed to eks, marathon or unknown */
} PaastaPlace;

/* Lists the document's instances, as yet unnamed. Fails when a neighbouring file cannot be read. */
bool paasta_find(Context *ctx, const Node *document, Sources *instances);

/* Names the instances and adds them to `sources`, each in the place of its earlier version. */
void paasta_add(Arena *arena, Sources *sources, const Sources *instances);

PaastaPlace paasta_place(const Source *source);

/* The instance's name and line, and its keys as the file has them. */
Entry paasta_instance(const Source *source);

/* Its keys laid over autotuned_defaults/ and service.yaml. */
const Node *paasta_effective_keys(Arena *arena, const Source *source);

/* Whether smartstack.yaml puts an instance with these keys in the mesh. */
bool paasta_is_in_mesh(const Source *source, const Node *keys);

/* The source's document with other keys for this instance. */
const Node *paasta_with_keys(Arena *arena, const Source *source, const Node *keys);

/* A name as it stands in Kubernetes: lower case, with "--" for each "_". */
const char *paasta_sanitised(Arena *arena, const char *name);
