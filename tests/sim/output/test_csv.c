#include "sim/output/csv.h"
#include "tests/support/testing.h"

#include <math.h>

static void text_stays_text_in_a_spreadsheet(void **state)
{
    static const char *const CELLS[] = {"web", "a,b", "say \"hi\"", "=SUM(1)", " @x", "-5", "a\nb"};
    CsvWriter csv = {.file = fopen("t.csv", "w")};
    for (size_t i = 0; i < LENGTH(CELLS); i++)
        csv_put_text(&csv, CELLS[i]);
    csv_end_row(&csv);
    fclose(csv.file);
    assert_string_equal(
        read_file(*state, "t.csv"),
        "web,\"a,b\",\"say \"\"hi\"\"\",\"'=SUM(1)\",\"' @x\",\"-5\",\"a\uFFFDb\"\n");
}

static void numbers_keep_six_digits_and_drop_trailing_zeros(void **state)
{
    static const double CELLS[] = {0,         12,   0.5,  1.0 / 3, 0.0123456789,
                                   0.9999999, 1e-7, -2.5, NAN,     3e15};
    CsvWriter csv = {.file = fopen("t.csv", "w")};
    for (size_t i = 0; i < LENGTH(CELLS); i++)
        csv_put_number(&csv, CELLS[i]);
    csv_put_count(&csv, NO_COUNT);
    csv_put_integer(&csv, -40);
    csv_end_row(&csv);
    fclose(csv.file);
    assert_string_equal(read_file(*state, "t.csv"),
                        "0,12,0.5,0.333333,0.01234568,1,1e-07,-2.5,,3e+15,,-40\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(text_stays_text_in_a_spreadsheet),
        TEST(numbers_keep_six_digits_and_drop_trailing_zeros),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
