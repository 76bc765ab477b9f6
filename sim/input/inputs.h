/* The user's files as documents: what overrides edit, and what a Scenario is built from.
 *
 *     inputs_load → inputs_set, any number of times → scenario_build
 *
 * Copying the struct makes a variant: inputs_set changes nothing that the copy shares. A variant
 * may use another Context, on another thread, while the original's lives. */
#pragma once

#include "sim/input/catalog.h"
#include "sim/input/trace/load.h"

typedef struct WorkloadInput {
    const char *name;
    const Node *settings;   /* its entry under `workloads`, options applied; never null */
    Source source;          /* `dialect` is null when nothing scales it */
    const Node *target;     /* its manifest once edited, or when it has no source; else null */
    const Catalog *catalog; /* its manifests, then the files named beside the scenario */
    Source read;            /* `source` as the catalog has it, before any override */
    const char *namespace;  /* null when not stated */

    /* What is deployed, where `read` is put forward to take its place; else null. */
    const Source *predecessor;

    /* The workload as it stood when an override gave its `capacity` or `pod_price`; else null. */
    const struct WorkloadInput *capacity_for, *price_for;
} WorkloadInput;

/* A workload's documents in Kubernetes' terms. */
typedef struct {
    Translation translation; /* with no autoscaler where the workload has no source */
    const Node *manifest;    /* its Deployment, StatefulSet or Rollout; or null */
    const Node *template;    /* of its pods; or null */
} Resolved;

/* The trace as last read, so that variants read it again only when they ask for something else. */
typedef struct {
    const Trace *trace;
    const Node *setting;
    TraceRequest asked;
    Words unchosen;
} TraceCache;

typedef struct {
    const Node *scenario; /* never null; its `workloads` are superseded by the list below */
    const WorkloadInput *workloads;
    size_t workload_count;
    const WorkloadInput *declared; /* all of them as they were read, whichever are kept or edited */
    size_t declared_count;
    Index positions; /* of the workloads by name. It is a hint, which may be empty or out of date */
    bool needs_labels;      /* a document written for one workload could be taken for another's */
    const Catalog *shared;  /* the files named on the command line */
    Words files;            /* every path read so far, which no output may overwrite */
    bool needs_closed_loop; /* settings will be judged, so a metric that cannot react is refused */
    TraceCache cache;
    bool declares_no_nodes;   /* found by the first build, so that variants need not look again */
    const Resolved *resolved; /* for each workload, once inputs_resolve has run */
} Inputs;

/* Reads a scenario, or any mix of manifests, in which case each autoscaler makes a workload. */
bool inputs_load(Context *ctx, const Words *paths, Inputs *inputs);

/* The same, where the user has said that a file of no recognised kind is in `dialect`. */
bool inputs_load_as(Context *ctx, const Words *paths, const Dialect *dialect, Inputs *inputs);

/* Fails where a folder gave two versions of an object, since a simulation needs one. */
bool inputs_refuse_two_versions(Context *ctx, const Catalog *catalog);

/* The workloads among the files of a catalog, which must outlive the inputs. */
bool inputs_from_catalog(Context *ctx, const Catalog *shared, Inputs *inputs);

/* Keeps only the named workload, with its events and expectations. */
bool inputs_keep_only(Context *ctx, Inputs *inputs, const char *name, Origin origin);

/* Applies "[NAME:]KEY" = `value`. Without NAME, a workload's key is set on each workload. */
bool inputs_set(Context *ctx, Inputs *inputs, const char *key, const Node *value);

/* Makes `column` the load of each workload that names one, and of the metrics that follow it. */
void inputs_replace_load(Context *ctx, Inputs *inputs, const Node *column);

/* Translates each workload's source, filling `resolved`. It needs no trace. */
bool inputs_resolve(Context *ctx, Inputs *inputs);

/* The position of the workload with this name, which may be NAMESPACE/NAME. Reports the nearest
 * when there is none, and refuses a name that fits several. */
bool inputs_find_workload(Context *ctx, const Inputs *inputs, const char *name, Origin origin,
                          size_t *index);

/* The same, but it changes `*name` to the workload's own spelling. A null one stays. */
bool inputs_settle_name(Context *ctx, const Inputs *inputs, const char **name, Origin origin);

/* Whether `name` is the workload's own, or that with its namespace added or left off. */
bool workload_is_named(const WorkloadInput *workload, const char *name);

/* The HPA controller's flags, which need no trace either. */
bool inputs_read_flags(Context *ctx, const Inputs *inputs, HpaFlags *flags);

/* The scenario's `prices`, or the usual ones, which it then reports as an assumption. */
bool inputs_read_prices(Context *ctx, const Inputs *inputs, Prices *prices);

/* Converts the documents, reading the trace unless `inputs` already holds it. Reports each
 * assumption that it makes. Null on failure. */
const Scenario *scenario_build(Context *ctx, Inputs *inputs);
