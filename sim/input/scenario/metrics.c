#include "sim/input/scenario/metrics.h"

#include "sim/base/text.h"
#include "sim/input/scenario/averaging.h"
#include "sim/input/scenario/binding.h"
#include "sim/input/scenario/capacity.h"
#include "sim/input/scenario/separate.h"

/* The load's usage is in one container. Another that the HPA also watches is a sidecar. */
static bool is_idle_sidecar(const Draft *draft, const Translation *translation,
                            const MetricNeed *need)
{
    const HpaMetric *metric = draft_hpa_metric(translation, need);
    if (!metric || !metric->container || !need->alias ||
        node_entry(node_get(draft->input->settings, "metrics"), need->alias))
        return false;
    const char *first = draft->pod.container_count > 0 ? draft->pod.containers[0].name : NULL;
    if (text_equal(metric->container, first))
        return false;
    for (size_t i = 0; i < translation->need_count; i++) {
        const MetricNeed *other = &translation->needs[i];
        const char *container = draft_hpa_metric(translation, other)->container;
        if (other != need && other->kind == need->kind &&
            (first ? !container || text_equal(container, first) : other < need))
            return true;
    }
    return false;
}

/* Adds another container's usage to the pod's. Two columns become one series of their sum. */
static void add_usage(const Draft *draft, MetricModel *sum, const MetricModel *part)
{
    const double *ours = demand_values(draft->workload, &sum->demand);
    const double *theirs = demand_values(draft->workload, &part->demand);
    sum->idle = LESSER(sum->idle + part->idle, MOST_USAGE);
    sum->warming = LESSER(sum->warming + LESSER(part->warming, MOST_USAGE), MOST_USAGE);
    sum->cap = sum->cap > 0 && part->cap > 0
                   ? LESSER(sum->cap, MOST_USAGE) + LESSER(part->cap, MOST_USAGE)
                   : NO_QUANTITY;
    if (!theirs || ours == theirs) {
        sum->per_unit += theirs ? part->per_unit : 0;
        return;
    }
    size_t rows = draft->scenario->trace->rows;
    double *total = ARENA_ARRAY(&draft->ctx->arena, double, rows);
    for (size_t row = 0; row < rows; row++)
        total[row] = ((ours ? sum->per_unit * ours[row] : 0) + part->per_unit * theirs[row]) / 1000;
    sum->demand = (Demand){DEMAND_OWN, part->demand.name, total};
    sum->per_unit = 1000;
}

/* A Resource metric sums the containers, so it takes in each entry such as `istio-proxy/cpu`. */
static bool add_containers(Draft *draft, Binding *whole)
{
    Arena *arena = &draft->ctx->arena;
    NeedKind kind = whole->need->kind;
    if ((kind != NEED_CPU && kind != NEED_MEMORY) || !whole->metric || whole->metric->container)
        return true;
    for (size_t i = 1; i < draft->pod.container_count; i++) {
        HpaMetric metric = {.container = draft->pod.containers[i].name, .target_type = HPA_VALUE};
        MetricNeed need = *whole->need;
        need.alias = arena_printf(arena, "%s/%s", metric.container, need.model.name);
        need.model.name = need.alias;
        Binding part = binding_new(draft, &need, &metric);
        part.entry = node_get(node_get(draft->input->settings, "metrics"), need.alias);
        if (!part.entry)
            continue;
        if (!binding_read(draft, &part))
            return false;
        add_usage(draft, &whole->model, &part.model);
        LIST_ADD(arena, draft->summed, need.alias);
    }
    return true;
}

