/* Every expression keeps the order of PaaSTA's own, since counts are rounded from their last bit:
 * 0.7 × 90 is just under 63, so 90 tasks may fall to 62. */
#include "models/paasta/legacy.h"

#include <math.h>

enum { MOST_SAVED_SAMPLES = 62500 };

#define LEAST_SHARE 0.7
#define MOST_SHARE 1.3
#define THRESHOLD_STEP 0.1
#define PID_PROPORTIONAL_GAIN 4.0
#define PID_INTEGRAL_GAIN (4.0 / 300)
#define PID_DERIVATIVE_GAIN 300.0

const char *const LEGACY_POLICY_NAMES[LEGACY_POLICY_COUNT] = {"proportional", "threshold", "pid"};

/* Python rounds a half to the even neighbour, as rint does. */
static Count rounded(double tasks)
{
    return count_ceil(rint(tasks));
}

static Count truncated(double tasks)
{
    return count_ceil(trunc(tasks));
}

/* With the bounds crossed, the minimum wins. */
static Count within_bounds(const LegacySpec *spec, Count count)
{
    return GREATER(spec->min_instances, LESSER(spec->max_instances, count));
}

static void provide_for(const LegacySpec *spec, double predicted, LegacyDecision *decision)
{
    double tasks = predicted / (spec->setpoint - spec->offset);
    double utilization = predicted / decision->current + spec->offset;
    double busy = spec->has_good_enough_window ? spec->good_enough_high : spec->setpoint;
    decision->proportional.predicted = predicted;
    decision->proportional.tasks = tasks;
    decision->proportional.predicted_utilization = utilization;

    decision->wanted = decision->current;
    if (!isfinite(tasks))
        decision->reason = LEGACY_ABANDONED;
    else if (spec->has_good_enough_window && spec->good_enough_low <= utilization &&
             utilization <= spec->good_enough_high)
        decision->reason = LEGACY_GOOD_ENOUGH;
    else if (rounded(tasks) < decision->current && decision->view.utilization >= busy)
        decision->reason = LEGACY_STILL_BUSY;
    else {
        decision->reason = LEGACY_AS_WANTED;
        decision->wanted = rounded(tasks);
    }
}

/* Whether the estimate's margin spans a step of the rounding or an edge of good_enough_window. */
static bool is_too_close_to_call(const LegacySpec *spec, Estimate estimate, Count current)
{
    if (estimate.margin == 0)
        return false;
    double least = estimate.value - estimate.margin, most = estimate.value + estimate.margin;
    double per_task = spec->setpoint - spec->offset;
    if (!isfinite(most) || rounded(least / per_task) != rounded(most / per_task))
        return true;
    least = least / current + spec->offset;
    most = most / current + spec->offset;
    return spec->has_good_enough_window &&
           ((least < spec->good_enough_low) != (most < spec->good_enough_low) ||
            (least > spec->good_enough_high) != (most > spec->good_enough_high));
}

static void decide_proportionally(const LegacySpec *spec, LegacyState *state,
                                  LegacyDecision *decision)
{
    const LegacyView *view = &decision->view;
    const ForecastSpec *forecast = &spec->forecast;
    double load = (view->utilization - spec->offset) * view->healthy;
    sample_window_trim(&state->history, view->now - forecast->window, MOST_SAVED_SAMPLES);
    sample_window_add(&state->history, view->now, load);

    Estimate predicted = forecast_estimate(forecast, &state->history);
    if (is_too_close_to_call(spec, predicted, decision->current))
        predicted.value = forecast->policy->predict(forecast, &state->history);
    provide_for(spec, predicted.value, decision);

    decision->proportional.load = load;
    decision->proportional.samples = state->history.count;
    decision->proportional.saved = !decision->short_of_tasks;
    if (decision->short_of_tasks)
        sample_window_retract(&state->history);
}

