/* The readers say what the real system refuses. What they accept goes on to the checks. */
#include "sim/study/checks/validation.h"

#include "sim/base/text.h"
#include "sim/input/cluster/declared.h"
#include "sim/input/cluster/read.h"
#include "sim/input/deploy/strategy.h"
#include "sim/input/scenario/columns.h"
#include "sim/input/scenario/keys.h"
#include "sim/input/unchecked.h"
#include "sim/study/checks/check.h"
#include "sim/study/checks/collect.h"

typedef LIST(const Catalog *) Catalogs;

static const Node *settings_with_era(const Validation *validation, const Node *settings)
{
    Arena *arena = &validation->ctx->arena;
    Node *copy = settings ? node_copy(arena, settings) : node_new_map(arena, NOWHERE);
    node_put(arena, copy, "paasta", validation->era);
    return copy;
}

/* False when the checks have nothing sound to work on. */
static bool read_subject(Validation *validation, CheckSubject *subject)
{
    Context *ctx = validation->ctx;
    const Source *source = &subject->input.source;
    bool has_validator = source->dialect && source->dialect->check;
    subject->input.settings = settings_with_era(validation, subject->input.settings);
    bool is_sound = !has_validator || source->dialect->check(ctx, source, subject->input.settings);

    size_t verdict_end = ctx->diagnostics.count;
    Inputs alone = {.workloads = &subject->input, .workload_count = 1};
    is_sound = is_sound && inputs_resolve(ctx, &alone);
    if (is_sound) {
        subject->resolved = *alone.resolved;
        subject->hpa = subject->resolved.translation.autoscaler.hpa;
        if (subject->resolved.template &&
            !pod_template_read(ctx, subject->resolved.template, &subject->pod))
            subject->pod = (PodTemplate){0};
    }

    /* What a simulation cannot use is not what the system's own validator refuses. */
    if (has_validator)
        findings_discard(validation, verdict_end);
    findings_collect(validation, source->document, subject->resolved.manifest);
    return is_sound;
}

static void add_subject(Validation *validation, Inventory *inventory, WorkloadInput input,
                        size_t index)
{
    CheckSubject subject = {.input = input, .index = index};
    if (read_subject(validation, &subject))
        LIST_ADD(&validation->ctx->arena, inventory->subjects, subject);
    const Autoscaler *autoscaler = &subject.resolved.translation.autoscaler;
    validation->autoscalers += autoscaler->hpa || autoscaler->legacy;
}

static Catalogs list_catalogs(Arena *arena, const Inputs *inputs)
{
    Catalogs catalogs = {0};
    for (size_t i = 0; i < inputs->workload_count; i++)
        if (i == 0 || inputs->workloads[i].catalog != inputs->workloads[i - 1].catalog)
            LIST_ADD(arena, catalogs, inputs->workloads[i].catalog);
    if (catalogs.count == 0)
        LIST_ADD(arena, catalogs, inputs->shared);
    return catalogs;
}

/* The workloads, then each autoscaler in their files that the scenario leaves out. */
static void list_subjects(Validation *validation, const Catalogs *catalogs, Inventory *inventory)
{
    Arena *arena = &validation->ctx->arena;
    const Inputs *inputs = &validation->inputs;
    Node *seen = node_new_map(arena, NOWHERE);
    const Node *yes = node_bool(arena, NOWHERE, true);
    for (size_t i = 0; i < inputs->workload_count; i++) {
        add_subject(validation, inventory, inputs->workloads[i], i);
        if (inputs->workloads[i].source.dialect)
            node_put(arena, seen, inputs->workloads[i].source.identity, yes);
    }
    for (size_t i = 0; i < catalogs->count; i++) {
        const Catalog *catalog = catalogs->items[i];
        for (size_t j = 0; j < catalog->sources.count; j++) {
            const Source *source = &catalog->sources.items[j];
            if (node_get(seen, source->identity))
                continue;
            node_put(arena, seen, source->identity, yes);
            add_subject(validation, inventory,
                        (WorkloadInput){source->name, .source = *source, .catalog = catalog,
                                        .namespace = source->namespace},
                        NOT_SIMULATED);
        }
    }
}

/* A workload that cannot be read has been reported, and is left out of the cluster. */
static const ClusterPlan *read_cluster(Validation *validation, const Inventory *inventory)
{
    Inputs *inputs = &validation->inputs;
    Resolved *resolved = ARENA_ARRAY(&validation->ctx->arena, Resolved, inputs->workload_count);
    for (size_t i = 0; i < inventory->subjects.count; i++)
        if (inventory->subjects.items[i].index != NOT_SIMULATED)
            resolved[inventory->subjects.items[i].index] = inventory->subjects.items[i].resolved;
    inputs->resolved = resolved;

    const ClusterPlan *plan = NULL;
    size_t assumed = validation->assumptions.count;
    cluster_outline(validation->ctx, inputs, &plan);
    findings_collect(validation, inputs->scenario, NULL);
    validation->assumptions.count = assumed;
    return plan;
}

static void inspect_subject(Validation *validation, const Inventory *inventory,
                            const CheckSubject *subject)
{
    for (const Check *check = CHECKS; check < CHECKS + CHECK_COUNT; check++)
        if (check->of_autoscaler)
            check->of_autoscaler(&(CheckRun){validation->ctx, check->name, inventory, subject});
    findings_collect(validation, subject->input.source.document, subject->resolved.manifest);
}

