#include "sim/base/limits.h"
#include "sim/input/document/read.h"
#include "tests/support/documents.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *refusal(Context *ctx, const char *text)
{
    Documents documents = {0};
    ctx->diagnostics.count = 0;
    assert_false(document_read_bytes(ctx, "a.yaml", text, strlen(text), &documents));
    assert_int_equal(documents.count, 0);
    assert_int_equal(ctx->diagnostics.count, 1);
    return diagnostics_text(ctx);
}

static void plain_scalars_are_typed_as_yaml_1_1(void **state)
{
    static const struct {
        const char *text;
        NodeKind kind;
        double number;
    } CASES[] = {
        {"~", NODE_NULL},
        {"", NODE_NULL},
        {"Yes", NODE_BOOL, 1},
        {"off", NODE_BOOL},
        {"010", NODE_INTEGER, 8},
        {"0x1F", NODE_INTEGER, 31},
        {"1_000", NODE_INTEGER, 1000},
        {"-3", NODE_INTEGER, -3},
        {"1e3", NODE_FLOAT, 1000},
        {".5", NODE_FLOAT, 0.5},
        {"'5'", NODE_STRING},
        {"!!str 5", NODE_STRING},
        {"500m", NODE_STRING},
        {"1.2.3", NODE_STRING},
        {"0", NODE_INTEGER},
        {"!!int '7'", NODE_INTEGER, 7},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        const Node *list = yaml_document(ctx, arena_printf(&ctx->arena, "- %s", CASES[i].text));
        assert_int_equal(node_item(list, 0)->kind, CASES[i].kind);
        assert_near(node_item(list, 0)->number, CASES[i].number, 0);
    }
}

static void nodes_know_their_line_and_trailing_comment(void **state)
{
    const Node *root =
        yaml_document(*state, "\xEF\xBB\xBF# é\r\na: 'ü # no'\r\nb:\r\n  c: 2  # why \r\n# d\r\n");
    assert_int_equal(node_entry(root, "b")->origin.line, 3);
    assert_int_equal(node_at(root, "b.c")->origin.line, 4);
    assert_string_equal(node_at(root, "b.c")->comment, "# why");
    assert_null(node_get(root, "a")->comment);
}

static void own_keys_beat_merged_ones_and_earlier_maps_beat_later(void **state)
{
    const Node *root = yaml_document(
        *state, "a: &a {p: 1, q: 1}\nb: &b {q: 2, r: 2}\nc: {p: 3, <<: [*a, *b], '<<': 4}");
    assert_yaml(*state, node_get(root, "c"), "{p: 3, q: 1, r: 2, '<<': 4}");
}

