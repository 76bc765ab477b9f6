#include "sim/input/deploy/settings.h"

#include "sim/base/text.h"
#include "sim/input/deploy/analysis.h"

static const char *const DIRECTIONS[] = {[PAUSE_DOWN] = "down", [PAUSE_BOTH] = "both"};

static const Key CANARY_ROWS[] = {
    {"analysis_duration", "How long each analysis takes.",
     AS_DURATION(DeploySettings, analysis_duration)},
    {"promote_after", "When someone promotes a canary that waits for it.",
     AS_DURATION(DeploySettings, promote_after)},
};
static const KeySet CANARY_KEYS = {"a canary", KEY_ROWS(CANARY_ROWS)};

static const Key ROLLOUT_ROWS[] = {
    {"pause_hpa", "When the autoscaler is paused, as a what-if.",
     AS_CHOICE(DeploySettings, pause_when, PAUSE_WHEN_NAMES)},
    {"pause_direction", "Which of its changes are dropped then.",
     AS_CHOICE(DeploySettings, pause, DIRECTIONS)},
};
const KeySet ROLLOUT_KEYS = {"rollout", KEY_ROWS(ROLLOUT_ROWS), &CANARY_KEYS};

static const Key DEPLOY_ROWS[] = {
    {"rollback", "Returns to the version before.", AS_BOOL(DeploySettings, is_rollback)},
    {"keep_replicas", "Leaves the count alone although the manifest states one.",
     AS_BOOL(DeploySettings, keeps_replicas)},
    {"analysis_result", "How an analysis ends.",
     AS_CHOICE(DeploySettings, analysis_result, ANALYSIS_RESULT_NAMES)},
    {"analysis_step", "Which analysis ends so: a step's number, or background.",
     AS_NODE(DeploySettings, analysis_step)},
};
const KeySet DEPLOY_KEYS = {"deploy", KEY_ROWS(DEPLOY_ROWS), &CANARY_KEYS};

static const Key PROMOTE_ROWS[] = {
    {"full", "Skips every remaining step.", AS_BOOL(DeploySettings, promotes_fully)}};
const KeySet PROMOTE_KEYS = {"promote", KEY_ROWS(PROMOTE_ROWS)};

const DeploySettings DEPLOY_DEFAULTS = {
    .pause_when = PAUSE_NEVER,
    .pause = PAUSE_BOTH,
    .analysis_duration = NEVER,
    .promote_after = NEVER,
    .analysis_result = ANALYSIS_SUCCESSFUL,
};

/* Which analysis gets the verdict: the one that `named` names, or else the first. */
static bool choose_analysis(Context *ctx, const Canary *canary, const Node *named, Origin origin,
                            size_t *step)
{
    Arena *arena = &ctx->arena;
    Words names = {0};
    for (*step = 0; *step <= canary->step_count; ++*step) {
        bool is_step = *step < canary->step_count;
        if (is_step ? canary->steps[*step].kind != STEP_ANALYSIS : !canary->has_background)
            continue;
        const char *name = is_step ? arena_printf(arena, "%zu", *step + 1) : "background";
        if (!named || text_equal(named->text, name))
            return true;
        LIST_ADD(arena, names, name);
    }
    if (named && names.count > 0)
        return fail(ctx, named->origin, "analysis_step is %s; %s", node_describe(arena, named),
                    text_suggest(arena, named->text, names.items, names.count));
    return fail(ctx, origin,
                "the workload's strategy has no analysis to give this result; remove "
                "analysis_result, or end a canary with an abort event");
}

const Strategy *strategy_amended(Context *ctx, const Catalog *catalog, const Node *target,
                                 const Strategy *stated, const DeploySettings *settings,
                                 Origin origin)
{
    Strategy *strategy = arena_copy(&ctx->arena, stated, 1, sizeof *stated);
    strategy->canary.promote_after = settings->promote_after;
    AnalysisSettings analyses = {settings->analysis_duration, settings->analysis_result};
    if (analyses.verdict != ANALYSIS_SUCCESSFUL &&
        !choose_analysis(ctx, &strategy->canary, settings->analysis_step, origin, &analyses.step))
        return NULL;
    if (strategy->kind != STRATEGY_CANARY)
        return strategy;
    return analyses_read(ctx, catalog, target, &analyses, &strategy->canary) ? strategy : NULL;
}
