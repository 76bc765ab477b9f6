#include "tests/support/program.h"

#include <math.h>

#define TWO_ROWS "time,rps\n2026-01-05T10:00:00.25Z,5\n2026-01-05T10:01:00Z,7\n"

static double replayed(Context *ctx, const char *shape, const char *period, const char *figure)
{
    Outcome outcome =
        shell(ctx, "hpasim trace --generate %s | hpasim trace - %s --json", shape, period);
    assert_status(outcome, 0);
    return json_number_in(outcome.out, arena_printf(&ctx->arena, "columns.0.replayed_%s", figure));
}

static void shows_what_was_understood(void **state)
{
    Context *ctx = *state;
    write_file("load.csv", "Time;CPU %;rps\n28/01/2021 17:00;4,5;1\n28/01/2021 17:05;9;2\n");
    Outcome outcome = shell(ctx, "hpasim trace load.csv");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "separated by semicolons");
    assert_contains(outcome.out, "decimal commas");
    assert_contains(outcome.out, "day first, with no zone");
    assert_contains(outcome.out, "10m in steps of 5m, mean 6.75, peak 9");
    assert_contains(outcome.out, "needs --recorded-replicas");
    assert_contains(outcome.out, "█");
}

static void json_describes_the_files_own_samples(void **state)
{
    Context *ctx = *state;
    write_file("load.csv", TWO_ROWS);
    Outcome outcome = shell(ctx, "hpasim trace load.csv --scale 2 --json");
    assert_contains(outcome.out, "\"first\": \"2026-01-05T10:00:00.250Z\"");
    assert_near(json_number_in(outcome.out, "columns.0.mean"), 6, 0);
    assert_near(json_number_in(outcome.out, "columns.0.replayed_max"), 14, 0);
}

static void reads_compressed_traces_and_manifests(void **state)
{
    static const char *const PACKERS[][2] = {
        {"gzip", "gzip <load.csv"},
        {"gzip", "(head -2 load.csv | gzip; tail -n +3 load.csv | gzip)"},
        {"gzip", "iconv -t UTF-16 load.csv | gzip"},
        {"tar", "tar cz load.csv"},
        {"bzip2", "bzip2 <load.csv"},
        {"xz", "xz <load.csv"},
        {"zstd", "zstd <load.csv"},
        {"zip", "zip -q - load.csv"},
    };
    Context *ctx = *state;
    write_file("load.csv", "seconds,rps\n0,5\n60,7\n");
    assert_contains(shell(ctx, "gzip <load.csv | head -c 25 | hpasim trace -").err, "to its end");
    assert_contains(shell(ctx, "cp load.csv b; tar c load.csv b | hpasim trace -").err,
                    "several files, load.csv and b");
    assert_contains(shell(ctx, "mkdir xl; cp b xl/workbook.xml; tar c xl | hpasim trace -").err,
                    "save the sheet as CSV");
    assert_contains(shell(ctx, "printf 'a: 1\\na: 2' | gzip >a.gz; hpasim validate a.gz").out,
                    "a.gz:2: error: duplicate key");
    for (size_t i = 0; i < LENGTH(PACKERS); i++) {
        require_program(ctx, PACKERS[i][0]);
        assert_string_equal(shell(ctx, "%s >packed; hpasim trace packed -o -", PACKERS[i][1]).out,
                            "seconds,rps\n0,5\n60,7\n");
        assert_string_equal(shell(ctx, "cat packed | hpasim trace - -o -").out,
                            "seconds,rps\n0,5\n60,7\n");
    }
}

static void reads_standard_input_and_utf16(void **state)
{
    Context *ctx = *state;
    write_file("load.csv", TWO_ROWS);
    Outcome outcome = shell(ctx, "iconv -t UTF-16 load.csv | hpasim trace - -o -");
    assert_string_equal(outcome.out, "time,rps\n2026-01-05T10:00:00Z,5\n2026-01-05T10:01:00Z,7\n");
}

static void never_writes_over_its_input(void **state)
{
    Context *ctx = *state;
    write_file("load.csv", TWO_ROWS);
    assert_status(shell(ctx, "hpasim trace load.csv -o ./load.csv"), 2);
    assert_string_equal(read_file(ctx, "load.csv"), TWO_ROWS);
}

static void a_bad_column_is_an_error_only_if_it_is_the_load(void **state)
{
    Context *ctx = *state;
    write_file("load.csv", "time,drift,rps\n0,-1,5\n");
    Outcome outcome = shell(ctx, "hpasim trace load.csv");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "load.csv:2: warning: -1");
    assert_status(shell(ctx, "hpasim trace load.csv --column drift"), 2);
}

static void a_column_name_cannot_steer_the_terminal(void **state)
{
    write_file("load.csv", "time,\033[2Jrps\xFF\n0,5\n");
    assert_lacks(shell_ok(*state, "hpasim trace load.csv").out, "\033");
    assert_status(shell(*state, "hpasim trace load.csv --json"), 0);
}

