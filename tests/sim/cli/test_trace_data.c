/* Real files, held to what their folder's index says that a correct reader finds in them. */
#include "sim/base/text.h"
#include "sim/base/timestamp.h"
#include "tests/support/program.h"

#include <stdlib.h>
#include <string.h>

enum { FILE_NAME, VALUE_COLUMN = 6, SAMPLES, FIRST, LAST, MEAN, MAX, INDEX_COLUMNS };

/* Where the index's notes single out a series, or the cause for which a file has no sample. */
static const struct {
    const char *file, *options, *cause;
} PARTICULARS[] = {
    {"prometheus-range-three-counters.json", .options = "--series job=prometheus-high-card"},
    {"grafana-old-series-rows.csv", .options = "--series Probe-1"},
    {"flask-default-cpu/cpu.csv", .options = "--series deployment=hpa-flask-app"},
    {"flask-default-cpu/replicas.csv", .options = "--series hpa-flask-app"},
    {"prometheus-range-nan-inf.json", .cause = "every value is empty, NaN or infinite"},
    {"prometheus-empty-with-warnings.json", .cause = "empty"},
    {"prometheus-empty-with-warnings.json", .cause = "warning 2"},
    {"prometheus-error.json", .cause = "invalid parameter \"start\""},
    {"prometheus-instant-utf16.json", .cause = "instant query"},
};

static void assert_same_time(json_t *actual, const char *expected)
{
    double a, b;
    assert_true(json_is_string(actual));
    if (timestamp_parse(expected, &b) && timestamp_parse(json_string_value(actual), &a))
        assert_near(a, b, 1e-4);
    else
        assert_string_equal(json_string_value(actual), expected);
}

static void check_figures(Outcome outcome, const char *const *entry)
{
    assert_status(outcome, 0);
    double mean = strtod(entry[MEAN], NULL), max = strtod(entry[MAX], NULL);
    assert_near(json_number_in(outcome.out, "columns.0.samples"), strtod(entry[SAMPLES], NULL), 0);
    assert_near(json_number_in(outcome.out, "columns.0.mean"), mean, mean * 1e-9);
    assert_near(json_number_in(outcome.out, "columns.0.max"), max, max * 1e-9);
    json_t *root = parse_json(outcome.out);
    assert_int_equal(json_array_size(json_at(root, "columns")), 1);
    assert_same_time(json_at(root, "first"), entry[FIRST]);
    assert_same_time(json_at(root, "last"), entry[LAST]);
    json_decref(root);
}

static void check_entry(Context *ctx, const char *folder, const char *const *entry)
{
    const char *options = text_ends_with(entry[FILE_NAME], ".json")
                              ? ""
                              : arena_printf(&ctx->arena, "--column '%s'", entry[VALUE_COLUMN]);
    for (size_t i = 0; i < LENGTH(PARTICULARS); i++)
        if (text_equal(PARTICULARS[i].file, entry[FILE_NAME]) && PARTICULARS[i].options)
            options = arena_printf(&ctx->arena, "%s %s", options, PARTICULARS[i].options);
    Outcome outcome =
        shell(ctx, "hpasim trace '%s/%s' %s --json", folder, entry[FILE_NAME], options);
    if (!text_equal(entry[SAMPLES], "0")) {
        check_figures(outcome, entry);
        return;
    }
    assert_status(outcome, 2);
    for (size_t i = 0; i < LENGTH(PARTICULARS); i++)
        if (text_equal(PARTICULARS[i].file, entry[FILE_NAME]))
            assert_contains(outcome.err, PARTICULARS[i].cause);
}

static void check_folder(Context *ctx, const char *name, size_t fewest)
{
    const char *folder = data_path(ctx, name);
    const char *index = read_file(ctx, arena_printf(&ctx->arena, "%s/INDEX.tsv", folder));
    Words lines = text_split(&ctx->arena, index, '\n');
    size_t checked = 0;
    for (size_t i = 1; i < lines.count; i++) {
        Words entry = text_split(&ctx->arena, lines.items[i], '\t');
        if (entry.count >= INDEX_COLUMNS && !text_equal(entry.items[SAMPLES], "-")) {
            check_entry(ctx, folder, entry.items);
            checked++;
        }
    }
    assert_true(checked >= fewest);
}

static void recorded_load_is_read_as_its_index_says(void **state)
{
    check_folder(*state, "traces", 8);
}

static void exports_are_read_as_their_index_says(void **state)
{
    check_folder(*state, "exports", 26);
}

static void recordings_of_clusters_are_read_as_their_index_says(void **state)
{
    check_folder(*state, "observed", 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(recorded_load_is_read_as_its_index_says),
        TEST(exports_are_read_as_their_index_says),
        TEST(recordings_of_clusters_are_read_as_their_index_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
