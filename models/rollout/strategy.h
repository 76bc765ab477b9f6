/* How a workload replaces its pods: a Deployment's strategy, or an Argo Rollout's canary. */
#pragma once

#include "models/common/units.h"

/* A number of pods, or a percentage of the replicas. */
typedef struct {
    Count value;
    bool percent;
} Portion;

typedef enum {
    ANALYSIS_SUCCESSFUL,
    ANALYSIS_FAILED,
    ANALYSIS_INCONCLUSIVE,
    ANALYSIS_RESULT_COUNT
} AnalysisResult;

/* An analysis run. What it measures is not simulated, so its length and its end are given. */
typedef struct {
    Seconds duration; /* NEVER for one that runs until it is stopped */
    AnalysisResult verdict;
} Analysis;

typedef enum {
    STEP_SET_WEIGHT,
    STEP_SET_CANARY_SCALE,
    STEP_PAUSE,
    STEP_ANALYSIS,
    STEP_KIND_COUNT
} StepKind;

/* A setCanaryScale with neither `weight` nor `replicas` is matchTrafficWeight. */
typedef struct {
    StepKind kind;
    Count weight;      /* setWeight; setCanaryScale, or NO_COUNT there */
    Count replicas;    /* setCanaryScale, or NO_COUNT there */
    Seconds pause;     /* NEVER for a pause with no duration */
    Analysis analysis; /* STEP_ANALYSIS */
} CanaryStep;

/* What applies when a mesh or an ingress splits the traffic. */
typedef struct {
    bool enabled;
    bool dynamic_stable_scale;
    Count min_pods_per_set;
    Seconds scale_down_delay; /* of the former stable set, after promotion */
    Seconds
        abort_scale_down_delay; /* of the canary; NEVER keeps it, 0 lets it go with its traffic */
} TrafficRouting;

typedef struct {
    const CanaryStep *steps;
    size_t step_count;
    Count max_weight; /* the weight that stands for all traffic */
    TrafficRouting routing;
    Portion progress_threshold; /* of the canary's pods, which a step waits for */
    bool has_background;
    Analysis background;
    size_t background_step; /* from which it runs */
    bool abort_at_deadline;
    Seconds promote_after; /* until a person promotes a Rollout that waits for one; or NEVER */
} Canary;

typedef enum {
    STRATEGY_ROLLING_UPDATE,
    STRATEGY_RECREATE,
    STRATEGY_CANARY,
    STRATEGY_KIND_COUNT
} StrategyKind;

typedef struct {
    StrategyKind kind;
    Portion max_surge, max_unavailable;
    Seconds progress_deadline; /* or NEVER */
    Canary canary;
} Strategy;

/* A rolling update with every default, those of a canary included. */
extern const Strategy STRATEGY_DEFAULT;

/* The spelling of each value in a manifest. */
extern const char *const STRATEGY_NAMES[STRATEGY_KIND_COUNT];
extern const char *const STEP_NAMES[STEP_KIND_COUNT];
extern const char *const ANALYSIS_RESULT_NAMES[ANALYSIS_RESULT_COUNT];

/* What maxSurge and maxUnavailable come to at one replica count. */
typedef struct {
    int64_t surge;
    int64_t most_pods;       /* replicas + maxSurge */
    int64_t least_available; /* replicas − maxUnavailable */
} PodBounds;

PodBounds strategy_bounds(const Strategy *strategy, Count replicas);

/* The pods that `portion` of `replicas` stands for, rounded up. */
int64_t portion_ceil(Portion portion, Count replicas);
