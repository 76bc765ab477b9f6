#include "sim/input/dialects/paasta/render.h"

#include "models/paasta/bounce.h"
#include "sim/base/text.h"
#include "sim/input/document/edit.h"
#include "sim/input/kubernetes/hpa.h"

#include <math.h>

/* How the HPA asks for a provider's metric, and what it aims for. */
typedef struct {
    HpaSource source;
    HpaTarget target_type;
    double target;
    bool is_shared; /* one rule serves every instance, and a selector picks this one */
} HpaQuery;

int paasta_percent(double setpoint)
{
    return count_ceil(trunc(setpoint * 100));
}

static bool signalflow_rule(const PaastaConfig *config, const Provider *provider, MetricRule *rule)
{
    if (config->form == FORM_HORIZONTAL) {
        *rule = (MetricRule){RULE_UTILIZATION, .scale = 1, .window = provider->window};
        return node_get(provider->keys, "dimensions");
    }
    double offset = paasta_number(provider->keys, "offset", 0);
    *rule = (MetricRule){RULE_NET_LOAD, offset, provider->setpoint - offset, provider->window,
                         RULE_PER_CURRENT_REPLICA};
    return node_get(provider->keys, "offset") ||
           provider_says(provider, "forecast_policy", "moving_average");
}

bool paasta_rule(const PaastaConfig *config, const Provider *provider, MetricRule *rule)
{
    bool counts_requests = provider_is(provider, PROVIDER_REQUESTS);
    if (config->era == ERA_LEGACY || !(counts_requests || provider_is(provider, PROVIDER_WORKERS)))
        return false;
    if (config->era == ERA_2020)
        return signalflow_rule(config, provider, rule);
    *rule = (MetricRule){
        .series = counts_requests ? RULE_REQUESTS : RULE_BUSY_PODS,
        .scale = counts_requests || config->era == ERA_2024 ? provider->target : 1,
        .window = provider->window,
        .divisor = provider->type->divisor,
    };
    return true;
}

static HpaQuery hpa_query_for(const PaastaConfig *config, const Provider *provider)
{
    double target = provider->target;
    if (provider_is(provider, PROVIDER_CPU) || provider_is(provider, PROVIDER_MEMORY))
        return (HpaQuery){HPA_RESOURCE, HPA_UTILIZATION, paasta_percent(target)};

    HpaSource source = config->era == ERA_2020 ? HPA_EXTERNAL : HPA_OBJECT;
    if (provider_is(provider, PROVIDER_QUERY)) {
        bool per_pod = config->era == ERA_2026 && !provider_says(provider, "target_type", "Value");
        return (HpaQuery){source, per_pod ? HPA_AVERAGE_VALUE : HPA_VALUE, target};
    }

    MetricRule rule;
    if (!paasta_rule(config, provider, &rule))
        return (HpaQuery){HPA_PODS, HPA_AVERAGE_VALUE, target};
    if (config->era == ERA_2026 && rule.series == RULE_BUSY_PODS)
        return (HpaQuery){source, rule.divisor == RULE_UNDIVIDED ? HPA_AVERAGE_VALUE : HPA_VALUE,
                          target, .is_shared = true};
    return (HpaQuery){source, HPA_VALUE, rule.series == RULE_UTILIZATION ? target : 1};
}

const char *paasta_hpa_metric_name(Arena *arena, const PaastaConfig *config,
                                   const Provider *provider)
{
    HpaQuery query = hpa_query_for(config, provider);
    if (query.is_shared)
        return arena_printf(arena, "%s-prom-%d", provider->name, (int)provider->window);
    if (query.source == HPA_OBJECT || query.source == HPA_EXTERNAL)
        return arena_printf(arena, "%s-%s%s", config->name, provider->name,
                            query.source == HPA_OBJECT ? "-prom" : "");
    return provider_metric_name(provider);
}

