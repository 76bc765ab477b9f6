#include "sim/study/replays.h"
#include "tests/support/spike.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void write_noisy_month(void)
{
    FILE *file = fopen("load.csv", "w");
    assert_non_null(file);
    uint64_t seed = 30;
    fputs("time,rps\n", file);
    for (int second = 0; second < 30 * DAY; second += MINUTE)
        fprintf(file, "%d,%.0f\n", SPIKE_START + second,
                (2 + sin(second * 2 * M_PI / DAY)) * (double)random_between(&seed, 100, 1000));
    fclose(file);
}

/* `count` workloads named w1, w2... of which only the last is ever overloaded. */
static const Scenario *write_fleet(Context *ctx, int count)
{
    spike_write(ctx, 1, 12 * HOUR, 600);
    const char *text = "workloads:\n";
    for (int i = 1; i <= count; i++)
        text = arena_printf(&ctx->arena,
                            "%s  - {name: w%d, manifests: [web.yaml], load: rps, capacity: %d}\n",
                            text, i, i == count ? 100 : 1000);
    return spike_scenario(ctx, text);
}

static void the_report_opens_with_the_conclusion_and_ends_with_the_command(void **state)
{
    Context *ctx = *state;
    spike_write(ctx, 2, 30 * HOUR, 600);
    assert_status(shell(ctx, SPIKE_RUN " --no-charts -o out"), 0);

    /* Nine pods are needed for the ten minutes, and six is the most. */
    const char *summary = read_file(ctx, "out/summary.md");
    assert_contains(summary,
                    "## Autoscaling of web over 2d\n\n**web is short of pods for 10m (0.347% of");
    assert_contains(summary, "| overload | 2026-03-03 06:00:00 | 10m | 5 |");
    assert_contains(summary, "| target for cpu | 50% of the request |");
    assert_contains(summary, "100% of the overload comes at the peak (720 to 900). 100% falls "
                             "between 06:00 and 07:00 UTC.");
    assert_contains(summary, "| 720 to 900 | 10m | 10m |\n| 180 to 360 | 2d | 0s |");
    assert_contains(read_file(ctx, "out/report.html"),
                    "style=\"--bar: 1\" title=\"Tue 06:00: 10m\"");
    assert_contains(summary, "### Assumptions");
    assert_contains(summary, SPIKE_RUN " --no-charts -o out\n```");
    assert_lacks(read_file(ctx, "out/report.html"), "<svg");
    assert_int_equal(paths_matching(ctx, "out/*.svg").count, 0);
}

static void the_report_accounts_for_nodes_and_deploys(void **state)
{
    Context *ctx = *state;
    spike_write(ctx, 1, 12 * HOUR, 600);
    spike_scenario(ctx,
                   SPIKE_WEB "events: [{name: friday, at: 3h, deploy: {}}]\n"
                             "cluster: {pools: [{name: main, nodes: 3, cpu: 4, memory: 8Gi}]}\n");
    assert_status(shell(ctx, "hpasim run scenario.yaml --no-charts -o out"), 0);
    const char *summary = read_file(ctx, "out/summary.md");
    assert_contains(summary, "friday");
    assert_contains(summary, "Nodes stayed because");
    assert_contains(summary, "| Node-hours <sub>node_hours</sub> | **72** |");
    assert_contains(summary, "| main | fixed | 3 | 4 | 8Gi |");
}

static void without_gnuplot_one_line_says_how_to_get_charts(void **state)
{
    Context *ctx = *state;
    spike_write(ctx, 2, 30 * HOUR, 600);
    Outcome outcome =
        shell(ctx, "mkdir bin; ln -s \"$(command -v hpasim)\" bin; PATH=bin " SPIKE_RUN
                   " --chart svg,png -o out");
    assert_status(outcome, 0);
    const char *advice = strstr(outcome.err, "no charts were drawn; install gnuplot");
    assert_non_null(advice);
    assert_lacks(advice + 1, "no charts");
    assert_contains(read_file(ctx, "out/report.html"), "web is short of pods");
    assert_int_equal(paths_matching(ctx, "out/timeline.*").count, 1);
}

