#include "sim/input/document/edit.h"
#include "sim/input/document/read.h"
#include "tests/support/documents.h"

static const Node *edited(Context *ctx, const Node *root, const char *path, const char *value)
{
    return node_with(ctx, root, path, document_read_value(ctx, value, (Origin){"--set", 0}));
}

static void an_edit_sets_adds_or_removes_and_spares_the_original(void **state)
{
    static const char *const CASES[][4] = {
        {"{a: 1}", "b.c[0].d", "2", "{a: 1, b: {c: [{d: 2}]}}"},
        {"{a: [1, 2]}", "a[1]", "3", "{a: [1, 3]}"},
        {"{a: [1, 2]}", "a[2]", "3", "{a: [1, 2, 3]}"},
        {"{a: [1, 2]}", "a[0]", "", "{a: [2]}"},
        {"{a: 1}", "b.c", "null", "{a: 1}"},
        {"{a: [{name: v1.2, at: 1}]}", "a.v1.2.at", "2", "{a: [{name: v1.2, at: 2}]}"},
        {"{a.b: {c: 1}}", "a.b.c", "2", "{a.b: {c: 2}}"},
        {"{a: ~}", "a.\"b.c\".d", "2", "{a: {b.c: {d: 2}}}"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        const Node *root = yaml_document(*state, CASES[i][0]);
        assert_yaml(*state, edited(*state, root, CASES[i][1], CASES[i][2]), CASES[i][3]);
        assert_yaml(*state, root, CASES[i][0]);
    }
}

static void a_path_that_cannot_be_followed_is_reported_at_the_option(void **state)
{
    static const char *const CASES[][2] = {
        {"a.b", "--set:0: error: a is 1, not a map"},
        {"l[2]", "l has 1 item; use an index from 0 to 1"},
        {"l.relase.at", "did you mean \"release\"?"},
        {"m..x", "\"m..x\" is not a path"},
        {"l[-1]", "\"l[-1]\" is not a path"},
        {"", "\"\" is not a path"},
    };
    const Node *root = yaml_document(*state, "{a: 1, l: [{name: release}]}");
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        assert_null(edited(*state, root, CASES[i][0], "1"));
        assert_contains(diagnostics_text(*state), CASES[i][1]);
    }
}

static void new_entries_take_the_origin_of_the_value(void **state)
{
    const Node *root = edited(*state, yaml_document(*state, "a: {b: 1}"), "a.c.d", "2");
    assert_string_equal(node_entry(root, "a")->origin.file, "test.yaml");
    assert_string_equal(node_entry(node_get(root, "a"), "c")->origin.file, "--set");
}

static void merging_joins_maps_replaces_lists_and_deletes_nulls(void **state)
{
    Context *ctx = *state;
    const Node *under = yaml_document(ctx, "{a: {b: 1, c: [1, 2], d: 1}, e: 1}");
    const Node *over = yaml_document(ctx, "{a: {c: [3], d: ~, f: 1}}");
    assert_yaml(ctx, node_merged(&ctx->arena, under, over), "{a: {b: 1, c: [3], f: 1}, e: 1}");
}

static void a_large_map_finds_every_key_and_its_copy_is_its_own(void **state)
{
    Arena *arena = &((Context *)*state)->arena;
    Node *map = node_new_map(arena, NOWHERE);
    for (int i = 0; i < 5000; i++)
        node_put(arena, map, arena_printf(arena, "k%d", i), node_integer(arena, NOWHERE, i));
    const Node *changed = edited(*state, map, "new", "1");
    for (int i = 0; i < 5000; i++)
        assert_near(node_get(changed, arena_printf(arena, "k%d", i))->number, i, 0);
    assert_null(node_get(map, "new"));
    assert_true(node_equal(node_without(arena, changed, "new"), map));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_edit_sets_adds_or_removes_and_spares_the_original),
        TEST(a_path_that_cannot_be_followed_is_reported_at_the_option),
        TEST(new_entries_take_the_origin_of_the_value),
        TEST(merging_joins_maps_replaces_lists_and_deletes_nulls),
        TEST(a_large_map_finds_every_key_and_its_copy_is_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
