#include "sim/input/document/field.h"
#include "tests/support/documents.h"

static void values_are_read_quoted_or_plain_and_absent_ones_keep_their_default(void **state)
{
    Context *ctx = *state;
    const Node *map = yaml_document(ctx, "{n: '010', b: 'yes', s: 60%, q: 1.5, d: 1m30s, x: ~}");
    Count count = 0, untouched = 7;
    bool on = false;
    double share = 0;
    Milli quantity = 0;
    Seconds duration = 0;
    assert_true(field_count(ctx, map, "n", 0, 10, &count) && field_bool(ctx, map, "b", &on) &&
                field_share(ctx, map, "s", &share) && field_quantity(ctx, map, "q", &quantity) &&
                field_duration(ctx, map, "d", &duration) &&
                field_count(ctx, map, "x", 0, 10, &untouched));
    assert_true(count == 10 && on && share == 0.6 && quantity == 1500 && duration == 90);
    assert_int_equal(untouched, 7);
}

static void a_wrong_value_is_reported_with_its_line_and_what_is_wanted(void **state)
{
    static const char *const KNOWN[] = {"half", "minus", "list", "gaps"};
    static const char *const GAPS[] = {"hold", "zero"};
    Context *ctx = *state;
    const Node *map = yaml_document(ctx, "half: 1.5\nminus: -1\nlist: [a]\ngaps: hodl\nlsit: 1");
    assert_false(field_count(ctx, map, "half", 1, 9, &(Count){0}));
    assert_false(field_number(ctx, map, "minus", &(double){0}));
    assert_false(field_text(ctx, map, "list", &(const char *){NULL}));
    assert_false(field_choice(ctx, map, "gaps", GAPS, LENGTH(GAPS), &(int){0}));
    assert_false(field_check_keys(ctx, map, "pod", KNOWN, LENGTH(KNOWN)));
    assert_string_equal(
        diagnostics_text(ctx),
        "test.yaml:1: error: half is 1.5; give a whole number from 1 to 9\n"
        "test.yaml:2: error: minus is -1; give a number, 0 or more\n"
        "test.yaml:3: error: list is a list; give one value\n"
        "test.yaml:4: error: gaps is \"hodl\"; did you mean \"hold\"?\n"
        "test.yaml:5: error: unknown key \"lsit\" in pod; did you mean \"list\"?\n");
}

static void a_path_is_relative_to_its_file_but_not_to_an_option(void **state)
{
    Arena *arena = &((Context *)*state)->arena;
    Origin file = {"a/b.yaml", 3}, option = {"--set trace=x/y", 0};
    assert_string_equal(field_path(arena, node_string(arena, file, "c.csv")), "a/c.csv");
    assert_string_equal(field_path(arena, node_string(arena, file, "/c.csv")), "/c.csv");
    assert_string_equal(field_path(arena, node_string(arena, option, "x/y")), "x/y");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(values_are_read_quoted_or_plain_and_absent_ones_keep_their_default),
        TEST(a_wrong_value_is_reported_with_its_line_and_what_is_wanted),
        TEST(a_path_is_relative_to_its_file_but_not_to_an_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