static void put_deployment(Arena *arena, Node *map, const char *key, const PaastaConfig *config)
{
    Node *reference = node_put_map(arena, map, key);
    node_put_text(arena, reference, "apiVersion", "apps/v1");
    node_put_text(arena, reference, "kind", "Deployment");
    node_put_text(arena, reference, "name", config->name);
}

static void put_selector(Arena *arena, Node *metric, const PaastaPlace *place, bool by_instance)
{
    Node *labels = node_put_map(arena, node_put_map(arena, metric, "selector"), "matchLabels");
    node_put_text(arena, labels, "paasta_cluster", place->cluster);
    if (by_instance) {
        node_put_text(arena, labels, "paasta_instance", place->instance);
        node_put_text(arena, labels, "paasta_service", place->service);
    }
}

static const Node *render_metric(Arena *arena, const PaastaConfig *config, const Provider *provider)
{
    HpaQuery query = hpa_query_for(config, provider);
    Node *body = node_new_map(arena, provider->origin);
    if (query.source == HPA_OBJECT)
        put_deployment(arena, body, "describedObject", config);
    Node *named = query.source == HPA_RESOURCE ? body : node_put_map(arena, body, "metric");
    node_put_text(arena, named, "name", paasta_hpa_metric_name(arena, config, provider));
    if (query.is_shared || query.source == HPA_PODS)
        put_selector(arena, named, &config->place, query.is_shared);
    return hpa_new_metric(arena, query.source, body, query.target_type,
                          query.source == HPA_RESOURCE
                              ? node_integer(arena, provider->target_origin, (int64_t)query.target)
                              : node_float(arena, provider->target_origin, query.target));
}

Node *paasta_default_scale_down(Arena *arena, Origin origin)
{
    Node *policy = node_new_map(arena, origin);
    node_put_text(arena, policy, "type", "Percent");
    node_put(arena, policy, "value", node_integer(arena, origin, 30));
    node_put(arena, policy, "periodSeconds", node_integer(arena, origin, 60));
    Node *policies = node_new_list(arena, origin);
    node_append(arena, policies, policy);

    Node *rules = node_new_map(arena, origin);
    node_put(arena, rules, "stabilizationWindowSeconds", node_integer(arena, origin, 300));
    node_put_text(arena, rules, "selectPolicy", "Max");
    node_put(arena, rules, "policies", policies);
    return rules;
}

/* PaaSTA passes on any key, and the API server drops those that it does not know. */
static const Node *render_scale_down(Context *ctx, const PaastaConfig *config)
{
    static const char *const FIELDS[] = {"stabilizationWindowSeconds", "selectPolicy", "policies",
                                         "tolerance"};
    const Node *own = node_get(config->section, "scaledown_policies");
    Node *rules = paasta_default_scale_down(&ctx->arena, own ? own->origin : config->own.origin);
    for (size_t i = 0; own && i < own->count; i++) {
        const Entry *entry = &own->entries[i];
        size_t known = LENGTH(FIELDS) - (config->era == ERA_2024);
        if (text_index(entry->key, FIELDS, known) >= 0)
            node_put(&ctx->arena, rules, entry->key, entry->value);
        else
            warn(ctx, "paasta-ignored", entry->origin,
                 "Kubernetes drops \"%s\" from scaledown_policies; %s", entry->key,
                 text_suggest(&ctx->arena, entry->key, FIELDS, known));
    }
    return rules;
}

/* The programs that PaaSTA writes are modelled by MetricRule, and not spelt out. */
static void annotate_for_signalfx(Arena *arena, Node *annotations, const PaastaConfig *config)
{
    if (config->form == FORM_HORIZONTAL || !provider_is(config->providers.items, PROVIDER_CPU))
        node_put_text(arena, annotations, "signalfx.com.custom.metrics", "");
    for (size_t i = 0; i < config->providers.count; i++) {
        const Provider *provider = &config->providers.items[i];
        if (hpa_query_for(config, provider).source == HPA_EXTERNAL)
            node_put_text(arena, annotations,
                          arena_printf(arena, "signalfx.com.external.metric/%s",
                                       paasta_hpa_metric_name(arena, config, provider)),
                          provider_is(provider, PROVIDER_QUERY) ? provider->query : "(generated)");
    }
}

