#include "sim/input/deploy/read.h"

#include "sim/input/deploy/settings.h"
#include "sim/input/deploy/strategy.h"
#include "sim/input/document/field.h"

/* An action as its event states it, before it is fitted to a workload. */
typedef struct {
    DeployAction action;
    size_t workload;
    const Node *settings; /* of a deploy */
} StatedAction;

typedef LIST(StatedAction) StatedActions;

static bool read_action(Context *ctx, const Inputs *inputs, const EventEntry *entry,
                        const Occurrence *occurrence, StatedAction *event)
{
    const EventType *type = entry->type;
    const Node *value = node_get(entry->node, type->key.name);

    *event = (StatedAction){
        .action = {.at = occurrence->at,
                   .kind = (DeployActionKind)(occurrence->is_ending ? type->ends : type->begins),
                   .name = node_text(node_get(entry->node, "name")),
                   .origin = entry->node->origin},
        .workload = entry->workload,
        .settings = value,
    };
    if (value && (value->kind != NODE_MAP || (type->key.section->count == 0 && value->count > 0)))
        return fail(ctx, value->origin, "%s is %s; write `%s: {}`", type->key.name,
                    node_describe(&ctx->arena, value), type->key.name);
    DeploySettings settings = DEPLOY_DEFAULTS;
    if (!keys_read(ctx, value, type->key.section, &settings) ||
        (settings.analysis_step &&
         !field_require(ctx, value, "analysis_result", "say how the analysis at that step ends")))
        return false;
    if (settings.promotes_fully)
        event->action.kind = ACTION_PROMOTE_FULL;
    if (entry->workload == EVERY_WORKLOAD && inputs->workload_count > 1)
        assume(ctx, "a %s event that names no workload is for all %zu at once", type->key.name,
               inputs->workload_count);
    return true;
}

/* One workload's plan while its actions are added. */
typedef struct {
    Context *ctx;
    const WorkloadInput *input;
    const Node *manifest;
    DeployPlan *plan;
    DeploySettings settings; /* the workload's own */
    LIST(DeployAction) actions;
    int version, previous_version, newest_version;
} Planner;

static bool read_manifest(Planner *planner)
{
    Context *ctx = planner->ctx;
    Strategy *strategy = arena_copy(&ctx->arena, &STRATEGY_DEFAULT, 1, sizeof *strategy);
    planner->plan->strategy = strategy;
    if (planner->manifest)
        return strategy_read(ctx, planner->manifest, strategy) &&
               field_bool(ctx, node_get(planner->manifest, "spec"), "paused",
                          &planner->plan->paused);
    assume(ctx,
           "%s is deployed by a rolling update with maxSurge and maxUnavailable of 25%%, as its "
           "Deployment or Rollout is not among the manifests",
           planner->input->name);
    return true;
}

/* A rollback is `kubectl rollout undo`: two in a row return to where the first began. */
static bool choose_version(Planner *planner, bool is_rollback, DeployAction *action)
{
    const Node *window = node_at(planner->manifest, "spec.rollbackWindow");
    if (is_rollback && planner->newest_version == 0)
        return fail(planner->ctx, action->origin,
                    "%s has no earlier deploy to roll back; add one before this event",
                    planner->input->name);
    if (is_rollback && window)
        warn(planner->ctx, "rollout-not-modelled", window->origin,
             "rollbackWindow is not modelled, so a rollback after promotion takes every step; "
             "follow it with `promote: {full: true}` to skip them");
    action->version = is_rollback ? planner->previous_version : ++planner->newest_version;
    planner->previous_version = planner->version;
    planner->version = action->version;
    return true;
}

static bool add_action(Planner *planner, const StatedAction *event)
{
    DeployAction action = event->action;
    if (planner->actions.count == 0 && !read_manifest(planner))
        return false;
    if (action.kind == ACTION_DEPLOY) {
        DeploySettings settings = planner->settings;
        if (!keys_read(planner->ctx, event->settings, &DEPLOY_KEYS, &settings))
            return false;
        action.strategy = strategy_amended(planner->ctx, planner->input->catalog, planner->manifest,
                                           planner->plan->strategy, &settings, action.origin);
        if (!action.strategy || !choose_version(planner, settings.is_rollback, &action))
            return false;
    }
    LIST_ADD(&planner->ctx->arena, planner->actions, action);
    return true;
}

static bool has_analysis(const Canary *canary)
{
    for (size_t i = 0; i < canary->step_count; i++)
        if (canary->steps[i].kind == STEP_ANALYSIS)
            return true;
    return canary->has_background;
}

/* Says that pause_hpa is only a what-if, or warns that it never comes into play. */
static void remark_on_pause(const Planner *planner, bool has_deploys)
{
    const DeployPlan *plan = planner->plan;
    const Node *stated = node_at(planner->input->settings, "rollout.pause_hpa");
    if (plan->pause_when == PAUSE_NEVER || (has_deploys && !plan->strategy))
        return;
    if (!has_deploys)
        warn(planner->ctx, "pause-unused", stated->origin,
             "nothing is deployed, so the autoscaler is never paused; add a deploy event");
    else if (plan->pause_when == PAUSE_IN_ANALYSIS && !has_analysis(&plan->strategy->canary))
        warn(planner->ctx, "pause-unused", stated->origin,
             "%s has no analysis, so its autoscaler is never paused; use pause_hpa: rollout",
             planner->input->name);
    else
        assume(planner->ctx, "rollout.pause_hpa is hypothetical: neither Kubernetes nor Argo "
                             "Rollouts can pause an autoscaler during a deploy");
}

static bool plan_workload(Context *ctx, const Inputs *inputs, const StatedActions *actions,
                          size_t index, Workload *workload)
{
    const WorkloadInput *input = &inputs->workloads[index];
    DeploySettings settings = DEPLOY_DEFAULTS;
    if (!keys_read(ctx, node_get(input->settings, "rollout"), &ROLLOUT_KEYS, &settings))
        return false;
    DeployPlan plan = {.pause_when = settings.pause_when, .pause = settings.pause};
    Planner planner = {ctx, input, inputs->resolved[index].manifest, &plan, settings};
    for (size_t i = 0; i < actions->count; i++) {
        const StatedAction *event = &actions->items[i];
        bool is_own = event->workload == index || event->workload == EVERY_WORKLOAD;
        if (is_own && !add_action(&planner, event))
            return false;
    }
    remark_on_pause(&planner, actions->count > 0);
    plan.actions = planner.actions.items;
    plan.action_count = planner.actions.count;
    if (plan.action_count > 0)
        workload->deploys = arena_copy(&ctx->arena, &plan, 1, sizeof plan);
    return true;
}

bool deploys_read(Context *ctx, const Inputs *inputs, const Timetable *timetable,
                  Workload *workloads)
{
    StatedActions actions = {0};
    for (size_t i = 0; i < timetable->occurrences.count; i++) {
        const Occurrence *occurrence = &timetable->occurrences.items[i];
        const EventEntry *entry = &timetable->entries.items[occurrence->entry];
        StatedAction event;
        if (entry->type->subject != ON_ROLLOUT)
            continue;
        if (!read_action(ctx, inputs, entry, occurrence, &event))
            return false;
        LIST_ADD(&ctx->arena, actions, event);
    }
    for (size_t i = 0; i < inputs->workload_count; i++)
        if (!plan_workload(ctx, inputs, &actions, i, &workloads[i]))
            return false;
    return true;
}
