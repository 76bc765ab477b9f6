#include "sim/input/scenario/sizing.h"

#include "sim/base/format.h"
#include "sim/base/quantity.h"
#include "sim/scenario/reservation.h"

#include <math.h>

/* The pod that `input` describes, or `otherwise` where it has no CPU request. Sets `*maximum`,
 * unless that is null, to its autoscaler's if it can be read. */
static PodTemplate pod_of(Context *ctx, const WorkloadInput *input, PodTemplate otherwise,
                          Count *maximum)
{
    Checkpoint mark = context_mark(ctx);
    Inputs alone = {.workloads = input, .workload_count = 1};
    PodTemplate pod;
    bool is_read = inputs_resolve(ctx, &alone);
    bool is_known = is_read && alone.resolved->template &&
                    pod_template_read(ctx, alone.resolved->template, &pod) &&
                    pod_request(&pod, NEED_CPU, NULL) > 0;
    if (maximum && is_read && alone.resolved->translation.autoscaler.max_replicas > 0)
        *maximum = alone.resolved->translation.autoscaler.max_replicas;
    context_rewind(ctx, mark);
    return is_known ? pod : otherwise;
}

/* The manifest that a later file replaced with the workload's own, or else its own. */
static const Node *first_manifest(const Draft *draft)
{
    const Node *own = draft->resolved->manifest;
    const Object *object =
        catalog_find(draft->input->catalog, node_text(node_get(own, "kind")),
                     draft->input->namespace, node_text(node_at(own, "metadata.name")));
    return object ? object->first : NULL;
}

void sizing_read_deployed(Draft *draft)
{
    const WorkloadInput *input = draft->input;
    WorkloadInput deployed = *input;
    deployed.source = *source_as_deployed(input->predecessor ? input->predecessor : &input->read);
    deployed.target = first_manifest(draft);
    bool is_same =
        deployed.source.document == input->source.document &&
        (deployed.target == draft->resolved->manifest || draft->resolved->translation.target);
    draft->deployed_maximum = draft->resolved->translation.autoscaler.max_replicas;
    draft->deployed =
        is_same ? draft->pod : pod_of(draft->ctx, &deployed, draft->pod, &draft->deployed_maximum);
}

/* The pod of which a key speaks. Given after an override of the pod, it speaks of that one. */
static PodTemplate pod_meant(const Draft *draft, const WorkloadInput *when_stated)
{
    bool was_edited = when_stated && (when_stated->target ||
                                      when_stated->source.document != when_stated->read.document);
    return was_edited ? pod_of(draft->ctx, when_stated, draft->pod, NULL) : draft->deployed;
}

/* The CPU that a pod has for its load; 0 where what it serves does not hang on that. Without a CPU
 * metric, sidecars are taken to do none of the work. */
static Milli cpu_for_load(const Draft *draft, const PodTemplate *pod)
{
    const MetricNeed *need = draft->primary;
    const Entry *entry = need ? draft_metric_entry(draft->input->settings, need) : NULL;
    const Node *settings = entry ? entry->value : NULL;
    if (need && need->kind == NEED_CPU) {
        const HpaMetric *metric = draft_hpa_metric(&draft->resolved->translation, need);
        const char *text = node_text(node_get(settings, "idle"));
        Milli idle = 0;
        if (text && !quantity_parse(text, &idle))
            return 0;
        return pod_request(pod, NEED_CPU, metric ? metric->container : NULL) - GREATER(idle, 0);
    }
    bool is_bound_otherwise =
        (need && need->kind != NEED_QUANTITY) || node_get(settings, "arrivals");
    return is_bound_otherwise || pod->container_count == 0 ? 0 : pod->containers[0].cpu_request;
}

static void follow_capacity(const Draft *draft)
{
    Arena *arena = &draft->ctx->arena;
    Workload *workload = draft->workload;
    if (!node_get(draft->input->settings, "capacity") || draft->is_recorded)
        return;
    PodTemplate meant = pod_meant(draft, draft->input->capacity_for);
    Milli then = cpu_for_load(draft, &meant), now = cpu_for_load(draft, &draft->pod);
    if (then <= 0 || now <= 0 || then == now)
        return;
    assume(draft->ctx,
           "%sthe capacity of %s is that of a pod that requests %s of CPU, and follows the request "
           "(%scapacity=N after the request says otherwise)",
           draft->prefix, format_number(arena, workload->capacity),
           quantity_format(arena, pod_request(&meant, NEED_CPU, NULL)), draft->set);
    workload->capacity *= (double)now / (double)then;
}

static double price_of(const Draft *draft, const PodTemplate *pod)
{
    PodModel model = {pod->containers, pod->container_count, pod->whole.cpu_request,
                      pod->whole.memory_request};
    return reservation_price(pod_reservation(&model), draft->scenario->prices);
}

static void follow_price(const Draft *draft)
{
    if (!node_get(draft->input->settings, "pod_price"))
        return;
    PodTemplate meant = pod_meant(draft, draft->input->price_for);
    double growth = price_of(draft, &draft->pod) / price_of(draft, &meant);
    if (!isfinite(growth) || growth == 1)
        return;
    assume(draft->ctx,
           "%spod_price follows the requests, weighed by the prices of a core and a GiB",
           draft->prefix);
    draft->workload->pod_price *= growth;
}

void sizing_follow_requests(const Draft *draft)
{
    follow_capacity(draft);
    follow_price(draft);
}
