/* From YAML, through its tree, to a Scenario: the outcome is one, or else an error that says why.
 * The input stands in fuzz/beside/, among the only files that it may name. */
#include "target.h"

#include "sim/input/document/read.h"
#include "sim/input/inputs.h"

static bool leads_elsewhere(const Node *node, size_t *budget)
{
    const char *text = node_text(node);
    if (*budget == 0 || (text && (*text == '/' || strstr(text, "..") || strcmp(text, "-") == 0)))
        return true;
    --*budget;
    for (size_t i = 0; i < node_count(node); i++)
        if (leads_elsewhere(node_item(node, i), budget))
            return true;
    return false;
}

static bool build(Context *ctx, const Documents *documents)
{
    Catalog catalog = {0};
    Inputs inputs;
    for (size_t i = 0; i < documents->count; i++)
        if (!catalog_add_document(ctx, &catalog, documents->items[i]))
            return false;
    if (!inputs_from_catalog(ctx, &catalog, &inputs))
        return false;
    const Node *trace = node_string(&ctx->arena, NOWHERE, FUZZ_DIR "/beside/load.csv");
    return (node_get(inputs.scenario, "trace") || inputs_set(ctx, &inputs, "trace", trace)) &&
           scenario_build(ctx, &inputs);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Context ctx = {0};
    Documents documents = {0};
    bool read = document_read_bytes(&ctx, FUZZ_DIR "/beside/input.yaml", (const char *)data, size,
                                    &documents);
    size_t budget = 100000;
    bool stays = true;
    for (size_t i = 0; i < documents.count; i++)
        stays &= !leads_elsewhere(documents.items[i], &budget);
    if (stays)
        REQUIRE((read && build(&ctx, &documents)) || ctx.errors > 0);
    context_free(&ctx);
    return 0;
}
