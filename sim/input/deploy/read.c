#include "sim/input/deploy/read.h"

#include "sim/input/deploy/settings.h"
#include "sim/input/deploy/strategy.h"
#include "sim/input/document/field.h"
#include "sim/input/scenario/event_fields.h"

#include <stdlib.h>

#define EVERY_WORKLOAD SIZE_MAX

/* An action as its event states it, before it is fitted to a workload. */
typedef struct {
    DeployAction action;
    size_t position; /* in the file, which orders those of one second */
    size_t workload;
    const Node *settings; /* of a deploy */
    bool is_rollback;
} Request;

typedef LIST(Request) Requests;

static bool read_deploy(Context *ctx, const Node *event, Request *request)
{
    request->settings = node_get(event, "deploy");
    return deploy_settings_read(ctx, request->settings, &request->is_rollback);
}

static bool read_promote(Context *ctx, const Node *event, Request *request)
{
    static const char *const KEYS[] = {"full"};
    const Node *settings = node_get(event, "promote");
    bool full = false;
    if (!field_check_keys(ctx, settings, "promote", KEYS, LENGTH(KEYS)) ||
        !field_bool(ctx, settings, "full", &full))
        return false;
    request->action.kind = full ? ACTION_PROMOTE_FULL : ACTION_PROMOTE;
    return true;
}

static const struct EventType {
    const char *key;
    DeployActionKind kind;
    bool (*read)(Context *ctx, const Node *event, Request *request); /* null: it has no settings */
} EVENT_TYPES[] = {
    {"deploy", ACTION_DEPLOY, read_deploy},
    {"promote", ACTION_PROMOTE, read_promote},
    {"abort", ACTION_ABORT},
    {"pause_rollout", ACTION_PAUSE},
};

static const struct EventType *type_of(const Node *event)
{
    for (size_t i = 0; i < LENGTH(EVENT_TYPES); i++)
        if (node_entry(event, EVENT_TYPES[i].key))
            return &EVENT_TYPES[i];
    return NULL;
}

bool deploy_owns_event(const Node *event)
{
    return type_of(event) != NULL;
}

static bool read_settings(Context *ctx, const Node *event, Request *request)
{
    const struct EventType *type = type_of(event);
    const Node *value = node_get(event, type->key);
    request->action.kind = type->kind;
    if (!event_check_keys(ctx, event, &type->key, 1))
        return false;
    if (value && (value->kind != NODE_MAP || (!type->read && value->count > 0)))
        return fail(ctx, value->origin, "%s is %s; write `%s: {}`", type->key,
                    node_describe(&ctx->arena, value), type->key);
    return !type->read || type->read(ctx, event, request);
}

static bool read_event(Context *ctx, const Inputs *inputs, const Scenario *scenario,
                       const Node *event, Requests *requests)
{
    Request request = {
        .action.origin = event->origin, .position = requests->count, .workload = EVERY_WORKLOAD};
    Seconds until = NEVER;
    if (!read_settings(ctx, event, &request) ||
        !field_text(ctx, event, "name", &request.action.name) ||
        !event_read_time(ctx, scenario, event, &request.action.at,
                         request.action.kind == ACTION_PAUSE ? &until : NULL))
        return false;
    if (node_get(event, "workload") && !event_read_workload(ctx, inputs, event, &request.workload))
        return false;
    if (request.workload == EVERY_WORKLOAD && inputs->workload_count > 1)
        assume(ctx, "a %s event that names no workload is for all %zu at once", type_of(event)->key,
               inputs->workload_count);

    LIST_ADD(&ctx->arena, *requests, request);
    if (until != NEVER) {
        request.action.kind = ACTION_RESUME;
        request.action.at = until;
        request.position++;
        LIST_ADD(&ctx->arena, *requests, request);
    }
    return true;
}

static int by_time(const void *a, const void *b)
{
    const Request *left = a, *right = b;
    if (left->action.at != right->action.at)
        return left->action.at < right->action.at ? -1 : 1;
    return (left->position > right->position) - (left->position < right->position);
}

/* One workload's plan while its actions are added. */
typedef struct {
    Context *ctx;
    const WorkloadInput *input;
    const Node *manifest;
    DeployPlan *plan;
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
static bool choose_version(Planner *planner, const Request *request, DeployAction *action)
{
    const Node *window = node_at(planner->manifest, "spec.rollbackWindow");
    if (request->is_rollback && planner->newest_version == 0)
        return fail(planner->ctx, action->origin,
                    "%s has no earlier deploy to roll back; add one before this event",
                    planner->input->name);
    if (request->is_rollback && window)
        warn(planner->ctx, "rollout-not-modelled", window->origin,
             "rollbackWindow is not modelled, so a rollback after promotion takes every step; "
             "follow it with `promote: {full: true}` to skip them");
    action->version = request->is_rollback ? planner->previous_version : ++planner->newest_version;
    planner->previous_version = planner->version;
    planner->version = action->version;
    return true;
}

static bool add_action(Planner *planner, const Request *request)
{
    DeployAction action = request->action;
    if (planner->actions.count == 0 && !read_manifest(planner))
        return false;
    if (action.kind == ACTION_DEPLOY) {
        action.strategy = strategy_amended(
            planner->ctx, planner->input->catalog, planner->manifest, planner->plan->strategy,
            node_get(planner->input->settings, "rollout"), request->settings);
        if (!action.strategy || !choose_version(planner, request, &action))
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

/* A pause must never pass for something that a cluster would do, or for one that took place. */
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

static bool plan_workload(Context *ctx, const Inputs *inputs, const Requests *requests,
                          size_t index, Workload *workload)
{
    DeployPlan plan = {0};
    Planner planner = {ctx, &inputs->workloads[index], inputs->resolved[index].manifest, &plan};
    if (!rollout_settings_read(ctx, node_get(planner.input->settings, "rollout"), &plan))
        return false;
    for (size_t i = 0; i < requests->count; i++) {
        const Request *request = &requests->items[i];
        bool is_own = request->workload == index || request->workload == EVERY_WORKLOAD;
        if (is_own && !add_action(&planner, request))
            return false;
    }
    remark_on_pause(&planner, requests->count > 0);
    plan.actions = planner.actions.items;
    plan.action_count = planner.actions.count;
    if (plan.action_count > 0)
        workload->deploys = arena_copy(&ctx->arena, &plan, 1, sizeof plan);
    return true;
}

bool deploys_read(Context *ctx, const Inputs *inputs, Scenario *scenario, Workload *workloads)
{
    const Node *events = field_items(&ctx->arena, inputs->scenario, "events");
    Requests requests = {0};
    for (size_t i = 0; i < node_count(events); i++)
        if (deploy_owns_event(node_item(events, i)) &&
            !read_event(ctx, inputs, scenario, node_item(events, i), &requests))
            return false;
    if (requests.count > 0)
        qsort(requests.items, requests.count, sizeof *requests.items, by_time);

    for (size_t i = 0; i < inputs->workload_count; i++)
        if (!plan_workload(ctx, inputs, &requests, i, &workloads[i]))
            return false;
    return true;
}
