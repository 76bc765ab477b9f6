/* PaaSTA's schema: which keys an era takes where, and with what values. */
#include "sim/base/text.h"
#include "sim/input/dialects/paasta/config.h"
#include "sim/input/dialects/paasta/review.h"

#include <string.h>

enum { LONGEST_NAME = 63 };

#define LABEL_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789"

/* Letters and digits at both ends, and those or `inner` between. */
static bool is_label(const char *name, const char *inner)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < length; i++)
        if (!strchr(LABEL_CHARACTERS, name[i]) &&
            (i == 0 || i == length - 1 || !strchr(inner, name[i])))
            return false;
    return length > 0;
}

/* Until 2020 the schema took any map as `autoscaling`. */
static bool is_unchecked(const PaastaReview *review, const PaastaBlock *block)
{
    return block == &PAASTA_FLAT && review->config->era <= ERA_2020;
}

static bool check_value(const PaastaReview *review, const PaastaBlock *block, const PaastaKey *key,
                        const Entry *entry, Origin origin)
{
    if (paasta_value_fits(key->value, entry->value))
        return true;
    Flaw flaw = is_unchecked(review, block) ? FLAW_UNUSABLE : FLAW_REFUSED;
    review_report(review, flaw, origin, "%s is %s; it must be %s", key->name,
                  node_describe(&review->ctx->arena, entry->value), key->value->description);
    return false;
}

/* For an unknown key: where it belongs if it is of another form or era, else the nearest key. */
static const char *remedy_for(const PaastaReview *review, const PaastaBlock *block, const char *key)
{
    Arena *arena = &review->ctx->arena;
    bool in_section = block == &PAASTA_FLAT || block == &PAASTA_LIST;
    if (text_equal(key, "scaleup_policies"))
        return "remove it: scaling up always follows Kubernetes' defaults";
    if (text_equal(key, THRESHOLD_KEY) && review->config->era >= ERA_2024)
        return in_section ? "move it into each provider" : "move it beside metrics_providers";
    if (in_section && paasta_key(&PAASTA_INSTANCE, key, IN_ALL_ERAS))
        return "move it out, beside autoscaling";
    if (block == &PAASTA_ENTRY && text_equal(key, "metrics_provider"))
        return "write type";
    if (paasta_key(block, key, IN_ALL_ERAS) || (in_section && paasta_is_section_key(key)))
        return "remove it, or choose another era with --paasta";

    Words known = {0};
    paasta_key_names(arena, block, 1U << review->config->era, &known);
    size_t own = known.count;
    if (in_section) {
        paasta_key_names(arena, &PAASTA_LIST, IN_ALL_ERAS, &known);
        paasta_key_names(arena, &PAASTA_FLAT, IN_ALL_ERAS, &known);
    }
    bool is_slip = text_nearest(key, known.items, known.count);
    return text_suggest(arena, key, known.items, is_slip ? known.count : own);
}

static void report_unknown(const PaastaReview *review, const PaastaBlock *block, const Entry *entry)
{
    const char *title = era_title(review->config->era);
    const char *remedy = remedy_for(review, block, entry->key);
    if (is_unchecked(review, block))
        warn(review->ctx, "paasta-ignored", entry->origin, "%s ignores \"%s\" in autoscaling; %s",
             title, entry->key, remedy);
    else if (text_equal(entry->key, PROPOSED_REQUESTS_KEY))
        review_report(review, FLAW_TOLERATED, entry->origin,
                      "PaaSTA refuses " PROPOSED_REQUESTS_KEY ", the spelling of its proposal%s; "
                      "write " REQUESTS_KEY,
                      review->for_verdict ? "" : ", though hpasim takes it as meant");
    else if (paasta_key(block, entry->key, IN_ALL_ERAS))
        review_report(review, FLAW_TOLERATED, entry->origin, "%s refuses %s in %s%s; %s", title,
                      entry->key, block->title, review->for_verdict ? "" : ", so it is left out",
                      remedy);
    else
        review_report(review, FLAW_REFUSED, entry->origin, "unknown key \"%s\" in %s; %s",
                      entry->key, block->title, remedy);
}

