#include "sim/engine/controllers/hpa/account.h"

#include <stdio.h>

/* What stood between the recommendation and the count. */
static Hold hold_after_metrics(const HpaDecision *decision)
{
    /* Without `behavior`, the window can ask for more than a limit allows while the load asks for
     * less. */
    if (decision->stabilized > decision->replicas && decision->replicas >= decision->desired)
        return decision->replicas > decision->desired ? HOLD_DOWN_WINDOW : HOLD_NONE;
    switch (decision->scaling_limited) {
    case HPA_SCALE_UP_LIMIT:
        return decision->paused ? HOLD_PAUSED : HOLD_UP_RATE;
    case HPA_SCALE_DOWN_LIMIT:
        return decision->paused ? HOLD_PAUSED : HOLD_DOWN_RATE;
    case HPA_TOO_MANY_REPLICAS:
        return HOLD_MAX;
    case HPA_TOO_FEW_REPLICAS:
        return HOLD_MIN;
    default:
        if (decision->stabilized == decision->desired)
            return HOLD_NONE;
        return decision->stabilized > decision->desired ? HOLD_DOWN_WINDOW : HOLD_UP_WINDOW;
    }
}

Hold hpa_hold(const HpaDecision *decision, const HpaView *view)
{
    if (!decision->proposals)
        return decision->scaling_active == HPA_SCALING_DISABLED ? HOLD_AT_ZERO : HOLD_NONE;
    if (decision->desired == NO_COUNT)
        return HOLD_NO_METRIC;
    Hold hold = hold_after_metrics(decision);
    const HpaProposal *proposal = &decision->proposals[decision->metric];
    if (hold != HOLD_NONE || proposal->outcome == HPA_FOLLOWS_RATIO)
        return hold;
    if (proposal->outcome == HPA_DOUBTFUL)
        return HOLD_STARTING_PODS;
    Count pods = proposal->counted > 0 ? proposal->counted : view->ready;
    return count_ceil(proposal->ratio * pods) == decision->desired ? HOLD_NONE : HOLD_TOLERANCE;
}

static double in_units(const HpaMetric *metric, int64_t value)
{
    return (double)value / (metric->target_type == HPA_UTILIZATION ? 100 : 1000);
}

/* Each metric's value, as SyncRow.readings has it. */
static void show_readings(const HpaSpec *spec, const HpaDecision *decision, double *readings)
{
    for (size_t i = 0; i < spec->metric_count; i++) {
        bool was_read = decision->proposals && !hpa_proposal_failed(&decision->proposals[i]);
        readings[i] = was_read ? in_units(&spec->metrics[i], decision->proposals[i].value) : NAN;
    }
}

/* Why the count changed: "cpu at 93% against 60% calls for 14; held by: scale-up limit". */
static void describe_change(const HpaSpec *spec, const HpaDecision *decision,
                            char text[REASON_SIZE])
{
    if (decision->desired == NO_COUNT) {
        snprintf(text, REASON_SIZE, "%s",
                 decision->replicas < decision->current ? "above the maximum"
                                                        : "below the minimum");
        return;
    }
    const HpaMetric *metric = &spec->metrics[decision->metric];
    bool is_percent = metric->target_type == HPA_UTILIZATION;
    double unit = is_percent ? 1 : 1000;
    const char *sign = is_percent ? "%" : "";
    Hold hold = hold_after_metrics(decision);
    snprintf(text, REASON_SIZE, "%.200s at %.12g%s against %.12g%s calls for %d%s%s", metric->name,
             (double)decision->proposals[decision->metric].value / unit, sign,
             (double)metric->target / unit, sign, decision->desired,
             hold == HOLD_NONE ? "" : "; held by: ", hold == HOLD_NONE ? "" : HOLD_NAMES[hold]);
}

void account_of_sync(HpaController *hpa, WorkloadRun *workload, char reason[REASON_SIZE])
{
    const HpaDecision *decision = &hpa->decision;
    SyncRow *row = workload_begin_sync(workload, hpa->view.now);
    row->hpa = decision;
    row->desired = decision->desired;
    row->hold = hpa_hold(decision, &hpa->view);
    row->readings = hpa->shown_readings;
    show_readings(hpa->state.spec, decision, hpa->shown_readings);
    if (decision->replicas != decision->current)
        describe_change(hpa->state.spec, decision, reason);
}
