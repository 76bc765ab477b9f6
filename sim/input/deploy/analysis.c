#include "sim/input/deploy/analysis.h"

#include "sim/base/text.h"
#include "sim/input/deploy/canary.h"
#include "sim/input/document/field.h"

#include <string.h>

/* The metrics of one run, gathered from its templates. */
typedef struct {
    Context *ctx;
    const Catalog *catalog;
    const char *namespace;
    const Node *args; /* the Rollout's for this run */
    AnalysisResult verdict;
    LIST(const Node *) templates;
    const Node *missing; /* the first reference to a template that is not among the files */
    Seconds duration;
} AnalysisRun;

static const Node *argument(const Node *args, const char *name)
{
    for (size_t i = 0; i < node_count(args); i++)
        if (text_equal(node_text(node_get(node_item(args, i), "name")), name))
            return node_get(node_item(args, i), "value");
    return NULL;
}

/* The metric with each "{{args.NAME}}" that is a whole value replaced, where NAME has one. */
static const Node *with_arguments(const AnalysisRun *run, const Node *template, const Node *metric)
{
    Arena *arena = &run->ctx->arena;
    Node *resolved = node_copy(arena, metric);
    for (size_t i = 0; metric->kind == NODE_MAP && i < metric->count; i++) {
        const char *text = node_text(metric->entries[i].value);
        if (!text || !text_after(text, "{{") || !text_ends_with(text, "}}"))
            continue;
        const char *name = text_after(text_trimmed(arena, text + 2, strlen(text) - 4), "args.");
        const Node *value = name ? argument(run->args, name) : NULL;
        if (name && !value)
            value = argument(node_at(template, "spec.args"), name);
        node_put(arena, resolved, metric->entries[i].key, value);
    }
    return resolved;
}

/* When the metric has its verdict: after its last measurement, after enough good ones in a row, or
 * after the first that passes its limit when all of them are bad. */
static bool metric_duration(AnalysisRun *run, const Node *metric, Seconds *duration)
{
    Context *ctx = run->ctx;
    Seconds delay = 0, interval = 0;
    Count count = 0, limit = 0, streak = 0;
    const char *limit_key =
        run->verdict == ANALYSIS_INCONCLUSIVE ? "inconclusiveLimit" : "failureLimit";
    if (!canary_read_duration(ctx, node_get(metric, "initialDelay"), "initialDelay", &delay) ||
        !canary_read_duration(ctx, node_get(metric, "interval"), "interval", &interval) ||
        !field_count(ctx, metric, "count", 0, INT32_MAX, &count) ||
        !field_count(ctx, metric, "consecutiveSuccessLimit", 0, INT32_MAX, &streak) ||
        !field_count(ctx, metric, limit_key, -1, INT32_MAX, &limit))
        return false;
    if (count > 1 && !node_get(metric, "interval"))
        return fail(ctx, node_get(metric, "count")->origin,
                    "a metric that measures %d times needs an interval; add one", count);
    if (count > 0 && count < streak)
        return fail(ctx, node_get(metric, "count")->origin,
                    "%d measurements cannot hold %d successes in a row, so Argo Rollouts refuses "
                    "this; raise the count",
                    count, streak);
    if (node_at(metric, "provider.job"))
        warn(ctx, "analysis-job", node_entry(node_get(metric, "provider"), "job")->origin,
             "the time that this job runs is not counted in the analysis; set "
             "rollout.analysis_duration to include it");

    int64_t repeats = count > 0 ? count - 1 : interval > 0 ? NEVER : 0;
    if (run->verdict != ANALYSIS_SUCCESSFUL && limit >= 0)
        repeats = LESSER(repeats, limit);
    if (run->verdict == ANALYSIS_SUCCESSFUL && streak > 0)
        repeats = LESSER(repeats, streak - 1);
    bool is_endless = repeats > 0 && interval >= NEVER / repeats;
    *duration = is_endless ? NEVER : LESSER(delay + repeats * interval, NEVER);
    return true;
}