static void each_mistake_is_named_with_its_line(void **state)
{
    static const char *const CASES[][2] = {
        {"apiVersion: v1\nmetadata: {}\napiVersion: v1\n", "put a line of --- between"},
        {"a: 1\nb: 2\na: 3\n", ":3: error: duplicate key \"a\" on lines 1 and 3"},
        {"a: &x\n  b: *x\n", ":2: error: the alias *x is inside its own anchor"},
        {"a: &x 1\n---\nb: *x\n", ":3: error: the alias *x has no anchor"},
        {"a:\n\tb: 1\n", ":2: error: this line is indented with a tab"},
        {"a: 1\nb: \"open\nc: 2\n", ":2: error: not valid YAML"},
        {"a: 1\n# caf\xE9 \n", ":2: error: this line is not UTF-8"},
        {"a: \"\\0\"\n", ":1: error: this text holds a NUL"},
        {"a:\xC2\xA0x\nb: 1\n", ":1: error: this line has a no-break space"},
        {"a:\n\xC2\xA0\xC2\xA0z: 1\n", ":2: error: this line has a no-break space"},
        {"```yaml\na: 1\n```\n", ":1: error: this is a Markdown fence"},
        {"// note\n{\n \"a\": 1\n}\n", ":1: error: neither JSON nor YAML has // comments"},
        {"a: 1\n<<<<<<< HEAD\nb: 1\n=======\n", ":2: error: this is a merge conflict marker"},
        {"<<: 3\n", ":1: error: << merges maps"},
        {"{{- if .Values.on }}\nkind: A\n{{- end }}\n", ":1: error: this is an unrendered Helm"},
        {"a: 1\nb: {{ .Values.b }}\n", ":2: error: this is an unrendered Helm"},
        {"a:\n  b: 1\n  {{- with .x }}\n  c: 2\n", ":3: error: this is an unrendered Helm"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_contains(refusal(*state, CASES[i][0]), CASES[i][1]);
}

static void braces_in_strings_and_comments_are_plain_yaml(void **state)
{
    const char *text = "a: '{{ x }}' # {{ y }}\nb: |\n  {{ z }}\n";
    assert_yaml(*state, yaml_document(*state, text), "{a: '{{ x }}', b: \"{{ z }}\\n\"}");
    assert_lacks(refusal(*state, "a: '{{ x }}' # {{ y }}\n b: 1\n"), "Helm");
}

static void json_may_have_tabs_surrogates_and_several_objects(void **state)
{
    const char *text =
        "\t{\n\t\"a\":\t\"\\ud83d\\ude00\\/\\\\\",\n\t\"b\":[1e2,null]\n}\n{\"c\":1}\n";
    Documents documents = {0};
    assert_true(document_read_bytes(*state, "a.json", text, strlen(text), &documents));
    assert_int_equal(documents.count, 2);
    assert_yaml(*state, documents.items[0], "{a: '😀/\\', b: [100, ~]}");
    assert_int_equal(documents.items[1]->origin.line, 5);
}

static bool read_saved(Context *ctx, const char *bytes, size_t length, Documents *documents)
{
    FILE *file = fopen("a.yaml", "wb");
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    fclose(file);
    return document_read_file(ctx, "a.yaml", NOWHERE, documents);
}

static void utf_16_reads_in_either_order_with_or_without_a_mark(void **state)
{
    static const char LITTLE[] = "\xFF\xFEk\0:\0 \0\xE9\0", BIG[] = "\xFE\xFF\0k\0:\0 \0\xE9";
    Documents documents = {0};
    for (size_t skip = 0; skip <= 2; skip += 2) {
        assert_true(read_saved(*state, LITTLE + skip, 10 - skip, &documents));
        assert_true(read_saved(*state, BIG + skip, 10 - skip, &documents));
    }
    assert_int_equal(documents.count, 4);
    for (size_t i = 0; i < documents.count; i++)
        assert_yaml(*state, documents.items[i], "k: é");
    assert_false(read_saved(*state, LITTLE, 9, &documents));
}

static const char *nested(Context *ctx, size_t depth)
{
    char *text = arena_alloc(&ctx->arena, 2 * depth + 1, 1);
    memset(text, '[', depth);
    memset(text + depth, ']', depth);
    return text;
}

static void the_limits_are_refused_by_name(void **state)
{
    Context *ctx = *state;
    assert_non_null(yaml_document(ctx, nested(ctx, MOST_YAML_DEPTH)));
    assert_contains(refusal(ctx, nested(ctx, MOST_YAML_DEPTH + 1)), "64 levels");
    assert_contains(refusal(ctx, arena_printf(&ctx->arena, "- &a %s\n- [*a]", nested(ctx, 63))),
                    "64 levels");

    const char *bomb = "- &a0 [x, x]\n";
    for (int i = 0; i < 40; i++)
        bomb = arena_printf(&ctx->arena, "%s- &a%d [*a%d, *a%d]\n", bomb, i + 1, i, i);
    assert_contains(refusal(ctx, bomb), "1000000 nodes");

    write_file("huge.yaml", "");
    assert_int_equal(truncate("huge.yaml", MOST_YAML_BYTES + 1), 0);
    assert_false(document_read_file(ctx, "huge.yaml", NOWHERE, &(Documents){0}));
    assert_contains(diagnostics_text(ctx), "64 MB");
}

static void an_option_is_a_scalar_unless_it_opens_a_bracket_or_a_quote(void **state)
{
    Origin origin = {"--set", 0};
    assert_yaml(*state, document_read_value(*state, "*: #1", origin), "'*: #1'");
    assert_true(node_is(document_read_value(*state, "", origin), NODE_NULL));
    const Node *value = document_read_value(*state, "[{a: 1}]", origin);
    assert_int_equal(node_at(value, "[0].a")->origin.line, 0);
    assert_null(document_read_value(*state, "[1", origin));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(plain_scalars_are_typed_as_yaml_1_1),
        TEST(nodes_know_their_line_and_trailing_comment),
        TEST(own_keys_beat_merged_ones_and_earlier_maps_beat_later),
        TEST(each_mistake_is_named_with_its_line),
        TEST(braces_in_strings_and_comments_are_plain_yaml),
        TEST(json_may_have_tabs_surrogates_and_several_objects),
        TEST(utf_16_reads_in_either_order_with_or_without_a_mark),
        TEST(the_limits_are_refused_by_name),
        TEST(an_option_is_a_scalar_unless_it_opens_a_bracket_or_a_quote),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
