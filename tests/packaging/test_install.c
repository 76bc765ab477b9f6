#include "tests/support/program.h"

static void install(Context *ctx)
{
    assert_status(shell(ctx, "cmake --install '%s' --prefix \"$PWD/prefix\"", HPASIM_BINARY_DIR),
                  0);
}

static void the_package_runs_its_own_example_in_an_empty_folder(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "gnuplot");
    require_program(ctx, "dpkg-deb");
    assert_status(
        shell(ctx,
              "cpack --config '%s/CPackConfig.cmake' -D CPACK_DEBIAN_PACKAGE_SHLIBDEPS=OFF "
              "&& dpkg-deb --extract hpasim_*.deb root && mkdir empty && cd empty && "
              "../root/usr/bin/kubectl-hpasim run "
              "../root/usr/share/hpasim/scenarios/one-pod-per-minute/scenario.yaml -o out",
              HPASIM_BINARY_DIR),
        0);
    assert_contains(read_file(ctx, "empty/out/timeline.svg"), "<svg");
    assert_contains(read_file(ctx, "empty/out/report.html"), "dygraphs-licence");
    assert_contains(read_file(ctx, "root/usr/share/hpasim/scenario.schema.json"), "workloads");
    assert_contains(read_file(ctx, "root/usr/share/man/man1/hpasim.1"),
                    "\\-\\-recorded\\-replicas");
}

/* kubectl hands over to a plugin without asking a cluster anything. */
static void the_installed_program_is_a_kubectl_plugin(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "kubectl");
    install(ctx);
    Outcome outcome =
        shell(ctx, "KUBECONFIG=none PATH=\"$PWD/prefix/bin:$PATH\" kubectl hpasim "
                   "validate prefix/share/hpasim/scenarios/first-week/web.yaml --json");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "\"findings\"");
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
        TEST(the_package_runs_its_own_example_in_an_empty_folder),
        TEST(the_installed_program_is_a_kubectl_plugin),
        TEST(bash_completes_commands_and_their_options),
        TEST(zsh_is_offered_each_commands_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
