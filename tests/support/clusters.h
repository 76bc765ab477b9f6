/* Running `hpasim` on a small cluster with one workload, `web`, that follows a list of counts.
 *
 * Unless a case says otherwise, a pod requests 1 CPU and 1Gi and is Ready at once, a node has
 * 4 CPUs and 16Gi and joins after 60 s, and the run lasts an hour. The rest is the world of the
 * recordings: release 1.30, the least-allocated score alone, and the newest pods go first. */
#pragma once

#include "tests/support/program.h"

/* Each field may be null. Those of YAML are entries of a flow map, or items of a flow list. */
typedef struct {
    const char *load;  /* "0:1 300:5": from each second on, so many replicas */
    const char *pools; /* by default {name: a, min: 1, max: 10} */
    const char *flags;
    const char *events;
    const char *requests; /* the container's */
    const char *pod;      /* more of the pod's spec */
    const char *metadata; /* more of the pod's */
    const char *namespace;
    const char *manifests; /* a file for cluster.manifests */
    const char *options;   /* of the command line */
} ClusterCase;

/* Writes the files and runs them with `-o out --json`. */
Outcome cluster_case_run(Context *ctx, ClusterCase test);

/* The same, failing the test unless the run succeeds. Returns the JSON. */
const char *cluster_case_json(Context *ctx, ClusterCase test);

/* Fails unless a column of out/nodes.csv changes just so: "0:1 310:3". */
#define assert_steps(ctx, column, steps) assert_string_equal(nodes_csv_steps(ctx, column), steps)
const char *nodes_csv_steps(Context *ctx, const char *column);
