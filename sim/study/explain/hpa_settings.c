/* The settings that might free an HPA's count, mildest first. A trial decides which are offered. */
#include "models/paasta/rule.h"
#include "sim/base/duration.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/study/explain/sync.h"

#include <inttypes.h>
#include <math.h>

/* No suggestion takes a utilization past this, unless it was there already. */
enum { HIGHEST_PERCENT = 95 };

static const char *rule_key(const Sync *sync, Way way, const char *field)
{
    const char *key = arena_printf(sync->scene->arena, "behavior.%s.%s",
                                   way == UPWARD ? "scaleUp" : "scaleDown", field);
    return scene_key(sync->scene, sync->workload, key);
}

static void try_window(const Sync *sync, Topic *topic)
{
    bool is_up = sync->hold == HOLD_UP_WINDOW;
    HpaRecommendation held = hpa_window_extreme(is_up ? &sync->state.up : &sync->state.down);
    const char *key = rule_key(sync, is_up ? UPWARD : DOWNWARD, "stabilizationWindowSeconds");
    Seconds shorter = shorter_than(sync->view->now - held.at + 1);
    topic_try(sync->scene, topic, "window", sync->workload, "%s=%" PRId64, key, shorter);
    if (shorter > 0)
        topic_try(sync->scene, topic, "window", sync->workload, "%s=0", key);
}

static void try_rate(const Sync *sync, Topic *topic)
{
    const Scene *scene = sync->scene;
    Way way = sync->hold == HOLD_UP_RATE ? UPWARD : DOWNWARD;
    const HpaRules *rules = way == UPWARD ? &sync->spec->up : &sync->spec->down;
    const HpaPolicy *policy = sync->decision.rate.policy;
    if (rules->select == HPA_SELECT_DISABLED) {
        topic_try(scene, topic, "rate", sync->workload, "%s=Max",
                  rule_key(sync, way, "selectPolicy"));
        return;
    }
    if (policy) {
        int64_t doubled = 2 * (int64_t)policy->value;
        bool is_capped = way == DOWNWARD && policy->type == HPA_POLICY_PERCENT;
        topic_try(scene, topic, "rate", sync->workload, "%s[%td].value=%" PRId64,
                  rule_key(sync, way, "policies"), policy - rules->policies,
                  is_capped ? LESSER(doubled, 100) : doubled);
    }
    topic_try(scene, topic, "rate", sync->workload,
              "%s=[{type: Pods, value: %d, periodSeconds: 15}]", rule_key(sync, way, "policies"),
              way * (sync->decision.stabilized - sync->decision.current));
}

static void try_bound(const Sync *sync, Topic *topic)
{
    Count desired = sync->decision.desired;
    if (sync->hold == HOLD_MAX)
        topic_try_bound(sync->scene, topic, sync->workload, "maxReplicas",
                        GREATER(desired, sync->decision.stabilized));
    else if (desired < sync->spec->min_replicas && sync->spec->min_replicas > 1)
        topic_try_bound(sync->scene, topic, sync->workload, "minReplicas", GREATER(desired, 1));
}

/* Whether the metric, with this target, would call for a move that way. */
static bool would_move(const Sync *sync, size_t index, int64_t target, Way way)
{
    HpaMetric metric = sync->spec->metrics[index];
    HpaProposal proposal;
    metric.target = target;
    hpa_propose(&metric, &sync->view->readings[index], sync->view, sync->state.flags,
                sync->state.band, &proposal);
    return way * ((int64_t)proposal.replicas - sync->decision.replicas) > 0;
}

/* The nearest target, in steps of about 5%, that would; then `further` steps on. 0 for none. */
static int64_t target_for(const Sync *sync, size_t index, Way way, int further)
{
    enum { MOST_STEPS = 40, PERCENT_STEP = 5 };
    const HpaMetric *metric = &sync->spec->metrics[index];
    bool is_percent = metric->target_type == HPA_UTILIZATION;
    double unit = is_percent ? PERCENT_STEP : pow(10, floor(log10((double)metric->target / 2)) - 1);
    int64_t step = GREATER((int64_t)unit, 1);
    step *= is_percent ? 1 : GREATER(metric->target / step / 20, 1);
    for (int64_t i = 1; i <= MOST_STEPS && metric->target < INT64_MAX / MOST_STEPS; i++) {
        int64_t target = metric->target - way * i * step;
        if (target > 0 && would_move(sync, index, target, way))
            return GREATER(target - (int64_t)way * further * step, 0);
    }
    return 0;
}

