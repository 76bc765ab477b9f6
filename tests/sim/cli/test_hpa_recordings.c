/* What the real HPA controller decided, row for row. */
#include "tests/support/program.h"
#include "tests/support/table.h"

static void every_row_of_every_recording_is_equal(void **state)
{
    Context *ctx = *state;
    Words cases = paths_matching(ctx, source_path(ctx, "tests/recordings/hpa/*/"));
    assert_true(cases.count >= 120);
    for (size_t i = 0; i < cases.count; i++) {
        const char *folder = cases.items[i];
        assert_status(shell(ctx, "hpasim run '%sscenario.yaml' --no-charts -o out", folder), 0);
        Table expected = table_read(ctx, arena_printf(&ctx->arena, "%sexpected.csv", folder), ',');
        Table actual = table_read(ctx, "out/timeline.csv", ',');
        assert_table_matches(&actual, &expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(every_row_of_every_recording_is_equal)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
