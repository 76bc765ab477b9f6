#include "sim/input/scenario/capacity.h"

#include "sim/base/format.h"
#include "sim/base/text.h"

/* What a pod without a CPU limit is taken to find free on its node, beyond its request. */
enum { SPARE_CPU = 1000 };

static void infer_capacity(const Draft *draft)
{
    Workload *workload = draft->workload;
    for (size_t i = 0; i < draft->models.count && workload->capacity == 0; i++) {
        const MetricModel *model = &draft->models.items[i];
        Milli room = draft->requests.items[i] - model->idle;
        bool is_queue = model->kind == METER_QUEUE;
        if (model->demand.kind != DEMAND_LOAD || !(is_queue || (room > 0 && model->per_unit > 0)))
            continue;
        workload->capacity = is_queue ? model->drain_per_pod : (double)room / model->per_unit;
        assume(draft->ctx, "%sa pod serves %s of \"%s\" at 100%% of %s", draft->prefix,
               format_number(&draft->ctx->arena, workload->capacity), workload->load_name,
               is_queue ? "its drain rate" : model->name);
    }
    if (workload->capacity == 0 && workload->load)
        assume(draft->ctx, "%swhat a pod serves is unknown, so overload is not scored (--capacity)",
               draft->prefix);
}

/* The share of its capacity that a pod serves with `cpu`; 0 where CPU is not what binds it. */
static double share_served_with(const Draft *draft, Milli cpu)
{
    const Workload *workload = draft->workload;
    Milli request = pod_request(&draft->pod, NEED_CPU, NULL);
    if (request <= 0 || workload->capacity <= 0 ||
        (draft->primary && draft->primary->kind == NEED_WORKERS))
        return 0;
    double share = (double)cpu / (double)request;
    for (size_t i = 0; i < draft->models.count; i++) {
        const MetricModel *model = &draft->models.items[i];
        if (model->demand.kind != DEMAND_LOAD)
            continue;
        if (model->kind == METER_QUEUE)
            return 0;
        if (text_equal(model->name, "cpu") && model->kind == METER_PER_POD && model->per_unit > 0)
            share = (double)(GREATER(model->cap, cpu) - model->idle) / model->per_unit /
                    workload->capacity;
    }
    return GREATER(share, 1);
}

/* A container with no line was made up by an override, which need not have stated its limit. */
static void infer_most_served(const Draft *draft, Milli limit)
{
    Workload *workload = draft->workload;
    const PodTemplate *pod = &draft->pod;
    if (limit > 0)
        workload->serves_up_to = share_served_with(draft, limit);
    else if (pod->container_count > 0 && pod->containers->origin.line > 0)
        workload->serves_up_to = share_served_with(
            draft, LESSER(pod_request(pod, NEED_CPU, NULL), INT64_MAX - SPARE_CPU) + SPARE_CPU);
    if (workload->serves_up_to > GREATER(workload->overload_at, 1.005))
        assume(draft->ctx, "%s%s, an overloaded pod serves %s of its capacity (serves_up_to)",
               draft->prefix,
               limit > 0 ? "up to its CPU limit" : "with no CPU limit and a core free on its node",
               format_percent(&draft->ctx->arena, workload->serves_up_to));
}

/* A guess at what a pod can serve must not decide the replicas, so unless that `is_known`, a metric
 * counts all load. */
static void settle_what_is_counted(const Draft *draft, bool is_known)
{
    const Node *entries = node_get(draft->input->settings, "metrics");
    for (size_t i = 0; i < draft->models.count; i++) {
        MetricModel *model = &draft->models.items[i];
        if (!model->counts_served || node_get(node_get(entries, model->name), "counts"))
            continue;
        model->counts_served = is_known;
        if (is_known)
            assume(draft->ctx,
                   "%s%s is measured at the pods, and counts only what they serve "
                   "(metrics.%s.counts)",
                   draft->prefix, model->name, model->name);
    }
}

void capacity_finish(const Draft *draft)
{
    const Workload *workload = draft->workload;
    const Node *settings = draft->input->settings;
    Milli limit = pod_limit(&draft->pod, NEED_CPU, NULL);
    bool is_stated = node_get(settings, "serves_up_to") != NULL;
    infer_capacity(draft);
    if ((workload->pod.unready_above > 0 || workload->pod.crash_above > 0) &&
        workload->capacity <= 0)
        warn(draft->ctx, "probes-unused", node_get(settings, "pod")->origin,
             "what a pod serves is unknown, so none fails under overload; give a `capacity`");
    if (!is_stated)
        infer_most_served(draft, limit);
    settle_what_is_counted(draft, (is_stated || limit > 0) && workload->serves_up_to > 0 &&
                                      workload->capacity > 0);
}
