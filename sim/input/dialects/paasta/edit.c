#include "sim/input/dialects/paasta/edit.h"

#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/dialects/paasta/config.h"
#include "sim/input/dialects/paasta/render.h"
#include "sim/input/document/edit.h"

#include <math.h>

#define LIST_PATH "autoscaling.metrics_providers"
#define SCALE_DOWN_PATH "autoscaling.scaledown_policies"

typedef struct {
    Context *ctx;
    const PaastaConfig *config;
    const Node *value;
    const Node *keys; /* the instance's own, as edited so far */
} Editing;

/* Each takes the keys of one kind, and gives EDIT_UNKNOWN_KEY for any other. */
typedef EditResult Editor(Editing *editing, const char *key);

static EditResult put(Editing *editing, const char *path, const Node *value)
{
    editing->keys = editing->keys ? node_with(editing->ctx, editing->keys, path, value) : NULL;
    return editing->keys ? EDIT_DONE : EDIT_FAILED;
}

/* What follows `prefix` where it is whole steps of `path`: "", ".b" or "[0]". Otherwise null. */
static const char *below(const char *path, const char *prefix)
{
    const char *rest = text_after(path, prefix);
    return rest && (!*rest || *rest == '.' || *rest == '[') ? rest : NULL;
}

static EditResult edit_bound(Editing *editing, const char *key)
{
    static const char *const SPELLINGS[][3] = {{"min_instances", "min_replicas", "minReplicas"},
                                               {"max_instances", "max_replicas", "maxReplicas"}};
    for (size_t i = 0; i < LENGTH(SPELLINGS); i++) {
        if (text_index(key, SPELLINGS[i], LENGTH(SPELLINGS[i])) < 0)
            continue;
        const char *path =
            editing->config->form == FORM_HORIZONTAL
                ? arena_printf(&editing->ctx->arena, "horizontal_autoscaling.%s", SPELLINGS[i][1])
                : SPELLINGS[i][0];
        return put(editing, path, editing->value);
    }
    return EDIT_UNKNOWN_KEY;
}

/* `policies` replaces PaaSTA's list whole, so an edit within it starts from a copy of that. */
static EditResult edit_scale_down(Editing *editing, const char *key)
{
    Arena *arena = &editing->ctx->arena;
    const Node *value = editing->value;
    const char *rest = below(key, "behavior.scaleDown");
    if (text_equal(key, "behavior") && node_count(value) == 1 && node_get(value, "scaleDown")) {
        rest = "";
        value = node_get(value, "scaleDown");
    }
    rest = rest ? rest : below(key, "scaledown_policies");
    if (!rest || editing->config->era < ERA_2024)
        return EDIT_UNKNOWN_KEY;

    const Node *usual = paasta_default_scale_down(arena, value->origin);
    const char *field = *rest == '.' ? key_path_head(&editing->ctx->arena, rest + 1) : NULL;
    if (field && !node_get(usual, field) &&
        !(text_equal(field, "tolerance") && editing->config->era == ERA_2026))
        return EDIT_UNKNOWN_KEY;
    if (text_after(rest, ".policies[")) {
        const Node *policies = node_at(editing->config->keys, SCALE_DOWN_PATH ".policies");
        put(editing, SCALE_DOWN_PATH ".policies", policies ? policies : node_get(usual, field));
    }
    return put(editing, arena_printf(arena, SCALE_DOWN_PATH "%s", rest), value);
}

/* The list may be implied, or lie in a file beneath. */
static void own_the_list(Editing *editing)
{
    Arena *arena = &editing->ctx->arena;
    const Node *list = node_at(editing->config->keys, LIST_PATH);
    if (editing->config->form != FORM_LIST || node_count(node_at(editing->keys, LIST_PATH)))
        return;
    if (!node_count(list)) {
        Node *entry = node_new_map(arena, editing->value->origin);
        node_put_text(arena, entry, "type", "cpu");
        Node *implied = node_new_list(arena, entry->origin);
        node_append(arena, implied, entry);
        list = implied;
    }
    put(editing, LIST_PATH, list);
}

