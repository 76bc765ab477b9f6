#include "sim/input/kubernetes/canonical.h"
#include "tests/support/documents.h"

static void a_quantity_is_stored_with_whole_digits_and_the_largest_suffix(void **state)
{
    static const char *const CASES[][2] = {
        {"0.1", "100m"},    {"1000", "1k"},
        {"1500", "1500"},   {"'1.5k'", "1500"},
        {"2048Ki", "2Mi"},  {"0.5Ki", "512"},
        {"'12e2'", "1200"}, {"'1.5e-3'", "1500e-6"},
        {"0.1n", "1n"},     {"-0.05", "-50m"},
        {"0m", "0"},        {"1048576", "1048576"},
        {"5E", "5E"},       {"9007199254740993", "9007199254740993"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_string_equal(canonical_quantity(&ctx->arena, yaml_document(ctx, CASES[i][0])),
                            CASES[i][1]);
    assert_null(canonical_quantity(&ctx->arena, yaml_document(ctx, "5%")));
    assert_null(canonical_quantity(&ctx->arena, yaml_document(ctx, ".inf")));
}

static void the_float_is_a_product_and_not_the_nearest_double(void **state)
{
    (void)state;
    assert_true(canonical_approximate("9m") == 9 * 0.001 && 9 * 0.001 != 0.009);
    assert_true(canonical_approximate("2k") == 2000 && canonical_approximate("1Ki") == 1024);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_quantity_is_stored_with_whole_digits_and_the_largest_suffix),
        TEST(the_float_is_a_product_and_not_the_nearest_double),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
