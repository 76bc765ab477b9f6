#include "sim/input/scenario/pipeline.h"

#include "sim/base/duration.h"
#include "sim/input/document/field.h"
#include "sim/input/scenario/keys.h"
#include "sim/input/scenario/rate_window.h"

enum {
    METRICS_SERVER_PERIOD = 15, /* as its manifests and its chart install it */
    KUBELET_DELAY = 7,          /* half of the 10 to 15 s between its readings of a container */
    USUAL_RATE_WINDOW = MINUTE,
    FIXED_DELAY = 15, /* where samples have no clock */
    FIXED_CPU_WINDOW = 15,
};

const char *const COUNTS_NAMES[] = {"offered", "served"};

static const Key SAMPLING_ROWS[] = {
    {"every", "The resolution of metrics-server: 60s on AKS.", AS_DURATION(Sampling, every)},
    {"delay",
     "How old a sample is when it can first be read. Without `every`, each reading is just so old.",
     AS_DURATION(Sampling, delay)},
    {"cpu_window", "What a CPU sample claims to cover.", AS_DURATION(Sampling, cpu_window)},
    {"ideal", "No delay, averaging or cap.", AS_BOOL(Sampling, ideal)},
};
const KeySet SAMPLING_KEYS = {"sampling", KEY_ROWS(SAMPLING_ROWS)};

bool sampling_read(Context *ctx, const Node *map, Sampling *sampling)
{
    *sampling = (Sampling){.every = node_get(map, "delay") ? 0 : METRICS_SERVER_PERIOD};
    if (!keys_read(ctx, map, &SAMPLING_KEYS, sampling))
        return false;
    if (!node_get(map, "delay"))
        sampling->delay = sampling->every > 0 ? KUBELET_DELAY : FIXED_DELAY;
    if (!node_get(map, "cpu_window"))
        sampling->cpu_window = sampling->every > 0 ? sampling->every : FIXED_CPU_WINDOW;
    if (sampling->ideal)
        *sampling = (Sampling){.ideal = true};
    return true;
}

/* A query's rate is the pods' own unless it names a proxy in front of them. One that lets them go
 * to zero cannot be theirs, or nothing would wake them. */
static bool is_measured_at_pods(const Draft *draft, const MetricNeed *need,
                                const MetricModel *model)
{
    static const char *const PROXIES[] = {"ingress", "gateway",  "nginx",   "envoy",
                                          "istio",   "traefik",  "haproxy", "linkerd",
                                          "kong",    "balancer", "aws_"};
    return model->kind == METER_PER_POD ||
           (need->query && !mentions_any(need->query, PROXIES, LENGTH(PROXIES)) &&
            draft->resolved->translation.autoscaler.min_replicas > 0);
}

/* KEDA asks most sources itself, and its dialect gives a period to those that are scraped. */
static void set_custom_defaults(const Draft *draft, const MetricNeed *need, MetricModel *model)
{
    bool is_keda = draft->resolved->translation.autoscaler.keda != NULL;
    model->clock = (MetricClock){is_keda ? need->model.clock.every : USUAL_SCRAPE_PERIOD};
    if (node_at(draft->inputs->scenario, "sampling.delay"))
        model->clock.delay = draft->scenario->sampling.delay;
    RateWindow window = rate_window(draft, need);
    bool is_rate = model->clock.every > 0 && is_likely_rate(need);
    if (model->kind != METER_QUEUE)
        model->average_over = window.source ? window.length : is_rate ? USUAL_RATE_WINDOW : 0;
}

/* The defaults, in a model of their own. */
static MetricModel usual_pipeline(const Draft *draft, const MetricNeed *need,
                                  const MetricModel *model)
{
    const Sampling *sampling = &draft->scenario->sampling;
    MetricModel usual = {.kind = model->kind, .average_over = need->model.average_over};
    bool is_resource =
        model->kind == METER_PER_POD && (need->kind == NEED_CPU || need->kind == NEED_MEMORY);
    if (need->kind == NEED_CPU && usual.average_over == 0)
        usual.average_over = sampling->cpu_window;
    if (sampling->every == 0 || is_resource)
        usual.clock = (MetricClock){sampling->every, 0, sampling->delay};
    else if (need->kind == NEED_QUANTITY && model->kind != METER_RULE)
        set_custom_defaults(draft, need, &usual);
    else /* PaaSTA's rules keep a clock of their own. */
        usual.clock.delay =
            node_at(draft->inputs->scenario, "sampling.delay") ? sampling->delay : FIXED_DELAY;

    /* Half-way between two syncs, a sample is as old when it is read as it is on average. */
    Seconds half = draft->scenario->flags.sync_period / 2;
    bool is_scraped = !is_resource && usual.clock.every > half;
    usual.clock.phase = draft->scenario->phase + (is_scraped ? usual.clock.every - half : half);
    return usual;
}

