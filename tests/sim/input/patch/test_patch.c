#include "sim/base/text.h"
#include "sim/input/document/write.h"
#include "sim/input/live/kubectl.h"
#include "sim/input/patch/patch.h"
#include "tests/support/documents.h"
#include "tests/support/repository.h"

#include <string.h>

#define WINDOW "behavior.scaleDown.stabilizationWindowSeconds"
#define HPA(metadata)                                                                              \
    "apiVersion: autoscaling/v1\nkind: HorizontalPodAutoscaler\nmetadata: {" metadata              \
    "}\nspec:\n  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}\n  "          \
    "maxReplicas: 8\n"

static Inputs loaded(Context *ctx, const char *paths)
{
    Inputs inputs;
    Words words = text_split(&ctx->arena, paths, ' ');
    if (!inputs_load(ctx, &words, &inputs))
        fail_msg("%s", diagnostics_text(ctx));
    return inputs;
}

/* `settings` are KEY=VALUE, parted by spaces. */
static Inputs edited(Context *ctx, const char *paths, const char *settings)
{
    Inputs inputs = loaded(ctx, paths);
    Words words = text_split(&ctx->arena, settings, ' ');
    for (size_t i = 0; i < words.count; i++) {
        Words pair = text_split(&ctx->arena, words.items[i], '=');
        if (!inputs_set(ctx, &inputs, pair.items[0],
                        document_read_value(ctx, pair.items[1], NOWHERE)))
            fail_msg("%s", diagnostics_text(ctx));
    }
    return inputs;
}

static Patch patch_of(Context *ctx, const Inputs *inputs)
{
    Patch patch;
    assert_true(patch_make(ctx, inputs->workloads, inputs->workload_count, &patch));
    return patch;
}

/* Has git apply the patch, and sees that the files then give what the edited inputs give. */
static Patch assert_merges(Context *ctx, const char *paths, Inputs wanted)
{
    require_program(ctx, "git");
    Patch patch = patch_of(ctx, &wanted);
    if (patch.left_out.count > 0 || !*patch.diff)
        fail_msg("%s has no whole patch\n%s", paths, diagnostics_text(ctx));
    write_file("tuned.patch", patch.diff);
    assert_status(shell(ctx, "git apply tuned.patch"), 0);
    for (size_t i = 0; i < patch.files.count; i++)
        assert_string_equal(read_file(ctx, patch.files.items[i].path), patch.files.items[i].after);

    Inputs merged = loaded(ctx, paths);
    assert_true(inputs_resolve(ctx, &wanted) && inputs_resolve(ctx, &merged));
    assert_int_equal(merged.workload_count, wanted.workload_count);
    for (size_t i = 0; i < merged.workload_count; i++) {
        const Resolved *is = &merged.resolved[i], *ought = &wanted.resolved[i];
        assert_true(node_equal(node_get(is->translation.hpa, "spec"),
                               node_get(ought->translation.hpa, "spec")));
        assert_true(node_equal(is->template, ought->template));
    }
    return patch;
}

static Patch assert_set(Context *ctx, const char *paths, const char *settings)
{
    return assert_merges(ctx, paths, edited(ctx, paths, settings));
}

static void assert_left_out(Context *ctx, const char *paths, const char *settings,
                            const char *reason)
{
    Inputs inputs = edited(ctx, paths, settings);
    Patch patch = patch_of(ctx, &inputs);
    assert_true(patch.left_out.count > 0 && patch.files.count == 0 && patch.commands.count == 0);
    assert_contains(diagnostics_text(ctx), reason);
}

static void one_patch_holds_the_autoscalers_and_requests_of_many_workloads(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file("odd \"names\"/shop.yaml", HPA("name: shop") "  minReplicas: 1");
    shell(ctx, "ln -s odd* odd");
    Patch patch =
        assert_set(ctx, "web.yaml odd/shop.yaml", "minReplicas=2 web:resources.requests.cpu=350m");
    assert_int_equal(patch.files.count, 2);
    assert_string_equal(read_file(ctx, "odd/shop.yaml"), HPA("name: shop") "  minReplicas: 2");
}

static void the_patch_is_from_the_top_of_the_repository(void **state)
{
    write_file("repo/apps/hpa.yaml", HPA("name: shop"));
    write_file("repo/.git", "");
    Inputs inputs = edited(*state, "repo/apps/hpa.yaml", "maxReplicas=9");
    Patch patch = patch_of(*state, &inputs);
    assert_contains(patch.diff, "diff --git a/apps/hpa.yaml b/apps/hpa.yaml\n");
    assert_true(text_ends_with(patch.folder, "/repo"));
}

