/* Patches of the files that hpasim reads itself. */
#include "sim/base/text.h"
#include "tests/support/patches.h"
#include "tests/support/samples.h"

#include <string.h>

static void one_patch_holds_the_autoscalers_and_requests_of_many_workloads(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file("odd \"names\"/shop.yaml", SHOP_HPA("name: shop") "  minReplicas: 1");
    shell_ok(ctx, "ln -s odd* odd");
    Patch patch = assert_patched(ctx, "web.yaml odd/shop.yaml",
                                 "minReplicas=2 web:resources.requests.cpu=350m");
    assert_int_equal(patch.files.count, 2);
    assert_string_equal(read_file(ctx, "odd/shop.yaml"), SHOP_HPA("name: shop") "  minReplicas: 2");
}

static void the_patch_is_from_the_top_of_the_repository(void **state)
{
    write_file("repo/apps/hpa.yaml", SHOP_HPA("name: shop"));
    write_file("repo/.git", "");
    Inputs inputs = inputs_edited(*state, "repo/apps/hpa.yaml", "maxReplicas=9");
    Patch patch = patch_of(*state, &inputs);
    assert_contains(patch.diff, "diff --git a/apps/hpa.yaml b/apps/hpa.yaml\n");
    assert_true(text_ends_with(patch.folder, "/repo"));
}

static void an_old_version_stays_unless_it_has_no_field_for_the_change(void **state)
{
    write_file("hpa.yaml", SHOP_HPA("name: shop"));
    assert_patched(*state, "hpa.yaml", "setpoint=60%");
    assert_string_equal(read_file(*state, "hpa.yaml"),
                        SHOP_HPA("name: shop") "  targetCPUUtilizationPercentage: 60\n");
    assert_patched(*state, "hpa.yaml", WINDOW "=60");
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
    assert_int_equal(
        assert_patched(ctx, "s.yaml values.yaml prod.yaml", "setpoint=60%").files.count, 1);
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
    assert_patched(*state, "app.yaml", "setpoint=60% maxReplicas=12");
    assert_string_equal(read_file(*state, "app.yaml"), APPLICATION("60", "12"));
}

static void a_placeholder_is_never_replaced(void **state)
{
    write_file("hpa.yaml", SHOP_HPA("name: shop") "  minReplicas: ${LOW}\n");
    assert_left_out(*state, "hpa.yaml", "minReplicas=2 maxReplicas=9",
                    "would replace the placeholder");
    write_file("hpa.yaml", SHOP_HPA("name: shop") "  minReplicas: ${LOW:=1}\n");
    assert_patched(*state, "hpa.yaml", "minReplicas=2");
    assert_string_equal(read_file(*state, "hpa.yaml"),
                        SHOP_HPA("name: shop") "  minReplicas: ${LOW:=2}\n");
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
    Inputs inputs = inputs_of(ctx, path);
    assert_true(inputs_resolve(ctx, &inputs));
    for (size_t i = 0; i < inputs.workload_count; i++) {
        const HpaSpec *hpa = inputs.resolved[i].translation.autoscaler.hpa;
        const char *name = inputs.workloads[i].name, *before = read_file(ctx, path);
        if (!hpa)
            continue;
        int64_t most = hpa->max_replicas + random_between(seed, 1, 500);
        assert_patched(ctx, path, arena_printf(&ctx->arena, "%s:maxReplicas=%d", name, (int)most));
        bool was_stated = strstr(before, "maxReplica") || strstr(before, "max_instances");
        if (was_stated ? !differs_in_numbers(before, read_file(ctx, path), 1)
                       : !keeps_lines(&ctx->arena, before, read_file(ctx, path), 0))
            fail_msg("more than the maximum of %s changed in %s", name, path);

        const Node *window = node_integer(&ctx->arena, NOWHERE, 60 * random_between(seed, 11, 30));
        const char *key = arena_printf(&ctx->arena, "%s:" WINDOW, name);
        Inputs again = inputs_of(ctx, path);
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

static void new_lines_end_as_the_line_before_them(void **state)
{
#define UNIX_THEN_WINDOWS SHOP_HPA("name: shop") "  minReplicas: 1\r\n"
    write_file("hpa.yaml", UNIX_THEN_WINDOWS);
    assert_patched(*state, "hpa.yaml", "setpoint=60%");
    assert_string_equal(read_file(*state, "hpa.yaml"),
                        UNIX_THEN_WINDOWS "  targetCPUUtilizationPercentage: 60\r\n");
}

static void a_rollouts_new_request_goes_into_the_deployment_that_it_refers_to(void **state)
{
#define ROLLOUT(seconds)                                                                           \
    "{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: web}, spec: {"             \
    "workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}, strategy: {canary: {}}, "    \
    "minReadySeconds: " seconds "}}\n"
    Context *ctx = *state;
    write_samples(ctx);
    write_file("rollout.yaml", ROLLOUT("5"));
    assert_status(shell(ctx, "sed -i s/Deployment/Rollout/ hpa.yaml"), 0);
    assert_patched(ctx, "hpa.yaml rollout.yaml deployment.yaml",
                   "resources.requests.cpu=250m minReadySeconds=9");
    assert_string_equal(read_file(ctx, "rollout.yaml"), ROLLOUT("9"));
    assert_contains(read_file(ctx, "deployment.yaml"), "cpu: 250m");
    assert_refused(ctx, "hpasim run hpa.yaml rollout.yaml load.csv --set resources.requests.cpu=1",
                   "described by the Deployment in its workloadRef");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(one_patch_holds_the_autoscalers_and_requests_of_many_workloads),
        TEST(the_patch_is_from_the_top_of_the_repository),
        TEST(an_old_version_stays_unless_it_has_no_field_for_the_change),
        TEST(only_the_last_values_file_changes),
        TEST(inline_values_change_where_they_are_set),
        TEST(a_placeholder_is_never_replaced),
        TEST(every_real_autoscaler_is_edited_in_place),
        TEST(new_lines_end_as_the_line_before_them),
        TEST(a_rollouts_new_request_goes_into_the_deployment_that_it_refers_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