/* The target as `setpoint` takes it; null when it is none to suggest. */
static const char *setpoint_value(const Sync *sync, size_t index, int64_t target)
{
    Arena *arena = sync->scene->arena;
    const HpaMetric *metric = &sync->spec->metrics[index];
    const MetricRule *rule = sync_model(sync, index)->rule;
    if (target == 0)
        return NULL;
    if (rule) {
        double value = sync_rule_level(sync, index, target);
        bool is_too_high = rule->series != RULE_REQUESTS && 100 * value > HIGHEST_PERCENT;
        return is_too_high ? NULL : arena_printf(arena, "%.3g", value);
    }
    if (metric->target_type == HPA_UTILIZATION)
        return target > HIGHEST_PERCENT && metric->target <= HIGHEST_PERCENT
                   ? NULL
                   : sync_level(sync, index, target);
    bool is_memory = metric->source <= HPA_CONTAINER_RESOURCE && !hpa_metric_is_cpu(metric);
    return is_memory ? sync_level(sync, index, target) : quantity_format(arena, target);
}

static const char *setpoint_setting(const Sync *sync, size_t index, const char *value)
{
    Arena *arena = sync->scene->arena;
    return sync->spec->metric_count == 1
               ? arena_printf(arena, "setpoint=%s", value)
               : arena_printf(arena, "%s.setpoint=%s", sync_model(sync, index)->name, value);
}

/* One metric can raise the count, but to lower it every one must agree. */
static void try_setpoints(const Sync *sync, Topic *topic, int further)
{
    Arena *arena = sync->scene->arena;
    const HpaDecision *decision = &sync->decision;
    Remedy remedy = {"setpoint"};
    for (size_t i = 0; i < sync->spec->metric_count; i++) {
        if (topic->direction == UPWARD ? i != decision->metric
                                       : decision->proposals[i].replicas < decision->replicas)
            continue;
        const char *value = setpoint_value(sync, i, target_for(sync, i, topic->direction, further));
        if (!value)
            return;
        const char *setting = setpoint_setting(sync, i, value);
        LIST_ADD(arena, remedy.settings, scene_setting(sync->scene, sync->workload, setting));
    }
    LIST_ADD(arena, topic->remedies, remedy);
}

/* Where idle usage holds the count, a larger request lowers the utilization. */
static void try_request(const Sync *sync, Topic *topic)
{
    size_t index = sync->decision.metric;
    const HpaMetric *metric = &sync->spec->metrics[index];
    const PodModel *pod = &sync->scene->scenario->workloads[sync->workload].pod;
    if (topic->direction != DOWNWARD || metric->target_type != HPA_UTILIZATION ||
        !text_equal(metric->name, "memory") || pod->container_count == 0 ||
        pod->containers[0].memory_request > INT64_MAX / 2)
        return;
    topic_try(sync->scene, topic, "request", sync->workload, "resources.requests.memory=%s",
              quantity_format(sync->scene->arena, 2 * pod->containers[0].memory_request));
}

static void try_target(const Sync *sync, Topic *topic)
{
    if (sync->decision.replicas != sync->decision.current)
        return;
    if (topic->direction == DOWNWARD && sync->decision.replicas <= sync->spec->min_replicas)
        return;
    try_setpoints(sync, topic, 0);
    try_setpoints(sync, topic, 2);
    try_request(sync, topic);
}

static void try_tolerance(const Sync *sync, Topic *topic)
{
    double off = fabs(sync->decision.proposals[sync->decision.metric].ratio - 1);
    double tolerance = fmax(ceil(100 * off - 1.001), 0) / 100;
    try_target(sync, topic);
    topic_try(sync->scene, topic, "tolerance", sync->workload, "%s=%g",
              rule_key(sync, topic->direction, "tolerance"), tolerance);
}

static void try_missing_requests(const Sync *sync, Topic *topic)
{
    Arena *arena = sync->scene->arena;
    const PodModel *pod = &sync->scene->scenario->workloads[sync->workload].pod;
    const HpaMetric *metric = &sync->spec->metrics[sync->decision.metric];
    bool is_cpu = hpa_metric_is_cpu(metric);
    Remedy remedy = {"request"};
    if (sync->decision.proposals[sync->decision.metric].outcome != HPA_NO_REQUEST)
        return;
    for (size_t i = 0; i < pod->container_count; i++) {
        if ((is_cpu ? pod->containers[i].cpu_request : pod->containers[i].memory_request) > 0)
            continue;
        const char *setting =
            arena_printf(arena, "template.spec.containers[%zu].resources.requests.%s=%s", i,
                         metric->name, is_cpu ? "100m" : "128Mi");
        LIST_ADD(arena, remedy.settings, scene_setting(sync->scene, sync->workload, setting));
    }
    LIST_ADD(arena, topic->remedies, remedy);
}

static void try_unpaused(const Sync *sync, Topic *topic)
{
    topic_try(sync->scene, topic, "pause", sync->workload, "rollout.pause_hpa=never");
}

