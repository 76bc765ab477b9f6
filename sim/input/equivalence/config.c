#include "sim/input/equivalence/config.h"

#include "sim/base/text.h"
#include "sim/input/admission.h"
#include "sim/input/unchecked.h"

#include <unistd.h>

bool configs_from_inputs(Context *ctx, Inputs *inputs, Configs *configs)
{
    if (!inputs_resolve(ctx, inputs))
        return false;
    for (size_t i = 0; i < inputs->workload_count; i++) {
        const Resolved *resolved = &inputs->resolved[i];
        const Source *source = &inputs->workloads[i].source;
        if (source->dialect)
            LIST_ADD(&ctx->arena, *configs,
                     (Config){*source, resolved->translation, resolved->template,
                              source->document->origin.file, ""});
    }
    return true;
}

static bool add_documents(Context *ctx, Catalog *catalog, const Documents *documents)
{
    for (size_t i = 0; i < documents->count; i++)
        if (!catalog_add_document(ctx, catalog, documents->items[i]))
            return false;
    return true;
}

/* Values such as values-prod.yaml mean little without the values.yaml beside them. */
static bool read_catalog(Context *ctx, const Content *content, Catalog *catalog)
{
    Documents under = {0};
    const Documents *documents = &content->documents;
    const char *base = path_in(&ctx->arena, path_folder(&ctx->arena, content->name), "values.yaml");
    const Dialect *dialect = documents->count == 1 ? dialect_of(documents->items[0]) : NULL;
    bool is_layer = dialect && dialect->is_layered && !text_equal(base, content->name) &&
                    access(base, F_OK) == 0;
    return (!is_layer || document_read_file(ctx, base, NOWHERE, &under)) &&
           add_documents(ctx, catalog, &under) && add_documents(ctx, catalog, documents);
}

static bool shapes_pods(const char *kind)
{
    return catalog_is_workload(kind) || text_equal(kind, "Namespace") ||
           text_equal(kind, "LimitRange");
}

/* Adds the configs that `model` begins, and to `beside` the objects that shape their pods. */
static bool read_content(Context *ctx, const Content *content, const Node *settings, Config model,
                         Configs *configs, Catalog *beside)
{
    Catalog catalog = {0};
    if (!read_catalog(ctx, content, &catalog))
        return false;

    bool done = true;
    for (size_t i = 0; i < catalog.objects.count; i++) {
        unchecked_name(ctx, &catalog.objects.items[i]);
        if (shapes_pods(catalog.objects.items[i].kind))
            done = catalog_add_document(ctx, beside, catalog.objects.items[i].root) && done;
    }
    for (size_t i = 0; i < catalog.sources.count; i++) {
        Config config = model;
        config.source = catalog.sources.items[i];
        if (!config.source.dialect->translate(ctx, &config.source, settings, &config.translation)) {
            done = false;
            continue;
        }
        config.translation.target = catalog_target(&catalog, &config.translation);
        LIST_ADD(&ctx->arena, *configs, config);
    }
    return done;
}

static const char *folder_of(Arena *arena, const Content *content)
{
    return content->rendering ? content->rendering->folder : path_folder(arena, content->name);
}

bool configs_from_folder(Context *ctx, const char *folder, const Node *settings, Configs *configs)
{
    Arena *arena = &ctx->arena;
    Contents contents = {0};
    bool done = contents_of_folder(ctx, folder, &contents);
    for (size_t i = 0; i < contents.count;) {
        const char *current = folder_of(arena, &contents.items[i]);
        Catalog beside = {0};
        size_t first = configs->count;
        for (; i < contents.count && text_equal(folder_of(arena, &contents.items[i]), current);
             i++) {
            const Content *content = &contents.items[i];
            const char *place = text_after(content->rendering ? current : content->name,
                                           path_in(arena, folder, ""));
            Config model = {.file = content->name, .place = place ? place : ""};
            done = read_content(ctx, content, settings, model, configs, &beside) && done;
        }
        for (Config *config = configs->items; first < configs->count; first++)
            config[first].template = admitted_template(
                ctx, &beside, catalog_target(&beside, &config[first].translation), NULL);
    }
    return done;
}
