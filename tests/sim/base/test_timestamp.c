#include "sim/base/timestamp.h"
#include "sim/base/zone.h"
#include "tests/support/testing.h"

#include <stdlib.h>
#include <time.h>

static void agrees_with_the_c_library_on_the_calendar(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        time_t moment = random_between(&seed, -30610224000, 253402300799); /* years 1000 to 9999 */
        char expected[TIMESTAMP_SIZE], text[TIMESTAMP_SIZE];
        strftime(expected, sizeof expected, "%Y-%m-%dT%H:%M:%SZ", gmtime(&moment));
        timestamp_format(moment, text);
        assert_string_equal(text, expected);
        double read;
        assert_true(timestamp_parse(expected, &read));
        assert_near(read, (double)moment, 0);
    }
}

static void reads_offsets_and_fractions(void **state)
{
    static const char *const SAME[] = {
        "2023-11-14T22:13:20.5Z",          "2023-11-14 22:13:20,500",
        "2023-11-15T03:43:20.5+05:30",     "2023-11-14T17:13:20.5-0500",
        "2023-11-14T23:13:20.5+01",        "2023-11-14 22:13:20.5 UTC",
        "2023-11-14 23:13:20.5 +0100 CET",
    };
    (void)state;
    for (size_t i = 0; i < LENGTH(SAME); i++) {
        double read;
        assert_true(timestamp_parse(SAME[i], &read));
        assert_near(read, 1700000000.5, 0);
    }
}

static void refuses_what_is_no_moment(void **state)
{
    static const char *const WRONG[] = {
        "",
        "2023",
        "2023-02-29",
        "1900-02-29",
        "2023-13-01",
        "2023-01-01T",
        "2023-01-01T25:00",
        "2023-01-01T10:60",
        "2023-01-01T10:00+1",
        "2023-01-01 10:00 PST",
        "2023-01-01x",
    };
    (void)state;
    for (size_t i = 0; i < LENGTH(WRONG); i++)
        assert_false(timestamp_parse(WRONG[i], &(double){0}));
}

/* The years after 2037 come from the rule at the end of a zone's file. */
static void zones_agree_with_the_c_library(void **state)
{
    static const char *const NAMES[] = {"Europe/Berlin", "America/New_York",
                                        "Asia/Kolkata",  "Australia/Lord_Howe",
                                        "Europe/Dublin", "America/Santiago"};
    uint64_t seed = 2;
    for (size_t i = 0; i < LENGTH(NAMES); i++) {
        const Zone *zone = zone_load(*state, NAMES[i], NOWHERE);
        assert_non_null(zone);
        setenv("TZ", NAMES[i], 1);
        for (int trial = 0; trial < 500; trial++) {
            time_t moment = random_between(&seed, 0, 4102444800);
            Seconds change = zone_next_change(zone, moment);
            time_t moments[] = {moment, change == NEVER ? 0 : change - 1,
                                change == NEVER ? 0 : change};
            for (size_t j = 0; j < LENGTH(moments); j++)
                assert_int_equal(zone_offset(zone, moments[j]), localtime(&moments[j])->tm_gmtoff);
        }
    }
    unsetenv("TZ");
}

static void spring_skips_an_hour_and_autumn_repeats_one(void **state)
{
    const Zone *zone = zone_load(*state, "Europe/Berlin", NOWHERE);
    Seconds spring = date_midnight((Date){2026, 3, 29}),
            autumn = date_midnight((Date){2026, 10, 25});
    Seconds half_past_two = 150 * (Seconds)MINUTE, instants[2];
    assert_int_equal(zone_instants(zone, spring + half_past_two, instants), 0);
    assert_int_equal(zone_instants(zone, autumn + half_past_two, instants), 2);
    assert_int_equal(instants[0], autumn + HOUR / 2);
    assert_int_equal(instants[1], autumn + HOUR + HOUR / 2);
}

static void a_zone_is_a_name_or_an_offset(void **state)
{
    Context *ctx = *state;
    assert_int_equal(zone_offset(zone_load(ctx, "+05:30", NOWHERE), 0), 19800);
    assert_int_equal(zone_offset(zone_load(ctx, "UTC", NOWHERE), 0), 0);
    assert_null(zone_load(ctx, "Europe/Atlantis", NOWHERE));
    assert_null(zone_load(ctx, "Europe", NOWHERE));
    assert_contains(diagnostics_text(ctx), "unknown time zone \"Europe/Atlantis\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(agrees_with_the_c_library_on_the_calendar),
        TEST(reads_offsets_and_fractions),
        TEST(refuses_what_is_no_moment),
        TEST(zones_agree_with_the_c_library),
        TEST(spring_skips_an_hour_and_autumn_repeats_one),
        TEST(a_zone_is_a_name_or_an_offset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
