/* What KEDA and Argo Rollouts refuse or ignore, though a simulation can go on. */
#include "models/keda/keda.h"
#include "sim/base/text.h"
#include "sim/input/kubernetes/release.h"
#include "sim/study/checks/check.h"
#include <limits.h>

/* The release that the object's workload names, or else one later than any. */
static int keda_release_of(const CheckRun *run)
{
    const Inventory *inventory = run->inventory;
    int release = INT_MAX;
    for (size_t i = 0; i < inventory->subjects.count; i++) {
        const WorkloadInput *input = &inventory->subjects.items[i].input;
        const Node *stated = input->read.document == run->object->root
                                 ? node_at(input->settings, "keda.release")
                                 : NULL;
        if (stated)
            release_parse_keda(run->ctx, stated->text, stated->origin, &release);
    }
    return release;
}

/* A simulation still reads these, since the KEDA that runs them may be older. */
void check_keda_removed(const CheckRun *run)
{
    static const struct {
        const char *type, *key;
        int release;
        const char *instead;
    } REMOVED[] = {
        {"cpu", "type", 18, "the trigger's metricType"},
        {"memory", "type", 18, "the trigger's metricType"},
        {"gcp-pubsub", "subscriptionSize", 20, "mode and value"},
        {"huawei-cloudeye", "minMetricValue", 20, "activationTargetMetricValue"},
        {"influxdb", "authToken", 20, "a TriggerAuthentication"},
    };
    const Node *triggers = node_at(run->object->root, "spec.triggers");
    for (size_t i = 0; i < node_count(triggers); i++) {
        const Node *trigger = node_item(triggers, i);
        for (size_t j = 0; j < LENGTH(REMOVED); j++) {
            const Node *old = node_get(node_get(trigger, "metadata"), REMOVED[j].key);
            if (old && text_equal(node_text(node_get(trigger, "type")), REMOVED[j].type) &&
                keda_release_of(run) >= REMOVED[j].release)
                report(run->ctx, SEVERITY_ERROR, run->name, old->origin,
                       "KEDA refuses %s in the metadata of a %s trigger since 2.%d; use %s",
                       REMOVED[j].key, REMOVED[j].type, REMOVED[j].release, REMOVED[j].instead);
        }
    }
}

/* Argo Rollouts' requireCanaryStableServices. */
static bool routes_by_service(const Node *canary)
{
    static const char *const ROUTERS[] = {"nginx",      "smi",     "apisix",
                                          "ambassador", "appMesh", "traefik"};
    const Node *routing = node_get(canary, "trafficRouting");
    for (size_t i = 0; i < LENGTH(ROUTERS); i++)
        if (node_get(routing, ROUTERS[i]))
            return true;
    return !node_get(canary, "pingPong") &&
           (node_get(routing, "alb") ||
            (node_get(routing, "istio") && !node_at(routing, "istio.destinationRule")));
}

void check_routing(const CheckRun *run)
{
    const Node *canary = node_at(run->object->root, "spec.strategy.canary");
    const char *stable = node_text(node_get(canary, "stableService"));
    const char *other = node_text(node_get(canary, "canaryService"));
    if (routes_by_service(canary) && (!stable || !other || text_equal(stable, other)))
        report(run->ctx, SEVERITY_ERROR, run->name, node_entry(canary, "trafficRouting")->origin,
               "Argo Rollouts refuses this trafficRouting without a stableService and a different "
               "canaryService; name both");
}

void check_cooldown(const CheckRun *run)
{
    const CheckSubject *subject = run->subject;
    const KedaSpec *keda = subject->resolved.translation.autoscaler.keda;
    const Node *cooldown = node_at(subject->input.source.document, "spec.cooldownPeriod");
    if (keda && cooldown && keda_resting_replicas(keda) > 0 && keda->idle_replicas == NO_COUNT)
        caution(
            run, cooldown->origin,
            "cooldownPeriod only delays the step to zero, so with minReplicaCount %d it does "
            "nothing; the way down is set by "
            "advanced.horizontalPodAutoscalerConfig.behavior.scaleDown.stabilizationWindowSeconds",
            keda->min_replicas);
}
