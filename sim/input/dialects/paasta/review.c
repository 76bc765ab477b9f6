/* The rules that `paasta validate` has applied to an autoscaled instance since 2024, and then what
 * PaaSTA accepts, though it is surely a mistake or does not do what it seems to. */
#include "sim/input/dialects/paasta/review.h"

#include "sim/base/text.h"
#include "sim/input/dialects/paasta/render.h"

#include <math.h>
#include <regex.h>

void review_report(const PaastaReview *review, Flaw flaw, Origin origin, const char *format, ...)
{
    static const char *const CHECKS[] = {
        [FLAW_REFUSED] = "paasta-refuses",
        [FLAW_TOLERATED] = "paasta-refuses",
        [FLAW_UNUSABLE] = "paasta-unusable",
    };
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&review->ctx->arena, format, arguments);
    va_end(arguments);

    bool is_warning = flaw == (review->for_verdict ? FLAW_UNUSABLE : FLAW_TOLERATED);
    report(review->ctx, is_warning ? SEVERITY_WARNING : SEVERITY_ERROR, CHECKS[flaw], origin, "%s",
           message);
}

static bool has_override_comment(const Node *cpus)
{
    regex_t pattern;
    if (!cpus->comment ||
        regcomp(&pattern, "#[[:space:]]*override-cpu-setting[[:space:]]+\\(.+[A-Z]-[0-9].+\\)",
                REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool found = regexec(&pattern, cpus->comment, 0, NULL, 0) == 0;
    regfree(&pattern);
    return found;
}

/* Yelp tunes `cpus` automatically, and wants a ticket from those who override it. */
static void check_cpus(const PaastaReview *review, const Provider *provider)
{
    const PaastaConfig *config = review->config;
    const Node *cpus = node_get(config->own.value, "cpus");
    if (provider_says(provider, "decision_policy", "bespoke"))
        return;
    if (cpus && !has_override_comment(cpus))
        review_report(review, FLAW_TOLERATED, cpus->origin,
                      "PaaSTA refuses cpus on an instance that scales on CPU unless a comment "
                      "names a ticket; add \"# override-cpu-setting (see ABC-123 for why)\"");
    if (!cpus && config->providers.count > 1 && !config->is_pasted)
        review_report(review, FLAW_TOLERATED, provider->origin,
                      "PaaSTA refuses cpu beside other providers unless cpus is set; add "
                      "\"cpus: N # override-cpu-setting (see ABC-123 for why)\" to the instance");
}

static void check_requests(const PaastaReview *review, const Provider *provider)
{
    const Entry *registrations = node_entry(review->config->keys, "registrations");
    if (provider->setpoint != DEFAULT_SETPOINT)
        review_report(review, FLAW_REFUSED,
                      paasta_origin(provider->keys, "setpoint", provider->origin),
                      "active-requests takes no setpoint; set " REQUESTS_KEY " instead");
    if (registrations && node_count(registrations->value) > 1)
        review_report(review, FLAW_TOLERATED, registrations->origin,
                      "PaaSTA refuses active-requests on an instance with several registrations; "
                      "keep one, or use another provider");
}

static void check_query(const PaastaReview *review, const Provider *provider)
{
    bool is_2024 = review->config->era == ERA_2024;
    if (!provider->query)
        review_report(review, FLAW_REFUSED, provider->origin, "%s has no query; add %s",
                      provider->name,
                      is_2024 ? "prometheus_adapter_config: {metricsQuery: ...}" : "metrics_query");
    if (is_2024 && provider->setpoint != DEFAULT_SETPOINT)
        review_report(review, FLAW_TOLERATED, provider->target_origin,
                      "PaaSTA 2024 refuses a setpoint for %s; remove it, and scale the query so "
                      "that 0.8 is on target",
                      provider->name);
    if (provider->setpoint <= 0)
        review_report(review, FLAW_REFUSED, provider->target_origin,
                      "the setpoint of %s is %g; it must be above 0", provider->name,
                      provider->setpoint);
}

static void check_keys_suit_type(const PaastaReview *review, const Provider *provider)
{
    static const struct {
        const char *key;
        unsigned eras;
        ProviderKind kind;
    } OWNED[] = {
        {REQUESTS_KEY, SINCE_2024, PROVIDER_REQUESTS}, {"metrics_query", IN_2026, PROVIDER_QUERY},
        {"series_query", IN_2026, PROVIDER_QUERY},     {"resources", IN_2026, PROVIDER_QUERY},
        {"target_type", IN_2026, PROVIDER_QUERY},
    };
    for (size_t i = 0; i < LENGTH(OWNED); i++) {
        const Entry *entry = node_entry(provider->keys, OWNED[i].key);
        if (entry && era_is_in(review->config->era, OWNED[i].eras) &&
            !provider_is(provider, OWNED[i].kind))
            review_report(review, FLAW_REFUSED, entry->origin,
                          "%s is for %s, not %s; remove it, or change the type", entry->key,
                          OWNED[i].kind == PROVIDER_QUERY ? "arbitrary-promql" : "active-requests",
                          provider->name);
    }
}

/* Stops at the first repeat, so that no more entries are compared than there are types. */
static bool check_beside_others(const PaastaReview *review, const Provider *provider)
{
    const PaastaConfig *config = review->config;
    for (const Provider *earlier = config->providers.items; earlier < provider; earlier++) {
        if (earlier->type == provider->type) {
            review_report(review, FLAW_REFUSED, provider->origin,
                          "the provider %s is listed twice; keep one entry of each type",
                          provider->name);
            return false;
        }
    }
    if (config->providers.count > 1 && provider_says(provider, "decision_policy", "bespoke"))
        review_report(review, FLAW_REFUSED,
                      paasta_origin(provider->keys, "decision_policy", provider->origin),
                      "bespoke cannot stand beside other providers; remove it, or the others");
    return true;
}

void review_rules(const PaastaReview *review)
{
    const PaastaConfig *config = review->config;
    if (config->era < ERA_2024 || (config->max == NO_COUNT && !config->is_pasted))
        return;
    if (config->max != NO_COUNT && config->max < config->min)
        review_report(review, FLAW_REFUSED, config->min_origin,
                      "min_instances (%d) is above max_instances (%d); lower the one or raise the "
                      "other",
                      config->min, config->max);

    for (size_t i = 0; i < config->providers.count; i++) {
        const Provider *provider = &config->providers.items[i];
        if (!check_beside_others(review, provider))
            return;
        check_keys_suit_type(review, provider);
        if (provider_is(provider, PROVIDER_CPU))
            check_cpus(review, provider);
        else if (provider_is(provider, PROVIDER_REQUESTS))
            check_requests(review, provider);
        else if (provider_is(provider, PROVIDER_QUERY))
            check_query(review, provider);
    }
}

static void check_bounds(const PaastaReview *review)
{
    Context *ctx = review->ctx;
    const PaastaConfig *config = review->config;
    bool is_legacy = config->era == ERA_LEGACY;
    const char *noun = config->form == FORM_HORIZONTAL ? "replicas" : "instances";
    if (config->min > config->max)
        warn(ctx, "paasta-bounds", config->min_origin,
             "min_%s (%d) is above max_%s (%d), so %s; lower the one or raise the other", noun,
             config->min, noun, config->max,
             is_legacy ? "the count stays at the minimum" : "there is no HPA and nothing scales");
    else if (config->min == 0)
        warn(ctx, "paasta-bounds", config->min_origin, "with min_%s of 0, %s; set it to 1 or more",
             noun,
             is_legacy ? "a service that reaches 0 tasks stays there"
                       : "PaaSTA makes no HPA and nothing scales");
}

static void check_overruled_keys(const PaastaReview *review)
{
    static const char *const KEYS[] = {"instances", "min_instances", "max_instances",
                                       "autoscaling"};
    const PaastaConfig *config = review->config;
    bool is_horizontal = config->form == FORM_HORIZONTAL;
    for (size_t i = 0; i < (is_horizontal ? LENGTH(KEYS) : 1); i++) {
        const Entry *entry = node_entry(config->keys, KEYS[i]);
        if (entry)
            warn(review->ctx, "paasta-ignored", entry->origin, "%s is ignored beside %s; remove it",
                 entry->key, is_horizontal ? "horizontal_autoscaling" : "max_instances");
    }
}

static void check_target(const PaastaReview *review, const Provider *provider)
{
    Context *ctx = review->ctx;
    const char *key = provider->target_key;
    double target = provider->target;
    bool is_legacy = review->config->era == ERA_LEGACY;
    bool is_resource =
        provider_is(provider, PROVIDER_CPU) || provider_is(provider, PROVIDER_MEMORY);
    bool is_share = is_resource || provider_is(provider, PROVIDER_WORKERS);
    double percent = target * 100;

    if (target <= 0)
        warn(ctx, "paasta-setpoint", provider->target_origin, "%s is %g, %s; set it above 0%s", key,
             target,
             is_legacy ? "which no count can meet"
                       : "which no HPA can aim for, so the count stays at the maximum",
             is_share ? " (0.8 is 80%)" : "");
    else if (is_share && target > 1)
        warn(ctx, "paasta-setpoint", provider->target_origin,
             "%s is a share, so %g means %g%%; keep it at most 1 (0.8 is 80%%)", key, target,
             percent);
    else if (is_resource && !is_legacy && fabs(percent - rint(percent)) < 1e-9 &&
             paasta_percent(target) < rint(percent))
        warn(ctx, "paasta-truncated-setpoint", provider->target_origin,
             "PaaSTA cuts %s %g to %d%%, as %g × 100 falls just short of %g; write %g for %g%%",
             key, target, paasta_percent(target), target, percent, target + 0.001, percent);
}

/* Whether the HPA does what the key of the old loop asks for anyway. */
static bool hpa_honours(const PaastaConfig *config, const Provider *provider, const Entry *entry)
{
    const char *value = node_text(entry->value);
    bool averages = paasta_rule(config, provider, &(MetricRule){0});
    if (text_equal(entry->key, "decision_policy"))
        return text_equal(value, "proportional") || text_equal(value, "bespoke");
    if (text_equal(entry->key, "forecast_policy"))
        return text_equal(value, averages ? "moving_average" : "current");
    return averages && !text_equal(entry->key, "good_enough_window");
}

static void check_ignored_policies(const PaastaReview *review, const Provider *provider)
{
    static const char *const KEYS[] = {"decision_policy", "forecast_policy", WINDOW_KEY, "offset",
                                       "good_enough_window"};
    const PaastaConfig *config = review->config;
    size_t count = LENGTH(KEYS) - (config->era == ERA_2020 ? 0 : 2);
    for (size_t i = 0; i < count; i++) {
        const Entry *entry = node_entry(provider->keys, KEYS[i]);
        if (!entry || hpa_honours(config, provider, entry))
            continue;
        const char *value = node_text(entry->value);
        warn(review->ctx, "paasta-ignored", entry->origin,
             "the HPA of %s ignores %s%s%s for %s; remove it%s", era_title(config->era), entry->key,
             value ? ": " : "", value ? value : "", provider->name,
             config->form == FORM_FLAT ? ", or pass --paasta legacy for the loop that heeds it"
                                       : "");
    }
}

static void check_rule(const PaastaReview *review, const Provider *provider)
{
    MetricRule rule;
    if (!paasta_rule(review->config, provider, &rule) || provider->target <= 0)
        return;
    Origin origin = paasta_origin(provider->keys, WINDOW_KEY, provider->origin);
    if (rule.window == 0)
        review_report(review, FLAW_UNUSABLE, origin,
                      "no query can average over a window of %g seconds; use 60 or more",
                      paasta_number(provider->keys, WINDOW_KEY, 0));
    else if (rule.window < RULE_INTERVAL)
        warn(review->ctx, "paasta-short-window", origin,
             "a window of %d seconds often holds no sample, as they come once a minute; use 60 or "
             "more",
             (int)rule.window);
    if (rule.scale <= 0)
        review_report(review, FLAW_UNUSABLE, paasta_origin(provider->keys, "offset", origin),
                      "offset (%g) leaves nothing of the setpoint (%g); lower it", rule.offset,
                      provider->setpoint);
}

static void review_surprises(const PaastaReview *review)
{
    const PaastaConfig *config = review->config;
    if (config->max != NO_COUNT) {
        check_bounds(review);
        check_overruled_keys(review);
    } else if (!config->is_pasted) {
        if (config->section)
            warn(review->ctx, "paasta-no-hpa",
                 paasta_origin(config->keys, "autoscaling", config->own.origin),
                 "autoscaling is off without max_instances; add it, or pass --set max_instances=N");
        return;
    }

    for (size_t i = 0; i < config->providers.count && !paasta_is_bespoke(config); i++) {
        const Provider *provider = &config->providers.items[i];
        if (!provider->type)
            continue;
        check_target(review, provider);
        if (config->era != ERA_LEGACY) {
            check_ignored_policies(review, provider);
            check_rule(review, provider);
        }
    }
}

bool paasta_review(const PaastaReview *review)
{
    static void (*const STAGES[])(const PaastaReview *) = {review_schema, review_rules,
                                                           review_surprises};
    size_t errors = review->ctx->errors;
    for (size_t i = 0; i < LENGTH(STAGES) && review->ctx->errors == errors; i++)
        STAGES[i](review);
    return review->ctx->errors == errors;
}
