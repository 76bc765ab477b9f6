#include "tests/support/manifests.h"

#include "sim/input/document/read.h"

#include <string.h>

const char *hpa_text(Context *ctx, const char *version, const char *fields)
{
    return arena_printf(&ctx->arena,
                        "{apiVersion: autoscaling/%s, kind: HorizontalPodAutoscaler, metadata: "
                        "{name: web}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: "
                        "Deployment, name: web}, %s}}\n",
                        version, fields);
}

Catalog catalog_of_text(Context *ctx, const char *text)
{
    Documents documents = {0};
    Catalog catalog = {0};
    bool done = document_read_bytes(ctx, "test.yaml", text, strlen(text), &documents);
    for (size_t i = 0; i < documents.count; i++)
        done = done && catalog_add_document(ctx, &catalog, documents.items[i]);
    if (!done)
        fail_msg("cannot read:\n%s\n%s", text, diagnostics_text(ctx));
    return catalog;
}

Source source_of_text(Context *ctx, const char *text)
{
    Catalog catalog = catalog_of_text(ctx, text);
    assert_int_equal(catalog.sources.count, 1);
    return catalog.sources.count ? catalog.sources.items[0] : (Source){0};
}

Translation translation_of(Context *ctx, const Source *source)
{
    Translation translation = {0};
    if (!source->dialect->translate(ctx, source, NULL, &translation))
        fail_msg("cannot translate %s:\n%s", source->name, diagnostics_text(ctx));
    return translation;
}

EditResult source_set(Context *ctx, Source *source, const char *key, const char *value)
{
    return source->dialect->edit(ctx, source, NULL, key,
                                 document_read_value(ctx, value, (Origin){"--set", 0}));
}
