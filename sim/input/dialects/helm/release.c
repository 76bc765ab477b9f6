/* Values inline in a Flux HelmRelease or an Argo CD Application. They are taken out, and read and
 * edited as a values file would be.
 *
 * A source's `section` is the path of its component. Its `defaults` hold the `values`, the path
 * `at` which their map lies in the object, and any references to `unseen` values. */
#include "sim/input/dialects/helm/dialect.h"

#include "sim/base/text.h"
#include "sim/input/dialects/helm/values.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/parse.h"
#include "sim/input/document/rewrite.h"
#include "sim/input/document/scalar.h"
#include "sim/input/document/write.h"
#include "sim/input/kubernetes/hpa.h"
#include "sim/input/kubernetes/metadata.h"

#include <string.h>

static bool is_kind(const Node *document, const char *group, const char *kind)
{
    const char *version = node_text(node_get(document, "apiVersion"));
    return version && text_after(version, group) &&
           text_equal(node_text(node_get(document, "kind")), kind);
}

static bool is_flux(const Node *document)
{
    return is_kind(document, "helm.toolkit.fluxcd.io/", "HelmRelease");
}

static bool matches(const Node *document)
{
    return is_flux(document) || is_kind(document, "argoproj.io/", "Application");
}

/* Argo CD reads the text under `values` only where there is no `valuesObject`. */
static const char *values_key(const Node *document, const Node *holder)
{
    bool has_only_text = node_get(holder, "values") && !node_get(holder, "valuesObject");
    return is_flux(document) || has_only_text ? "values" : "valuesObject";
}

/* Null when they are text that is not YAML. */
static const Node *inline_values(Context *ctx, const Node *document, const Node *holder)
{
    const Node *values = node_get(holder, values_key(document, holder));
    Documents documents = {0};
    if (node_text(values) && !document_parse(ctx, values->text, values->origin, false, &documents))
        return NULL;
    values = documents.count > 0 ? documents.items[0] : values;
    return node_is(values, NODE_MAP) ? values : node_new_map(&ctx->arena, holder->origin);
}

/* Argo CD's `parameters` are Helm's --set, and win over any values. One whose name is no path to
 * hpasim, as with an escaped dot, has nothing to do with scaling. */
static const Node *with_parameters(Context *ctx, const Node *values, const Node *parameters)
{
    Checkpoint mark = context_mark(ctx);
    for (size_t i = 0; i < node_count(parameters); i++) {
        const Node *parameter = node_item(parameters, i), *value = node_get(parameter, "value");
        const char *name = node_text(node_get(parameter, "name"));
        if (!name || !node_text(value))
            continue;
        if (!helm_is_true(node_get(parameter, "forceString")))
            value = scalar_plain(&ctx->arena, value->origin, value->text);
        const Node *changed = helm_with(ctx, values, name, value);
        values = changed ? changed : values;
    }
    context_rewind(ctx, mark);
    return values;
}

static const char *first_text(const Node *first, const Node *second)
{
    return node_text(first ? first : second);
}

static bool find_at(Context *ctx, const Node *document, const char *at, Sources *sources)
{
    Arena *arena = &ctx->arena;
    const Node *holder = node_at(document, at);
    if (!node_is(holder, NODE_MAP))
        return true;
    const Node *values = inline_values(ctx, document, holder);
    Sources components = {0};
    if (!values ||
        !HELM_DIALECT.find(ctx, with_parameters(ctx, values, node_get(holder, "parameters")),
                           &components))
        return false;

    const Node *own = node_at(document, "metadata.name");
    const char *release = first_text(node_get(holder, "releaseName"), own);
    const char *home = node_text(node_at(document, "metadata.namespace"));
    release = release ? release : "app";
    /* No component repeats another, so with no earlier source there is no repeat to look for. */
    bool is_first = sources->count == 0;
    for (size_t i = 0; i < components.count; i++) {
        const Source *component = &components.items[i];
        if (!helm_is_scaled(ctx, component))
            continue;
        Node *defaults = node_new_map(arena, holder->origin);
        node_put_text(arena, defaults, "at", at);
        node_put(arena, defaults, "values", component->document);
        const Node *unseen = node_get(holder, is_flux(document) ? "valuesFrom" : "valueFiles");
        node_put(arena, defaults, "unseen", node_count(unseen) > 0 ? unseen : NULL);
        Source source = {
            .dialect = &RELEASE_DIALECT,
            .name = *component->section ? arena_printf(arena, "%s-%s", release, component->name)
                                        : release,
            .identity = arena_printf(arena, "%s/%s/%s/%s/%s", node_get(document, "kind")->text,
                                     home ? home : "", node_text(own) ? own->text : "", at,
                                     component->section),
            .document = document,
            .section = component->section,
            .defaults = defaults,
            .namespace = first_text(node_at(document, "spec.targetNamespace"),
                                    node_at(document, "spec.destination.namespace")),
        };
        if (is_first)
            LIST_ADD(arena, *sources, source);
        else
            source_add(arena, sources, source);
    }
    return true;
}

static bool find(Context *ctx, const Node *document, Sources *sources)
{
    if (is_flux(document))
        return find_at(ctx, document, "spec", sources);
    size_t count = node_count(node_at(document, "spec.sources"));
    bool is_found = count > 0 || find_at(ctx, document, "spec.source.helm", sources);
    for (size_t i = 0; i < count && is_found; i++)
        is_found =
            find_at(ctx, document, arena_printf(&ctx->arena, "spec.sources[%zu].helm", i), sources);
    return is_found;
}

