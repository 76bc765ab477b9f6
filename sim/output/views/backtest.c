#include "sim/output/views/backtest.h"

#include "sim/base/format.h"
#include "sim/output/chart/comparison.h"
#include "sim/output/csv.h"
#include "sim/output/json.h"
#include "sim/output/views/agreement.h"

enum { CHART_HEIGHT = 3, CLOSE_UPS = 2, CLOSE_UP_MARGIN = 15 * MINUTE };

static const Workload *workload_of(const Backtest *backtest)
{
    return &backtest->scenario->workloads[backtest->workload];
}

static const Track *simulated_replicas(const Backtest *backtest)
{
    return &backtest->history->workloads[backtest->workload].tracks[TRACK_REPLICAS];
}

static const char *headline(Arena *arena, const Backtest *backtest)
{
    return arena_printf(arena, "%s was %s", workload_of(backtest)->name,
                        agreement_sentence(arena, &backtest->agreement));
}

/* Where to look for the cause of a poor match. */
static const char *remedy(Arena *arena, const Backtest *backtest)
{
    const Agreement *agreement = &backtest->agreement;
    const char *lean =
        fabs(agreement->bias) < agreement->mean_error / 2
            ? "It errs both ways, which points to timing: start-up, metric delay or the sync "
              "period."
            : arena_printf(arena,
                           "It runs %s the cluster, which points to the capacity, the requests, or "
                           "another HPA than this one.",
                           agreement->bias > 0 ? "above" : "below");
    return arena_printf(arena, " %s%s", lean,
                        backtest->calibration.fitted.count ? "" : " Try --calibrate.");
}

static Table disagreement_table(const Page *page, const Backtest *backtest)
{
    Arena *arena = page_arena(page);
    static const char *const HEADER[] = {"From", "For", "Simulated", "Observed"};
    Table table = table_new(arena, "lrrr", HEADER);
    for (size_t i = 0; i < backtest->agreement.disagreement_count; i++) {
        const Disagreement *found = &backtest->agreement.largest[i];
        ChartWindow window = {found->from - CLOSE_UP_MARGIN, found->until + CLOSE_UP_MARGIN};
        table_add_cell(&table,
                       (Cell){trace_format_moment(arena, backtest->scenario->trace, found->from),
                              .link = page_link(page, "backtest", window)});
        const char *row[] = {format_time_span(arena, (double)(found->until - found->from)),
                             format_number(arena, found->simulated),
                             format_number(arena, found->observed)};
        table_add_all(&table, row, LENGTH(row));
    }
    return table;
}

static Table calibration_table(Arena *arena, const Backtest *backtest)
{
    static const char *const HEADER[] = {"Key", "Value", "Basis"};
    Table table = table_new(arena, "lrl", HEADER);
    for (size_t i = 0; i < backtest->calibration.fitted.count; i++) {
        const Fitted *fitted = &backtest->calibration.fitted.items[i];
        const char *row[] = {fitted->key, fitted->value, fitted->basis};
        table_add_all(&table, row, LENGTH(row));
    }
    return table;
}

static const char *calibration_caveat(Arena *arena, const Backtest *backtest)
{
    return arena_printf(arena,
                        "Without these it was %s. They were fitted to this same recording, so "
                        "check them on another.",
                        agreement_sentence(arena, &backtest->uncalibrated));
}

/* Calls `visit` for each stretch with one row of the trace and one simulated count. */
static void each_stretch(const Backtest *backtest, void *self,
                         void (*visit)(void *self, const Disagreement *stretch, size_t row))
{
    const Trace *trace = backtest->scenario->trace;
    const Track *track = simulated_replicas(backtest);
    size_t row = 0, point = 0;
    for (Seconds from = 0, end = backtest->scenario->duration; from < end;) {
        Seconds next_row = row + 1 < trace->rows ? trace->seconds[row + 1] : end;
        Seconds next_point = point + 1 < track->count ? track->points[point + 1].at : end;
        Seconds until = LESSER(LESSER(next_row, next_point), end);
        Count observed = count_ceil(round(workload_of(backtest)->observed_replicas[row]));
        visit(self,
              &(Disagreement){from, until, from, count_ceil(track->points[point].value), observed},
              row);
        row += until == next_row;
        point += until == next_point;
        from = until;
    }
}

enum { SIMULATED, OBSERVED, APART };

static void sketch_stretch(void *self, const Disagreement *stretch, size_t row)
{
    (void)row;
    TextChart *charts = self;
    Count difference = stretch->simulated - stretch->observed;
    text_chart_add(&charts[SIMULATED], stretch->from, stretch->until, stretch->simulated);
    text_chart_add(&charts[OBSERVED], stretch->from, stretch->until, stretch->observed);
    text_chart_add(&charts[APART], stretch->from, stretch->until,
                   difference < -1 || difference > 1);
}

static void add_sketch(Page *page, const Backtest *backtest)
{
    Arena *arena = page_arena(page);
    Seconds duration = backtest->scenario->duration;
    TextChart charts[] = {
        [SIMULATED] = text_chart_new(arena, "simulated", CHART_HEIGHT, duration),
        [OBSERVED] = text_chart_new(arena, "observed", CHART_HEIGHT, duration),
        [APART] = text_chart_new(arena, "2+ apart", TEXT_CHART_MARKS, duration),
    };
    each_stretch(backtest, charts, sketch_stretch);
    page_text_charts(page, backtest->scenario->trace, charts, LENGTH(charts));
}