/* The labels that name the instance on each of its objects. */
static Node *render_labels(Arena *arena, const PaastaConfig *config)
{
    const char *pool = node_text(node_get(config->keys, "pool"));
    Node *labels = node_new_map(arena, config->own.origin);
    node_put_text(arena, labels, "paasta.yelp.com/service", config->place.service);
    node_put_text(arena, labels, "paasta.yelp.com/instance", config->place.instance);
    node_put_text(arena, labels, "paasta.yelp.com/managed", "true");
    node_put_text(arena, labels, "yelp.com/pool", pool ? pool : "default");
    return labels;
}

const Node *paasta_render_hpa(Context *ctx, const PaastaConfig *config)
{
    Arena *arena = &ctx->arena;
    Node *hpa = node_new_map(arena, config->own.origin);
    node_put_text(arena, hpa, "apiVersion",
                  config->era == ERA_2026 ? "autoscaling/v2" : "autoscaling/v2beta2");
    node_put_text(arena, hpa, "kind", "HorizontalPodAutoscaler");
    Node *metadata = node_put_map(arena, hpa, "metadata");
    node_put_text(arena, metadata, "name", config->name);
    node_put_text(arena, metadata, "namespace", config->namespace);
    Node *annotations = node_put_map(arena, metadata, "annotations");

    Node *spec = node_put_map(arena, hpa, "spec");
    put_deployment(arena, spec, "scaleTargetRef", config);
    node_put(arena, spec, "minReplicas", node_integer(arena, config->min_origin, config->min));
    node_put(arena, spec, "maxReplicas", node_integer(arena, config->max_origin, config->max));
    Node *metrics = node_new_list(arena, config->own.origin);
    for (size_t i = 0; i < config->providers.count; i++)
        node_append(arena, metrics, render_metric(arena, config, &config->providers.items[i]));
    node_put(arena, spec, "metrics", metrics);

    if (config->era == ERA_2020) {
        annotate_for_signalfx(arena, annotations, config);
    } else {
        node_put(arena, metadata, "labels", render_labels(arena, config));
        node_put(arena, node_put_map(arena, spec, "behavior"), "scaleDown",
                 render_scale_down(ctx, config));
    }
    return hpa;
}

enum { DEFAULT_CPUS = 1, DEFAULT_CPU_BURST = 1, DEFAULT_MEM = 4096 };

static const Node *render_amounts(Arena *arena, Origin origin, double cpus, double mebibytes)
{
    Node *amounts = node_new_map(arena, origin);
    node_put(arena, amounts, "cpu", node_float(arena, origin, cpus));
    node_put_text(arena, amounts, "memory", arena_printf(arena, "%.15gMi", mebibytes));
    return amounts;
}

static const Node *render_main_container(Arena *arena, const PaastaConfig *config)
{
    Origin origin = paasta_origin(config->keys, "cpus", config->own.origin);
    double cpus = paasta_number(config->keys, "cpus", DEFAULT_CPUS);
    double burst = paasta_number(config->keys, "cpu_burst_add", DEFAULT_CPU_BURST);
    double mem = paasta_number(config->keys, "mem", DEFAULT_MEM);

    Node *container = node_new_map(arena, origin);
    node_put_text(arena, container, "name", paasta_sanitised(arena, config->place.instance));
    Node *resources = node_put_map(arena, container, "resources");
    node_put(arena, resources, "requests", render_amounts(arena, origin, cpus, mem));
    node_put(arena, resources, "limits", render_amounts(arena, origin, cpus + burst, mem));
    return container;
}