static void options_choose_the_formats_and_the_period(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "gnuplot");
    spike_write(ctx, 2, 30 * HOUR, 600);
    assert_status(shell(ctx, SPIKE_RUN " --chart svg,pdf --keep-gnuplot --from 2h "
                                       "--to '2026-03-02 05:00' -o out"),
                  0);
    assert_string_equal(shell(ctx, "cd out; echo timeline.*").out,
                        "timeline.csv timeline.gp timeline.pdf timeline.svg\n");
    const char *svg = read_file(ctx, "out/timeline.svg");
    assert_contains(svg, "web is never short of pods, and uses 12 pod-hours");
    assert_contains(svg, ">02:00<");
    assert_lacks(svg, ">06:00<");
}

static void wrong_options_are_refused_before_anything_is_written(void **state)
{
    static const struct {
        const char *options, *message;
    } CASES[] = {
        {"--chart svg,jpeg", "unknown chart format \"jpeg\""},
        {"--chart png --no-charts", "--no-charts turns off"},
        {"--from 3d", "the run ends at 2026-03-04 00:00:00"},
        {"--from 5h --to 4h", "the charts begin at 2026-03-02 05:00:00"},
        {"--to soon", "--to: error"},
    };
    Context *ctx = *state;
    spike_write(ctx, 2, 30 * HOUR, 600);
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        Outcome outcome = shell(ctx, SPIKE_RUN " %s -o out", CASES[i].options);
        assert_status(outcome, 2);
        assert_contains(outcome.err, CASES[i].message);
    }
    assert_int_equal(paths_matching(ctx, "out").count, 0);
}

static void of_many_workloads_those_in_trouble_are_charted(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "gnuplot");
    write_fleet(ctx, 25);
    assert_status(shell(ctx, "hpasim run scenario.yaml -o out"), 0);
    const char *overview = read_file(ctx, "out/timeline.svg");
    assert_contains(overview,
                    "1 of 25 workloads runs short of pods; the 20 most troubled are shown");
    assert_contains(overview, ">w25<");
    assert_contains(read_file(ctx, "out/timeline-w25.svg"), "w25 is short of pods for 10m");
    assert_int_equal(paths_matching(ctx, "out/timeline-*.svg").count, 4);
    assert_lacks(read_file(ctx, "out/summary.md"), "<summary>The 4 most troubled");

    assert_contains(shell(ctx, "hpasim run scenario.yaml --capacity 1000").out,
                    "No workload is ever short of pods.");
}

static void tracks_that_were_not_kept_are_recorded_again(void **state)
{
    Context *ctx = *state;
    History *history = history_record(ctx, write_fleet(ctx, 2), &(size_t){0}, 1, NULL);
    assert_false(history->workloads[1].has_tracks);

    history = replay_most_troubled(ctx, history, 1);
    const Track *lacking = &history->workloads[1].tracks[TRACK_SHORT];
    assert_int_equal(track_summary(lacking, 0, DAY).seconds_above_zero, 600);
    history_free(history);
}

static void a_noisy_month_makes_a_small_report_that_repeats(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "gnuplot");
    spike_write(ctx, 1, 0, 1);
    write_noisy_month();
    assert_status(shell(ctx, SPIKE_RUN " --set maxReplicas=60 -o out && mv out first && " SPIKE_RUN
                                       " --set maxReplicas=60 -o out && diff -r first out"),
                  0);
    assert_in_range(strlen(read_file(ctx, "out/report.html")), 100000, 2000000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_report_opens_with_the_conclusion_and_ends_with_the_command),
        TEST(the_report_accounts_for_nodes_and_deploys),
        TEST(without_gnuplot_one_line_says_how_to_get_charts),
        TEST(options_choose_the_formats_and_the_period),
        TEST(wrong_options_are_refused_before_anything_is_written),
        TEST(of_many_workloads_those_in_trouble_are_charted),
        TEST(tracks_that_were_not_kept_are_recorded_again),
        TEST(a_noisy_month_makes_a_small_report_that_repeats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
