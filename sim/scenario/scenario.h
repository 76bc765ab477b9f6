/* Everything that a run needs, with no trace of the files that it came from. It is constant:
 * any number of runs may share one. To vary a run, copy the struct and change the copy. */
#pragma once

#include "models/hpa/spec.h"
#include "sim/scenario/expectation.h"
#include "sim/scenario/observed.h"
#include "sim/scenario/trace.h"

typedef struct LegacySpec LegacySpec;   /* models/paasta/legacy.h */
typedef struct AlertSpec AlertSpec;     /* models/paasta/alert.h */
typedef struct MetricRule MetricRule;   /* models/paasta/rule.h */
typedef struct KedaSpec KedaSpec;       /* models/keda/keda.h */
typedef struct DeployPlan DeployPlan;   /* sim/scenario/deploy.h */
typedef struct ClusterPlan ClusterPlan; /* sim/scenario/cluster.h */

/* Each quantity is NO_QUANTITY when absent. A limit without a request is also the request. */
typedef struct {
    const char *name;
    Origin origin;
    Milli cpu_request, cpu_limit, memory_request, memory_limit;
} Container;

typedef struct {
    const Container *containers;       /* the application's, then the others that keep running */
    size_t container_count;            /* 0 when no manifest describes the pod */
    Milli cpu_request, memory_request; /* stated for the pod as a whole; else 0 */
    Seconds pending_for;               /* until it runs, from when it gets a node */
    Seconds ready_after;               /* until it is Ready, from the same moment */
    Seconds min_ready;                 /* from Ready until it counts as available */
    Seconds stops_after;               /* how long a deleted pod keeps its room on a node */
    Seconds warm_for;     /* how long it uses a metric's `warming`, from when it runs */
    Seconds grace_period; /* how long a deleted pod may go on with a job */

    /* A pod whose load stays above such a share of its capacity for `fails_after` fails its
     * readiness or its liveness probe. 0 for never. */
    double unready_above, crash_above;
    Seconds fails_after, recovers_after;
} PodModel;

/* How the engine turns demand and pods into a metric's reading. */
typedef enum {
    METER_PER_POD,  /* the Ready pods share the total */
    METER_TOTAL,    /* the total as recorded, whatever the pods do */
    METER_QUEUE,    /* a backlog, fed by the total and drained by the Ready pods */
    METER_RULE,     /* a PaaSTA provider's monitoring rule over the total and the pods */
    METER_SUPPLIED, /* no demand behind it: a controller supplies the reading (KEDA's cron) */
} MeterKind;

typedef enum {
    DEMAND_NONE,
    DEMAND_LOAD, /* the workload's load, which is scored */
    DEMAND_OWN,  /* another series */
} DemandKind;

/* What a metric follows. */
typedef struct {
    DemandKind kind;
    const char *name;     /* of its column */
    const double *values; /* DEMAND_OWN: by row of the trace */
} Demand;

/* When a metric's samples are taken, and when they can be read. */
typedef struct {
    Seconds every; /* 0 when one is taken for each reading */
    Seconds phase; /* one of the moments at which a sample becomes readable */
    Seconds delay; /* how old it is by then */
} MetricClock;

/* Between scrapes by a Prometheus that its operator runs. */
enum { USUAL_SCRAPE_PERIOD = 30 };

/* The work behind a queue. A pod has `concurrency` messages in hand, each for `concurrency` over
 * the metric's `drain_per_pod` seconds. */
typedef struct {
    Count concurrency;
    bool are_whole;       /* each job is followed, and can be killed; else they flow as a fluid */
    bool count_in_flight; /* the reading includes those in hand */
} JobModel;

/* How demand shows in one metric. Its total is `base + per_unit × demand`. */
typedef struct {
    const char *name; /* its key under `metrics:` */
    MeterKind kind;
    Demand demand;
    double per_unit; /* in Milli. For a share of workers, 1000 is one pod fully busy */
    Milli base;
    Milli idle;     /* what a Ready pod reports beyond its part of the total */
    Milli starting; /* what a running pod reports until Ready; NO_QUANTITY for no sample */
    Milli cap;      /* the most that a pod can report; NO_QUANTITY for no limit */
    Milli warming;  /* what a pod reports on top of all that, while it warms */
    Seconds average_over;
    Seconds claimed_window; /* what a CPU sample says that it covers */
    MetricClock clock;
    bool counts_served;     /* it counts the load that the pods served, not all that was offered */
    bool fails_on_crash;    /* one container's metric, which fails while another outlives it */
    JobModel jobs;          /* METER_QUEUE */
    double drain_per_pod;   /* METER_QUEUE: units of demand per second */
    const MetricRule *rule; /* METER_RULE */
} MetricModel;

/* What one of an autoscaler's metrics reads. */
typedef struct {
    size_t model;  /* in Workload.metrics */
    Milli request; /* one pod's, for a Utilization target; NO_QUANTITY makes the metric fail */
} MetricLink;

