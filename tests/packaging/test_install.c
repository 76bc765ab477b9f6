#include "tests/support/program.h"

static void install(Context *ctx)
{
    assert_status(shell(ctx, "cmake --install '%s' --prefix \"$PWD/prefix\"", HPASIM_BINARY_DIR),
                  0);
}

static void the_installed_program_runs_an_installed_example_with_charts(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "gnuplot");
    install(ctx);
    assert_status(shell(ctx,
                        "mkdir empty && cd empty && ../prefix/bin/hpasim run "
                        "../prefix/share/hpasim/scenarios/one-pod-per-minute/scenario.yaml -o out"),
                  0);
    assert_contains(read_file(ctx, "empty/out/timeline.svg"), "<svg");
    assert_contains(read_file(ctx, "prefix/share/man/man1/hpasim.1"), "\\-\\-recorded\\-replicas");
    assert_contains(read_file(ctx, "prefix/share/hpasim/scenario.schema.json"), "workloads");
}

static void bash_completes_commands_and_their_options(void **state)
{
    static const char COMPLETE[] = "bash -c '. prefix/share/bash-completion/completions/hpasim; "
                                   "COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1)); _hpasim; "
                                   "echo \"${COMPREPLY[*]}\"' _ hpasim";
    Context *ctx = *state;
    install(ctx);
    assert_string_equal(shell(ctx, "%s back", COMPLETE).out, "backtest\n");
    assert_string_equal(shell(ctx, "%s run web.yaml --capa", COMPLETE).out, "--capacity\n");
    assert_string_equal(shell(ctx, "%s fetch --capa", COMPLETE).out, "\n");
}

static void zsh_is_offered_each_commands_options(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "zsh");
    install(ctx);
    Outcome outcome =
        shell(ctx, "zsh -fc '_arguments() { print -rl -- $@ }; words=(hpasim run --); "
                   "CURRENT=3; . prefix/share/zsh/vendor-completions/_hpasim'");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "*--trace=[");
    assert_contains(outcome.out, "]:FILE:_files\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_installed_program_runs_an_installed_example_with_charts),
        TEST(bash_completes_commands_and_their_options),
        TEST(zsh_is_offered_each_commands_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
