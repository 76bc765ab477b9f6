#include "sim/input/scenario/workload.h"

#include "sim/base/duration.h"
#include "sim/base/text.h"
#include "sim/input/deploy/settings.h"
#include "sim/input/dialects/keda/read.h"
#include "sim/input/dialects/paasta/vocabulary.h"
#include "sim/input/document/field.h"
#include "sim/input/scenario/demand.h"
#include "sim/input/scenario/keys.h"
#include "sim/input/scenario/metrics.h"
#include "sim/input/scenario/observed.h"
#include "sim/input/scenario/recorded.h"
#include "sim/input/scenario/sizing.h"
#include "sim/input/scenario/units.h"
#include "sim/scenario/autoscaler.h"
#include "sim/scenario/reservation.h"

#include <math.h>

enum { POD_LEVEL_RELEASE = 34, USUAL_PENDING = 5, USUAL_START = 30, UNSTATED = -1 };

static const Key POD_ROWS[] = {
    {"pending_for", "From getting a node until it runs.", AS_DURATION(PodModel, pending_for)},
    {"ready_after", "From getting a node until it is Ready.", AS_DURATION(PodModel, ready_after)},
    {"stops_after", "How long a deleted pod keeps its room.", AS_DURATION(PodModel, stops_after)},
    {"warm_for", "How long it uses a metric's `warming`, from when it runs.",
     AS_DURATION(PodModel, warm_for)},
    {"unready_above", "The share of capacity past which it fails its readiness probe.",
     AS_SHARE(PodModel, unready_above)},
    {"crash_above", "The share of capacity past which it crashes.",
     AS_SHARE(PodModel, crash_above)},
    {"fails_after", "How long it bears such a load first.", AS_DURATION(PodModel, fails_after),
     .least = 1},
    {"recovers_after", "How long it is then not Ready.", AS_DURATION(PodModel, recovers_after),
     .least = 1},
};
const KeySet POD_KEYS = {"pod", KEY_ROWS(POD_ROWS)};

static const Key FOLLOWED_ROWS[] = {
    {"column", "Replica counts that replace the autoscaler.", KEY_TEXT,
     .missing = "name the column of replica counts"},
};
static const KeySet FOLLOWED_KEYS = {"replicas", KEY_ROWS(FOLLOWED_ROWS)};

/* In the order in which `init` writes them. */
static const Key WORKLOAD_ROWS[] = {
    {"name", "Of its autoscaler, or of what that scales.", KEY_TEXT},
    {"manifests", "As deployed. To try a change, use --set or name a second file.", KEY_TEXT,
     .shapes = OR_LIST},
    {"load", "The column of demand that is scored.", KEY_TEXT, .example = "rps"},
    {"capacity", "The load that one pod serves at 100% of its CPU request, or its workers.",
     KEY_TEXT, .example = "100"},
    {"recorded_replicas",
     "If the load is a per-pod utilization: the column of replicas that ran then.", KEY_TEXT,
     .example = "pods"},
    {"recorded_as", "What that utilization is a share of.", ONE_OF(RECORDED_REFERENCES)},
    {"recorded_unit", "How that utilization is written.", ONE_OF(RECORDED_UNITS)},
    {"replicas", "At the start. Without it: what the first sample calls for.",
     SECTION(FOLLOWED_KEYS), .shapes = OR_SCALAR, .example = "4"},
    {"pod", "From getting a node until a pod runs, and until it is Ready. Measure these.",
     SECTION(POD_KEYS), .example = "{pending_for: 5s, ready_after: 30s}"},
    {"metrics", "How demand shows in each metric: idle + column × per_unit / Ready pods.",
     SECTION(METRIC_KEYS), .shapes = BY_NAME},
    {"overload_at", "The share of capacity past which a pod counts as overloaded.",
     AS_SHARE(Workload, overload_at), .example = "100%"},
    {"serves_up_to", "The share of capacity that a pod can serve. Without it: up to its CPU limit.",
     AS_SHARE(Workload, serves_up_to)},
    {"collapses_to", "The share of that which it still serves when it is asked for more.",
     AS_SHARE(Workload, collapses_to)},
    {"connection_life", "How long load stays on its pod: 0s for even sharing, or never.", KEY_TEXT,
     .example = "10m"},
    {"pod_price", "Per pod-hour; adds the score `cost`.", AS_NUMBER(Workload, pod_price),
     .example = "0.04"},
    {"service_time", "Per request; adds an estimate of latency.", KEY_DURATION, .example = "80ms"},
    {"observed", "The column of replicas that the cluster ran.", KEY_TEXT},
    {"observed_cpu", "The column of cores that all its pods used.", KEY_TEXT},
    {"observed_ready", "The column of its Ready pods.", KEY_TEXT},
    {"observed_busiest_cpu", "The column of cores that its busiest pod used.", KEY_TEXT},
    {"rollout", "How its deploys go.", SECTION(ROLLOUT_KEYS)},
    {"keda", "What a ScaledObject leaves unsaid.", SECTION(KEDA_KEYS)},
    {"paasta", "Which PaaSTA reads its file.", ONE_OF(ERA_NAMES)},
};
const KeySet WORKLOAD_KEYS = {"a workload", KEY_ROWS(WORKLOAD_ROWS)};

