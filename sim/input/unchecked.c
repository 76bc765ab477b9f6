#include "sim/input/unchecked.h"

#include "sim/base/text.h"
#include "sim/input/cluster/declared.h"
#include "sim/input/document/scalar.h"
#include "sim/input/kubernetes/hpa.h"

#include <string.h>

typedef struct {
    const char *group, *kind; /* the group is how the apiVersion begins */
} ApiKind;

/* Kinds that change a result, so that a slip in one's spelling must not go unnoticed. */
static const ApiKind READ_KINDS[] = {
    {"autoscaling/", HPA_KIND},
    {"keda.sh/", "ScaledObject"},
    {"apps/", "Deployment"},
    {"apps/", "StatefulSet"},
    {"apps/", "DaemonSet"},
    {"argoproj.io/", "Rollout"},
    {"v1", "LimitRange"},
    {"v1", "ResourceQuota"},
    {"v1", "Namespace"},
    {"policy/", "PodDisruptionBudget"},
    {"scheduling.k8s.io/", "PriorityClass"},
    {"karpenter.sh/", "NodePool"},
    {"karpenter.k8s.aws/", "EC2NodeClass"},
    {"eksctl.io/", "ClusterConfig"},
    {"cluster.x-k8s.io/", "MachineDeployment"},
};

/* Kinds that scale something though their names do not say so. */
static const ApiKind SCALERS[] = {
    {"serving.knative.dev/", "Service"}, {"serving.knative.dev/", "Configuration"},
    {"karpenter.sh/", "NodePool"},       {"karpenter.sh/", "Provisioner"},
    {"kops.k8s.io/", "InstanceGroup"},   {"cloud.google.com/", "ComputeClass"},
};

/* These only describe or refer to autoscalers. */
static const char *const HARMLESS_KINDS[] = {
    "CustomResourceDefinition",
    "Event",
    "Scale",
    "Secret",
    "Pod",
    "Policy",
    "ClusterPolicy",
    "PrometheusRule",
    "Job",
    "AppProject",
    "CronJob",
    "VerticalPodAutoscalerCheckpoint",
};

/* The kind that the object's is a slip for, or null. A group's other kinds differ in length, as
 * DeploymentList does, or are far apart. */
static const char *intended_kind(const Object *object, const char *version)
{
    size_t length = strlen(object->kind);
    for (const ApiKind *known = READ_KINDS; known < READ_KINDS + LENGTH(READ_KINDS); known++)
        if (text_after(version, known->group) && !text_equal(object->kind, known->kind) &&
            length + 1 >= strlen(known->kind) && length <= strlen(known->kind) + 1 &&
            text_nearest(object->kind, &known->kind, 1))
            return known->kind;
    return NULL;
}

static bool is_scaler(const Object *object)
{
    const char *version = node_text(node_get(object->root, "apiVersion"));
    for (size_t i = 0; version && i < LENGTH(SCALERS); i++)
        if (text_after(version, SCALERS[i].group) && text_equal(object->kind, SCALERS[i].kind))
            return true;
    return strstr(object->kind, "Scale") || strstr(object->kind, "utoscal") ||
           strstr(object->kind, "Scaling");
}

/* A VerticalPodAutoscaler in this mode only recommends. YAML takes a bare Off for false. */
static bool is_switched_off(const Object *object)
{
    return text_equal(node_text(node_at(object->root, "spec.updatePolicy.updateMode")), "Off");
}

void unchecked_name(Context *ctx, const Object *object)
{
    const char *version = node_text(node_get(object->root, "apiVersion"));
    if (object->has_sources || text_equal(object->kind, HPA_KIND) ||
        catalog_is_workload(object->kind) || declared_concerns_cluster(object) ||
        text_index(object->kind, HARMLESS_KINDS, LENGTH(HARMLESS_KINDS)) >= 0 ||
        is_switched_off(object))
        return;
    const Entry *entry = hpa_scaling_entry_in(node_get(object->root, "spec"));
    const char *intended = version ? intended_kind(object, version) : NULL;
    if (intended)
        warn(ctx, CHECK_NOT_CHECKED, node_get(object->root, "kind")->origin,
             "%s has no kind \"%s\", so %s is neither checked nor simulated; did you mean \"%s\"?",
             version, object->kind, object->name, intended);
    else if (version && text_after(version, "kustomize.config.k8s.io/"))
        warn(
            ctx, CHECK_NOT_CHECKED, object->root->origin,
            "a kustomization means nothing without its files, so it was not read; name its folder");
    else if (is_scaler(object))
        warn(ctx, CHECK_NOT_CHECKED, object->root->origin,
             "%s %s%s%s%s scales workloads or nodes in a way that hpasim does not know, so it is "
             "neither checked nor simulated",
             object->kind, object->name, version ? " (" : "", version ? version : "",
             version ? ")" : "");
    else if (entry)
        warn(ctx, CHECK_NOT_CHECKED, entry->origin,
             "%s %s has scaling settings that are neither checked nor simulated; give the "
             "autoscaler that it makes or patches, as `kubectl get hpa -o yaml` prints it",
             object->kind, object->name);
}

/* The placeholder on the diagnostic's line that it mentions, by its text or its key; or null. */
static const Entry *placeholder_behind(const Diagnostic *diagnostic, const Node *node)
{
    const Entry *found = NULL;
    for (size_t i = 0; i < node_count(node) && !found; i++) {
        const Entry *entry = &node->entries[i];
        const Node *value = entry->value;
        if (value->kind != NODE_STRING)
            found = placeholder_behind(diagnostic, value);
        else if (value->origin.line == diagnostic->origin.line &&
                 text_equal(value->origin.file, diagnostic->origin.file) &&
                 placeholder_is_in(value->text) &&
                 (strstr(diagnostic->message, value->text) ||
                  (entry->key && strstr(diagnostic->message, entry->key))))
            found = entry;
    }
    return found;
}

void unchecked_blame_placeholders(Context *ctx, size_t first, const Node *document)
{
    for (size_t i = first; i < ctx->diagnostics.count; i++) {
        Diagnostic *found = &ctx->diagnostics.items[i];
        bool is_complaint = found->severity == SEVERITY_ERROR
                                ? !text_equal(found->check, CHECK_NOT_CHECKED)
                                : text_equal(found->check, HPA_CHECK_REFUSED);
        const Entry *entry = is_complaint ? placeholder_behind(found, document) : NULL;
        if (!entry)
            continue;
        found->check = CHECK_PLACEHOLDER;
        found->message = arena_printf(
            &ctx->arena, "%s is %s; %s, as in: envsubst < FILE | hpasim COMMAND -",
            entry->key ? entry->key : "this", node_describe(&ctx->arena, entry->value),
            found->severity == SEVERITY_ERROR ? "fill it in first" : "to check it, fill it in");
    }
}

bool unchecked_is_the_cause(const Context *ctx)
{
    for (size_t i = 0; i < ctx->diagnostics.count; i++) {
        const Diagnostic *found = &ctx->diagnostics.items[i];
        if (found->severity == SEVERITY_ERROR && (text_equal(found->check, CHECK_NOT_CHECKED) ||
                                                  text_equal(found->check, CHECK_PLACEHOLDER)))
            return true;
    }
    return false;
}