/* Adds those that are not yet listed: templates may name each other, and a run has each once. */
static bool add_templates(AnalysisRun *run, const Node *references)
{
    for (size_t i = 0; i < node_count(references); i++) {
        const Node *reference = node_item(references, i);
        bool cluster_scope = false;
        if (!field_require(run->ctx, reference, "templateName", "name an AnalysisTemplate") ||
            !field_bool(run->ctx, reference, "clusterScope", &cluster_scope))
            return false;
        const Object *found = catalog_find(
            run->catalog, cluster_scope ? "ClusterAnalysisTemplate" : "AnalysisTemplate",
            cluster_scope ? NULL : run->namespace, node_text(node_get(reference, "templateName")));
        if (!found && !run->missing)
            run->missing = node_get(reference, "templateName");
        for (size_t j = 0; found && j < run->templates.count; j++)
            found = run->templates.items[j] == found->root ? NULL : found;
        if (found)
            LIST_ADD(&run->ctx->arena, run->templates, found->root);
    }
    return true;
}

/* A run succeeds when its slowest metric does, and stops at the first that does not. */
static bool gather_run(AnalysisRun *run, const Node *analysis)
{
    bool succeeds = run->verdict == ANALYSIS_SUCCESSFUL;
    run->args = node_get(analysis, "args");
    run->duration = succeeds ? 0 : NEVER;
    if (!add_templates(run, node_get(analysis, "templates")))
        return false;
    for (size_t i = 0; i < run->templates.count; i++) {
        const Node *template = run->templates.items[i];
        const Node *metrics = node_at(template, "spec.metrics");
        for (size_t j = 0; j < node_count(metrics); j++) {
            Seconds own = 0;
            if (!metric_duration(run, with_arguments(run, template, node_item(metrics, j)), &own))
                return false;
            run->duration = succeeds ? GREATER(run->duration, own) : LESSER(run->duration, own);
        }
        if (!add_templates(run, node_at(template, "spec.templates")))
            return false;
    }
    return true;
}

/* An analysis that must end: a step's, or one that is to fail. */
static bool read_finite(AnalysisRun run, const Node *node, Seconds stated, Analysis *analysis)
{
    *analysis = (Analysis){stated, run.verdict};
    if (stated != NEVER)
        return true;
    if (!gather_run(&run, node))
        return false;
    if (run.missing)
        return fail(run.ctx, run.missing->origin,
                    "the AnalysisTemplate %s is not among the manifests, so the length of this "
                    "analysis is unknown; add its file, or set rollout.analysis_duration",
                    node_describe(&run.ctx->arena, run.missing));
    analysis->duration = run.duration;
    return run.duration != NEVER ||
           fail(run.ctx, node->origin,
                "this analysis would never end, as a metric has an interval and no count; give it "
                "a count, or set rollout.analysis_duration");
}

static bool read_background(AnalysisRun run, const Node *node, Seconds stated, Analysis *analysis)
{
    if (run.verdict != ANALYSIS_SUCCESSFUL)
        return read_finite(run, node, stated, analysis);
    if (!gather_run(&run, node))
        return false;
    if (run.missing)
        assume(run.ctx,
               "the background analysis runs until promotion, as its template %s is not among "
               "the manifests",
               node_describe(&run.ctx->arena, run.missing));
    *analysis = (Analysis){run.missing ? NEVER : run.duration, ANALYSIS_SUCCESSFUL};
    return true;
}

bool analyses_read(Context *ctx, const Catalog *catalog, const Node *rollout,
                   const AnalysisSettings *settings, Canary *canary)
{
    const Node *node = node_at(rollout, "spec.strategy.canary");
    AnalysisRun run = {ctx, catalog, node_text(node_at(rollout, "metadata.namespace"))};
    CanaryStep *steps = arena_copy(&ctx->arena, canary->steps, canary->step_count, sizeof *steps);
    canary->steps = steps;
    for (size_t i = 0; i < canary->step_count; i++) {
        const Node *analysis = node_get(node_item(node_get(node, "steps"), i), "analysis");
        run.verdict = settings->step == i ? settings->verdict : ANALYSIS_SUCCESSFUL;
        if (analysis && !read_finite(run, analysis, settings->duration, &steps[i].analysis))
            return false;
    }
    run.verdict = settings->step == canary->step_count ? settings->verdict : ANALYSIS_SUCCESSFUL;
    return !canary->has_background || read_background(run, node_get(node, "analysis"),
                                                      settings->duration, &canary->background);
}
