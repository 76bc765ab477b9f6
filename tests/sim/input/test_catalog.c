#include "sim/base/text.h"
#include "sim/input/dialects/helm/values.h"
#include "sim/input/inputs.h"
#include "tests/support/documents.h"
#include "tests/support/manifests.h"
#include "tests/support/table.h"

#define HPA(metadata) "--- {kind: HorizontalPodAutoscaler, metadata: {" metadata "}}\n"
#define SCALED_OBJECT "--- {kind: ScaledObject, metadata: {name: a}, status: {hpaName: h}}\n"
#define OWNED_HPA HPA("name: h, ownerReferences: [{kind: ScaledObject, name: a}]")

static void a_later_object_replaces_its_namesake_in_the_same_or_an_unstated_namespace(void **state)
{
    Catalog catalog =
        catalog_of_text(*state, HPA("name: a, namespace: x") HPA("name: b, namespace: x")
                                    HPA("name: b, namespace: z") HPA("name: a"));
    assert_int_equal(catalog.sources.count, 3);
    assert_int_equal(catalog.sources.items[0].document->origin.line, 4);
    assert_int_equal(catalog_find(&catalog, "horizontalpodautoscaler", "z", "b")->root->origin.line,
                     3);
    assert_null(catalog_find(&catalog, "HorizontalPodAutoscaler", "z", "a"));
}

static void lists_are_opened_and_a_typed_one_gives_its_items_their_kind(void **state)
{
    Catalog catalog = catalog_of_text(
        *state,
        "{kind: List, items: [{kind: Service, metadata: {name: a}}, 5, {apiVersion: autoscaling/v1,"
        " kind: HorizontalPodAutoscalerList, items: [{metadata: {name: a}}]}]}");
    assert_int_equal(catalog.objects.count, 2);
    assert_string_equal(catalog.sources.items[0].section, "autoscaling/v1");
}

static void the_hpa_that_a_scaled_object_made_is_no_second_autoscaler(void **state)
{
    assert_string_equal(source_of_text(*state, SCALED_OBJECT OWNED_HPA).dialect->name, "KEDA");
    assert_string_equal(source_of_text(*state, OWNED_HPA SCALED_OBJECT).dialect->name, "KEDA");
    assert_string_equal(source_of_text(*state, OWNED_HPA).dialect->name, "HPA");
}

static void values_with_a_kind_or_a_version_are_still_values(void **state)
{
    Catalog catalog =
        catalog_of_text(*state, "{kind: Deployment, version: 1.2.3, autoscaling: {enabled: true}}");
    assert_true(catalog.sources.count == 1 && catalog.objects.count == 0 && !catalog.scenario);
}

static void a_rollout_takes_its_pods_from_its_workload_reference(void **state)
{
    Catalog catalog = catalog_of_text(
        *state, "--- {kind: Deployment, metadata: {name: d}, spec: {template: pods}}\n"
                "--- {kind: Rollout, metadata: {name: r}, spec: {workloadRef: {kind: Deployment, "
                "name: d}}}");
    const Node *target =
        catalog_target(&catalog, &(Translation){.target_kind = "Rollout", .target_name = "r"});
    assert_string_equal(node_text(catalog_pod_template(&catalog, target)), "pods");
}