static void an_old_version_stays_unless_it_has_no_field_for_the_change(void **state)
{
    write_file("hpa.yaml", HPA("name: shop"));
    assert_set(*state, "hpa.yaml", "setpoint=60%");
    assert_string_equal(read_file(*state, "hpa.yaml"),
                        HPA("name: shop") "  targetCPUUtilizationPercentage: 60\n");
    assert_set(*state, "hpa.yaml", WINDOW "=60");
    assert_contains(read_file(*state, "hpa.yaml"), "autoscaling/v2\n");
}

static void only_the_last_values_file_changes(void **state)
{
    Context *ctx = *state;
    write_file(
        "values.yaml",
        "autoscaling: {enabled: true, maxReplicas: 9, targetCPUUtilizationPercentage: 80}\n");
    write_file("prod.yaml", "# Production\nimage: {tag: v2}\n");
    write_file("s.yaml", "workloads: [{manifests: [values.yaml]}]\n");
    assert_int_equal(assert_set(ctx, "s.yaml values.yaml prod.yaml", "setpoint=60%").files.count,
                     1);
    assert_string_equal(
        read_file(ctx, "prod.yaml"),
        "# Production\nimage: {tag: v2}\nautoscaling:\n  targetCPUUtilizationPercentage: 60\n");
    assert_left_out(ctx, "values.yaml prod.yaml", WINDOW "=60", "many charts drop one");
}

static void inline_values_change_where_they_are_set(void **state)
{
#define APPLICATION(target, most)                                                                  \
    "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: shop}\nspec:\n  "       \
    "source:\n    helm:\n      values: |\n        # Ours\n        autoscaling:\n          "        \
    "enabled: true\n\n          targetCPUUtilizationPercentage: " target                           \
    "  # measured\n      parameters:\n      - {name: autoscaling.maxReplicas, value: \"" most      \
    "\"}\n"
    write_file("app.yaml", APPLICATION("80", "9"));
    assert_set(*state, "app.yaml", "setpoint=60% maxReplicas=12");
    assert_string_equal(read_file(*state, "app.yaml"), APPLICATION("60", "12"));
}

static void paasta_instances_that_share_an_anchor_change_apart(void **state)
{
#define BASE                                                                                       \
    "# Ours\n_base: &base\n  env: {CONFIRM: y}\n  max_instances: 9\n  autoscaling: "               \
    "{metrics_providers: [{type: cpu, setpoint: 0.4}]}\n"
    write_file("shop/kubernetes-prod.yaml",
               BASE "main:\n  <<: *base\n  min_instances: 3  # zones\ncanary: {<<: *base}\n");
    assert_set(*state, "shop/kubernetes-prod.yaml", "main:minReplicas=4 canary:maxReplicas=2");
    assert_string_equal(
        read_file(*state, "shop/kubernetes-prod.yaml"), BASE
        "main:\n  <<: *base\n  min_instances: 4  # zones\ncanary: {<<: *base, max_instances: 2}\n");
}

static void an_overlay_gets_the_change_and_its_base_stays(void **state)
{
    Context *ctx = *state;
    write_kustomize_folders(ctx);
    const char *base = shell(ctx, "cat base/*").out;
    assert_set(ctx, "prod", "minReplicas=6 setpoint=60% resources.requests.cpu=150m");
    assert_contains(read_file(ctx, "prod/patches/hpa.yaml"),
                    "minReplicas: 6  # one for each zone\n");
    assert_yaml(
        ctx,
        node_get(yaml_document(ctx, read_file(ctx, "prod/patch-shop-deployment.yaml")), "spec"),
        "template: {spec: {containers: [{name: app, resources: {requests: {cpu: 150m}}}]}}");
    assert_set(ctx, "staging", WINDOW "=60");
    assert_int_equal(assert_set(ctx, "staging", WINDOW "=90").files.count, 1);
    assert_string_equal(
        read_file(ctx, "staging/kustomization.yaml"),
        "# Like the base\nresources: [../base]\npatches:\n  - path: patch-shop-hpa.yaml\n"
        "    target:\n      kind: HorizontalPodAutoscaler\n      name: shop\n");
    assert_string_equal(shell(ctx, "cat base/*").out, base);
    assert_string_equal(assert_set(ctx, "base", "maxReplicas=9").files.items[0].path,
                        "base/hpa.yaml");
}