static void report_pipeline(const Draft *draft, const MetricNeed *need, const MetricModel *model)
{
    Arena *arena = &draft->ctx->arena;
    const MetricClock *clock = &model->clock;
    bool is_resource = need->kind == NEED_CPU || need->kind == NEED_MEMORY;
    RateWindow window = is_resource ? (RateWindow){0} : rate_window(draft, need);
    const char *source = window.length == model->average_over ? window.source : NULL;
    const char *sampled = clock->every == 0 ? "read"
                                            : arena_printf(arena, "sampled every %s",
                                                           duration_format(arena, clock->every));
    const char *late = clock->delay == 0
                           ? (clock->every == 0 ? " as it stands" : "")
                           : arena_printf(arena, "%s %s late", clock->every > 0 ? "," : "",
                                          duration_format(arena, clock->delay));
    const char *averaged = model->average_over == 0
                               ? "is not averaged"
                               : arena_printf(arena, "is averaged over %s",
                                              duration_format(arena, model->average_over));

    /* What holds for every workload's CPU is said once. */
    assume(draft->ctx, "%s%s is %s%s, and %s%s%s%s (%s)", is_resource ? "" : draft->prefix,
           model->name, sampled, late, averaged, source ? ", as " : "", source ? source : "",
           source ? " says" : "",
           is_resource || draft->scenario->sampling.every == 0
               ? "sampling"
               : arena_printf(arena, "metrics.%s: every, average_over", model->name));
}

/* metrics-server reports the containers that run, and a controller before 1.33 fails on a pod that
 * lacks the one that it watches. With no release stated, that worse case is taken. */
static bool fails_on_crash(const Draft *draft, const HpaMetric *metric)
{
    return metric && metric->container && draft->pod.container_count > 1 &&
           draft->scenario->flags.release < HPA_SINCE_MISSING_CONTAINER;
}

static bool read_counts(const Draft *draft, const MetricNeed *need, const Node *entry,
                        MetricModel *model)
{
    bool may_count_served = model->demand.kind == DEMAND_LOAD && model->kind <= METER_TOTAL;
    int counts = may_count_served && need->kind == NEED_QUANTITY &&
                 !draft->scenario->sampling.ideal &&
                 (model->average_over > 0 || is_likely_rate(need)) &&
                 is_measured_at_pods(draft, need, model);
    if (!field_choice(draft->ctx, entry, "counts", COUNTS_NAMES, LENGTH(COUNTS_NAMES), &counts))
        return false;
    model->counts_served = counts;
    return may_count_served || !counts ||
           fail(
               draft->ctx, node_get(entry, "counts")->origin,
               "only a metric of the workload's load can count what was served; name its column as "
               "`load`, or remove `counts`");
}

bool pipeline_read(const Draft *draft, const MetricNeed *need, const HpaMetric *metric,
                   const Node *entry, MetricModel *model)
{
    MetricModel usual = usual_pipeline(draft, need, model);
    model->clock.every = node_get(entry, "every") ? model->clock.every : usual.clock.every;
    model->clock.phase = node_get(entry, "phase") ? model->clock.phase : usual.clock.phase;
    model->clock.delay = node_get(entry, "delay") ? model->clock.delay : usual.clock.delay;

    /* CPU is the mean between two samples, and says so. */
    const Node *sampling = node_get(draft->inputs->scenario, "sampling");
    model->claimed_window = draft->scenario->sampling.cpu_window;
    if (need->kind == NEED_CPU && node_get(entry, "every") && model->clock.every > 0 &&
        !node_get(sampling, "cpu_window"))
        usual.average_over = model->claimed_window = model->clock.every;
    if (!node_get(entry, "average_over"))
        model->average_over = usual.average_over;
    model->fails_on_crash = fails_on_crash(draft, metric);
    if (model->warming > 0 && draft->workload->pod.warm_for == 0)
        return fail(draft->ctx, node_get(entry, "warming")->origin,
                    "`warming` needs to know for how long a pod warms; give pod.warm_for");

    bool is_stated = node_get(entry, "every") ||
                     (node_get(sampling, "delay") && node_get(sampling, "cpu_window"));
    if (draft->scenario->sampling.ideal) {
        model->clock = (MetricClock){0};
        model->average_over = model->claimed_window = 0;
        model->cap = NO_QUANTITY;
    } else if (metric && !is_stated && model->kind != METER_SUPPLIED &&
               model->demand.kind != DEMAND_NONE) {
        report_pipeline(draft, need, model);
    }
    return read_counts(draft, need, entry, model);
}