json_t *backtest_json(const Backtest *backtest)
{
    json_t *document = json_pack("{so}", "workload", json_of_text(workload_of(backtest)->name));
    json_object_update_new(
        document, agreement_json(backtest->scenario, backtest->workload, &backtest->agreement));
    if (backtest->is_calibrated) {
        json_t *settings = json_object();
        for (size_t i = 0; i < backtest->calibration.fitted.count; i++)
            json_object_set_new(settings, backtest->calibration.fitted.items[i].key,
                                json_of_text(backtest->calibration.fitted.items[i].value));
        json_object_set_new(document, "calibration", settings);
        json_object_set_new(
            document, "uncalibrated",
            agreement_json(backtest->scenario, backtest->workload, &backtest->uncalibrated));
    }
    json_object_update_new(document, json_of_result(backtest->scenario, &backtest->result));
    return document;
}

typedef struct {
    CsvWriter csv;
    const Backtest *backtest;
} RowWriter;

static void write_stretch(void *self, const Disagreement *stretch, size_t row)
{
    RowWriter *writer = self;
    const Workload *workload = workload_of(writer->backtest);
    csv_put_moment(&writer->csv, writer->backtest->scenario->trace, stretch->from);
    csv_put_number(&writer->csv, workload->load ? workload->load[row] : NAN);
    csv_put_count(&writer->csv, stretch->simulated);
    csv_put_count(&writer->csv, stretch->observed);
    csv_put_integer(&writer->csv, stretch->simulated - stretch->observed);
    csv_end_row(&writer->csv);
}

static Chart chart_of(const char *title, const Backtest *backtest, ChartWindow window)
{
    return chart_backtest(title, backtest->history, backtest->workload,
                          workload_of(backtest)->observed_replicas, window);
}

static void add_disagreements(Arena *arena, Page *page, const Backtest *backtest)
{
    page_section(page, "Largest disagreements");
    page_table(page, disagreement_table(page, backtest));
    for (size_t i = 0;
         page_draws(page) && i < LESSER(backtest->agreement.disagreement_count, CLOSE_UPS); i++) {
        const Disagreement *found = &backtest->agreement.largest[i];
        const char *title =
            arena_printf(arena, "At %s the simulation had %d replicas and the cluster %d",
                         trace_format_moment(arena, backtest->scenario->trace, found->worst_at),
                         found->simulated, found->observed);
        page_close_up(page, arena_printf(arena, "disagreement-%zu", i + 1),
                      chart_of(title, backtest,
                               (ChartWindow){GREATER(found->worst_at - CLOSE_UP_MARGIN, 0),
                                             found->worst_at + CLOSE_UP_MARGIN}));
    }
}

Page *backtest_page(Context *ctx, const Backtest *backtest, const ChartOptions *charts)
{
    Arena *arena = &ctx->arena;
    const Agreement *agreement = &backtest->agreement;
    const char *finding = headline(arena, backtest);
    Page *page =
        page_new(ctx, arena_printf(arena, "Backtest of %s", workload_of(backtest)->name), charts);
    Verdict verdict = verdict_of(backtest->scenario, backtest->workload, agreement);
    page_conclusion(page, verdict.vouches ? STYLE_GOOD : STYLE_WARN,
                    arena_printf(arena, "%s. %s%s", finding, verdict_sentence(arena, &verdict),
                                 verdict.has[DOUBT_POOR_MATCH] ? remedy(arena, backtest) : ""));
    page_figure(page, "Within one replica",
                cell_of_number(arena, format_percent(arena, agreement->within_one_share),
                               agreement->within_one_share, STYLE_PLAIN),
                "of the time");
    page_figure(page, "Equal",
                cell_of_number(arena, format_percent(arena, agreement->equal_share),
                               agreement->equal_share, STYLE_PLAIN),
                "of the time");
    page_figure(page, "Mean error",
                cell_of_number(arena, format_number(arena, agreement->mean_error),
                               agreement->mean_error, STYLE_PLAIN),
                "replicas");
    page_figure(
        page, "Bias",
        cell_of_number(arena, format_number(arena, agreement->bias), agreement->bias, STYLE_PLAIN),
        "simulated less observed");
    if (!isnan(agreement->ready_error))
        page_paragraph(page,
                       arena_printf(arena,
                                    "Its Ready pods were off by %s on average, with a bias of %s.",
                                    format_number(arena, agreement->ready_error),
                                    format_number(arena, agreement->ready_bias)));
    add_sketch(page, backtest);
    if (page_draws(page))
        page_chart(page, "backtest", chart_of(finding, backtest, page_window(page)));
    add_disagreements(arena, page, backtest);
    if (backtest->calibration.fitted.count > 0) {
        page_section(page, "Calibration");
        page_table(page, calibration_table(arena, backtest));
        page_note(page, calibration_caveat(arena, backtest));
    }
    return page;
}

void backtest_write_csv(FILE *file, const Backtest *backtest)
{
    RowWriter writer = {.csv.file = file, .backtest = backtest};
    fputs("seconds,time,load,simulated,observed,error\n", file);
    each_stretch(backtest, &writer, write_stretch);
}