static void an_overlay_that_overrules_its_patch_gets_a_later_one_or_none(void **state)
{
#define OPERATION                                                                                  \
    "target: {kind: HorizontalPodAutoscaler, name: shop}, patch: '- {op: add, path: "              \
    "/spec/maxReplicas, value: 7}'"
    Context *ctx = *state;
    require_program(ctx, "kustomize");
    write_file("a/hpa.yaml", HPA("name: shop"));
    write_file("a/kustomization.yaml", "resources: [hpa.yaml]\npatches: [{" OPERATION "}]\n");
    assert_set(ctx, "a", "maxReplicas=20 " WINDOW "=60");
    assert_string_equal(read_file(ctx, "a/hpa.yaml"), HPA("name: shop"));
    write_file("a/kustomization.yaml",
               "resources: [hpa.yaml]\npatchesJson6902: [{" OPERATION "}]\n");
    assert_left_out(ctx, "a", "maxReplicas=20", "the overlay does not render it");
}

static void a_chart_gets_the_values_that_render_the_change(void **state)
{
    Context *ctx = *state;
    write_chart(ctx);
    assert_set(ctx, "chart prod.yaml",
               "minReplicas=3 maxReplicas=25 setpoint=55% resources.requests.cpu=150m");
    assert_string_equal(
        read_file(ctx, "prod.yaml"),
        "# Production\nhpa:\n  enabled: true\n  most: 25  # the quota\n  least: 3\n  cpu: 55\n"
        "resources:\n  requests:\n    cpu: 150m\n");
    assert_left_out(ctx, "chart prod.yaml", "minReplicas=4 " WINDOW "=60",
                    "makes the chart render spec.behavior");
    Inputs inputs = loaded(ctx, "chart prod.yaml");
    assert_non_null(patch_obstacle(ctx, &inputs, WINDOW, node_integer(&ctx->arena, NOWHERE, 60)));
    assert_null(patch_obstacle(ctx, &inputs, "minReplicas", node_integer(&ctx->arena, NOWHERE, 5)));
}

static void a_dump_gets_lines_that_kubectl_takes(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "kubectl");
    write_file("hpa.yaml", HPA("name: shop, namespace: a, uid: x"));
    write_file(
        "pods.yaml",
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: shop, uid: y1}\nspec: {template: "
        "{spec: {containers: [{name: app, image: i}, {name: envoy, image: e}]}}}");
    Inputs inputs = edited(ctx, "hpa.yaml pods.yaml", "maxReplicas=9 resources.requests.cpu=1");
    Patch patch = patch_of(ctx, &inputs);
    assert_int_equal(patch.commands.count, 2);
    assert_string_equal(patch.commands.items[0],
                        "kubectl patch horizontalpodautoscaler.v1.autoscaling/shop --namespace=a "
                        "--type=merge --patch '{\"spec\": {\"maxReplicas\": 9}}'");
    const char *options =
        text_after(patch.commands.items[1], "kubectl patch deployment.v1.apps/shop");
    Outcome outcome = shell(ctx, "kubectl patch --local -f pods.yaml -o yaml %s", options);
    assert_status(outcome, 0);
    assert_yaml(
        ctx, node_at(yaml_document(ctx, outcome.out), "spec.template.spec.containers"),
        "[{name: app, image: i, resources: {requests: {cpu: 1}}}, {name: envoy, image: e}]");
}

static void what_keda_owns_or_two_workloads_share_is_left_alone(void **state)
{
    write_file(
        "hpa.yaml",
        HPA("name: keda-hpa-shop, uid: x, ownerReferences: [{kind: ScaledObject, name: shop}]"));
    assert_left_out(*state, "hpa.yaml", "maxReplicas=9", "belongs to the ScaledObject shop");
    write_file("hpa.yaml", HPA("name: shop"));
    write_file("s.yaml",
               "workloads: [{name: a, manifests: [hpa.yaml]}, {name: b, manifests: [hpa.yaml]}]");
    assert_left_out(*state, "s.yaml", "a:maxReplicas=9", "a and b share this document");
    assert_set(*state, "s.yaml", "maxReplicas=9");
}

