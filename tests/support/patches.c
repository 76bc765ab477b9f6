#include "tests/support/patches.h"

#include "sim/base/text.h"

Inputs inputs_edited(Context *ctx, const char *paths, const char *settings)
{
    Inputs inputs = inputs_of(ctx, paths);
    Words words = text_split(&ctx->arena, settings, ' ');
    for (size_t i = 0; i < words.count; i++) {
        Words pair = text_split(&ctx->arena, words.items[i], '=');
        if (!inputs_set(ctx, &inputs, pair.items[0],
                        document_read_value(ctx, pair.items[1], NOWHERE)))
            fail_msg("%s", diagnostics_text(ctx));
    }
    return inputs;
}

Patch patch_of(Context *ctx, const Inputs *inputs)
{
    Patch patch;
    assert_true(patch_make(ctx, inputs->workloads, inputs->workload_count, &patch));
    return patch;
}

Patch assert_merges(Context *ctx, const char *paths, Inputs wanted)
{
    require_program(ctx, "git");
    Patch patch = patch_of(ctx, &wanted);
    if (patch.left_out.count > 0 || !*patch.diff)
        fail_msg("%s has no whole patch\n%s", paths, diagnostics_text(ctx));
    write_file("tuned.patch", patch.diff);
    assert_status(shell(ctx, "git apply tuned.patch"), 0);
    for (size_t i = 0; i < patch.files.count; i++)
        assert_string_equal(read_file(ctx, patch.files.items[i].path), patch.files.items[i].after);

    Inputs merged = inputs_of(ctx, paths);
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

Patch assert_patched(Context *ctx, const char *paths, const char *settings)
{
    return assert_merges(ctx, paths, inputs_edited(ctx, paths, settings));
}

void assert_left_out(Context *ctx, const char *paths, const char *settings, const char *reason)
{
    Inputs inputs = inputs_edited(ctx, paths, settings);
    ctx->diagnostics.count = 0;
    Patch patch = patch_of(ctx, &inputs);
    assert_true(patch.left_out.count > 0 && patch.files.count == 0 && patch.commands.count == 0);
    assert_contains(diagnostics_text(ctx), reason);
}
