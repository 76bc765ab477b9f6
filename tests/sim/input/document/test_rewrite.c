#include "sim/input/document/edit.h"
#include "sim/input/document/rewrite.h"
#include "tests/support/documents.h"

typedef struct {
    const char *text, *path, *value, *expected;
} Case;

static void check_cases(Context *ctx, const Case *cases, size_t count)
{
    for (const Case *c = cases; c < cases + count; c++) {
        const Node *wanted = node_with(ctx, yaml_document(ctx, c->text), c->path,
                                       document_read_value(ctx, c->value, NOWHERE));
        const char *text = document_rewrite_one(ctx, c->text, wanted);
        assert_string_equal(text ? text : "(nothing)", c->expected);
    }
}

static void a_changed_value_keeps_what_is_around_it(void **state)
{
    static const Case CASES[] = {
        {"# é😀\na:   1   # why\n\nb: y\n", "a", "25", "# é😀\na:   25   # why\n\nb: y\n"},
        {"a: {b: 1, c: [2,3]}", "a.c[1]", "4", "a: {b: 1, c: [2,4]}"},
        {"a: '5'\nb: \"5\"\n", "a", "'6'", "a: '6'\nb: \"5\"\n"},
        {"a: '5'\nb: \"5\"\n", "b", "x", "a: '5'\nb: \"x\"\n"},
        {"a:\nb: 1\n", "a", "2", "a: 2\nb: 1\n"},
        {"a: [x]\n", "a[0]", "'y, z'", "a: [\"y, z\"]\n"},
        {"a: ${LOW:=2}\n", "a", "4", "a: ${LOW:=4}\n"},
        {"a: \"${CPU:-200}m\"\n", "a", "350m", "a: \"${CPU:-350}m\"\n"},
        {"a: |\n  x: 1\n\nb: 2\n", "a", "\"x: 2\\n\"", "a: |\n  x: 2\n\nb: 2\n"},
        {"\xEF\xBB\xBF"
         "a: 1\r\nb: 2\r\n",
         "b", "3",
         "\xEF\xBB\xBF"
         "a: 1\r\nb: 3\r\n"},
    };
    check_cases(*state, CASES, LENGTH(CASES));
}

static void what_is_added_or_removed_follows_the_style_of_its_place(void **state)
{
    static const Case CASES[] = {
        {"a:\n    b: 1  # one\n# next\nc: 2\n", "a.d.e", "3",
         "a:\n    b: 1  # one\n    d:\n      e: 3\n# next\nc: 2\n"},
        {"a: 1\r\n", "b.c", "2", "a: 1\r\nb:\r\n  c: 2\r\n"},
        {"a: {}  # none\nb: 1", "a.c", "2", "a:  # none\n  c: 2\nb: 1"},
        {"a: {b: 1}\n", "a.c", "[2]", "a: {b: 1, c: [2]}\n"},
        {"a:\n- b: 1\nc: 2\n", "a[1]", "{b: 2, d: 3}", "a:\n- b: 1\n- b: 2\n  d: 3\nc: 2\n"},
        {"a:\n  - 1\n  - 2  # two\nc: 2\n", "a[1]", "", "a:\n  - 1\nc: 2\n"},
        {"a: 1\nb:\n  c: 2\nd: 3\n", "b", "", "a: 1\nd: 3\n"},
        {"a: 1\nd: 3\n", "a", "", "d: 3\n"},
        {"a:\n- b: 1\n  c: 2\n", "a[0].b", "", "a:\n- c: 2\n"},
        {"a: {b: 1,  c: 2}\n", "a.b", "", "a: {c: 2}\n"},
        {"a: {b: 1,  c: 2}\n", "a", "{d: 3}", "a: {d: 3}\n"},
        {"{\n \"a\": [1,2],\n \"b\": 2,\n \"c\": 3\n}", "c", "", "{\n \"a\": [1,2],\n \"b\": 2\n}"},
        {"k: {\n a: [1,2],\n b: 2,\n c: 3\n }", "k", "{a: [1, 2], d: 4}",
         "k: {\n a: [1,2],\n d: 4\n }"},
        {"a:\n- 1\nb: 2\n", "a", "[]", "a: []\nb: 2\n"},
        {"{\n\t\"a\": 1\n}\n", "b", "{c: x}", "{\n\t\"a\": 1,\n\t\"b\": {\"c\": \"x\"}\n}\n"},
    };
    check_cases(*state, CASES, LENGTH(CASES));
}

static void a_change_reaches_nothing_else_that_shares_an_anchor(void **state)
{
    static const Case CASES[] = {
        {"_t: &t {a: 1}\nb:\n  <<: *t\n", "b.a", "2", "_t: &t {a: 1}\nb:\n  <<: *t\n  a: 2\n"},
        {"a: &n 1\nb: *n\n", "a", "2", "a: &n 2\nb: 1\n"},
        {"a: &n 1\nb: *n\n", "b", "2", "a: &n 1\nb: 2\n"},
        {"a: &t\n  c: 1\nb: {<<: *t, d: 3}\n", "a.c", "2",
         "a: &t\n  c: 2\nb: {<<: *t, d: 3, c: 1}\n"},
        {"a: &t\n  c: 1\nb:\n  <<: *t\n", "a.d", "2", "a: &t\n  c: 1\n  d: 2\nb:\n  c: 1\n"},
    };
    check_cases(*state, CASES, LENGTH(CASES));
}

static void an_alias_stays_when_it_is_to_change_with_its_anchor(void **state)
{
    assert_string_equal(document_rewrite_one(*state, "a: &t {c: 1}\nb: *t\nd: {<<: *t}\n",
                                             yaml_document(*state, "{a: &t {c: 2}, b: *t, d: *t}")),
                        "a: &t {c: 2}\nb: *t\nd: {<<: *t}\n");
}

static void other_documents_and_empty_ones_stay(void **state)
{
    const Node *wanted[] = {yaml_document(*state, "a: 1"), yaml_document(*state, "a: 3")};
    assert_string_equal(document_rewrite(*state, "---\n# none\n---\na: 1\n...\n--- {a: 2}\n",
                                         (Documents){wanted, 2}),
                        "---\n# none\n---\na: 1\n...\n--- {a: 3}\n");
    assert_string_equal(document_rewrite_one(*state, "# none", wanted[0]), "# none\na: 1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_changed_value_keeps_what_is_around_it),
        TEST(what_is_added_or_removed_follows_the_style_of_its_place),
        TEST(a_change_reaches_nothing_else_that_shares_an_anchor),
        TEST(an_alias_stays_when_it_is_to_change_with_its_anchor),
        TEST(other_documents_and_empty_ones_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