static void check_map(const PaastaReview *review, const PaastaBlock *block, const Node *map,
                      Origin origin)
{
    if (!node_is(map, NODE_MAP)) {
        review_report(review, FLAW_REFUSED, origin, "%s is %s; it must be a map, such as {%s: ...}",
                      block->title, node_describe(&review->ctx->arena, map), block->keys[0].name);
        return;
    }
    size_t errors = review->ctx->errors;
    for (const Entry *entry = map->entries; entry && entry < map->entries + map->count; entry++) {
        const PaastaKey *key = paasta_key(block, entry->key, 1U << review->config->era);
        if (key)
            check_value(review, block, key, entry, paasta_origin(map, key->name, origin));
        else
            report_unknown(review, block, entry);
    }
    for (size_t i = 0; i < block->count && review->ctx->errors == errors; i++)
        if (block->keys[i].required && !node_entry(map, block->keys[i].name))
            review_report(review, FLAW_REFUSED, origin, "%s has no %s; add it, as %s", block->title,
                          block->keys[i].name, block->keys[i].value->description);
}

static void check_provider_type(const PaastaReview *review, const Provider *provider)
{
    if (provider->type)
        return;
    Arena *arena = &review->ctx->arena;
    Era era = review->config->era;
    Words names = paasta_provider_names(arena, 1U << era);
    const char *remedy = text_suggest(arena, provider->name, names.items, names.count);
    if (paasta_provider_type(provider->name, IN_ALL_ERAS))
        remedy = arena_printf(arena, "choose another era with --paasta, or use %s",
                              text_join(arena, names.items, names.count, " or "));

    if (era == ERA_2020)
        warn(review->ctx, "paasta-no-hpa", provider->origin,
             "PaaSTA 2020 has no metrics provider \"%s\" and makes no HPA; %s", provider->name,
             remedy);
    else
        review_report(review, era == ERA_LEGACY ? FLAW_UNUSABLE : FLAW_REFUSED, provider->origin,
                      "%s has no metrics provider \"%s\"; %s", era_title(era), provider->name,
                      remedy);
}

static void check_provider(const PaastaReview *review, const Provider *provider)
{
    const Entry *adapter = node_entry(provider->keys, "prometheus_adapter_config");
    if (review->config->form == FORM_LIST && provider->keys)
        check_map(review, &PAASTA_ENTRY, provider->keys, provider->origin);
    if (review->config->era == ERA_2024 && adapter && node_is(adapter->value, NODE_MAP))
        check_map(review, &PAASTA_ADAPTER, adapter->value, adapter->origin);
    check_provider_type(review, provider);
}

/* One message for a section in the wrong generation, rather than one for each of its keys. */
static bool check_generation(const PaastaReview *review, const Node *section)
{
    const Entry *singular = node_entry(section, "metrics_provider");
    if (singular && node_is(singular->value, NODE_LIST)) {
        review_report(review, review->config->era <= ERA_2020 ? FLAW_UNUSABLE : FLAW_REFUSED,
                      singular->origin,
                      "metrics_provider takes one name; did you mean \"metrics_providers\"?");
        return false;
    }
    for (size_t i = 0; review->config->form == FORM_LIST && i < section->count; i++) {
        const Entry *entry = &section->entries[i];
        if (!paasta_is_section_key(entry->key) || paasta_key(&PAASTA_LIST, entry->key, IN_ALL_ERAS))
            continue;
        if (node_entry(section, "metrics_providers"))
            review_report(review, FLAW_REFUSED, entry->origin,
                          "%s is a key of the old flat form, which does not mix with "
                          "metrics_providers; move it into an entry of that list, or remove it",
                          entry->key);
        else
            review_report(review, FLAW_REFUSED, entry->origin,
                          "PaaSTA 2026 takes only metrics_providers, not a flat %s; rewrite the "
                          "file with `hpasim convert --to paasta`, or choose another era",
                          entry->key);
        return false;
    }
    return true;
}

static void check_section(const PaastaReview *review)
{
    const PaastaConfig *config = review->config;
    if (!config->section || !check_generation(review, config->section))
        return;
    check_map(review, paasta_section_block(config->section, config->era), config->section,
              config->section->origin);
    bool has_wrong_list = node_entry(config->section, "metrics_providers") &&
                          !node_is(node_get(config->section, "metrics_providers"), NODE_LIST);
    for (size_t i = 0; !has_wrong_list && i < config->providers.count; i++)
        check_provider(review, &config->providers.items[i]);
}

