#include "sim/input/document/write.h"
#include "tests/support/documents.h"

static const char *const PIECES[] = {
    "a",
    "no",
    "1",
    "0x",
    "e3",
    ".",
    "-",
    "- ",
    ": ",
    ":",
    " #",
    " ",
    "\n",
    "\t",
    "\"",
    "'",
    "\\",
    "{",
    "]",
    ",",
    "*",
    "&",
    "!",
    "|",
    "%",
    "<<",
    "null",
    "~",
    "é",
    "😀",
    "\x7F",
    "?",
    "_",
    "---",
    "\r",
    "\xC2\x85",
    "\xC2\xA0",
    "\xE2\x80\xA8",
    "\xEF\xBB\xBF",
};

static const char *random_text(Arena *arena, uint64_t *seed)
{
    const char *text = "";
    int64_t pieces = random_between(seed, 0, 50) ? random_between(seed, 0, 3) : 700;
    for (; pieces > 0; pieces--)
        text =
            arena_printf(arena, "%s%s", text, PIECES[random_between(seed, 0, LENGTH(PIECES) - 1)]);
    return text;
}

static const Node *random_tree(Arena *arena, uint64_t *seed, int depth)
{
    int64_t kind = depth == 0 ? 6 : random_between(seed, 0, depth < 3 ? 6 : 4);
    if (kind == 0)
        return random_between(seed, 0, 1) ? node_null(arena, NOWHERE)
                                          : node_bool(arena, NOWHERE, true);
    if (kind == 1)
        return node_float(arena, NOWHERE, 1e22 / (double)random_between(seed, 1, INT64_MAX - 1));
    if (kind < 5)
        return node_string(arena, NOWHERE, random_text(arena, seed));
    Node *node = (kind == 5 ? node_new_list : node_new_map)(arena, NOWHERE);
    for (int64_t count = random_between(seed, 0, 4); count > 0; count--) {
        const Node *child = random_tree(arena, seed, depth + 1);
        if (kind == 5)
            node_append(arena, node, child);
        else
            node_put(arena, node, random_text(arena, seed), child);
    }
    return node;
}

static void any_tree_reads_back_the_same_from_block_flow_and_json(void **state)
{
    Context *ctx = *state;
    uint64_t seed = 7;
    for (int i = 0; i < 1500; i++) {
        const Node *tree = random_tree(&ctx->arena, &seed, 0);
        assert_yaml(ctx, tree, node_to_yaml(&ctx->arena, tree));
        assert_yaml(ctx, tree, node_to_flow(&ctx->arena, tree));
        json_t *json = node_to_json(tree);
        assert_yaml(ctx, tree, arena_adopt(&ctx->arena, json_dumps(json, JSON_ENSURE_ASCII)));
        json_decref(json);
    }
}

static void block_yaml_keeps_numbers_and_comments_as_written(void **state)
{
    Context *ctx = *state;
    const char *text = "cpus: .10  # why\nlist:\n  - a: 1\n    b: []\n  - - \"12:30\"\n";
    assert_string_equal(node_to_yaml(&ctx->arena, yaml_document(ctx, text)), text);
}

static void json_keeps_integers_that_a_double_would_round(void **state)
{
    json_t *json = node_to_json(yaml_document(*state, "[9007199254740993, 010, .inf]"));
    assert_int_equal(json_integer_value(json_array_get(json, 0)), 9007199254740993);
    assert_int_equal(json_integer_value(json_array_get(json, 1)), 8);
    assert_true(json_is_null(json_array_get(json, 2)));
    json_decref(json);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(any_tree_reads_back_the_same_from_block_flow_and_json),
        TEST(block_yaml_keeps_numbers_and_comments_as_written),
        TEST(json_keeps_integers_that_a_double_would_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