/* How long a pod may take to stop, and how soon its probes notice trouble and its end. */
static bool read_pod_timers(const Draft *draft, PodModel *pod)
{
    Context *ctx = draft->ctx;
    const Node *template = draft->resolved->template;
    const Node *probe = template ? node_get(pod_application(template), "readinessProbe") : NULL;
    Count grace = 30, period = 10, failures = 3, successes = 1;
    if (!field_count(ctx, node_get(template, "spec"), "terminationGracePeriodSeconds", 0, INT32_MAX,
                     &grace) ||
        !field_count(ctx, probe, "periodSeconds", 0, INT32_MAX, &period) ||
        !field_count(ctx, probe, "failureThreshold", 0, INT32_MAX, &failures) ||
        !field_count(ctx, probe, "successThreshold", 0, INT32_MAX, &successes))
        return false;
    pod->grace_period = grace;
    pod->fails_after = (Seconds)LESSER(GREATER(period, 1), DAY) * GREATER(failures, 1);
    pod->recovers_after = (Seconds)LESSER(GREATER(period, 1), DAY) * GREATER(successes, 1);
    return true;
}

static bool read_pod(Draft *draft)
{
    Context *ctx = draft->ctx;
    const Node *settings = node_get(draft->input->settings, "pod");
    PodModel *pod = &draft->workload->pod;
    Count min_ready = 0;
    *pod = (PodModel){.pending_for = UNSTATED, .ready_after = UNSTATED};
    if ((draft->resolved->template &&
         !pod_template_read(ctx, draft->resolved->template, &draft->pod)) ||
        !field_count(ctx, node_get(draft->resolved->manifest, "spec"), "minReadySeconds", 0,
                     INT32_MAX, &min_ready) ||
        !read_pod_timers(draft, pod) || !keys_read(ctx, settings, &POD_KEYS, pod))
        return false;
    if (draft->scenario->flags.release > 0 && draft->scenario->flags.release < POD_LEVEL_RELEASE)
        draft->pod.whole = (Container){0};
    pod->containers = draft->pod.containers;
    pod->container_count = draft->pod.container_count;
    pod->cpu_request = draft->pod.whole.cpu_request > 0 ? draft->pod.scheduled_cpu : 0;
    pod->memory_request = draft->pod.whole.memory_request > 0 ? draft->pod.scheduled_memory : 0;
    pod->min_ready = min_ready;

    if (pod->pending_for == UNSTATED)
        pod->pending_for =
            pod->ready_after == UNSTATED ? USUAL_PENDING : LESSER(pod->ready_after, USUAL_PENDING);
    if (pod->ready_after == UNSTATED) {
        pod->ready_after = draft->pod.has_probes ? pod->pending_for + draft->pod.probe_delay
                                                 : GREATER(pod->pending_for, USUAL_START);
        assume(ctx, "%sa new pod is Ready after %s%s (pod.ready_after)", draft->prefix,
               duration_format(&ctx->arena, pod->ready_after),
               draft->pod.has_probes ? ", the earliest that its probes allow" : "");
    }
    return pod->ready_after >= pod->pending_for ||
           fail(ctx, settings->origin,
                "a pod cannot be Ready before it runs; both times count from when it gets a node, "
                "so make ready_after at least pending_for");
}

static bool read_followed_replicas(Draft *draft, const Node *replicas)
{
    if (!keys_read(draft->ctx, replicas, &FOLLOWED_KEYS, NULL))
        return false;
    const char *name = node_get(replicas, "column")->text;
    draft->workload->followed_replicas = trace_column(draft->scenario->trace, name)->values;
    if (draft->resolved->translation.need_count > 0)
        assume(draft->ctx, "%sthe replicas follow \"%s\", and the autoscaler is left out",
               draft->prefix, name);
    return true;
}

