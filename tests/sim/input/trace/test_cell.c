#include "sim/input/trace/cell.h"
#include "sim/input/trace/dates.h"
#include "tests/support/testing.h"

#include <stdio.h>
#include <stdlib.h>

static void reads_numbers_as_dashboards_write_them(void **state)
{
    static const struct {
        const char *text;
        double value;
    } CASES[] = {
        {"1.2 K req/s", 1200}, {"512 MiB", 536870912},
        {"18.3 kb/s", 18300},  {"45%", 45},
        {"5317m", 5.317},      {"2Gi", 2147483648},
        {"3.5 Mil", 3.5e6},    {"250 ms", 0.25},
        {"2 min", 120},        {"0 B", 0},
        {"12,5", 12.5},        {"1.234,5", 1234.5},
        {"1,234.5", 1234.5},   {"1,234,567", 1234567},
        {"1 234,5", 1234.5},   {"1'234.5", 1234.5},
        {"1,23,456", 123456},  {"1,500E+03", 1500},
        {"\u22122", -2},       {".5", 0.5},
    };
    (void)state;
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_near(cell_read(CASES[i].text, MARK_UNKNOWN).value, CASES[i].value, 1e-9);
}

static void tells_text_from_missing_values(void **state)
{
    static const char *const TEXT[] = {"12abc", "about 5", "1,2,3", "1.2.3", "12 34",  "0x10",
                                       "1e",    "1e999",   ".",     "5-",    "#DIV/0!"};
    static const char *const MISSING[] = {"", "null", "undefined", "N/A", "NaN", "+Inf", "-"};
    (void)state;
    for (size_t i = 0; i < LENGTH(TEXT); i++)
        assert_int_equal(cell_read(TEXT[i], MARK_POINT).kind, CELL_TEXT);
    for (size_t i = 0; i < LENGTH(MISSING); i++)
        assert_int_equal(cell_read(MISSING[i], MARK_POINT).kind, CELL_MISSING);
}

static void rounds_exactly_as_strtod_does(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < 100000; i++) {
        char text[64];
        double number = (double)random_between(&seed, 1, INT64_C(1) << 53) /
                        (double)random_between(&seed, 1, INT64_C(1) << (i % 60));
        snprintf(text, sizeof text, "%.*g", 12 + i % 10, number);
        assert_true(cell_read(text, MARK_POINT).value == strtod(text, NULL));
    }
    /* Just past the middle between two doubles, and rounded onto it by a wider division. */
    assert_true(cell_read("9007199254740993.001", MARK_POINT).value == 9007199254740994.0);
}

static void reads_dates_in_their_usual_spellings(void **state)
{
    static const char *const SAME[] = {
        "28/01/2021 17:00",
        "1/28/2021 5:00:00 PM",
        "28.01.2021 17:00:00",
        "2021/01/28 17:00",
        "28 Jan 2021 17:00",
        "January 28, 2021, 5:00 pm",
        "28-Jan-21 17:00",
        "20210128T170000Z",
        "202101281700",
        "Thu, 28 Jan 2021 17:00:00 GMT",
        "28/Jan/2021:18:00:00 +0100",
        "Thu Jan 28 17:00:00 UTC 2021",
        "Jan 28, 2021 @ 17:00:00.000",
    };
    static const char *const WRONG[] = {"31/02/2021", "13/13/2021", "1.2.3",
                                        "10 20 30",   "24-01-15",   "1611853200"};
    (void)state;
    SpelledDate date;
    for (size_t i = 0; i < LENGTH(SAME); i++) {
        assert_true(date_read(SAME[i], ORDER_UNKNOWN, &date));
        assert_near(date.time.seconds, 1611853200, 0);
    }
    for (size_t i = 0; i < LENGTH(WRONG); i++)
        assert_false(date_read(WRONG[i], ORDER_UNKNOWN, &date));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(reads_numbers_as_dashboards_write_them),
        TEST(tells_text_from_missing_values),
        TEST(rounds_exactly_as_strtod_does),
        TEST(reads_dates_in_their_usual_spellings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