static const Node *render_sidecar(Arena *arena, const PaastaConfig *config)
{
    const Node *requests = render_amounts(arena, config->own.origin, 0.1, 1024);
    const Node *own = node_at(config->keys, "sidecar_resource_requirements.hacheck.requests");
    Node *container = node_new_map(arena, config->own.origin);
    node_put_text(arena, container, "name", "hacheck");
    node_put(arena, node_put_map(arena, container, "resources"), "requests",
             own ? node_merged(arena, requests, own) : requests);
    return container;
}

/* The pool is selected only where the instance names one, so that a scenario's pools need no
 * label to hold the others. */
static const Node *render_template(Arena *arena, const PaastaConfig *config)
{
    Node *containers = node_new_list(arena, config->own.origin);
    node_append(arena, containers, render_main_container(arena, config));
    if (config->has_sidecar)
        node_append(arena, containers, render_sidecar(arena, config));

    Node *template = node_new_map(arena, config->own.origin);
    node_put(arena, node_put_map(arena, template, "metadata"), "labels",
             render_labels(arena, config));
    Node *spec = node_put_map(arena, template, "spec");
    node_put(arena, spec, "containers", containers);
    const Node *pool = node_get(config->keys, "pool");
    if (pool)
        node_put(arena, node_put_map(arena, spec, "nodeSelector"), "yelp.com/pool", pool);
    return template;
}

static const Node *render_strategy(Arena *arena, const PaastaConfig *config)
{
    const Node *keys = config->keys;
    bool is_2026 = config->era == ERA_2026;
    int method = text_index(node_text(node_get(keys, "bounce_method")), BOUNCE_METHOD_NAMES,
                            BOUNCE_METHOD_COUNT);
    BounceStrategy bounce =
        bounce_strategy(method < 0 ? BOUNCE_CROSSOVER : (BounceMethod)method,
                        paasta_number(keys, "bounce_margin_factor", is_2026 ? 0.95 : 1),
                        is_2026 ? paasta_number(keys, "bounce_overprovision_factor", 1) : 1);

    Node *strategy = node_new_map(arena, paasta_origin(keys, "bounce_method", config->own.origin));
    node_put_text(arena, strategy, "type", bounce.recreate ? "Recreate" : "RollingUpdate");
    if (bounce.recreate)
        return strategy;
    Node *limits = node_put_map(arena, strategy, "rollingUpdate");
    node_put_text(arena, limits, "maxSurge", arena_printf(arena, "%d%%", bounce.max_surge_percent));
    node_put_text(arena, limits, "maxUnavailable",
                  arena_printf(arena, "%d%%", bounce.max_unavailable_percent));
    return strategy;
}

const Node *paasta_render_deployment(Arena *arena, const PaastaConfig *config, Count replicas)
{
    Origin origin = config->own.origin;
    Node *deployment = node_new_map(arena, origin);
    node_put_text(arena, deployment, "apiVersion", "apps/v1");
    node_put_text(arena, deployment, "kind", "Deployment");
    Node *metadata = node_put_map(arena, deployment, "metadata");
    node_put_text(arena, metadata, "name", config->name);
    node_put_text(arena, metadata, "namespace", config->namespace);
    node_put(arena, metadata, "labels", render_labels(arena, config));

    Node *spec = node_put_map(arena, deployment, "spec");
    if (replicas != NO_COUNT)
        node_put(arena, spec, "replicas", node_integer(arena, origin, replicas));
    double uptime =
        paasta_number(node_get(config->keys, "bounce_health_params"), "min_task_uptime", 0);
    node_put(arena, spec, "minReadySeconds", node_integer(arena, origin, count_ceil(uptime)));
    node_put(arena, node_put_map(arena, spec, "selector"), "matchLabels",
             render_labels(arena, config));
    node_put(arena, spec, "strategy", render_strategy(arena, config));
    node_put(arena, spec, "template", render_template(arena, config));
    return deployment;
}
