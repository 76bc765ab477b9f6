/* `hpasim run` against what the real cluster autoscaler did. */
#include "tests/support/program.h"
#include "tests/support/table.h"

static void every_recording_gives_an_equal_nodes_csv(void **state)
{
    Context *ctx = *state;
    Words cases = paths_matching(ctx, source_path(ctx, "tests/recordings/cluster-autoscaler/*/"));
    assert_true(cases.count >= 16);
    for (size_t i = 0; i < cases.count; i++) {
        const char *folder = cases.items[i];
        assert_status(shell(ctx, "hpasim run '%s/scenario.yaml' --no-charts -o out", folder), 0);
        Table actual = table_read(ctx, "out/nodes.csv", ',');
        Table expected = table_read(ctx, arena_printf(&ctx->arena, "%s/expected.csv", folder), ',');
        assert_table_matches(&actual, &expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(every_recording_gives_an_equal_nodes_csv)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