static void a_placeholder_is_never_replaced(void **state)
{
    write_file("hpa.yaml", HPA("name: shop") "  minReplicas: ${LOW}\n");
    assert_left_out(*state, "hpa.yaml", "minReplicas=2 maxReplicas=9",
                    "would replace the placeholder");
    write_file("hpa.yaml", HPA("name: shop") "  minReplicas: ${LOW:=1}\n");
    assert_set(*state, "hpa.yaml", "minReplicas=2");
    assert_string_equal(read_file(*state, "hpa.yaml"),
                        HPA("name: shop") "  minReplicas: ${LOW:=2}\n");
}

/* Whether `after` is `before` with nothing but numbers changed, and at most `most` of them. */
static bool differs_in_numbers(const char *before, const char *after, size_t most)
{
    static const char DIGITS[] = "0123456789";
    while (*before || *after) {
        size_t old = strspn(before, DIGITS), new = strspn(after, DIGITS);
        if (old == 0 || new == 0) {
            if (*before++ != *after++)
                return false;
        } else if ((old != new || strncmp(before, after, old) != 0) && most-- == 0) {
            return false;
        }
        before += old && new ? old : 0;
        after += old && new ? new : 0;
    }
    return true;
}

/* Whether each line of `before` is in `after`, in order, but for at most `most` of them. */
static bool keeps_lines(Arena *arena, const char *before, const char *after, size_t most)
{
    Words old = text_split(arena, before, '\n'), new = text_split(arena, after, '\n');
    for (size_t i = 0, next = 0; i < old.count; i++) {
        size_t at = next;
        while (at < new.count && at < next + 40 && !text_equal(old.items[i], new.items[at]))
            at++;
        if (at < new.count && at < next + 40)
            next = at + 1;
        else if (most-- == 0)
            return false;
    }
    return true;
}

static void check_real_file(Context *ctx, const char *path, uint64_t *seed)
{
    Inputs inputs = loaded(ctx, path);
    assert_true(inputs_resolve(ctx, &inputs));
    for (size_t i = 0; i < inputs.workload_count; i++) {
        const HpaSpec *hpa = inputs.resolved[i].translation.autoscaler.hpa;
        const char *name = inputs.workloads[i].name, *before = read_file(ctx, path);
        if (!hpa)
            continue;
        int64_t most = hpa->max_replicas + random_between(seed, 1, 500);
        assert_set(ctx, path, arena_printf(&ctx->arena, "%s:maxReplicas=%d", name, (int)most));
        bool was_stated = strstr(before, "maxReplica") || strstr(before, "max_instances");
        if (was_stated ? !differs_in_numbers(before, read_file(ctx, path), 1)
                       : !keeps_lines(&ctx->arena, before, read_file(ctx, path), 0))
            fail_msg("more than the maximum of %s changed in %s", name, path);

        const Node *window = node_integer(&ctx->arena, NOWHERE, 60 * random_between(seed, 11, 30));
        const char *key = arena_printf(&ctx->arena, "%s:" WINDOW, name);
        Inputs again = loaded(ctx, path);
        if (patch_obstacle(ctx, &again, key, window))
            continue;
        before = read_file(ctx, path);
        assert_true(inputs_set(ctx, &again, key, window));
        assert_merges(ctx, path, again);
        bool is_upgraded =
            strstr(before, "autoscaling/v1") || strstr(before, "autoscaling/v2beta1");
        if (!is_upgraded && !keeps_lines(&ctx->arena, before, read_file(ctx, path), 1))
            fail_msg("more than the window of %s changed in %s", name, path);
    }
}

static void every_real_autoscaler_is_edited_in_place(void **state)
{
    Context *ctx = *state;
    Table index = table_read(ctx, data_path(ctx, "manifests/INDEX.tsv"), '\t');
    uint64_t seed = 14;
    size_t checked = 0;
    for (size_t row = 0; row < index.rows; row++) {
        const char *file = table_cell(&index, row, "file");
        if (!text_after(file, "hpa-") && !text_after(file, "keda-") &&
            !text_after(file, "values-") && !text_after(file, "paasta-"))
            continue;
        write_file(file,
                   read_file(ctx, data_path(ctx, arena_printf(&ctx->arena, "manifests/%s", file))));
        if (text_after(file, "values-"))
            shell(ctx,
                  "sed -i '/^ *autoscaling:/,/enabled:/s/enabled: false/enabled: true/; "
                  "s/^  maxReplicas: *#.*/  maxReplicas: 4/' %s",
                  file);
        ctx->diagnostics.count = 0;
        check_real_file(ctx, file, &seed);
        checked++;
    }
    assert_true(checked >= 30);
}