static bool bind_need(Draft *draft, const Translation *translation, const MetricNeed *need,
                      MetricLink *link)
{
    const Entry *entry = draft_metric_entry(draft->input->settings, need);
    Binding binding = binding_new(draft, need, draft_hpa_metric(translation, need));
    if (is_idle_sidecar(draft, translation, need)) {
        binding.model.name = need->alias;
        assume(draft->ctx, "%scontainer %s uses no %s; describe it under metrics as \"%s\"",
               draft->prefix, binding.metric->container, need->model.name, need->alias);
        if (!request_for_need(draft, need, binding.metric, true, &binding.request))
            return false;
    } else {
        binding.entry = entry && entry->value->kind != NODE_NULL ? entry->value : NULL;
        binding.model.name = entry ? entry->key : need->model.name;
        if (!binding_read(draft, &binding) || !add_containers(draft, &binding))
            return false;
    }

    *link = (MetricLink){.request = binding.request};
    for (const MetricModel *models = draft->models.items; link->model < draft->models.count;
         link->model++)
        if (text_equal(models[link->model].name, binding.model.name) &&
            models[link->model].kind == binding.model.kind &&
            models[link->model].rule == binding.model.rule)
            return true;
    LIST_ADD(&draft->ctx->arena, draft->models, binding.model);
    LIST_ADD(&draft->ctx->arena, draft->requests,
             is_share_of_pod(need) ? binding.request : NO_QUANTITY);
    return true;
}

/* What the load costs in CPU tells what a pod can serve, also where no autoscaler reads CPU. */
static bool bind_unread_cpu(Draft *draft)
{
    static const MetricNeed CPU = {NEED_CPU, .model = {"cpu", METER_PER_POD}};
    const Node *entry = node_get(node_get(draft->input->settings, "metrics"), "cpu");
    for (size_t i = 0; i < draft->models.count; i++)
        if (text_equal(draft->models.items[i].name, "cpu"))
            return true;
    if (!node_get(entry, "per_unit") || pod_request(&draft->pod, NEED_CPU, NULL) <= 0)
        return true;
    return bind_need(draft, &(Translation){0}, &CPU, &(MetricLink){0});
}

bool metrics_bind(Draft *draft, const Translation *translation, Autoscaler *autoscaler)
{
    const Node *metrics = node_get(draft->input->settings, "metrics");
    if (metrics && !node_is(metrics, NODE_MAP))
        return fail(draft->ctx, metrics->origin,
                    "a workload's `metrics` is a map by name, as in `cpu: {column: rps}`");

    MetricLink *links = ARENA_ARRAY(&draft->ctx->arena, MetricLink, translation->need_count);
    *autoscaler = translation->autoscaler;
    autoscaler->links = links;
    for (size_t i = 0; i < translation->need_count; i++)
        if (!bind_need(draft, translation, &translation->needs[i], &links[i]))
            return false;
    return bind_unread_cpu(draft);
}

static void warn_of_unread_entries(const Draft *draft)
{
    Words names = {0};
    for (size_t i = 0; i < draft->models.count; i++)
        LIST_ADD(&draft->ctx->arena, names, draft->models.items[i].name);
    const Node *metrics = node_get(draft->input->settings, "metrics");
    for (size_t i = 0; i < node_count(metrics) && names.count > 0; i++) {
        const Entry *entry = &metrics->entries[i];
        if (text_index(entry->key, names.items, names.count) < 0 &&
            text_index(entry->key, draft->summed.items, draft->summed.count) < 0)
            warn(draft->ctx, "metric-unused", entry->origin,
                 "the autoscaler reads no metric \"%s\", so this entry changes nothing; %s",
                 entry->key,
                 text_suggest(&draft->ctx->arena, entry->key, names.items, names.count));
    }
}

void metrics_finish(Draft *draft)
{
    draft->workload->metrics = draft->models.items;
    draft->workload->metric_count = draft->models.count;
    capacity_finish(draft);
    warn_of_unread_entries(draft);
    for (size_t i = 0; i < draft->models.count; i++)
        if (text_equal(draft->models.items[i].name, "cpu"))
            restore_saturated_cpu(draft, &draft->models.items[i]);
    undo_averaging(draft);
}
