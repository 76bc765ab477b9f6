/* An override turns an older manifest into autoscaling/v2. The source's `section` remembers the
 * version that it was written in, and an export returns to it where nothing is lost by that. */
#include "sim/input/dialects/hpa/dialect.h"

#include "sim/base/text.h"
#include "sim/input/dialects/hpa/edit.h"
#include "sim/input/dialects/hpa/read.h"
#include "sim/input/dialects/hpa/versions.h"
#include "sim/input/kubernetes/metadata.h"

/* The version alone is enough, so that a misspelt kind is reported and not passed over. */
static bool matches(const Node *document)
{
    const char *kind = node_text(node_get(document, "kind"));
    return text_equal(kind, HPA_KIND) ||
           (hpa_version(document) < HPA_VERSION_COUNT && !text_equal(kind, "Scale"));
}

static bool find(Context *ctx, const Node *document, Sources *sources)
{
    const char *name = node_text(node_at(document, "metadata.name"));
    const char *namespace = node_text(node_at(document, "metadata.namespace"));
    const char *target = node_text(node_at(document, "spec.scaleTargetRef.name"));
    name = name ? name : target ? target : "unnamed";
    Source source = {
        .dialect = &HPA_DIALECT,
        .name = target && *target ? target : name,
        .identity = arena_printf(&ctx->arena, HPA_KIND "/%s/%s", namespace ? namespace : "", name),
        .document = document,
        .section = node_text(node_get(document, "apiVersion")),
    };
    source_add(&ctx->arena, sources, source);
    return true;
}

static bool translate(Context *ctx, const Source *source, const Node *settings,
                      Translation *translation)
{
    (void)settings;
    return hpa_read(ctx, source->document, translation);
}

/* The document in autoscaling/v2. An invalid one stays as it is, for `translate` to report. */
static const Node *newest_form(Context *ctx, const Node *document)
{
    if (hpa_version(document) == HPA_V2)
        return document;
    Checkpoint mark = context_mark(ctx);
    const Node *upgraded = hpa_upgraded(ctx, document);
    context_rewind(ctx, mark);
    return upgraded ? upgraded : document;
}

static EditResult edit(Context *ctx, Source *source, const Node *settings, const char *key,
                       const Node *value)
{
    (void)settings;
    Arena *arena = &ctx->arena;
    if (text_equal(key, HPA_V1_TARGET) || text_equal(key, "spec." HPA_V1_TARGET)) {
        key = "cpu.setpoint";
        if (value->kind == NODE_INTEGER)
            value = node_string(arena, value->origin, arena_printf(arena, "%s%%", value->text));
    }

    /* The bounds are spelt alike in every version, so they need no upgrade, and can mend an invalid
     * manifest. */
    bool is_bound = text_ends_with(key, "Replicas");
    const Node *document = is_bound ? source->document : newest_form(ctx, source->document);
    const Node *spec = node_get(document, "spec");
    EditResult result = hpa_edit_spec(ctx, &spec, key, value);
    if (result != EDIT_DONE)
        return result;

    /* The upgrade hides the faults of the older form from `translate`, so they are reported now. */
    if (hpa_version(source->document) != HPA_V2 && !is_bound &&
        !hpa_upgraded(ctx, source->document))
        return EDIT_FAILED;
    Node *edited = node_copy(arena, document);
    node_put(arena, edited, "spec", spec);
    source->document = edited;
    return EDIT_DONE;
}

static Words keys(Context *ctx, const Source *source)
{
    Arena *arena = &ctx->arena;
    Words known = hpa_spec_keys(arena, node_get(newest_form(ctx, source->document), "spec"));
    if (text_equal(source->section, HPA_VERSION_NAMES[HPA_V1]))
        LIST_ADD(arena, known, HPA_V1_TARGET);
    return known;
}

static const Node *export(Context *ctx, const Source *source)
{
    const Node *manifest = metadata_stripped(&ctx->arena, source->document);
    int written_in = text_index(source->section, HPA_VERSION_NAMES, HPA_VERSION_COUNT);
    if (written_in < 0 || hpa_version(manifest) != HPA_V2)
        return manifest;
    Words losses = {0};
    const Node *older = hpa_downgraded(&ctx->arena, manifest, (HpaVersion)written_in, &losses);
    return losses.count ? manifest : older;
}

static const KeySpelling SPELLINGS[] = {
    {"spec.", "", .is_alias = true},
    {HPA_V1_TARGET, "cpu.setpoint", .is_alias = true},
    {0},
};

const Dialect HPA_DIALECT = {
    .name = "HPA",
    .spellings = SPELLINGS,
    .matches = matches,
    .find = find,
    .translate = translate,
    .edit = edit,
    .keys = keys,
    .export = export,
};
