#include "sim/input/deploy/settings.h"

#include "sim/input/deploy/analysis.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/field.h"

#define SHARED_KEYS "analysis_duration", "promote_after"

static const char *const ROLLOUT_KEYS[] = {"pause_hpa", "pause_direction", SHARED_KEYS};
static const char *const DEPLOY_KEYS[] = {"rollback", "analysis_result", "analysis_step",
                                          SHARED_KEYS};
static const char *const DIRECTIONS[] = {"both", "down"};

/* The keys that `rollout` and `deploy` share. */
static bool read_shared(Context *ctx, const Node *map, Strategy *strategy, AnalysisWishes *wishes)
{
    return field_duration(ctx, map, "analysis_duration", &wishes->duration) &&
           field_duration(ctx, map, "promote_after", &strategy->canary.promote_after);
}

bool rollout_settings_read(Context *ctx, const Node *rollout, DeployPlan *plan)
{
    int when = PAUSE_NEVER, direction = 0;
    Strategy unused = STRATEGY_DEFAULT;
    if (!field_check_keys(ctx, rollout, "rollout", ROLLOUT_KEYS, LENGTH(ROLLOUT_KEYS)) ||
        !field_choice(ctx, rollout, "pause_hpa", PAUSE_WHEN_NAMES, PAUSE_WHEN_COUNT, &when) ||
        !field_choice(ctx, rollout, "pause_direction", DIRECTIONS, LENGTH(DIRECTIONS), &direction))
        return false;
    plan->pause_when = (PauseWhen)when;
    plan->pause = direction == 0 ? PAUSE_BOTH : PAUSE_DOWN;
    return read_shared(ctx, rollout, &unused, &(AnalysisWishes){0});
}

bool deploy_settings_read(Context *ctx, const Node *deploy, bool *is_rollback)
{
    *is_rollback = false;
    return field_check_keys(ctx, deploy, "deploy", DEPLOY_KEYS, LENGTH(DEPLOY_KEYS)) &&
           field_bool(ctx, deploy, "rollback", is_rollback);
}

/* Which analysis gets the verdict: the one named, or else the first. */
static bool choose_analysis(Context *ctx, const Node *settings, const Canary *canary, size_t *step)
{
    Arena *arena = &ctx->arena;
    Words names = {0};
    LIST(size_t) steps = {0};
    for (size_t i = 0; i <= canary->step_count; i++) {
        bool is_step = i < canary->step_count;
        if (is_step ? canary->steps[i].kind != STEP_ANALYSIS : !canary->has_background)
            continue;
        LIST_ADD(arena, names, is_step ? arena_printf(arena, "%zu", i + 1) : "background");
        LIST_ADD(arena, steps, i);
    }
    if (steps.count == 0)
        return fail(ctx, node_get(settings, "analysis_result")->origin,
                    "the workload's strategy has no analysis to give this result; remove "
                    "analysis_result, or end a canary with an abort event");
    int chosen = 0;
    if (!field_choice(ctx, settings, "analysis_step", names.items, names.count, &chosen))
        return false;
    *step = steps.items[chosen];
    return true;
}

static bool read_verdict(Context *ctx, const Node *settings, const Canary *canary,
                         AnalysisWishes *wishes)
{
    int verdict = ANALYSIS_SUCCESSFUL;
    if (node_get(settings, "analysis_step") &&
        !field_require(ctx, settings, "analysis_result", "say how the analysis at that step ends"))
        return false;
    if (!field_choice(ctx, settings, "analysis_result", ANALYSIS_RESULT_NAMES,
                      ANALYSIS_RESULT_COUNT, &verdict))
        return false;
    wishes->verdict = (AnalysisResult)verdict;
    return verdict == ANALYSIS_SUCCESSFUL || choose_analysis(ctx, settings, canary, &wishes->step);
}

const Strategy *strategy_amended(Context *ctx, const Catalog *catalog, const Node *target,
                                 const Strategy *stated, const Node *rollout, const Node *deploy)
{
    const Node *settings = rollout && deploy ? node_merged(&ctx->arena, rollout, deploy)
                           : rollout         ? rollout
                                             : deploy;
    Strategy *strategy = arena_copy(&ctx->arena, stated, 1, sizeof *stated);
    AnalysisWishes wishes = {.duration = NEVER};
    if (!read_shared(ctx, settings, strategy, &wishes) ||
        !read_verdict(ctx, settings, &strategy->canary, &wishes))
        return NULL;
    if (strategy->kind != STRATEGY_CANARY)
        return strategy;
    return analyses_read(ctx, catalog, target, &wishes, &strategy->canary) ? strategy : NULL;
}
