/* The ways of writing an autoscaler: HPA manifests, PaaSTA, Helm values, KEDA.
 *
 * A dialect renders its file as the Kubernetes objects that it stands for, with each node's origin
 * in the user's file, and the Kubernetes readers take it from there. */
#pragma once

#include "sim/base/index.h"
#include "sim/input/document/node.h"
#include "sim/scenario/scenario.h"

typedef struct Dialect Dialect;

/* One autoscaler as it was written. An override replaces `document` in a copy of this. */
typedef struct Source {
    const Dialect *dialect;
    const char *name;     /* what the user calls the workload: its target's name, or its instance */
    const char *identity; /* a later source with the same one replaces this, or is laid over it */
    const Node *document; /* the whole document */
    const char *section;  /* the dialect's own note of where in the document; may be null */
    const Node *defaults; /* what lies under it, from files beside it; may be null */
    const char *namespace; /* of the workload; null when not stated */
    const Node *top_layer; /* where files are layered: the last of them, as it was read */
    const void *note;      /* what the dialect worked out once for the whole file; may be null */

    /* The version that runs today, where a later file has proposed this one; else null. A capacity
     * and a recording speak of that version. */
    const struct Source *deployed;
} Source;

/* A LIST of sources, and what is kept beside it. */
typedef struct {
    Source *items;
    size_t count, capacity;
    LIST(Source) replaced; /* by a later document */
    Index namesakes; /* of PaaSTA's instances, by position. Whoever moves an item empties it */
} Sources;

static inline const Source *source_as_deployed(const Source *source)
{
    return source->deployed ? source->deployed : source;
}

/* What a metric measures, which settles how it follows from the load by default. */
typedef enum {
    NEED_CPU,
    NEED_MEMORY,
    NEED_WORKERS,  /* a share of a pod's workers: `capacity` turns load into it */
    NEED_QUANTITY, /* anything else: a column holds its workload-wide total */
    NEED_NOTHING,  /* a constant, or supplied by a controller */
} NeedKind;

/* A metric that an autoscaler reads, and what its dialect knows of it. */
typedef struct {
    NeedKind kind;
    Origin origin;
    const char *alias; /* another key that `metrics:` may use for it; or null */
    MetricModel model; /* `name`, `kind`, and any `rule`, `base`, `cap` or `average_over` */
    const char *query; /* the user's own query behind it, which is never run; or null */
    bool counts_pods; /* its target is unknown, so its column must hold the pods that it asks for */
} MetricNeed;

/* A source in Kubernetes' terms. */
typedef struct {
    const Node *hpa;    /* autoscaling/v2 with defaults filled in; null when there is none */
    const Node *target; /* the Deployment, where the dialect describes the pods too; or null */
    const char *target_kind, *target_name, *target_namespace; /* otherwise: what to look for */
    Autoscaler autoscaler;   /* without `links`. All null for a workload of fixed size */
    const MetricNeed *needs; /* one for each link to be made */
    size_t need_count;
    Count replicas;       /* where the dialect fixes the count at the start; else NO_COUNT */
    const char *obstacle; /* why it cannot be simulated, though it is valid; or null */
    Origin obstacle_origin;
} Translation;

/* The `check` of an error that says what hpasim cannot judge, and not what is wrong. */
#define CHECK_NOT_CHECKED "not-checked"

typedef enum { EDIT_DONE, EDIT_UNKNOWN_KEY, EDIT_FAILED } EditResult;

/* A dialect's own word for a common key, or for the beginning of one. */
typedef struct {
    const char *own, *common;
    bool is_alias; /* it is understood, but advice keeps to the common key */
} KeySpelling;

struct Dialect {
    const char *name;
    const KeySpelling *spellings; /* from the outermost key in, ending with a null row */
    bool is_layered;      /* a later file is laid over the earlier, and only the sum counts */
    bool writes_behavior; /* the HPA's `behavior` is the system's choice, and not the user's */

    /* Whether the document is of this dialect. Reports nothing. */
    bool (*matches)(const Node *document);

    /* Adds the document's autoscalers to `sources`. source_add() settles repeats. */
    bool (*find)(Context *ctx, const Node *document, Sources *sources);

    /* Reports as errors what the real system refuses. `settings` is the workload's entry in the
     * scenario, for keys such as `paasta`; it may be null. */
    bool (*translate)(Context *ctx, const Source *source, const Node *settings,
                      Translation *translation);

    /* The verdict of the system's own validator, where that differs from what `translate` can
     * use: an error exactly where it refuses the source, and then false. May be null. */
    bool (*check)(Context *ctx, const Source *source, const Node *settings);

    /* Sets `key` in `source->document`. Every dialect takes its own spelling, and as far as it can
     * express them the common keys: `setpoint`, `METRIC.setpoint`, `minReplicas`, `maxReplicas` and
     * `behavior.…`. EDIT_UNKNOWN_KEY reports nothing; EDIT_FAILED has reported why. */
    EditResult (*edit)(Context *ctx, Source *source, const Node *settings, const char *key,
                       const Node *value);

    /* Why the real system might not act on the edits between two versions of a source, as when a
     * chart drops a key; null when it will. May be null. */
    const char *(*dropped)(Context *ctx, const Source *before, const Source *after);

    /* `onto`, a version of the document in which other sources have been edited, with the edits
     * between two versions of this one. May be null where each source keeps to maps of its own. */
    const Node *(*carry_over)(Context *ctx, const Source *before, const Source *after,
                              const Node *onto);

    /* The keys that `edit` takes, as far as they can be listed, for "did you mean". */
    Words (*keys)(Context *ctx, const Source *source);

    /* The document that states `source` for the user to apply: no status or server-side fields. */
    const Node *(*export)(Context *ctx, const Source *source);
};

/* The dialect of a document, or null. */
const Dialect *dialect_of(const Node *document);

/* The dialect with this `name`, or null. */
const Dialect *dialect_named(const char *name);

/* A common key as the source spells it: "minReplicas" may be "min_instances". And the reverse. */
const char *dialect_own_key(Context *ctx, const Source *source, const char *common_key);
const char *dialect_common_key(Arena *arena, const Source *source, const char *own_key);

/* The source with this identity, or null. */
Source *source_find(const Sources *sources, const char *identity);

/* `later` as a proposal to take the place of `earlier`. */
Source source_succeeding(Arena *arena, const Source *earlier, Source later);

/* Appends `source`, or puts it in the place of the one with its identity. */
void source_add(Arena *arena, Sources *sources, Source source);
