/* Why things stand as they do at one moment of a run, and what would change that.
 *
 * Nothing is suggested on reasoning alone: each lever is first tried on the engine itself. */
#pragma once

#include "sim/engine/engine.h"
#include "sim/input/inputs.h"

typedef enum {
    TOPIC_HPA,
    TOPIC_KEDA,
    TOPIC_PAASTA,
    TOPIC_UNSCALED,
    TOPIC_ROLLOUT,
    TOPIC_POD,
    TOPIC_NODE,
    TOPIC_RECORDING,
    TOPIC_KIND_COUNT
} TopicKind;

/* One line of the working. */
typedef struct {
    const char *label, *text;
} Step;

/* A figure of the working, for scripts. */
typedef struct {
    const char *name;
    double value; /* NaN for none */
} Fact;

typedef enum { LEVER_TIME, LEVER_LOAD, LEVER_SETTING, LEVER_KIND_COUNT } LeverKind;

/* What would change the answer. One that says "nothing would" has `works` false. */
typedef struct {
    LeverKind kind;
    bool works;
    const char *text;
    Count outcome;  /* the topic's gauge once it is pulled */
    Seconds at;     /* LEVER_TIME */
    double load;    /* LEVER_LOAD */
    Words settings; /* LEVER_SETTING: each a KEY=VALUE for --set */
} Lever;

/* The one number by which a trial tells whether a topic came out differently. */
typedef struct Gauge Gauge;
struct Gauge {
    Count (*read)(const Gauge *gauge, const Run *run);
    const char *(*word)(Arena *arena, const Gauge *gauge, Count value); /* a clause */
    const char *name;
    size_t index; /* of the workload or the pool */
    Count number; /* of the node */
};

/* What a gauge reads once there is nothing left to count: a rollout is complete. */
enum { GAUGE_DONE = INT32_MAX };

/* Settings to try together. Of those with the same `aim`, the first that works is offered. */
typedef struct {
    const char *aim;
    Words settings;
} Remedy;

/* How likely a topic is to be what the user came for. */
typedef enum { INTEREST_LOW, INTEREST_USUAL, INTEREST_HELD, INTEREST_WAITING } Interest;

typedef enum { DOWNWARD = -1, EITHER_DIRECTION, UPWARD } Way;

/* An autoscaler's decision, a rollout, a workload's pods without a node, or a node. */
typedef struct {
    TopicKind kind;
    const char *subject;
    Seconds at;          /* of the decision, which may lie before the moment asked for */
    const char *reason;  /* a stable snake_case name */
    const char *runaway; /* the same for a count that feeds itself; else null */
    const char *answer;
    LIST(Step) steps;
    LIST(Fact) facts;
    LIST(Lever) levers;
    bool is_detailed; /* only then have levers been sought */

    /* What to try. */
    Interest interest;
    Way direction; /* in which the gauges would have to move */
    Gauge gauge;
    Gauge awaited; /* for the time lever, where that watches something narrower */
    LIST(Remedy) remedies;
    const Autoscaler *autoscaler; /* where the load is a lever; else null */
    size_t link;                  /* the metric that decided */
    Count replicas;
    double backlog; /* what that metric read, where it is a queue */
} Topic;

enum { MOST_DETAILED_TOPICS = 3 };

typedef struct {
    Seconds at;
    LIST(Topic) recorded; /* what really ran, for the workloads of which the trace tells */
    LIST(Topic) topics;   /* the most interesting first */
} Explanation;

/* `scenario` was built from `inputs`, and `at` lies within it. `about` keeps the topics of one
 * workload, pool or node; it may be null. */
bool explain_moment(Context *ctx, const Inputs *inputs, const Scenario *scenario, Seconds at,
                    const Node *about, Explanation *explanation);
