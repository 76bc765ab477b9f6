/* The checks of `validate`: what is legal but will surprise. Adding one is a function and a row of
 * CHECKS, with a section in docs/validate.md. */
#pragma once

#include "sim/input/inputs.h"
#include "sim/input/kubernetes/pod.h"

/* A workload that could be read. */
typedef struct {
    WorkloadInput input;
    Resolved resolved;
    const HpaSpec *hpa; /* or null */
    PodTemplate pod;    /* with no containers when no manifest describes them */
    size_t index;       /* among the scenario's workloads, or NOT_SIMULATED */
} CheckSubject;

#define NOT_SIMULATED SIZE_MAX

/* All that the files hold, for a check that looks beyond its own subject. */
typedef struct {
    int kubernetes; /* the cluster's minor version; 0 when it is not stated */
    HpaFlags flags;
    LIST(CheckSubject) subjects;
    const Node *first_on_target; /* by target_key(): the position of the first subject on it */
    const ClusterPlan *cluster;  /* or null */

    LIST(const Object *) objects; /* of every file; those that a scenario reads twice, twice */
    const Node *by_label; /* by label_key(): the positions of the workloads with that pod label */
} Inventory;

/* One check at work on a subject that has an HPA, or on an object. */
typedef struct {
    Context *ctx;
    const char *name;
    const Inventory *inventory;
    const CheckSubject *subject;
    const Object *object;
} CheckRun;

typedef void CheckFunction(const CheckRun *run);

typedef struct {
    const char *name; /* released, so it never changes */
    const char *summary;
    CheckFunction *of_autoscaler, *of_object; /* either may be null */
} Check;

#define CHECK_VALUE_RUNAWAY "value-target-runaway"

extern const Check CHECKS[];
extern const size_t CHECK_COUNT;

/* The names of the checks that warn of one workload's autoscaler, taken alone. The inputs are
 * resolved. It reports nothing. */
Words checks_that_warn(Context *ctx, const Inputs *inputs, const HpaFlags *flags, size_t index);

/* Reports the check's warning: the reason with its numbers, a semicolon, and the remedy. */
#define caution(run, ...) warn((run)->ctx, (run)->name, __VA_ARGS__)

/* Where the field at `path` under the HPA's `spec` was written; failing that, the autoscaler. */
Origin subject_origin(const CheckSubject *subject, const char *path);

/* What the scenario says that an idle pod reports of the metric; or NO_QUANTITY. */
Milli subject_idle_usage(const CheckSubject *subject, const MetricNeed *need);

/* Whether the user wrote the pods' manifest, as opposed to a dialect that renders it. */
bool subject_has_own_manifest(const CheckSubject *subject);

/* What is scaled, as "NAMESPACE/KIND/NAME". */
const char *target_key(Arena *arena, const char *namespace, const char *kind, const char *name);

/* A pod label as "KEY=VALUE"; null gives a key that every pod has. */
const char *label_key(Arena *arena, const Entry *label);

/* Fills in `first_on_target` and `by_label` from the subjects and objects. */
void inventory_index(Arena *arena, Inventory *inventory);

/* The first subject whose HPA scales that object; or null. */
const CheckSubject *subject_on(const CheckRun *run, const char *namespace, const char *kind,
                               const char *name);

/* In usage.c. */
CheckFunction check_limit, check_requests, check_sidecars, check_idle_usage, check_memory_target,
    check_rounding;

/* In ownership.c. */
CheckFunction check_replicas_set, check_second_autoscaler, check_vertical_autoscaler,
    check_equal_bounds;

/* In runaway.c. */
CheckFunction check_value_target, check_canary_feedback;

/* In behavior.c. */
CheckFunction check_percent_policies, check_descent, check_first_behavior;

/* In versions.c. */
CheckFunction check_api_version, check_fields_served, check_feature_gates, check_target_types;

/* In nodes.c. */
CheckFunction check_pool_room, check_budget;

/* In addons.c. */
CheckFunction check_keda_removed, check_cooldown, check_routing;
