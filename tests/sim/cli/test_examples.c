/* Every folder of scenarios/. */
#include "tests/support/program.h"

static void every_example_meets_its_expectations(void **state)
{
    Context *ctx = *state;
    Words folders = paths_matching(ctx, source_path(ctx, "scenarios/*/"));
    assert_true(folders.count >= 2);
    for (size_t i = 0; i < folders.count; i++) {
        Outcome outcome = shell(ctx, "hpasim run '%sscenario.yaml' --json", folders.items[i]);
        assert_status(outcome, 0);
        assert_contains(outcome.out, "\"met\": true");
    }
}

/* Without -o nothing observes the run, so it skips syncs: here with nodes, deploys and KEDA too. */
static void every_example_scores_the_same_when_syncs_are_skipped(void **state)
{
    Context *ctx = *state;
    Words paths = paths_matching(ctx, source_path(ctx, "scenarios/*/scenario.yaml"));
    for (size_t i = 0; i < paths.count; i++)
        assert_string_equal(
            shell_ok(ctx, "hpasim run '%s' --json", paths.items[i]).out,
            shell_ok(ctx, "hpasim run '%s' --json --no-charts -o out", paths.items[i]).out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_example_meets_its_expectations),
        TEST(every_example_scores_the_same_when_syncs_are_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
