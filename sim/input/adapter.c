#include "sim/input/adapter.h"

#include "sim/base/text.h"
#include "sim/input/document/read.h"

#include <string.h>

/* The document in a field that holds YAML as text, if that mentions the adapter's rules. */
static const Node *embedded(Context *ctx, const Object *object, const Node *field)
{
    if (!node_text(field) || !strstr(field->text, "rules"))
        return NULL;
    Checkpoint mark = context_mark(ctx);
    Documents documents = {0};
    bool is_read =
        document_read_bytes(ctx, object->name, field->text, strlen(field->text), &documents);
    context_rewind(ctx, mark);
    return is_read && documents.count > 0 ? documents.items[0] : NULL;
}

static void add_rules(Arena *arena, const Node *list, AdapterRules *rules)
{
    for (size_t i = 0; node_is(list, NODE_LIST) && i < list->count; i++)
        if (node_get(node_item(list, i), "seriesQuery"))
            LIST_ADD(arena, rules->stated, node_item(list, i));
}

/* With `rules.existing`, the chart makes no rules of its own. */
static void add_values(Arena *arena, const Node *values, bool is_external, AdapterRules *rules)
{
    if (!catalog_is_adapter_values(values) || node_text(node_at(values, "rules.existing")))
        return;
    add_rules(arena, node_at(values, is_external ? "rules.external" : "rules.custom"), rules);
    rules->has_defaults |=
        !is_external && !text_equal(node_text(node_at(values, "rules.default")), "false");
}

AdapterRules adapter_rules(Context *ctx, const Catalog *catalog, bool is_external)
{
    Arena *arena = &ctx->arena;
    AdapterRules rules = {0};
    const Object *object;
    for (size_t i = 0; (object = catalog_of_kind(catalog, "ConfigMap", i)); i++) {
        const Node *config =
            embedded(ctx, object, node_get(node_get(object->root, "data"), "config.yaml"));
        add_rules(arena, node_get(config, is_external ? "externalRules" : "rules"), &rules);
    }
    for (size_t i = 0; (object = catalog_of_kind(catalog, "HelmRelease", i)); i++)
        add_values(arena, node_at(object->root, "spec.values"), is_external, &rules);
    for (size_t i = 0; (object = catalog_of_kind(catalog, "Application", i)); i++) {
        const Node *helm = node_at(object->root, "spec.source.helm");
        const Node *values = node_get(helm, "valuesObject");
        add_values(arena, values ? values : embedded(ctx, object, node_get(helm, "values")),
                   is_external, &rules);
    }
    for (size_t i = 0; (object = catalog_of_kind(catalog, ADAPTER_VALUES, i)); i++)
        add_values(arena, object->root, is_external, &rules);
    return rules;
}