static const PaastaBlock *block_of(const PaastaConfig *config, const Provider *provider)
{
    if (config->form == FORM_HORIZONTAL)
        return paasta_horizontal_metric(provider->name);
    return config->form == FORM_LIST ? &PAASTA_ENTRY : &PAASTA_FLAT;
}

/* The provider's own spelling of `key`, or null when it takes no such key. */
static const char *spelling_for(Editing *editing, const Provider *provider, const char *key)
{
    const PaastaConfig *config = editing->config;
    if (text_equal(key, "setpoint"))
        return provider->target_key;
    if (text_equal(key, REQUESTS_KEY) || text_equal(key, PROPOSED_REQUESTS_KEY))
        return provider_is(provider, PROVIDER_REQUESTS) ? provider->target_key : NULL;
    if (text_equal(key, "metrics_provider") && config->form == FORM_LIST)
        return "type";
    return paasta_key(block_of(config, provider), key_path_head(&editing->ctx->arena, key),
                      IN_ALL_ERAS)
               ? key
               : NULL;
}

/* PaaSTA takes plain numbers only, where other dialects take "60%" or "500m". */
static const Node *as_number(Arena *arena, const Node *value)
{
    double number;
    if (node_is(value, NODE_STRING) &&
        (share_parse(value->text, &number) || quantity_parse_exact(value->text, &number)))
        return node_float(arena, value->origin, number);
    return value;
}

static EditResult put_in_provider(Editing *editing, const Provider *provider, const char *key)
{
    Arena *arena = &editing->ctx->arena;
    bool is_level = text_equal(key, provider->target_key) || text_equal(key, THRESHOLD_KEY) ||
                    text_equal(key, "offset");
    own_the_list(editing);
    if (text_equal(key, PROPOSED_REQUESTS_KEY)) {
        put(editing, arena_printf(arena, "%s.%s", provider->path, key),
            node_null(arena, editing->value->origin));
        key = REQUESTS_KEY;
    }
    return put(editing, arena_printf(arena, "%s.%s", provider->path, key),
               is_level ? as_number(arena, editing->value) : editing->value);
}

static EditResult edit_named_provider(Editing *editing, const char *key)
{
    const PaastaConfig *config = editing->config;
    for (size_t i = 0; i < config->providers.count; i++) {
        const Provider *provider = &config->providers.items[i];
        const char *rest = below(key, provider->name);
        rest = rest ? rest : below(key, provider_metric_name(provider));
        const char *own = rest && *rest == '.' ? spelling_for(editing, provider, rest + 1) : NULL;
        if (own)
            return put_in_provider(editing, provider, own);
    }
    return EDIT_UNKNOWN_KEY;
}

static EditResult refuse_ambiguity(Editing *editing, const char *key)
{
    Arena *arena = &editing->ctx->arena;
    const PaastaConfig *config = editing->config;
    Words choices = {0};
    for (size_t i = 0; i < config->providers.count; i++)
        LIST_ADD(arena, choices,
                 arena_printf(arena, "%s.%s", config->providers.items[i].name, key));
    fail(editing->ctx, editing->value->origin, "%s has several metrics; say which, as %s",
         config->place.instance, text_join(arena, choices.items, choices.count, " or "));
    return EDIT_FAILED;
}

/* A key that names no provider goes to each that has a use for it. */
static EditResult edit_providers(Editing *editing, const char *key)
{
    static const char *const OF_ONE_PROVIDER[] = {"setpoint", "target_average_value",
                                                  "target_value", "type", "metrics_provider"};
    const PaastaConfig *config = editing->config;
    bool several = config->providers.count > 1;
    if (several && text_index(key, OF_ONE_PROVIDER, LENGTH(OF_ONE_PROVIDER)) >= 0)
        return refuse_ambiguity(editing, key);

    EditResult result = EDIT_UNKNOWN_KEY;
    for (size_t i = 0; i < config->providers.count && result != EDIT_FAILED; i++) {
        const Provider *provider = &config->providers.items[i];
        const char *own = spelling_for(editing, provider, key);
        bool is_idle = several && text_equal(key, WINDOW_KEY) &&
                       !paasta_rule(config, provider, &(MetricRule){0});
        if (own && !is_idle)
            result = put_in_provider(editing, provider, own);
    }
    return result;
}