static void check_horizontal(const PaastaReview *review)
{
    const PaastaConfig *config = review->config;
    const Node *section = config->section;
    size_t errors = review->ctx->errors;
    for (size_t i = 0; i < section->count; i++) {
        const Entry *entry = &section->entries[i];
        const PaastaKey *bound = paasta_key(&PAASTA_HORIZONTAL, entry->key, IN_2020);
        const Node *dimensions = node_get(entry->value, "dimensions");
        if (bound)
            check_value(review, &PAASTA_HORIZONTAL, bound, entry, entry->origin);
        else if (!node_is(entry->value, NODE_MAP))
            report_unknown(review, &PAASTA_HORIZONTAL, entry);
        else if (!is_label(entry->key, "-") || strlen(entry->key) > LONGEST_NAME)
            review_report(review, FLAW_REFUSED, entry->origin,
                          "\"%s\" cannot name a metric; use up to 63 lower-case letters, digits "
                          "and hyphens",
                          entry->key);
        else if (node_is(dimensions, NODE_MAP) && dimensions->count == 0)
            review_report(review, FLAW_REFUSED, dimensions->origin,
                          "dimensions is empty; name at least one, or remove it");
        else
            check_map(review, paasta_horizontal_metric(entry->key), entry->value, entry->origin);
    }
    if (config->max == NO_COUNT && review->ctx->errors == errors)
        review_report(review, FLAW_REFUSED, section->origin,
                      "horizontal_autoscaling has no max_replicas; add it, or pass "
                      "--set max_instances=N");
}

static void check_instance_key(const PaastaReview *review, const Entry *entry)
{
    const PaastaConfig *config = review->config;
    const PaastaKey *key = paasta_key(&PAASTA_INSTANCE, entry->key, 1U << config->era);
    const char *meant = paasta_instance_key_meant(entry->key);
    if (text_equal(entry->key, "bounce_overprovision_factor") && config->place.is_kubernetes_file)
        review_report(review, FLAW_TOLERATED, entry->origin,
                      "PaaSTA refuses %s outside eks-CLUSTER.yaml; remove it", entry->key);
    if (key)
        check_value(review, &PAASTA_INSTANCE, key, entry,
                    paasta_origin(config->keys, key->name, entry->origin));
    else if (text_equal(entry->key, "horizontal_autoscaling"))
        review_report(review, FLAW_REFUSED, entry->origin,
                      "%s has no horizontal_autoscaling; pass --paasta 2020, or rewrite the file "
                      "with `hpasim convert --to paasta`",
                      era_title(config->era));
    else if (paasta_key(&PAASTA_INSTANCE, entry->key, IN_ALL_ERAS))
        report_unknown(review, &PAASTA_INSTANCE, entry);
    else if (paasta_is_section_key(entry->key))
        review_report(review, FLAW_REFUSED, entry->origin,
                      "%s does not belong to the instance itself; indent it under autoscaling",
                      entry->key);
    else if (meant)
        review_report(review, FLAW_REFUSED, entry->origin,
                      "unknown key \"%s\" in an instance; did you mean \"%s\"?", entry->key, meant);
    else if (review->for_verdict && !paasta_is_instance_key(entry->key))
        warn(review->ctx, "paasta-unknown-key", entry->origin,
             "hpasim does not know the key \"%s\", and PaaSTA refuses any that it does not know; "
             "check the spelling",
             entry->key);
}

static bool check_instance(const PaastaReview *review)
{
    const PaastaConfig *config = review->config;
    const Entry *own = &config->own;
    size_t errors = review->ctx->errors;
    if (!node_is(own->value, NODE_MAP) || own->value->count == 0) {
        review_report(
            review, FLAW_REFUSED, own->origin,
            "\"%s\" holds no settings; give it some, such as {instances: 1}, or remove it",
            own->key);
        return false;
    }
    for (size_t i = 0; i < config->keys->count; i++)
        check_instance_key(review, &config->keys->entries[i]);
    bool is_readable = review->ctx->errors == errors;

    if (!is_label(own->key, "_-") ||
        strlen(paasta_sanitised(&review->ctx->arena, own->key)) > LONGEST_NAME)
        review_report(review, FLAW_TOLERATED, own->origin,
                      "PaaSTA refuses the instance name \"%s\"; use up to 63 lower-case letters "
                      "and digits, with - or _ (which counts twice) between them",
                      own->key);
    return is_readable;
}

void review_schema(const PaastaReview *review)
{
    if (!check_instance(review))
        return;
    if (review->config->form == FORM_HORIZONTAL)
        check_horizontal(review);
    else
        check_section(review);
}
