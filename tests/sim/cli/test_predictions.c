/* From a real recording under configuration A, is the real cluster's behaviour under B predicted?
 * This prints the figures of docs/backtest.md, and holds them to their bounds. */
#include "sim/base/text.h"
#include "tests/support/samples.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_SOURCES = 16 };

typedef struct {
    Context *ctx;
    const char *folder;
    Table index;
} Runs;

typedef struct {
    const char *name;
    double pairs, error, unchanged_error;
} SourceErrors;

static Runs runs_read(Context *ctx)
{
    const char *folder = data_path(ctx, "predictions");
    return (Runs){ctx, folder,
                  table_read(ctx, arena_printf(&ctx->arena, "%s/INDEX.tsv", folder), '\t')};
}

static const char *file_of(const Runs *runs, const char *run, const char *name)
{
    return arena_printf(&runs->ctx->arena, "%s/%s/%s", runs->folder, run, name);
}

static const char *about(const Runs *runs, const char *run, const char *column)
{
    size_t row = 0;
    while (!text_equal(table_cell(&runs->index, row, "run"), run))
        row++;
    return table_cell(&runs->index, row, column);
}

/* A column of KEY=VALUE words, as options. */
static const char *options_in(const Runs *runs, const char *run, const char *column)
{
    Arena *arena = &runs->ctx->arena;
    Words words = text_split(arena, about(runs, run, column), ' ');
    const char *options = "";
    for (size_t i = 0; i < words.count && *words.items[i]; i++)
        options = arena_printf(arena, "%s --set %s", options, words.items[i]);
    return options;
}

static Table recording_of(const Runs *runs, const char *run)
{
    return table_read(runs->ctx, file_of(runs, run, "recording.csv"), ',');
}

static double mean_replicas(const Table *recording)
{
    double sum = 0;
    for (size_t row = 0; row < recording->rows; row++)
        sum += table_number(recording, row, "replicas");
    return sum / (double)recording->rows;
}

/* Leaves RUN/calibrated.yaml, unless it is there already. */
static void calibrate_on(const Runs *runs, const char *run)
{
    Table recording = recording_of(runs, run);
    bool has_load = text_index("load", recording.header.items, recording.header.count) >= 0;
    bool has_cpu = text_index("cpu", recording.header.items, recording.header.count) >= 0;
    assert_status(shell(runs->ctx,
                        "test -d %s || hpasim backtest '%s' --trace '%s' --column %s --calibrate "
                        "--no-charts -o %s %s %s %s%s",
                        run, file_of(runs, run, "manifests.yaml"), recording.path,
                        has_load ? "load" : "cpu", run, options_in(runs, run, "settings"),
                        options_in(runs, run, "facts"), has_cpu ? "" : "--capacity ",
                        has_cpu ? "" : about(runs, run, "capacity")),
                  0);
}

static SourceErrors *source_of(Arena *arena, SourceErrors *sources, const char *run)
{
    const char *name = arena_text(arena, run, strcspn(run, "/"));
    while (sources->name && !text_equal(sources->name, name))
        sources++;
    sources->name = name;
    return sources;
}

static void check_errors(const SourceErrors *sources)
{
    double sum = 0, count = 0;
    for (const SourceErrors *source = sources; source->name; source++, count++) {
        double error = source->error / source->pairs,
               unchanged = source->unchanged_error / source->pairs;
        printf("%-18s %3.0f pairs, off by %4.1f%%; B as A %4.1f%%\n", source->name, source->pairs,
               100 * error, 100 * unchanged);
        assert_true(error <= unchanged + 0.02);
        sum += error;
    }
    printf("the mean of the sources is %.1f%%\n", 100 * sum / count);
    assert_true(sum / count <= 0.08);
}

static void the_replicas_under_another_configuration_are_predicted(void **state)
{
    Context *ctx = *state;
    Runs runs = runs_read(ctx);
    Table pairs = table_read(ctx, arena_printf(&ctx->arena, "%s/pairs.tsv", runs.folder), '\t');
    SourceErrors sources[MOST_SOURCES] = {0};
    int ranges[2] = {0}, inside[2] = {0};
    for (size_t row = 0; row < pairs.rows; row++) {
        const char *a = table_cell(&pairs, row, "A"), *b = table_cell(&pairs, row, "B");
        const char *fit = table_cell(&pairs, row, "fit");
        Table before = recording_of(&runs, a), after = recording_of(&runs, b);
        calibrate_on(&runs, fit);
        Outcome outcome =
            shell(ctx,
                  "hpasim compare %s/calibrated.yaml --vs '%s' --trace '%s' --json --set "
                  "replicas=%.0f %s",
                  fit, file_of(&runs, b, "manifests.yaml"), before.path,
                  table_number(&after, 0, "replicas"), options_in(&runs, b, "settings"));
        assert_status(outcome, 0);
        double real = mean_replicas(&after), saving = 1 - real / mean_replicas(&before);
        SourceErrors *source = source_of(&ctx->arena, sources, a);
        source->pairs++;
        source->error +=
            fabs(json_number_in(outcome.out, "variants.1.workloads.0.mean_replicas") / real - 1);
        source->unchanged_error += fabs(mean_replicas(&before) / real - 1);

        /* Elsewhere compare's baseline is not what ran as A. */
        if (!text_equal(a, fit) ||
            !text_equal(about(&runs, a, "settings"), about(&runs, b, "settings")))
            continue;
        bool vouches = strstr(outcome.out, "\"vouches\": true") != NULL;
        ranges[vouches]++;
        inside[vouches] += json_number_in(outcome.out, "variants.1.saving_range.least") <= saving &&
                           saving <= json_number_in(outcome.out, "variants.1.saving_range.most");
    }
    printf("inside the range: %d of %d where the recording vouched, %d of %d elsewhere\n",
           inside[1], ranges[1], inside[0], ranges[0]);
    check_errors(sources);
    assert_true(inside[0] + inside[1] >= 0.9 * (ranges[0] + ranges[1]));
}

static void ready_pods_under_open_loop_load_are_predicted(void **state)
{
    enum { FROM = 120, UNTIL = 540, SYNC = 15 };
    Context *ctx = *state;
    Runs runs = runs_read(ctx);
    Table observed = table_read(ctx, file_of(&runs, "aks-open-loop", "observed.tsv"), '\t');
    double errors[2] = {0}, counts[2] = {0};
    for (size_t row = 0; row < observed.rows; row++) {
        const char *run = table_cell(&observed, row, "run");
        Table timeline = timeline_of(
            ctx, arena_printf(&ctx->arena, "'%s' --trace '%s' --capacity %s %s",
                              file_of(&runs, run, "manifests.yaml"),
                              file_of(&runs, run, "recording.csv"), about(&runs, run, "capacity"),
                              options_in(&runs, run, "facts")));
        double ready_seconds = 0;
        for (Seconds at = FROM; at < UNTIL; at += SYNC)
            ready_seconds += SYNC * timeline_at(&timeline, at, "ready");
        bool is_cpu = strstr(run, "cpu") != NULL;
        errors[is_cpu] += fabs(ready_seconds / table_number(&observed, row, "ready_seconds") - 1);
        counts[is_cpu]++;
    }
    printf("Ready pod-seconds are off by %.1f%% on CPU and %.1f%% on a rate\n",
           100 * errors[1] / counts[1], 100 * errors[0] / counts[0]);
    assert_true(errors[1] / counts[1] <= 0.05);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_replicas_under_another_configuration_are_predicted),
        TEST(ready_pods_under_open_loop_load_are_predicted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
