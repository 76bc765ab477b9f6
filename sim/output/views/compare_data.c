/* A comparison as JSON and CSV. */
#include "sim/output/csv.h"
#include "sim/output/json.h"
#include "sim/output/views/compare.h"
#include "sim/output/views/review.h"

#include <math.h>

static json_t *variant_json(const Sweep *sweep, size_t index)
{
    const Measurement *variant = &sweep->variants[index];
    json_t *document = measurement_json(variant, sweep->phases > 1);
    if (variant->variant.name)
        json_object_set_new(document, "files", json_of_text(variant->variant.name));
    json_object_set_new(document, "baseline", json_boolean(index == sweep->unchanged));
    json_object_set_new(document, "pareto", json_boolean(sweep->is_on_front[index]));
    Review review = {&sweep->baseline, sweep->cost, sweep->risk, &sweep->backchecks};
    json_object_set_new(document, "saving_range", review_range_json(&review, variant));
    if (sweep->phases == 1)
        return document;

    json_t *ties = json_array();
    for (Score score = 0; score < SCORE_COUNT; score++)
        if (measurements_tie(variant, &sweep->baseline, score) &&
            (score != SCORE_COST || sweep->cost != SCORE_CLUSTER_COST))
            json_array_append_new(ties, json_string(SCORES[score].name));
    json_object_set_new(document, "ties", ties);
    return document;
}

json_t *compare_json(const Sweep *sweep)
{
    json_t *variants = json_array();
    for (size_t i = 0; i < sweep->count; i++)
        json_array_append_new(variants, variant_json(sweep, i));
    json_t *document = json_pack("{so so ss ss sb so}", "variants", variants, "baseline",
                                 measurement_json(&sweep->baseline, sweep->phases > 1), "cost",
                                 SCORES[sweep->cost].name, "risk", SCORES[sweep->risk].name,
                                 "interrupted", sweep->count < sweep->planned, "backtest",
                                 backchecks_json(sweep->baseline.outline, &sweep->backchecks));
    json_object_set_new(json_object_get(document, "baseline"), "pareto",
                        json_boolean(sweep->is_baseline_on_front));
    return document;
}

typedef struct {
    const Sweep *sweep;
    CsvWriter csv;
    bool has_column[SCORE_COUNT];
} CompareCsv;

static double score_in(const Measurement *measurement, size_t workload, Score score)
{
    const RunResult *result = measurement->results;
    if (score_is_clusters(score))
        return result->cluster.of[score];
    return workload < measurement->outline->workload_count
               ? result->workloads[workload].scores.of[score]
               : NAN;
}

static void write_header(CompareCsv *sheet)
{
    const Sweep *sweep = sheet->sweep;
    Arena arena = {0};
    csv_put_word(&sheet->csv, "variant");
    for (size_t i = 0; i < sweep->axes.count; i++)
        csv_put_text(&sheet->csv, sweep->axes.items[i].key);
    csv_put_word(&sheet->csv, "workload");
    csv_put_word(&sheet->csv, "baseline");
    csv_put_word(&sheet->csv, "pareto");
    for (int is_change = 0; is_change <= 1; is_change++)
        for (Score score = 0; score < SCORE_COUNT; score++)
            if (sheet->has_column[score])
                csv_put_word(&sheet->csv,
                             arena_printf(&arena, "%s%s%s",
                                          score == SCORE_CLUSTER_COST ? "cluster_" : "",
                                          SCORES[score].name, is_change ? "_change" : ""));
    csv_put_word(&sheet->csv, "unfinished_deploys");
    csv_end_row(&sheet->csv);
    arena_free(&arena);
}

static void write_row(CompareCsv *sheet, size_t index, size_t workload)
{
    const Sweep *sweep = sheet->sweep;
    const Measurement *row = &sweep->variants[index];
    Arena arena = {0};
    csv_put_text(&sheet->csv, variant_label(&arena, &row->variant));
    for (size_t i = 0; i < row->variant.setting_count; i++)
        csv_put_text(&sheet->csv, value_text(&arena, row->variant.settings[i].value));
    csv_put_text(&sheet->csv, row->outline->workloads[workload].name);
    csv_put_word(&sheet->csv, index == sweep->unchanged ? "true" : "false");
    csv_put_word(&sheet->csv, sweep->is_on_front[index] ? "true" : "false");
    size_t usual = variant_counterpart(sweep->baseline.outline, row->outline, workload);
    for (int is_change = 0; is_change <= 1; is_change++)
        for (Score score = 0; score < SCORE_COUNT; score++)
            if (sheet->has_column[score])
                csv_put_number(&sheet->csv,
                               score_in(row, workload, score) -
                                   (is_change ? score_in(&sweep->baseline, usual, score) : 0));
    csv_put_number(&sheet->csv, (double)row->unfinished_deploys);
    csv_end_row(&sheet->csv);
    arena_free(&arena);
}

void compare_write_csv(FILE *file, const Sweep *sweep)
{
    CompareCsv sheet = {sweep, {.file = file}};
    for (Score score = 0; score < SCORE_COUNT; score++) {
        sheet.has_column[score] = !SCORES[score].optional && !score_is_clusters(score);
        for (size_t i = 0; i < sweep->count; i++)
            sheet.has_column[score] |= !isnan(sweep->variants[i].totals.of[score]);
    }
    write_header(&sheet);
    for (size_t i = 0; i < sweep->count; i++)
        for (size_t workload = 0; workload < sweep->variants[i].outline->workload_count; workload++)
            write_row(&sheet, i, workload);
}
