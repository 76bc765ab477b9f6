/* What the real HPA controller decided, row for row: alone, with the Deployment controller, and
 * with KEDA's operator. */
#include "sim/base/text.h"
#include "tests/support/program.h"
#include "tests/support/table.h"

typedef void Check(Context *ctx, const char *folder, const Table *timeline);

static Table recorded(Context *ctx, const char *folder, const char *name)
{
    return table_read(ctx, arena_printf(&ctx->arena, "%s%s", folder, name), ',');
}

static void check_recordings(Context *ctx, const char *pattern, size_t least, Check *check_more)
{
    Words cases = paths_matching(ctx, source_path(ctx, pattern));
    assert_true(cases.count >= least);
    for (size_t i = 0; i < cases.count; i++) {
        const char *folder = cases.items[i];
        assert_status(shell(ctx, "hpasim run '%sscenario.yaml' --no-charts -o out", folder), 0);
        Table expected = recorded(ctx, folder, "expected.csv");
        Table actual = table_read(ctx, "out/timeline.csv", ',');
        assert_table_matches(&actual, &expected);
        if (check_more)
            check_more(ctx, folder, &actual);
    }
}

static void every_row_of_every_recording_is_equal(void **state)
{
    check_recordings(*state, "tests/recordings/hpa/*/", 120, NULL);
}

/* On the way back, version 1 is the one being rolled out, until the other is gone. */
static void check_rollback(Context *ctx, const char *folder, const Table *timeline)
{
    if (!text_ends_with(folder, "/rollback/"))
        return;
    Table sizes = recorded(ctx, folder, "sizes.csv");
    for (size_t row = 0; row < sizes.rows; row++) {
        Words sets = text_split(&ctx->arena, table_cell(&sizes, row, "sizes"), ' ');
        if (table_number(&sizes, row, "seconds") < 130 || text_equal(sets.items[1], "0"))
            continue;
        assert_string_equal(table_cell(timeline, row, "canary"), sets.items[0]);
        assert_string_equal(table_cell(timeline, row, "stable"), sets.items[1]);
    }
}

static void every_row_recorded_during_a_rollout_is_equal(void **state)
{
    check_recordings(*state, "tests/recordings/hpa-rollout/*/", 35, check_rollback);
}

static void check_changes(Context *ctx, const char *folder, const Table *timeline)
{
    Outcome changes =
        shell(ctx,
              "echo seconds,from,to; awk -F, 'NR == 1 {for (i = 1; i <= NF; i++) at[$i] = i} "
              "$at[\"event\"] ~ /^(scale_up|scale_down|set_replicas)$/ && $at[\"seconds\"] <= %s "
              "{print $at[\"seconds\"] \",\" $at[\"from\"] \",\" $at[\"to\"]}' out/events.csv",
              table_cell(timeline, timeline->rows - 1, "seconds"));
    write_file("changes.csv", changes.out);
    Table expected = recorded(ctx, folder, "changes.csv"),
          actual = recorded(ctx, "", "changes.csv");
    assert_table_matches(&actual, &expected);
}

static void every_row_and_change_recorded_under_keda_is_equal(void **state)
{
    check_recordings(*state, "tests/recordings/keda/*/", 30, check_changes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_row_of_every_recording_is_equal),
        TEST(every_row_recorded_during_a_rollout_is_equal),
        TEST(every_row_and_change_recorded_under_keda_is_equal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