static EditResult edit_beside_providers(Editing *editing, const char *key)
{
    Arena *arena = &editing->ctx->arena;
    const char *path = arena_printf(arena, "autoscaling.%s", key);
    if (text_equal(key, THRESHOLD_KEY) && editing->config->era == ERA_2024)
        return put(editing, path, as_number(arena, editing->value));
    const char *rest = below(key, "metrics_providers");
    if (!rest)
        return EDIT_UNKNOWN_KEY;
    if (*rest)
        own_the_list(editing);
    return put(editing, path, editing->value);
}

/* A new value keeps the old one's comment, which PaaSTA asks of `cpus`. */
static EditResult edit_instance(Editing *editing, const char *key)
{
    if (!paasta_key(&PAASTA_INSTANCE, key_path_head(&editing->ctx->arena, key), IN_ALL_ERAS))
        return EDIT_UNKNOWN_KEY;
    const Node *old = node_get(editing->keys, key);
    Node *value = node_copy(&editing->ctx->arena, editing->value);
    if (old && node_text(value))
        value->comment = old->comment;
    return put(editing, key, value);
}

/* PaaSTA states the requests as plain numbers, of cores and of MiB. */
static EditResult edit_request(Editing *editing, const char *key)
{
    Arena *arena = &editing->ctx->arena;
    const Node *value = editing->value;
    bool is_cpu = text_equal(key, "resources.requests.cpu");
    double amount;
    if (!is_cpu && !text_equal(key, "resources.requests.memory"))
        return EDIT_UNKNOWN_KEY;
    if (node_text(value) && quantity_parse_exact(value->text, &amount)) {
        amount = is_cpu ? amount : ceil(amount / (1 << 20));
        editing->value = amount == floor(amount) && fabs(amount) < INT32_MAX
                             ? node_integer(arena, value->origin, (int64_t)amount)
                             : node_float(arena, value->origin, amount);
    }
    return edit_instance(editing, is_cpu ? "cpus" : "mem");
}

EditResult paasta_edit(Context *ctx, Source *source, const Node *settings, const char *key,
                       const Node *value)
{
    static Editor *const EDITORS[] = {edit_bound,          edit_request,
                                      edit_scale_down,     edit_beside_providers,
                                      edit_named_provider, edit_providers};
    PaastaConfig config;
    if (!paasta_config_read(ctx, source, settings, &config))
        return EDIT_FAILED;
    Editing editing = {ctx, &config, value, config.own.value};
    if (!node_is(editing.keys, NODE_MAP))
        editing.keys = node_new_map(&ctx->arena, config.own.origin);

    const char *within = text_after(key, "autoscaling.");
    EditResult result = EDIT_UNKNOWN_KEY;
    for (size_t i = 0; i < LENGTH(EDITORS) && result == EDIT_UNKNOWN_KEY; i++)
        result = EDITORS[i](&editing, within ? within : key);
    if (result == EDIT_UNKNOWN_KEY && (!within || node_at(editing.keys, key)))
        result = edit_instance(&editing, key);
    if (result == EDIT_DONE)
        source->document = paasta_with_keys(&ctx->arena, source, editing.keys);
    return result;
}

Words paasta_edit_keys(Context *ctx, const Source *source)
{
    static const char *const SCALE_DOWN[] = {"stabilizationWindowSeconds", "selectPolicy",
                                             "policies"};
    Arena *arena = &ctx->arena;
    PaastaConfig config = paasta_config_in(arena, source, paasta_default_era(arena, source));
    Words keys = {0};
    LIST_ADD(arena, keys, "setpoint");
    paasta_key_names(arena, &PAASTA_INSTANCE, IN_ALL_ERAS, &keys);
    for (size_t i = 0; i < config.providers.count; i++) {
        const Provider *provider = &config.providers.items[i];
        LIST_ADD(arena, keys, arena_printf(arena, "%s.setpoint", provider->name));
        paasta_key_names(arena, block_of(&config, provider), IN_ALL_ERAS, &keys);
    }
    for (size_t i = 0; config.era >= ERA_2024 && i < LENGTH(SCALE_DOWN); i++)
        LIST_ADD(arena, keys, arena_printf(arena, "scaledown_policies.%s", SCALE_DOWN[i]));
    return keys;
}