static Source as_values(const Source *source)
{
    return (Source){&HELM_DIALECT,    source->name,
                    source->identity, node_get(source->defaults, "values"),
                    source->section,  node_get(source->defaults, "unseen")};
}

/* A `valuesFrom` with a `targetPath`, or a post-renderer, may overrule the inline values. */
static const Node *overruling_setting(const Node *document)
{
    const Node *references = node_at(document, "spec.valuesFrom");
    for (size_t i = 0; i < node_count(references); i++) {
        const Node *path = node_get(node_item(references, i), "targetPath");
        if (node_text(path) && (strstr(path->text, "autoscaling") || strstr(path->text, "keda")))
            return path;
    }
    const Entry *patched = hpa_scaling_entry_in(node_at(document, "spec.postRenderers"));
    return patched ? patched->value : NULL;
}

static bool translate(Context *ctx, const Source *source, const Node *settings,
                      Translation *translation)
{
    Source values = as_values(source);
    const Node *overruling = overruling_setting(source->document);
    if (!overruling)
        return HELM_DIALECT.translate(ctx, &values, settings, translation);
    report(ctx, SEVERITY_ERROR, CHECK_NOT_CHECKED, overruling->origin,
           "this changes how %s scales beyond its inline values; give the autoscaler that Flux "
           "makes, as `kubectl get hpa -o yaml` prints it",
           source->name);
    return false;
}

/* A changed value that a parameter sets goes back into that parameter, and is taken out of
 * `*changed`. */
static const Node *changed_parameters(Context *ctx, const Node *parameters, const Node *old,
                                      const Node **changed)
{
    Arena *arena = &ctx->arena;
    Node *list = node_copy(arena, parameters);
    for (size_t i = 0; i < list->count; i++) {
        const char *name = node_text(node_get(node_item(list, i), "name"));
        const Node *was = name ? node_at(old, name) : NULL,
                   *now = name ? node_at(*changed, name) : NULL;
        if (!was || node_equal(was, now))
            continue;
        Node *parameter = node_copy(arena, node_item(list, i));
        node_put_text(arena, parameter, "value", node_text(now) ? now->text : "null");
        ((Entry *)list->entries)[i].value = parameter;
        const Node *restored = node_with(ctx, *changed, name, was);
        *changed = restored ? restored : *changed;
    }
    return list;
}

static const Node *with_values(Context *ctx, const Source *source, const Node *changed)
{
    Arena *arena = &ctx->arena;
    const char *at = node_get(source->defaults, "at")->text;
    const Node *old = node_get(source->defaults, "values");
    Node *holder = node_copy(arena, node_at(source->document, at));
    if (node_is(node_get(holder, "parameters"), NODE_LIST))
        node_put(arena, holder, "parameters",
                 changed_parameters(ctx, node_get(holder, "parameters"), old, &changed));
    if (!node_equal(old, changed)) {
        const char *key = values_key(source->document, holder);
        const Node *stated = node_get(holder, key);
        const Node *values =
            node_changed(arena, old, changed, inline_values(ctx, source->document, holder),
                         (ChangeStyle){.keeps_nulls = true});
        const char *text =
            node_text(stated) ? document_rewrite_one(ctx, stated->text, values) : NULL;
        if (node_text(stated))
            values = node_string(arena, stated->origin, text ? text : node_to_yaml(arena, values));
        node_put(arena, holder, key, values);
    }
    return node_with(ctx, source->document, at, holder);
}

static EditResult edit(Context *ctx, Source *source, const Node *settings, const char *key,
                       const Node *value)
{
    Source values = as_values(source);
    EditResult result = HELM_DIALECT.edit(ctx, &values, settings, key, value);
    if (result != EDIT_DONE)
        return result;
    const Node *document = with_values(ctx, source, values.document);
    if (!document)
        return EDIT_FAILED;
    Node *defaults = node_copy(&ctx->arena, source->defaults);
    node_put(&ctx->arena, defaults, "values", values.document);
    source->document = document;
    source->defaults = defaults;
    return EDIT_DONE;
}

static const char *dropped(Context *ctx, const Source *before, const Source *after)
{
    Source old = as_values(before), new = as_values(after);
    return HELM_DIALECT.dropped(ctx, &old, &new);
}

static const Node *carry_over(Context *ctx, const Source *before, const Source *after,
                              const Node *onto)
{
    Source moved = *before;
    moved.document = onto;
    return with_values(ctx, &moved, node_get(after->defaults, "values"));
}

static Words keys(Context *ctx, const Source *source)
{
    Source values = as_values(source);
    return HELM_DIALECT.keys(ctx, &values);
}

static const Node *export(Context *ctx, const Source *source)
{
    return metadata_stripped(&ctx->arena, source->document);
}

const Dialect RELEASE_DIALECT = {
    .name = "Helm release",
    .spellings = HELM_SPELLINGS,
    .matches = matches,
    .find = find,
    .translate = translate,
    .edit = edit,
    .dropped = dropped,
    .carry_over = carry_over,
    .keys = keys,
    .export = export,
};