/* At most one of `hpa` and `legacy` is set. With neither, nothing scales the workload. */
typedef struct {
    const HpaSpec *hpa;
    const LegacySpec *legacy;
    const KedaSpec *keda;    /* beside `hpa` */
    const AlertSpec *alert;  /* beside `hpa` */
    const MetricLink *links; /* one for each metric of `hpa`, or the one of `legacy` */
    Count min_replicas, max_replicas;
} Autoscaler;

/* What a ResourceQuota can bound. */
typedef enum {
    QUOTA_PODS,
    QUOTA_CPU_REQUEST,
    QUOTA_CPU_LIMIT,
    QUOTA_MEMORY_REQUEST,
    QUOTA_MEMORY_LIMIT,
    QUOTA_KIND_COUNT
} QuotaKind;

/* A workload's part in the ResourceQuotas of its namespace. Amounts are in thousandths. */
typedef struct {
    size_t namespace;             /* a number that the workloads of one namespace share */
    Milli hard[QUOTA_KIND_COUNT]; /* NO_QUANTITY for no bound */
    Milli per_pod[QUOTA_KIND_COUNT];
    Origin origin;
} Quota;

typedef struct {
    const char *name;
    Autoscaler autoscaler;
    PodModel pod;
    const MetricModel *metrics;
    size_t metric_count;

    Count replicas; /* at the start; NO_COUNT for what the first sample calls for */
    const double *followed_replicas; /* by row of the trace, in place of an autoscaler; or null */

    const double *observed_replicas; /* what the real cluster ran, by row; or null */
    Observed observed;               /* the rest of that recording */

    const double *load;      /* the demand that is scored, by row of the trace; or null */
    const char *load_name;   /* its column */
    double capacity;         /* demand that one Ready pod serves at 100%; 0 when unknown */
    double overload_at;      /* the share of capacity past which pods are short */
    double serves_up_to;     /* the share of capacity that its limit lets it serve; 0 if unknown */
    double collapses_to;     /* the share of that which it serves when asked for more; 0 for all */
    Seconds connection_life; /* how long load stays on its pod: 0 for even sharing, or NEVER */
    double pod_price;        /* per pod-hour; NaN for none */
    double service_time;     /* seconds per request, for the latency estimate; 0 for none */
    const Quota *quota;      /* null without one */
    const DeployPlan *deploys; /* null without a deploy event */
} Workload;

/* A demand by row of the trace; null for none. */
static inline const double *demand_values(const Workload *workload, const Demand *demand)
{
    return demand->kind == DEMAND_LOAD ? workload->load : demand->values;
}

typedef enum {
    EVENT_REPLICAS, /* as `kubectl scale` */
    EVENT_APPLY,    /* a new spec for the HPA, which keeps its history */
    EVENT_OUTAGE_BEGINS,
    EVENT_OUTAGE_ENDS,
    EVENT_PAUSE_BEGINS,
    EVENT_PAUSE_ENDS,
    EVENT_RESTART, /* of the HPA controller, which forgets its history */
    EVENT_UNREADY, /* pods fail their readiness probe */
    EVENT_CRASH,
    EVENT_RECOVERY, /* from either */
} EventKind;

/* Which changes a paused autoscaler drops. */
typedef enum { PAUSE_NONE, PAUSE_DOWN, PAUSE_BOTH, PAUSE_COUNT } Pause;

/* Something done to a workload from outside. Deploys and node events are in their own plans. */
typedef struct {
    Seconds at;
    EventKind kind;
    size_t workload;
    Count replicas;               /* EVENT_REPLICAS; or the pods that fail */
    double share;                 /* of the Ready pods that fail, where `replicas` is NO_COUNT */
    Seconds until;                /* when they recover, or NEVER */
    const char *cause;            /* of EVENT_REPLICAS, if not by hand; or null */
    const Autoscaler *autoscaler; /* EVENT_APPLY */
    size_t metric;                /* outages: in Workload.metrics */
    Pause pause;                  /* pauses */
} Event;

typedef struct {
    Seconds delay;      /* of metrics-server's samples; without `every`, of all */
    Seconds cpu_window; /* the default of a CPU metric's two windows */
    Seconds every;      /* metrics-server's resolution; 0 for a sample at each reading */
    double shift;       /* moves each metric's clock by this share of its period; for studies */
    bool ideal;         /* no delay, averaging or cap; the other fields already say so */
} Sampling;

/* Of a core and of a GiB of memory, for each hour that it is reserved. */
typedef struct {
    double core, gib;
} Prices;

typedef struct {
    const Trace *trace;
    double load_factor; /* multiplies all demand; 1 unless a study stresses the run */
    Seconds duration;
    Seconds warmup; /* simulated but not scored */
    Seconds phase;  /* when the autoscalers first sync */
    Sampling sampling;
    Prices prices;
    HpaFlags flags;
    Seconds legacy_period; /* between runs of PaaSTA's own loop */
    const Workload *workloads;
    size_t workload_count;
    const Event *events; /* in order of time */
    size_t event_count;
    const ClusterPlan *cluster; /* null when there is always room */
    const Expectation *expectations;
    size_t expectation_count;
} Scenario;