static void (*const REMEDIES[HOLD_COUNT])(const Sync *, Topic *) = {
    [HOLD_NONE] = try_target,
    [HOLD_TOLERANCE] = try_tolerance,
    [HOLD_UP_WINDOW] = try_window,
    [HOLD_DOWN_WINDOW] = try_window,
    [HOLD_UP_RATE] = try_rate,
    [HOLD_DOWN_RATE] = try_rate,
    [HOLD_MIN] = try_bound,
    [HOLD_MAX] = try_bound,
    [HOLD_NO_METRIC] = try_missing_requests,
    [HOLD_PAUSED] = try_unpaused,
};

/* What one pod should carry of a total: at 70% of its capacity where that is known, and otherwise
 * all of the old target. */
static Milli average_target(const Sync *sync, size_t index)
{
    static const double BUSY_SHARE = 0.7;
    const Workload *workload = &sync->scene->scenario->workloads[sync->workload];
    const MetricModel *model = sync_model(sync, index);
    double amount = model->per_unit * workload->capacity * BUSY_SHARE;
    if (model->demand.kind != DEMAND_LOAD || amount < 1 || amount > 1e18)
        return sync->spec->metrics[index].target;
    double unit = pow(10, fmax(floor(log10(amount)) - 1, 0));
    return llround(floor(amount / unit + 1e-9) * unit);
}

/* An HPA and a ScaledObject spell it differently, and the trial drops the one that does not fit. */
static void try_average_target(const Sync *sync, Topic *topic)
{
    Arena *arena = sync->scene->arena;
    size_t index = sync->decision.metric;
    const char *value = quantity_format(arena, average_target(sync, index));
    topic_try(sync->scene, topic, "cure", sync->workload,
              "metrics[%zu].%s.target={type: AverageValue, averageValue: %s}", index,
              sync->spec->metrics[index].source == HPA_OBJECT ? "object" : "external", value);
    const KedaSpec *keda = sync->autoscaler->keda;
    for (size_t i = 0; keda && i < keda->trigger_count; i++) {
        if (keda->triggers[i].metric != index)
            continue;
        const char *settings[] = {arena_printf(arena, "triggers[%zu].metricType=AverageValue", i),
                                  setpoint_setting(sync, index, value)};
        Remedy remedy = {"cure"};
        for (size_t j = 0; j < LENGTH(settings); j++)
            LIST_ADD(arena, remedy.settings,
                     scene_setting(sync->scene, sync->workload, settings[j]));
        LIST_ADD(arena, topic->remedies, remedy);
    }
}

/* The burn is in the samples from when a pod is Ready until its average has let go of it. */
static void try_up_window(const Sync *sync, Topic *topic)
{
    const Workload *workload = &sync->scene->scenario->workloads[sync->workload];
    Seconds burn = GREATER(workload->pod.ready_after, workload->pod.warm_for) +
                   sync_model(sync, sync->decision.metric)->average_over;
    topic_try(sync->scene, topic, "cure", sync->workload, "%s=%" PRId64,
              rule_key(sync, UPWARD, "stabilizationWindowSeconds"),
              LESSER((burn / MINUTE + 1) * MINUTE, HOUR));
}

/* The HPA sets a pod's CPU aside until it is Ready, so a pod that warms should not be Ready yet. A
 * probe's delay counts only where the scenario leaves the start-up time to the probes. */
static void try_later_readiness(const Sync *sync, Topic *topic)
{
    const PodModel *pod = &sync->scene->scenario->workloads[sync->workload].pod;
    if (pod->pending_for + pod->warm_for <= pod->ready_after)
        return;
    const Node *template = sync->scene->inputs->resolved[sync->workload].template;
    if (node_at(template, "spec.containers[0].readinessProbe"))
        topic_try(sync->scene, topic, "readiness", sync->workload,
                  "template.spec.containers[0].readinessProbe.initialDelaySeconds=%" PRId64,
                  pod->warm_for);
    topic_try(sync->scene, topic, "readiness", sync->workload, "pod.ready_after=%s",
              duration_format(sync->scene->arena, pod->pending_for + pod->warm_for));
}

void sync_add_candidates(const Sync *sync, Topic *topic)
{
    if (sync->settled_level != NO_QUANTITY)
        try_later_readiness(sync, topic);
    if (sync->runaway == RUNAWAY_VALUE)
        try_average_target(sync, topic);
    else if (sync->runaway == RUNAWAY_CANARY)
        topic_try(sync->scene, topic, "cure", sync->workload,
                  "strategy.canary.dynamicStableScale=true");
    else if (sync->settled_level != NO_QUANTITY)
        try_up_window(sync, topic);
    else if (sync->hold == HOLD_AT_ZERO)
        topic_try(sync->scene, topic, "replicas", sync->workload, "replicas=%d",
                  sync->spec->min_replicas);
    else if (sync->decision.proposals && REMEDIES[sync->hold])
        REMEDIES[sync->hold](sync, topic);
}