static void a_file_of_no_use_is_refused_with_the_reason(void **state)
{
    static const char *const CASES[][2] = {
        {"# nothing\n---\n", "this file is empty"},
        {"time,load\n0,1\n", "a trace goes after --trace"},
        {"{\"status\": \"success\", \"data\": {}}\n", "a trace goes after --trace"},
        {"colour: [red]\n", "nothing in this file is recognised"},
        {"version: 1\n---\nworkloads: []\n", "a second scenario, after a.yaml:1"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        write_file("a.yaml", CASES[i][0]);
        assert_false(catalog_add_file(*state, &(Catalog){0}, "a.yaml", NOWHERE));
        assert_contains(diagnostics_text(*state), CASES[i][1]);
    }
}

static void check_bound(const Table *index, size_t row, const char *column, Count found)
{
    if (!text_equal(table_cell(index, row, column), "-"))
        assert_near(found, table_number(index, row, column), 0);
}

/* The index counts a block that is disabled, and gives its bounds. */
static void check_autoscalers(Context *ctx, const Table *index, size_t row, const Catalog *catalog)
{
    Source first = catalog->sources.items[0];
    size_t count = catalog->sources.count;
    if (text_equal(table_cell(index, row, "kind"), "helm-values")) {
        count = helm_component_paths(&ctx->arena, first.document).count;
        assert_int_equal(source_set(ctx, &first, "enabled", "true"), EDIT_DONE);
        if (text_equal(table_cell(index, row, "max"), "-"))
            assert_int_equal(source_set(ctx, &first, "maxReplicas", "50"), EDIT_DONE);
    }
    assert_near((double)count, table_number(index, row, "autoscalers"), 0);
    for (size_t i = 0; i < catalog->sources.count; i++)
        translation_of(ctx, &catalog->sources.items[i]);
    Autoscaler autoscaler = translation_of(ctx, &first).autoscaler;
    check_bound(index, row, "min", autoscaler.min_replicas);
    check_bound(index, row, "max", autoscaler.max_replicas);
}

static void each_real_file_gets_the_verdict_count_and_bounds_of_the_index(void **state)
{
    Context *ctx = *state;
    Table index = table_read(ctx, data_path(ctx, "manifests/INDEX.tsv"), '\t');
    assert_true(index.rows > 0);
    for (size_t row = 0; row < index.rows; row++) {
        const char *kind = table_cell(&index, row, "kind");
        const char *file =
            arena_printf(&ctx->arena, "manifests/%s", table_cell(&index, row, "file"));
        Catalog catalog = {0};
        ctx->diagnostics.count = 0;
        bool is_read = catalog_add_file(ctx, &catalog, data_path(ctx, file), NOWHERE);
        if (is_read != text_equal(table_cell(&index, row, "verdict"), "ok"))
            fail_msg("%s gets the wrong verdict\n%s", file, diagnostics_text(ctx));
        if (!is_read)
            assert_contains(diagnostics_text(ctx),
                            ":1: error: this is an unrendered Helm template");
        else if (catalog.sources.count &&
                 (text_after(kind, "hpa ") || text_equal(kind, "helm-values")))
            check_autoscalers(ctx, &index, row, &catalog);
        else
            assert_false(text_after(kind, "hpa ") || text_equal(kind, "helm-values"));
    }
}

static void one_workload_keeps_only_its_own_expectations(void **state)
{
    Context *ctx = *state;
    Catalog catalog = catalog_of_text(
        ctx, HPA("name: a") HPA("name: b") "--- {version: 1, expect: [a: reversals < 1, b: "
                                           "reversals < 2, 'b: reversals < 3']}");
    Inputs inputs;
    assert_true(inputs_from_catalog(ctx, &catalog, &inputs));
    assert_true(inputs_keep_only(ctx, &inputs, "a", NOWHERE));
    assert_yaml(ctx, node_get(inputs.scenario, "expect"), "[a: reversals < 1]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_later_object_replaces_its_namesake_in_the_same_or_an_unstated_namespace),
        TEST(lists_are_opened_and_a_typed_one_gives_its_items_their_kind),
        TEST(the_hpa_that_a_scaled_object_made_is_no_second_autoscaler),
        TEST(values_with_a_kind_or_a_version_are_still_values),
        TEST(a_rollout_takes_its_pods_from_its_workload_reference),
        TEST(a_file_of_no_use_is_refused_with_the_reason),
        TEST(each_real_file_gets_the_verdict_count_and_bounds_of_the_index),
        TEST(one_workload_keeps_only_its_own_expectations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
