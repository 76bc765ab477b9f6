/* Checks of what a given Kubernetes release serves, and of how it reads a target. */
#include "sim/base/text.h"
#include "sim/input/kubernetes/hpa.h"
#include "sim/study/checks/check.h"
#include "sim/study/checks/wording.h"

#include <limits.h>

enum { STILL_SERVED = INT_MAX };

/* Releases are minor versions: 23 is 1.23. */
static const struct {
    const char *kind, *version;
    int first, last;
    const char *instead;
} VERSIONS[] = {
    {HPA_KIND, "autoscaling/v2beta1", 8, 24, "autoscaling/v2, which `hpasim convert` writes"},
    {HPA_KIND, "autoscaling/v2beta2", 12, 25, "autoscaling/v2, which `hpasim convert` writes"},
    {HPA_KIND, "autoscaling/v2", 23, STILL_SERVED,
     "an older one, which `hpasim convert --api-version` writes"},
    {"PodDisruptionBudget", "policy/v1beta1", 5, 24, "policy/v1"},
    {"PodDisruptionBudget", "policy/v1", 21, STILL_SERVED, "policy/v1beta1"},
    {"Deployment", "extensions/v1beta1", 1, 15, "apps/v1"},
    {"Deployment", "apps/v1beta1", 6, 15, "apps/v1"},
    {"Deployment", "apps/v1beta2", 8, 15, "apps/v1"},
};

void check_api_version(const CheckRun *run)
{
    const Node *version = node_get(run->object->root, "apiVersion");
    int release = run->inventory->kubernetes;
    for (size_t i = 0; i < LENGTH(VERSIONS); i++) {
        int first = VERSIONS[i].first, last = VERSIONS[i].last;
        if (!text_equal(VERSIONS[i].kind, run->object->kind) ||
            !text_equal(VERSIONS[i].version, node_text(version)))
            continue;
        if (release == 0 && last != STILL_SERVED)
            caution(run, version->origin, "no Kubernetes after 1.%d serves %s; use %s", last,
                    version->text, VERSIONS[i].instead);
        else if (release != 0 && (release < first || release > last))
            report(run->ctx, SEVERITY_ERROR, run->name, version->origin,
                   "Kubernetes 1.%d does not serve %s, which %s 1.%d; use %s", release,
                   version->text, release < first ? "came with" : "ended with",
                   release < first ? first : last, VERSIONS[i].instead);
    }
}

/* Each gives the path of the field under `spec`, or null when the HPA does without it. */
static const char *find_behavior(const HpaSpec *hpa)
{
    return hpa->has_behavior ? "behavior" : NULL;
}

static const char *find_zero(const HpaSpec *hpa)
{
    return hpa->min_replicas == 0 ? "minReplicas" : NULL;
}

static const char *find_container_metric(const HpaSpec *hpa)
{
    for (size_t i = 0; i < hpa->metric_count; i++)
        if (hpa->metrics[i].source == HPA_CONTAINER_RESOURCE)
            return "metrics";
    return NULL;
}

static const char *find_tolerance(const HpaSpec *hpa)
{
    if (hpa->up.tolerance != HPA_FROM_FLAG)
        return "behavior.scaleUp.tolerance";
    return hpa->down.tolerance != HPA_FROM_FLAG ? "behavior.scaleDown.tolerance" : NULL;
}

static const struct {
    const char *name;
    const char *(*find)(const HpaSpec *hpa);
    int first, on_by_default;
    const char *gate, *without_gate;
} FEATURES[] = {
    {"behavior", find_behavior, 18, 18, NULL, NULL},
    {"minReplicas: 0", find_zero, 16, 37, "HPAScaleToZero", "the HPA is refused"},
    {"a ContainerResource metric", find_container_metric, 20, 27, "HPAContainerMetrics",
     "the HPA is refused"},
    {"a tolerance", find_tolerance, 33, 35, "HPAConfigurableTolerance",
     "the field is dropped and the controller's own tolerance applies"},
};

/* With no release stated, a gate that has been on since this one is taken for granted. */
enum { OLDEST_LIKELY_RELEASE = 30 };

void check_fields_served(const CheckRun *run)
{
    int release = run->inventory->kubernetes;
    for (size_t i = 0; i < LENGTH(FEATURES) && release != 0; i++) {
        const char *path = FEATURES[i].find(run->subject->hpa);
        if (path && release < FEATURES[i].first)
            report(run->ctx, SEVERITY_ERROR, run->name, subject_origin(run->subject, path),
                   "Kubernetes 1.%d does not serve %s, which came with 1.%d; remove it, or upgrade",
                   release, FEATURES[i].name, FEATURES[i].first);
    }
}

void check_feature_gates(const CheckRun *run)
{
    int stated = run->inventory->kubernetes, release = stated ? stated : OLDEST_LIKELY_RELEASE;
    for (size_t i = 0; i < LENGTH(FEATURES); i++) {
        const char *path = FEATURES[i].find(run->subject->hpa);
        if (!path || release >= FEATURES[i].on_by_default || (stated && stated < FEATURES[i].first))
            continue;
        caution(run, subject_origin(run->subject, path),
                "%s needs the feature gate %s, which is off by default before Kubernetes 1.%d, "
                "and without it %s; turn it on%s",
                FEATURES[i].name, FEATURES[i].gate, FEATURES[i].on_by_default,
                FEATURES[i].without_gate,
                stated ? "" : ", or name a later release with --kubernetes");
    }
}

void check_target_types(const CheckRun *run)
{
    const CheckSubject *subject = run->subject;
    const Node *metrics = node_at(subject->resolved.translation.hpa, "spec.metrics");
    for (size_t i = 0; i < subject->hpa->metric_count; i++) {
        const HpaMetric *metric = &subject->hpa->metrics[i];
        const Node *type = node_at(hpa_metric_body(node_item(metrics, i)), "target.type");
        const char *meant = HPA_TARGET_NAMES[metric->target_type];

        /* An Object metric does go by its type, and the reader warns of that. */
        if (metric->source == HPA_OBJECT || !node_text(type) || text_equal(type->text, meant))
            continue;
        caution(run, type->origin,
                "the type is %s, but the controller goes by the field that is set, and aims %s at "
                "%s: %s; write type: %s, or set the other field",
                type->text, metric->name, HPA_TARGET_KEYS[metric->target_type],
                word_level(&run->ctx->arena, metric, metric->target), meant);
    }
}