static bool read_replicas(Draft *draft)
{
    Context *ctx = draft->ctx;
    const Node *settings = draft->input->settings;
    const Translation *translation = &draft->resolved->translation;
    Count *replicas = &draft->workload->replicas;
    *replicas = translation->replicas;
    if (node_is(node_get(settings, "replicas"), NODE_MAP))
        return read_followed_replicas(draft, node_get(settings, "replicas"));
    if (node_get(settings, "replicas"))
        return field_count(ctx, settings, "replicas", 0, INT32_MAX, replicas);

    if (autoscaler_exists(&translation->autoscaler)) {
        if (*replicas == NO_COUNT)
            report(ctx, SEVERITY_ASSUMPTION, "first-count", NOWHERE,
                   "%sthe run starts with the replicas that the first sample calls for "
                   "(replicas)",
                   draft->prefix);
        else
            assume(ctx, "%sthe run starts with %d replicas, as a new service does (replicas)",
                   draft->prefix, *replicas);
        return true;
    }
    if (*replicas == NO_COUNT) {
        *replicas = 1;
        if (!field_count(ctx, node_get(draft->resolved->manifest, "spec"), "replicas", 0, INT32_MAX,
                         replicas))
            return false;
    }
    assume(ctx, "%snothing autoscales %s, so its count stays at %d", draft->prefix,
           draft->input->name, *replicas);
    return true;
}

static bool read_scoring(Draft *draft)
{
    Context *ctx = draft->ctx;
    const Node *settings = draft->input->settings, *service = node_get(settings, "service_time");
    Workload *workload = draft->workload;
    if (isnan(workload->pod_price) && node_get(draft->inputs->scenario, "prices"))
        workload->pod_price =
            reservation_price(pod_reservation(&workload->pod), draft->scenario->prices);
    if (workload->overload_at < 0.01 || workload->overload_at > 10)
        return fail(ctx, node_get(settings, "overload_at")->origin,
                    "overload_at is a share of capacity from 1%% to 1000%%; write 80%% or 0.8");
    if (service &&
        (!node_text(service) || !duration_parse_exact(service->text, &workload->service_time) ||
         workload->service_time < 1e-9))
        return fail(ctx, service->origin, "%s is no service time; write a duration such as 80ms",
                    node_describe(&ctx->arena, service));
    if (service)
        assume(ctx,
               "%slatency is an M/M/c estimate that takes the load for requests per second, "
               "and leaves out the time that the pods are saturated",
               draft->prefix);
    return true;
}

static bool read_sharing(const Draft *draft)
{
    Context *ctx = draft->ctx;
    Workload *workload = draft->workload;
    const Node *settings = draft->input->settings, *life = node_get(settings, "connection_life");
    const Node *most = node_get(settings, "serves_up_to");
    if (most && workload->serves_up_to < 1)
        return fail(ctx, most->origin,
                    "a pod serves at least its capacity; give 100%% or more, or lower `capacity`");
    const Node *collapse = node_get(settings, "collapses_to");
    if (collapse && (workload->collapses_to <= 0 || workload->collapses_to > 1))
        return fail(ctx, collapse->origin,
                    "collapses_to is a share of what a pod can serve, above 0 and up to 100%%; "
                    "write 40%% or 0.4");
    if (!life && workload->load)
        assume(ctx, "Ready pods share the load evenly (connection_life)");
    if (!life)
        return true;
    if (text_equal(node_text(life), "never"))
        workload->connection_life = NEVER;
    else if (!node_text(life) || !duration_parse(life->text, &workload->connection_life))
        return fail(ctx, life->origin,
                    "connection_life is %s; write a duration such as 10m, or never",
                    node_describe(&ctx->arena, life));
    return workload->load || workload->connection_life == 0 ||
           fail(ctx, life->origin,
                "the workload has no load that could stay on its pods; name its column as `load`");
}

bool workload_read(Context *ctx, const Inputs *inputs, const Scenario *scenario, size_t index,
                   Workload *workload, Draft *draft)
{
    const WorkloadInput *input = &inputs->workloads[index];
    const Translation *translation = &inputs->resolved[index].translation;
    bool is_alone = inputs->workload_count == 1;
    *workload = (Workload){.name = input->name, .overload_at = 1, .pod_price = NAN};
    *draft = (Draft){
        .ctx = ctx,
        .scenario = scenario,
        .inputs = inputs,
        .input = input,
        .resolved = &inputs->resolved[index],
        .workload = workload,
        .prefix = is_alone ? "" : arena_printf(&ctx->arena, "%s: ", input->name),
        .set = is_alone ? "--set " : arena_printf(&ctx->arena, "--set %s:", input->name),
    };
    if (!keys_read(ctx, input->settings, &WORKLOAD_KEYS, workload) || !read_pod(draft))
        return false;
    sizing_read_deployed(draft);
    if (!read_replicas(draft) || !read_scoring(draft) || !units_read_capacity(draft) ||
        !demand_read(draft) || !units_convert_capacity(draft) || !read_sharing(draft))
        return false;
    observed_read(draft);
    sizing_follow_requests(draft);
    if (!workload->followed_replicas && !metrics_bind(draft, translation, &workload->autoscaler))
        return false;
    if (!autoscaler_exists(&workload->autoscaler))
        workload->autoscaler = (Autoscaler){.max_replicas = INT32_MAX};
    return true;
}
