/* What the command line does alike for every command: help, and the reading of options. */
#include "sim/cli/commands.h"
#include "tests/support/samples.h"

#define FILES "web.yaml load.csv --capacity 100 "
#define RUN "hpasim run " FILES

static void help_has_examples_for_every_command(void **state)
{
    Context *ctx = *state;
    assert_contains(shell(ctx, "hpasim --version").out, "hpasim " HPASIM_VERSION);
    assert_contains(shell(ctx, "hpasim --help").out, "Examples");
    assert_contains(shell(ctx, "hpasim help run").out, "--capacity");
    assert_status(shell(ctx, "hpasim"), 2);
    assert_refused(ctx, "hpasim rum", "did you mean \"run\"");
    for (const Command *const *command = COMMANDS; *command; command++) {
        Outcome outcome = shell(ctx, "hpasim %s --help", (*command)->name);
        assert_status(outcome, 0);
        assert_contains((*command)->examples,
                        arena_printf(&ctx->arena, "hpasim %s", (*command)->name));
    }
}

static void a_repeated_option_adds_or_is_refused(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    assert_refused(ctx, RUN "--capacity 5", "--capacity is given twice");
    assert_refused(ctx, RUN "-o a --output b", "--output is given twice");
    assert_status(shell(ctx, RUN "--capacity 100 --json --json"), 0);
    Table timeline = timeline_of(ctx, FILES "--set minReplicas=7 --set maxReplicas=9");
    assert_near(timeline_at(&timeline, 0, "replicas"), 7, 0);
    assert_near(timeline_at(&timeline, 1185, "replicas"), 9, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(help_has_examples_for_every_command),
        TEST(a_repeated_option_adds_or_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
