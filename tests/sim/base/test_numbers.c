#include "sim/base/duration.h"
#include "sim/base/format.h"
#include "sim/base/quantity.h"
#include "tests/support/testing.h"

static void quantities_are_exact_and_round_up_to_thousandths(void **state)
{
    static const struct {
        const char *text;
        Milli value;
    } CASES[] = {
        {"250m", 250},      {"0.1", 100},      {".5", 500},   {"1.5Gi", 1610612736000},
        {"2e3", 2000000},   {"1E", INT64_MAX}, {"500u", 1},   {"1n", 1},
        {"-1.0001", -1001}, {"0e999", 0},      {"1e-999", 1}, {"4.35", 4350},
    };
    static const char *const WRONG[] = {"", "m", "1K", "1MB", "1 m", "1e", "1.2.3", "0x10", "nan"};
    (void)state;
    Milli value;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        assert_true(quantity_parse(CASES[i].text, &value));
        assert_int_equal(value, CASES[i].value);
    }
    for (size_t i = 0; i < LENGTH(WRONG); i++)
        assert_false(quantity_parse(WRONG[i], &value));
}

static void quantities_and_durations_read_back_as_written(void **state)
{
    Context *ctx = *state;
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        int64_t value = random_between(&seed, 0, 2000) << random_between(&seed, 0, 20), read;
        assert_true(quantity_parse(quantity_format(&ctx->arena, value * 125), &read));
        assert_int_equal(read, value * 125);
        assert_true(duration_parse(duration_format(&ctx->arena, value), &read));
        assert_int_equal(read, value);
    }
    assert_string_equal(quantity_format(&ctx->arena, INT64_C(536870912000)), "512Mi");
    assert_string_equal(duration_format(&ctx->arena, 90), "1m30s");
}

static void durations_take_units_and_whole_seconds(void **state)
{
    static const char *const WRONG[] = {"", "s", "-5s", "1.5s", "80ms", "5x", "1h30", "1e99d"};
    (void)state;
    Seconds seconds;
    double exact;
    assert_true(duration_parse("1h30m", &seconds) && seconds == 5400);
    assert_true(duration_parse("1.5d", &seconds) && seconds == 129600);
    assert_true(duration_parse("300", &seconds) && seconds == 300);
    assert_true(duration_parse_exact("80ms", &exact));
    assert_near(exact, 0.08, 1e-15);
    for (size_t i = 0; i < LENGTH(WRONG); i++)
        assert_false(duration_parse(WRONG[i], &seconds));
}

static void a_share_is_a_fraction_or_a_percentage(void **state)
{
    (void)state;
    double share;
    assert_true(share_parse("60%", &share) && share == 0.6);
    assert_true(share_parse("0.6", &share) && share == 0.6);
    assert_false(share_parse("%", &share) || share_parse("inf", &share) ||
                 number_parse("0x1", &share));
}

static void figures_are_rounded_for_reading(void **state)
{
    Arena *arena = &((Context *)*state)->arena;
    assert_string_equal(format_number(arena, -1234567.8), "-1,234,568");
    assert_string_equal(format_number(arena, 12.345), "12.3");
    assert_string_equal(format_percent(arena, 0.00123), "0.123%");
    assert_string_equal(format_time_span(arena, 750), "12m 30s");
    assert_string_equal(format_time_span(arena, 2 * HOUR - 10), "2h");
    assert_string_equal(format_time_span(arena, 0.08), "80ms");
    assert_string_equal(format_count(arena, 1, "pod"), "1 pod");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(quantities_are_exact_and_round_up_to_thousandths),
        TEST(quantities_and_durations_read_back_as_written),
        TEST(durations_take_units_and_whole_seconds),
        TEST(a_share_is_a_fraction_or_a_percentage),
        TEST(figures_are_rounded_for_reading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