static void synthetic_load_is_labelled_and_repeats_by_its_seed(void **state)
{
    Context *ctx = *state;
    const char *first = shell(ctx, "hpasim trace --generate 1h --seed 7").out;
    assert_contains(first,
                    "# Synthetic load, not a recording: hpasim trace --generate 1h --seed 7\n");
    assert_status(shell(ctx, "hpasim trace --generate 1h --seed 7 -o load.csv"), 0);
    assert_string_equal(read_file(ctx, "load.csv"), first);
    assert_status(shell(ctx, "hpasim trace --generate 1h | tail -n 9 | grep -qFf - load.csv"), 1);
    assert_contains(shell(ctx, "hpasim trace load.csv").out, "synthetic load, not a recording");
}

static void synthetic_load_has_the_shape_asked_for(void **state)
{
    Context *ctx = *state;
    assert_near(replayed(ctx, "1d --daily 50%", "", "mean"), 100, 0.01);
    assert_near(replayed(ctx, "1d --daily 50% --peak-at 9h", "--from 9h --to 9h1m", "max"), 150, 0);
    assert_near(replayed(ctx, "7d --step 1h --weekly 30%", "--from 5d3h --to 6d21h", "max"), 70, 0);
    assert_near(replayed(ctx, "7d --step 1h --weekly 30%", "--from 3h --to 4d21h", "mean"), 100, 0);
    assert_near(replayed(ctx, "2h --base 10 --ramp 100%", "--from 1h --to 61m", "max"), 15, 0);
    assert_near(replayed(ctx, "1h --spike 10m,6m,3", "", "mean"), 120, 1e-9);
    assert_near(replayed(ctx, "1h --spike 10m,6m,3,2m", "--to 12m", "max"), 200, 0);
    assert_near(replayed(ctx, "1d --noise 10%", "", "mean"), 100, 4 * 10 / sqrt(1440));
}

static void options_that_would_do_nothing_are_refused(void **state)
{
    static const char *const WRONG[] = {
        "",
        "load.csv --noise 5%",
        "--generate 1h --gaps zero",
        "--generate 1h load.csv",
        "--generate 1h --daily 200%",
        "--generate 1h --spike 2h,1m,3",
        "--generate 3000d --step 1s",
    };
    write_file("load.csv", TWO_ROWS);
    for (size_t i = 0; i < LENGTH(WRONG); i++)
        assert_status(shell(*state, "hpasim trace %s", WRONG[i]), 2);
}

static void oversized_files_are_refused_by_their_limit(void **state)
{
    Context *ctx = *state;
    write_file("large.json", "{\"series\":\n");
    assert_contains(shell(ctx, "truncate -s 257M large.json && hpasim trace large.json").err,
                    "256 MB");
    Outcome outcome = shell(
        ctx, "(printf 'time,rps\\n0,\"'; head -c 2000000 /dev/zero | tr '\\0' 1) | hpasim trace -");
    assert_contains(outcome.err, "limit of 1 MB");
    assert_contains(shell(ctx, "hpasim trace /dev/zero").err, "not text");
}

static void options_replace_the_scenarios_file_and_keep_the_rest(void **state)
{
    Context *ctx = *state;
    write_file("in/scenario.yaml",
               "version: 1\ntrace: {file: own.csv, scale: 2}\n"
               "workloads: [{name: web, manifests: [web.yaml], capacity: 100}]\n");
    write_file("in/web.yaml",
               "apiVersion: autoscaling/v1\nkind: HorizontalPodAutoscaler\nmetadata: {name: web}\n"
               "spec: {scaleTargetRef: {kind: Deployment, name: web}, maxReplicas: 1}\n");
    write_file("in/own.csv", "time,rps\n0,10\n");
    write_file("other.csv", "time,rps\n0,30\n");
    static const struct {
        const char *options;
        double peak;
    } CASES[] = {{"", 0.2}, {"--trace other.csv", 0.6}, {"--scale 5", 0.5}};
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        Outcome outcome = shell(ctx, "hpasim run in/scenario.yaml --json %s", CASES[i].options);
        assert_status(outcome, 0);
        assert_near(json_number_in(outcome.out, "workloads.0.peak_utilization"), CASES[i].peak,
                    1e-9);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(shows_what_was_understood),
        TEST(json_describes_the_files_own_samples),
        TEST(reads_compressed_traces_and_manifests),
        TEST(reads_standard_input_and_utf16),
        TEST(never_writes_over_its_input),
        TEST(a_bad_column_is_an_error_only_if_it_is_the_load),
        TEST(a_column_name_cannot_steer_the_terminal),
        TEST(synthetic_load_is_labelled_and_repeats_by_its_seed),
        TEST(synthetic_load_has_the_shape_asked_for),
        TEST(options_that_would_do_nothing_are_refused),
        TEST(oversized_files_are_refused_by_their_limit),
        TEST(options_replace_the_scenarios_file_and_keep_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