static void inspect_object(Validation *validation, const Inventory *inventory, const Object *object)
{
    const Node *template = node_at(object->root, "spec.template");
    if (catalog_is_workload(object->kind) && node_at(template, "spec.containers"))
        pod_template_read(validation->ctx, template, &(PodTemplate){0});
    strategy_check(validation->ctx, object->root);
    unchecked_name(validation->ctx, object);
    for (const Check *check = CHECKS; check < CHECKS + CHECK_COUNT; check++)
        if (check->of_object)
            check->of_object(&(CheckRun){validation->ctx, check->name, inventory, NULL, object});
    findings_collect(validation, object->root, NULL);
}

static void check_scenario_keys(Context *ctx, const Inputs *inputs)
{
    keys_check(ctx, inputs->scenario, &SCENARIO_KEYS);
    keys_check(ctx, node_get(inputs->scenario, "sampling"), &SAMPLING_KEYS);
    for (size_t i = 0; i < inputs->workload_count; i++) {
        const Node *settings = inputs->workloads[i].settings;
        const Node *metrics = node_get(settings, "metrics");
        keys_check(ctx, node_get(settings, "pod"), &POD_KEYS);
        for (size_t j = 0; node_is(metrics, NODE_MAP) && j < metrics->count; j++)
            keys_check(ctx, node_get(metrics, metrics->entries[j].key), &METRIC_KEYS);
    }
}

static bool has_errors(const Validation *validation)
{
    for (size_t i = 0; i < validation->findings.count; i++)
        if (validation->findings.items[i].severity == SEVERITY_ERROR)
            return true;
    return false;
}

/* The rest of a scenario can be judged only against its trace, where that is at hand. Warnings
 * about other files have been given already, or concern the run. */
static void check_against_trace(Validation *validation)
{
    Context *ctx = validation->ctx;
    Checkpoint mark = context_mark(ctx);
    Inputs inputs = validation->inputs;
    const Node *trace = node_get(inputs.scenario, "trace");
    if (inputs_resolve(ctx, &inputs) && columns_read(ctx, &inputs))
        scenario_build(ctx, &inputs);

    Diagnostics reported = context_rewind(ctx, mark);
    for (size_t i = 0; i < reported.count; i++) {
        const Diagnostic *found = &reported.items[i];
        bool is_error = found->severity == SEVERITY_ERROR;
        if (is_error && !inputs.cache.trace)
            warn(ctx, "trace-unread", trace->origin,
                 "without its trace the scenario is checked only in part: %s", found->message);
        else if (is_error || text_equal(found->origin.file, inputs.scenario->origin.file))
            report_again(ctx, found);
    }
    for (size_t i = validation->inputs.files.count; i < inputs.files.count; i++)
        LIST_ADD(&ctx->arena, validation->consulted, inputs.files.items[i]);
}

static void check_scenario(Validation *validation)
{
    const Inputs *inputs = &validation->inputs;
    check_scenario_keys(validation->ctx, inputs);
    findings_collect(validation, NULL, NULL);
    if (inputs->workload_count > 0 && node_get(inputs->scenario, "trace") &&
        !has_errors(validation))
        check_against_trace(validation);
    findings_collect(validation, inputs->scenario, NULL);
}

static void check_inputs(Validation *validation)
{
    Context *ctx = validation->ctx;
    Inventory inventory = {.kubernetes = validation->kubernetes};
    if (!inputs_read_flags(ctx, &validation->inputs, &inventory.flags))
        inventory.flags = HPA_DEFAULT_FLAGS;
    findings_collect(validation, NULL, NULL);

    Catalogs catalogs = list_catalogs(&ctx->arena, &validation->inputs);
    list_subjects(validation, &catalogs, &inventory);
    for (size_t i = 0; i < catalogs.count; i++)
        for (size_t j = 0; j < catalogs.items[i]->objects.count; j++)
            LIST_ADD(&ctx->arena, inventory.objects, &catalogs.items[i]->objects.items[j]);
    inventory_index(&ctx->arena, &inventory);
    inventory.cluster = read_cluster(validation, &inventory);

    /* What a later file replaces is applied to a cluster all the same. */
    const Catalog *shared = validation->inputs.shared;
    for (size_t i = 0; i < shared->sources.replaced.count; i++)
        read_subject(validation,
                     &(CheckSubject){.input = {.source = shared->sources.replaced.items[i],
                                               .catalog = shared}});

    for (size_t i = 0; i < inventory.subjects.count; i++)
        if (inventory.subjects.items[i].hpa)
            inspect_subject(validation, &inventory, &inventory.subjects.items[i]);
    for (size_t i = 0; i < inventory.objects.count; i++)
        inspect_object(validation, &inventory, inventory.objects.items[i]);
    check_scenario(validation);
}

static bool holds_something_known(const Catalog *catalog)
{
    for (size_t i = 0; i < catalog->objects.count; i++) {
        const Object *object = &catalog->objects.items[i];
        if (catalog_is_workload(object->kind) || text_equal(object->kind, "PodDisruptionBudget") ||
            (declared_concerns_cluster(object) && !text_equal(object->kind, "ConfigMap")))
            return true;
    }
    return catalog->scenario || catalog->sources.count > 0;
}

void validation_check(Validation *validation)
{
    const Catalog *catalog = &validation->catalog;
    check_inputs(validation);
    Inputs inputs = validation->inputs;
    for (size_t i = 0; i < catalog->alternatives.count; i++) {
        validation_take(validation, catalog->alternatives.items[i]);
        check_inputs(validation);
    }
    validation->inputs = inputs;
    if (!holds_something_known(catalog) && !validation->is_unreadable && catalog->files.count > 0)
        warn(validation->ctx, CHECK_NOTHING_CHECKED, (Origin){catalog->files.items[0]},
             "nothing was checked, as %s no autoscaler, workload or node pool that hpasim knows",
             catalog->files.count > 1 ? "this and the other files hold" : "this holds");
    findings_collect(validation, NULL, NULL);
    findings_finish(validation);
}
