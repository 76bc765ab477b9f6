#include "sim/input/inputs.h"

#include "sim/base/text.h"
#include "sim/input/admission.h"
#include "sim/input/document/field.h"
#include "sim/input/scenario/keys.h"
#include "sim/input/unchecked.h"
#include "sim/input/workload_names.h"
#include "sim/input/workloads.h"

static bool check_version(Context *ctx, const Node *scenario)
{
    Count version = SCENARIO_VERSION;
    if (!field_count(ctx, scenario, "version", 1, INT32_MAX, &version))
        return false;
    return version <= SCENARIO_VERSION ||
           fail(ctx, node_get(scenario, "version")->origin,
                "the scenario is of version %d, and this hpasim reads up to %d; upgrade hpasim",
                version, SCENARIO_VERSION);
}

bool inputs_refuse_two_versions(Context *ctx, const Catalog *catalog)
{
    if (catalog->alternatives.count == 0)
        return true;
    const Node *second = catalog->alternatives.items[0]->second_version;
    const char *kind = node_text(node_get(second, "kind"));
    const char *name = node_text(node_at(second, "metadata.name"));
    const Object *first =
        catalog_find(catalog, kind, node_text(node_at(second, "metadata.namespace")), name);
    return fail(ctx, second->origin,
                "the folder holds two versions of %s %s, here and in %s; name only the folder or "
                "files that you mean",
                kind ? kind : "the object", name ? name : "",
                first ? first->root->origin.file : "another file");
}

bool inputs_from_catalog(Context *ctx, const Catalog *shared, Inputs *inputs)
{
    *inputs = (Inputs){.shared = shared, .scenario = shared->scenario};
    if (!inputs->scenario)
        inputs->scenario = node_new_map(&ctx->arena, NOWHERE);
    if (!check_version(ctx, inputs->scenario) || !keys_check(ctx, inputs->scenario, &SCENARIO_KEYS))
        return false;

    if (!workloads_list(ctx, inputs))
        return false;
    if (inputs->workload_count > 0)
        return true;
    for (size_t i = 0; i < ctx->diagnostics.count; i++) {
        Diagnostic found = ctx->diagnostics.items[i];
        if (text_equal(found.check, CHECK_NOT_CHECKED))
            return fail(ctx, found.origin, "%s", found.message);
    }
    return fail(ctx, (Origin){.file = shared->files.count == 1 ? shared->files.items[0] : NULL},
                "there is no autoscaler or workload that hpasim knows here; add the file with the "
                "HPA, ScaledObject, Helm values or PaaSTA instance");
}

static void name_unchecked(Context *ctx, const Catalog *catalog)
{
    for (size_t i = 0; i < catalog->objects.count; i++)
        unchecked_name(ctx, &catalog->objects.items[i]);
}

bool inputs_load(Context *ctx, const Words *paths, Inputs *inputs)
{
    return inputs_load_as(ctx, paths, NULL, inputs);
}

bool inputs_load_as(Context *ctx, const Words *paths, const Dialect *dialect, Inputs *inputs)
{
    if (paths->count == 0)
        return fail(ctx, NOWHERE,
                    "no file is named; give a scenario or a manifest, as in: hpasim run web.yaml "
                    "--trace load.csv --capacity 100");
    Catalog *shared = ARENA_NEW(&ctx->arena, Catalog);
    *shared = (Catalog){.fallback = dialect, .label_rule = LABELS_ON_SUCCESSORS};
    if (!catalog_add_files(ctx, shared, paths) || !inputs_refuse_two_versions(ctx, shared))
        return false;
    name_unchecked(ctx, shared);
    if (!inputs_from_catalog(ctx, shared, inputs))
        return false;
    for (size_t i = 0; i < inputs->workload_count; i++)
        if (inputs->workloads[i].catalog != (i > 0 ? inputs->workloads[i - 1].catalog : shared))
            name_unchecked(ctx, inputs->workloads[i].catalog);
    return true;
}

/* An autoscaler that states no namespace has its workload's, and must not have to pick among
 * several. */
static bool find_target_namespace(Context *ctx, const WorkloadInput *workload,
                                  Translation *translation)
{
    if (!translation->target_namespace)
        translation->target_namespace = workload->namespace;
    if (translation->target || translation->target_namespace)
        return true;
    Words namesakes = catalog_namesakes(&ctx->arena, workload->catalog, translation->target_kind,
                                        translation->target_name);
    return namesakes.count == 0 || !workload->source.document ||
           fail(ctx, workload->source.document->origin,
                "this states no namespace, so its %s could be %s; add metadata.namespace",
                translation->target_kind, workloads_few_of(&ctx->arena, namesakes));
}

/* Many files hold an autoscaler alone. But one autoscaler beside one workload was meant for it. */
static void warn_of_missed_target(Context *ctx, const WorkloadInput *workload,
                                  const Translation *translation)
{
    const Catalog *catalog = workload->catalog;
    const Object *only = catalog->sources.count == 1 ? catalog_only_workload(catalog) : NULL;
    if (!only || !workload->source.dialect ||
        catalog_kind_of(workload->source.document) != DOCUMENT_OBJECTS ||
        !catalog_is_workload(translation->target_kind))
        return;
    const Node *reference = node_at(workload->source.document, "spec.scaleTargetRef");
    if (reference)
        warn(ctx, "target-missing", reference->origin,
             "this scales the %s %s, but the files hold the %s %s, whose pods are left out; "
             "correct its kind, name or namespace, or add the right file",
             translation->target_kind,
             workload_full_name(&ctx->arena, translation->target_namespace,
                                translation->target_name),
             only->kind, workload_full_name(&ctx->arena, only->namespace, only->name));
}

static bool resolve(Context *ctx, const WorkloadInput *workload, Resolved *resolved)
{
    const Source *source = &workload->source;
    resolved->translation = (Translation){.replicas = NO_COUNT};
    size_t first = ctx->diagnostics.count;
    bool is_valid = !source->dialect || source->dialect->translate(ctx, source, workload->settings,
                                                                   &resolved->translation);
    unchecked_blame_placeholders(ctx, first, source->document);
    if (!is_valid || !find_target_namespace(ctx, workload, &resolved->translation))
        return false;

    const Node *deployed = catalog_target(workload->catalog, &resolved->translation);
    if (!deployed)
        warn_of_missed_target(ctx, workload, &resolved->translation);
    resolved->manifest =
        workload->target && !resolved->translation.target ? workload->target : deployed;
    if (resolved->manifest)
        resolved->template =
            admitted_template(ctx, workload->catalog, resolved->manifest, deployed);
    return true;
}

bool inputs_resolve(Context *ctx, Inputs *inputs)
{
    Resolved *resolved = ARENA_ARRAY(&ctx->arena, Resolved, inputs->workload_count);
    bool ok = true;
    for (size_t i = 0; i < inputs->workload_count; i++)
        ok &= resolve(ctx, &inputs->workloads[i], &resolved[i]);
    inputs->resolved = resolved;
    return ok;
}
