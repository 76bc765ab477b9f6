/* Checks of who sets a workload's count, and whether there is anything to set. */
#include "models/keda/keda.h"
#include "sim/base/text.h"
#include "sim/study/checks/check.h"
#include "sim/study/checks/wording.h"

/* An object read back from a cluster always has `replicas`, whoever set it. */
static bool is_dump(const Node *manifest)
{
    return node_count(node_get(manifest, "status")) > 0 || node_at(manifest, "metadata.uid") ||
           node_at(manifest, "metadata.resourceVersion");
}

void check_replicas_set(const CheckRun *run)
{
    const CheckSubject *subject = run->subject;
    const Node *manifest = subject->resolved.manifest;
    const Node *replicas = node_at(manifest, "spec.replicas");
    if (!subject_has_own_manifest(subject) || !node_is(replicas, NODE_INTEGER) || is_dump(manifest))
        return;
    bool stops = replicas->number == 0 && subject->hpa->min_replicas > 0 &&
                 !subject->resolved.translation.autoscaler.keda;
    caution(run, replicas->origin,
            "an autoscaler owns the count of %s (%d to %d), yet each apply of this manifest puts "
            "it back to %s%s; remove replicas",
            subject->input.source.name, subject->resolved.translation.autoscaler.min_replicas,
            subject->hpa->max_replicas, replicas->text,
            stops ? ", where the HPA stops acting" : ", whatever the load");
}

void check_second_autoscaler(const CheckRun *run)
{
    const CheckSubject *subject = run->subject;
    const Translation *own = &subject->resolved.translation;
    const CheckSubject *first =
        subject_on(run, own->target_namespace, own->target_kind, own->target_name);
    if (!first || first == subject || !node_get(subject->input.source.document, "kind"))
        return;

    /* A dump holds the HPA that KEDA made beside its ScaledObject. */
    const char *owner = "metadata.ownerReferences[0].kind";
    if (text_equal(node_text(node_at(subject->input.source.document, owner)), "ScaledObject") ||
        text_equal(node_text(node_at(first->input.source.document, owner)), "ScaledObject"))
        return;
    Origin other = first->input.source.document->origin;
    caution(run, subject_origin(subject, "scaleTargetRef.name"),
            "%s %s is also the target of the autoscaler at %s:%d, and two on one target undo each "
            "other or both stop; keep one, with the metrics of both",
            own->target_kind, own->target_name, other.file, other.line);
}

static bool vertical_controls(const Node *manifest, const char *resource)
{
    const Node *policies = node_at(manifest, "spec.resourcePolicy.containerPolicies");
    for (size_t i = 0; i < node_count(policies); i++) {
        const Node *policy = node_item(policies, i);
        const Node *resources = node_get(policy, "controlledResources");
        bool controls = !resources;
        for (size_t j = 0; j < node_count(resources); j++)
            controls |= text_equal(node_text(node_item(resources, j)), resource);
        if (controls && !text_equal(node_text(node_get(policy, "mode")), "Off"))
            return true;
    }
    return node_count(policies) == 0;
}

void check_vertical_autoscaler(const CheckRun *run)
{
    const Object *object = run->object;
    const Node *reference = node_at(object->root, "spec.targetRef");
    if (!text_equal(object->kind, "VerticalPodAutoscaler") || !reference ||
        text_equal(node_text(node_at(object->root, "spec.updatePolicy.updateMode")), "Off"))
        return;
    const CheckSubject *subject =
        subject_on(run, object->namespace, node_text(node_get(reference, "kind")),
                   node_text(node_get(reference, "name")));
    for (size_t i = 0; subject && i < subject->hpa->metric_count; i++) {
        const HpaMetric *metric = &subject->hpa->metrics[i];
        if (metric->target_type == HPA_UTILIZATION && vertical_controls(object->root, metric->name))
            caution(run, reference->origin,
                    "this moves the %s request of %s, which its HPA's utilization is a share of, "
                    "so each chases the other; leave %s out of controlledResources, or set "
                    "updateMode: \"Off\"",
                    metric->name, subject->input.source.name, metric->name);
    }
}

void check_equal_bounds(const CheckRun *run)
{
    const CheckSubject *subject = run->subject;
    const KedaSpec *keda = subject->resolved.translation.autoscaler.keda;
    Count least = keda ? keda_resting_replicas(keda) : subject->hpa->min_replicas;
    if (least != subject->hpa->max_replicas)
        return;
    caution(run, subject_origin(subject, "maxReplicas"),
            "%s and %s are both %d, so the count never changes; widen them, or drop the autoscaler",
            dialect_own_key(run->ctx, &subject->input.source, "minReplicas"),
            dialect_own_key(run->ctx, &subject->input.source, "maxReplicas"), least);
}