static void decide_by_threshold(const LegacySpec *spec, LegacyState *state,
                                LegacyDecision *decision)
{
    (void)spec, (void)state;
    double step = fmax(1, trunc(decision->current * THRESHOLD_STEP));
    int direction = (decision->error > 0) - (decision->error < 0);
    decision->wanted = truncated(decision->current + direction * step);
    decision->reason = LEGACY_AS_WANTED;
}

static double change_within_bounds(const LegacySpec *spec, Count current, double change)
{
    return fmax(spec->min_instances - current, fmin(spec->max_instances - current, change));
}

/* `last_time` starts at 0, so the first error is integrated over the whole of Unix time. */
static void decide_by_pid(const LegacySpec *spec, LegacyState *state, LegacyDecision *decision)
{
    double error = decision->error;
    double elapsed = (double)(decision->view.now - state->last_time);
    if (elapsed == 0)
        return;
    decision->pid.proportional = PID_PROPORTIONAL_GAIN * error;
    decision->pid.integral = change_within_bounds(
        spec, decision->current, state->integral + PID_INTEGRAL_GAIN * error * elapsed);
    decision->pid.derivative = PID_DERIVATIVE_GAIN * (error - state->last_error) / elapsed;
    double change = decision->pid.proportional + decision->pid.integral + decision->pid.derivative;
    decision->wanted =
        truncated(decision->current + rint(change_within_bounds(spec, decision->current, change)));
    decision->reason = LEGACY_AS_WANTED;

    state->integral = decision->pid.integral;
    state->last_error = error;
    state->last_time = decision->view.now;
}

/* Each sets `wanted` and `reason`, or leaves the decision abandoned. */
static void (*const POLICIES[LEGACY_POLICY_COUNT])(const LegacySpec *, LegacyState *,
                                                   LegacyDecision *) = {
    [LEGACY_PROPORTIONAL] = decide_proportionally,
    [LEGACY_THRESHOLD] = decide_by_threshold,
    [LEGACY_PID] = decide_by_pid,
};

static void assess(const LegacySpec *spec, LegacyDecision *decision)
{
    Count current = decision->current, healthy = decision->view.healthy;
    double utilization = decision->view.utilization;
    decision->fewest = truncated(LEAST_SHARE * current);
    decision->short_of_tasks =
        healthy < decision->fewest ||
        (spec->policy == LEGACY_PID && healthy > truncated(MOST_SHARE * current));

    /* Above this, one task fewer would put the rest over the setpoint. */
    decision->lower_setpoint = spec->setpoint * (current - 1) / current;
    if (utilization < decision->lower_setpoint)
        decision->error = utilization - decision->lower_setpoint;
    else if (utilization > spec->setpoint)
        decision->error = utilization - spec->setpoint;
}

static void apply_limits(const LegacySpec *spec, LegacyDecision *decision)
{
    Count stepped = GREATER(decision->wanted, decision->fewest);
    decision->replicas = within_bounds(spec, stepped);
    if (decision->short_of_tasks && decision->replicas < decision->current) {
        decision->replicas = decision->current;
        decision->reason = LEGACY_TOO_FEW_TASKS;
    } else if (decision->replicas != stepped) {
        decision->reason = decision->replicas > stepped ? LEGACY_AT_MIN : LEGACY_AT_MAX;
    } else if (stepped != decision->wanted) {
        decision->reason = LEGACY_STEP_LIMITED;
    }
}

LegacyDecision legacy_decide(const LegacySpec *spec, LegacyState *state, const LegacyView *view)
{
    Count current =
        within_bounds(spec, view->stored == NO_COUNT ? spec->max_instances : view->stored);
    LegacyDecision decision = {
        .view = *view, .current = current, .replicas = current, .reason = LEGACY_NO_READING};
    if (view->healthy == 0 || isnan(view->utilization))
        return decision;
    decision.reason = LEGACY_ABANDONED;
    if (current == 0)
        return decision;

    assess(spec, &decision);
    POLICIES[spec->policy](spec, state, &decision);
    if (legacy_has_decided(&decision))
        apply_limits(spec, &decision);
    return decision;
}

void legacy_state_free(LegacyState *state)
{
    sample_window_free(&state->history);
}
