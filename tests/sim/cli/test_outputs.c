/* What every command does with the files that it writes, and with those that are in their way. */
#include "tests/support/samples.h"

#define FILES "web.yaml load.csv --capacity 100 "
#define RUN "hpasim run " FILES "--no-charts "

static void assert_kept(Context *ctx, const char *command, const char *path, const char *cause)
{
    const char *before = read_file(ctx, path);
    Outcome outcome = shell(ctx, "%s", command);
    assert_status(outcome, 2);
    assert_contains(outcome.err, cause);
    assert_string_equal(read_file(ctx, path), before);
}

static void a_file_of_the_users_is_replaced_only_by_force(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    assert_kept(ctx, "hpasim validate --junit hpa.yaml web.yaml", "hpa.yaml", "--force");
    assert_kept(ctx, "hpasim trace --generate 5m -o load.csv", "load.csv", "--force");
    write_file("notes/summary.md", "MINE\n");
    assert_kept(ctx, RUN "-o notes", "notes/summary.md", "--force");
    assert_string_equal(shell(ctx, "ls -A notes").out, "summary.md\n");

    assert_status(shell(ctx, RUN "-o notes --force"), 0);
    assert_status(shell(ctx, "hpasim validate --junit hpa.yaml web.yaml --force"), 0);
    assert_status(shell(ctx, "hpasim trace --generate 5m -o load.csv --force"), 0);
}

static void an_input_is_kept_even_from_force(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    assert_kept(ctx, "hpasim trace - --step 1h -o load.csv --force <load.csv", "load.csv", "input");
    assert_kept(ctx, "hpasim validate web.yaml --junit web.yaml --force", "web.yaml", "input");
    assert_kept(ctx, "hpasim validate - --junit web.yaml --force <web.yaml", "web.yaml", "input");
}

static void an_output_is_replaced_by_its_own_kind_until_it_is_edited(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    assert_status(shell(ctx, "hpasim trace --generate 1h -o a.csv && chmod 640 a.csv && "
                             "hpasim trace --generate 2h -o a.csv"),
                  0);
    assert_string_equal(shell(ctx, "stat -c %%a a.csv; wc -l <a.csv").out, "640\n122\n");
    assert_kept(ctx, "hpasim trace load.csv -o a.csv", "a.csv", "--force");
    assert_status(shell(ctx, "cp a.csv kept.csv && " RUN "-o out && echo mine >>out/summary.md"),
                  0);
    assert_kept(ctx, "hpasim trace --generate 5m -o kept.csv", "kept.csv", "--force");
    assert_kept(ctx, RUN "-o out", "out/summary.md", "edited after hpasim wrote it");
}

static void a_link_is_written_through(void **state)
{
    assert_string_equal(shell(*state, "touch real.csv && ln -s real.csv link.csv && "
                                      "hpasim trace --generate 2m -o link.csv && test -L link.csv "
                                      "&& wc -l <real.csv")
                            .out,
                        "4\n");
}

static void a_result_folder_holds_one_run(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    require_program(ctx, "gnuplot");
    assert_status(shell(ctx, "hpasim compare " FILES "--vary setpoint=50%%,60%% --chart svg,png "
                             "-o out && cp out/tradeoff.svg out/before.svg && "
                             "mv out/compare.csv out/saved.csv && echo >out/notes.md && "
                             "cp -r out copy"),
                  0);
    assert_status(shell(ctx, RUN "-o out && " RUN "-o copy"), 0);
    const char *expected =
        "before.svg\nevents.csv\nnotes.md\nreport.html\nsaved.csv\nsummary.json\n"
        "summary.md\ntimeline.csv\n";
    assert_string_equal(shell(ctx, "ls -A out").out, expected);
    assert_string_equal(shell(ctx, "ls -A copy").out, expected);
}

static void a_report_tells_of_the_last_run_even_if_that_failed(void **state)
{
    static const char *const MISTAKES[][2] = {{"--set maxReplicas=0", "maxReplicas"},
                                              {"--no-such-option", "unknown option"}};
    Context *ctx = *state;
    write_samples(ctx);
    for (size_t i = 0; i < LENGTH(MISTAKES); i++) {
        assert_status(shell(ctx, RUN "--junit j.xml"), 0);
        assert_contains(read_file(ctx, "j.xml"), "failures=\"0\"");
        assert_status(shell(ctx, RUN "%s --junit j.xml", MISTAKES[i][0]), 2);
        assert_lacks(read_file(ctx, "j.xml"), "failures=\"0\"");
        assert_contains(read_file(ctx, "j.xml"), MISTAKES[i][1]);
    }
}

static void a_signal_leaves_nothing_behind(void **state)
{
    static const char *const SIGNALS[] = {"TERM", "HUP"};
    Context *ctx = *state;
    write_samples(ctx);
    for (size_t i = 0; i < LENGTH(SIGNALS); i++) {
        Outcome outcome =
            shell(ctx,
                  "hpasim trace --generate 1000d --step 1s -o new/deep/a.csv & "
                  "while kill -0 $! && ! test -s new/deep/.hpasim-*/0; do sleep 0.01; done; "
                  "kill -%s $!; wait $!",
                  SIGNALS[i]);
        assert_true(outcome.status > 128);
        assert_status(shell(ctx, "test ! -e new"), 0);
    }
}

static void a_folder_that_cannot_be_written_is_refused(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    assert_refused(ctx, RUN "-o load.csv/out", "cannot write results here");
    assert_status(shell(ctx, "mkdir -p out/events.csv"), 0);
    assert_refused(ctx, RUN "-o out", "in the way");
    assert_string_equal(shell(ctx, "ls -A out").out, "events.csv\n");
}

static void a_full_disk_leaves_earlier_results_whole(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    assert_status(shell(ctx, RUN "-o out && cp -r out before"), 0);
    assert_refused(ctx, "ulimit -f 8; " RUN "--set setpoint=70% -o out", "cannot write");
    assert_status(shell(ctx, "diff -r before out"), 0);
}

static void a_result_never_overwrites_the_trace(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    assert_status(shell(ctx, "cp load.csv timeline.csv"), 0);
    assert_refused(ctx, "hpasim run web.yaml --trace timeline.csv --capacity 100 -o .",
                   "overwrite");
    assert_status(shell(ctx, "cmp load.csv timeline.csv && test ! -e events.csv"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_file_of_the_users_is_replaced_only_by_force),
        TEST(an_input_is_kept_even_from_force),
        TEST(an_output_is_replaced_by_its_own_kind_until_it_is_edited),
        TEST(a_link_is_written_through),
        TEST(a_result_folder_holds_one_run),
        TEST(a_report_tells_of_the_last_run_even_if_that_failed),
        TEST(a_signal_leaves_nothing_behind),
        TEST(a_folder_that_cannot_be_written_is_refused),
        TEST(a_full_disk_leaves_earlier_results_whole),
        TEST(a_result_never_overwrites_the_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
