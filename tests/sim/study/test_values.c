#include "sim/base/text.h"
#include "sim/study/values.h"
#include "tests/support/testing.h"

/* The values parted by " | ", or the diagnostics. */
static const char *spelled(Context *ctx, const char *text)
{
    Axis axis = {"key"};
    if (!axis_read(ctx, text, &axis))
        return diagnostics_text(ctx);
    const char *all = value_text(&ctx->arena, axis.values.items[0]);
    for (size_t i = 1; i < axis.values.count; i++)
        all = arena_printf(&ctx->arena, "%s | %s", all,
                           value_text(&ctx->arena, axis.values.items[i]));
    return all;
}

static void ranges_include_both_ends_in_any_unit(void **state)
{
    static const char *const CASES[][2] = {
        {"40%..60%:10%", "40% | 50% | 60%"},
        {"0.1..0.4:0.1", "0.1 | 0.2 | 0.3 | 0.4"},
        {"2..4", "2 | 3 | 4"},
        {"0..10:4", "0 | 4 | 8"},
        {"30s..2m:45s", "30s | 1m15s | 2m"},
        {"0..2m:1m", "0m | 1m | 2m"},
        {"500m..1:250m", "500m | 750m | 1"},
        {"1, 5..6, 9", "1 | 5 | 6 | 9"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_string_equal(spelled(*state, CASES[i][0]), CASES[i][1]);
}

static void commas_within_brackets_and_quotes_part_nothing(void **state)
{
    assert_string_equal(spelled(*state, "[{a: 1, b: 2}],'x,y',../z"),
                        "[{a: 1, b: 2}] | x,y | ../z");
}

static void lists_that_cannot_be_meant_are_refused(void **state)
{
    static const char *const CASES[][2] = {
        {"1,,2", "a value is empty"}, {"5..1", "leads nowhere"},
        {"1..5:0", "leads nowhere"},  {"0.4..0.8", "shorter than its step"},
        {"40%..5m:1", "is no range"}, {"1..1000000000", "1,000,000,000 variants"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_contains(spelled(*state, CASES[i][0]), CASES[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(ranges_include_both_ends_in_any_unit),
        TEST(commas_within_brackets_and_quotes_part_nothing),
        TEST(lists_that_cannot_be_meant_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