static void a_patch_written_in_the_kustomization_changes_there(void **state)
{
#define INLINE(patch)                                                                              \
    "resources: [../base]\npatches:\n  - target: {kind: HorizontalPodAutoscaler}\n    patch: "     \
    "|-\n" patch
#define OPERATIONS(most)                                                                           \
    "      # The quota\n      - op: replace\n        path: /spec/maxReplicas\n        "            \
    "value: " most "\n"
#define MERGE(most)                                                                                \
    "      kind: HorizontalPodAutoscaler\n      metadata: {name: any}\n      spec:\n        "      \
    "maxReplicas: " most "\n"
    Context *ctx = *state;
    require_program(ctx, "kustomize");
    write_file("base/hpa.yaml", HPA("name: shop"));
    write_file("base/kustomization.yaml", "resources: [hpa.yaml]\n");
    write_file("a/kustomization.yaml", INLINE(OPERATIONS("7")));
    assert_set(ctx, "a", "maxReplicas=20 minReplicas=2");
    assert_string_equal(
        read_file(ctx, "a/kustomization.yaml"),
        INLINE(OPERATIONS(
            "20") "      - op: add\n        path: /spec/minReplicas\n        value: 2\n"));
    write_file("a/kustomization.yaml", INLINE(MERGE("7")));
    assert_set(ctx, "a", "maxReplicas=20");
    assert_string_equal(read_file(ctx, "a/kustomization.yaml"), INLINE(MERGE("20")));
}

static void only_the_annotations_that_a_simulation_reads_are_saved(void **state)
{
    Context *ctx = *state;
    const Node *object = yaml_document(
        ctx, "{kind: Deployment, metadata: {annotations: {kapp.k14s.io/original: hunter2}}, spec: "
             "{template: {metadata: {annotations: {ad.datadoghq.com/db.instances: hunter2, "
             "sidecar.istio.io/proxyCPU: 250m}}}}}");
    const char *saved = node_to_yaml(&ctx->arena, object_without_secrets(&ctx->arena, object));
    assert_lacks(saved, "hunter2");
    assert_contains(saved, "sidecar.istio.io/proxyCPU: 250m");
}

static void a_triggers_secrets_are_neither_saved_nor_patched(void **state)
{
    Context *ctx = *state;
    const Node *object = yaml_document(
        ctx,
        "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: w, uid: x}, spec: "
        "{scaleTargetRef: {name: w}, triggers: [{type: rabbitmq, metadata: {queueLength: '20', "
        "host: 'amqp://me:hunter2@mq/a', password: hunter2}}]}}");
    const char *saved = node_to_yaml(&ctx->arena, object_without_secrets(&ctx->arena, object));
    assert_lacks(saved, "hunter2");
    assert_contains(saved, "amqp://***@mq/a");
    write_file("cluster.yaml", saved);
    Inputs inputs = edited(ctx, "cluster.yaml", "setpoint=30");
    assert_string_equal(
        patch_of(ctx, &inputs).commands.items[0],
        "kubectl patch scaledobject.v1alpha1.keda.sh/w --type=json --patch '[{\"op\": \"replace\", "
        "\"path\": \"/spec/triggers/0/metadata/queueLength\", \"value\": \"30\"}]'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(one_patch_holds_the_autoscalers_and_requests_of_many_workloads),
        TEST(the_patch_is_from_the_top_of_the_repository),
        TEST(an_old_version_stays_unless_it_has_no_field_for_the_change),
        TEST(only_the_last_values_file_changes),
        TEST(inline_values_change_where_they_are_set),
        TEST(paasta_instances_that_share_an_anchor_change_apart),
        TEST(an_overlay_gets_the_change_and_its_base_stays),
        TEST(an_overlay_that_overrules_its_patch_gets_a_later_one_or_none),
        TEST(a_chart_gets_the_values_that_render_the_change),
        TEST(a_dump_gets_lines_that_kubectl_takes),
        TEST(what_keda_owns_or_two_workloads_share_is_left_alone),
        TEST(a_placeholder_is_never_replaced),
        TEST(every_real_autoscaler_is_edited_in_place),
        TEST(a_patch_written_in_the_kustomization_changes_there),
        TEST(only_the_annotations_that_a_simulation_reads_are_saved),
        TEST(a_triggers_secrets_are_neither_saved_nor_patched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
