#include "sim/output/backtest/result.h"

#include "sim/base/format.h"
#include "sim/output/backtest/agreement.h"
#include "sim/output/cells.h"
#include "sim/output/chart/comparison.h"
#include "sim/output/csv.h"
#include "sim/output/json.h"
#include "sim/output/text_chart.h"

/* The share of time within one replica at which a simulation can stand in for its cluster. */
#define TRUSTWORTHY 0.95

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

static const char *verdict(Arena *arena, const Backtest *backtest)
{
    const Agreement *agreement = &backtest->agreement;
    if (agreement->within_one_share >= TRUSTWORTHY)
        return "That is close enough to compare and tune with this scenario.";
    const char *lean =
        fabs(agreement->bias) < agreement->mean_error / 2
            ? "It errs both ways, which points to timing: start-up, metric delay or the sync "
              "period."
            : arena_printf(arena,
                           "It runs %s the cluster, which points to the capacity, the requests, or "
                           "another HPA than this one.",
                           agreement->bias > 0 ? "above" : "below");
    return arena_printf(arena, "That is short of 95%% within one. %s%s", lean,
                        backtest->calibration.count ? "" : " Try --calibrate.");
}

static Cells disagreement_table(Arena *arena, const Backtest *backtest)
{
    static const char *const HEADER[] = {"from", "for", "simulated", "observed"};
    Cells cells = {arena};
    cells_add_header(&cells, HEADER, LENGTH(HEADER));
    for (size_t i = 0; i < backtest->agreement.disagreement_count; i++) {
        const Disagreement *found = &backtest->agreement.largest[i];
        const char *row[] = {trace_format_moment(arena, backtest->scenario->trace, found->from),
                             format_time_span(arena, (double)(found->until - found->from)),
                             format_number(arena, found->simulated),
                             format_number(arena, found->observed)};
        cells_add_all(&cells, row, LENGTH(row));
    }
    return cells;
}

static Cells calibration_table(Arena *arena, const Backtest *backtest)
{
    static const char *const HEADER[] = {"key", "value", "basis"};
    Cells cells = {arena};
    cells_add_header(&cells, HEADER, LENGTH(HEADER));
    for (size_t i = 0; i < backtest->calibration.count; i++) {
        const Fitted *fitted = &backtest->calibration.items[i];
        const char *row[] = {fitted->key, fitted->value, fitted->basis};
        cells_add_all(&cells, row, LENGTH(row));
    }
    return cells;
}

static const char *calibration_caveat(Arena *arena, const Backtest *backtest)
{
    return arena_printf(arena,
                        "Without these it was %s. They were fitted to this same recording, so "
                        "check them on another.",
                        agreement_sentence(arena, &backtest->uncalibrated));
}

/* Calls `visit` for each stretch in which neither the trace's row nor the simulated count changes.
 */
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

typedef struct {
    TextChart simulated, observed, apart;
} Sketches;

static void sketch_stretch(void *self, const Disagreement *stretch, size_t row)
{
    (void)row;
    Sketches *charts = self;
    Count difference = stretch->simulated - stretch->observed;
    text_chart_add(&charts->simulated, stretch->from, stretch->until, stretch->simulated);
    text_chart_add(&charts->observed, stretch->from, stretch->until, stretch->observed);
    text_chart_add(&charts->apart, stretch->from, stretch->until,
                   difference < -1 || difference > 1);
}

void backtest_print(const Terminal *terminal, const Backtest *backtest)
{
    Arena *arena = terminal->arena;
    terminal_print(terminal, STYLE_BOLD, "%s\n", headline(arena, backtest));
    terminal_wrap(terminal, "", verdict(arena, backtest));
    terminal_print(terminal, STYLE_PLAIN, "\n");

    Seconds duration = backtest->scenario->duration;
    Sketches charts = {text_chart_new(terminal, duration), text_chart_new(terminal, duration),
                       text_chart_new(terminal, duration)};
    each_stretch(backtest, &charts, sketch_stretch);
    text_chart_print(terminal, &charts.simulated, "simulated", CHART_HEIGHT);
    text_chart_print(terminal, &charts.observed, "observed", CHART_HEIGHT);
    text_chart_print_marks(terminal, &charts.apart, "2+ apart");
    text_chart_print_axis(terminal, &charts.apart, backtest->scenario->trace);

    if (backtest->agreement.disagreement_count > 0) {
        Cells cells = disagreement_table(arena, backtest);
        terminal_print(terminal, STYLE_BOLD, "\nLargest disagreements\n");
        terminal_table(terminal, "  ", "lrrr", cells.list.items, cells.list.count);
    }
    if (backtest->calibration.count > 0) {
        Cells cells = calibration_table(arena, backtest);
        terminal_print(terminal, STYLE_BOLD, "\nCalibration\n");
        terminal_table(terminal, "  ", "lrl", cells.list.items, cells.list.count);
        terminal_wrap(terminal, "  ", calibration_caveat(arena, backtest));
    }
}

json_t *backtest_json(const Context *ctx, const Backtest *backtest)
{
    const Trace *trace = backtest->scenario->trace;
    json_t *document = json_pack("{so}", "workload", json_of_text(workload_of(backtest)->name));
    json_object_update_new(document, agreement_json(trace, &backtest->agreement));
    if (backtest->calibration.count > 0) {
        json_t *settings = json_object();
        for (size_t i = 0; i < backtest->calibration.count; i++)
            json_object_set_new(settings, backtest->calibration.items[i].key,
                                json_of_text(backtest->calibration.items[i].value));
        json_object_set_new(document, "calibration", settings);
        json_object_set_new(document, "uncalibrated",
                            agreement_json(trace, &backtest->uncalibrated));
    }
    json_object_update_new(document, json_of_result(backtest->scenario, &backtest->result));
    json_object_set_new(document, "assumptions", json_of_diagnostics(ctx, SEVERITY_ASSUMPTION));
    json_object_set_new(document, "warnings", json_of_diagnostics(ctx, SEVERITY_WARNING));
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

static void add_chart(Page *page, const char *name, const char *title, const Backtest *backtest,
                      ChartWindow window)
{
    if (page_draws(page))
        page_chart(page, name,
                   chart_backtest(title, backtest->history, backtest->workload,
                                  workload_of(backtest)->observed_replicas, window));
}

static void add_disagreements(Arena *arena, Page *page, const Backtest *backtest)
{
    Cells cells = disagreement_table(arena, backtest);
    page_section(page, "Largest disagreements");
    page_table(page, "lrrr", cells.list.items, cells.list.count);
    for (size_t i = 0; i < LESSER(backtest->agreement.disagreement_count, CLOSE_UPS); i++) {
        const Disagreement *found = &backtest->agreement.largest[i];
        const char *title =
            arena_printf(arena, "At %s the simulation had %d replicas and the cluster %d",
                         trace_format_moment(arena, backtest->scenario->trace, found->worst_at),
                         found->simulated, found->observed);
        add_chart(page, arena_printf(arena, "disagreement-%zu", i + 1), title, backtest,
                  (ChartWindow){GREATER(found->worst_at - CLOSE_UP_MARGIN, 0),
                                found->worst_at + CLOSE_UP_MARGIN});
    }
}

static bool write_report(Context *ctx, Folder *folder, const Backtest *backtest,
                         const ChartOptions *options, const char *command_line)
{
    Arena *arena = &ctx->arena;
    const Agreement *agreement = &backtest->agreement;
    const char *finding = headline(arena, backtest);
    const Cell figures[] = {
        {"within one replica"},
        {format_percent(arena, agreement->within_one_share)},
        {"equal"},
        {format_percent(arena, agreement->equal_share)},
        {"mean error"},
        {format_number(arena, agreement->mean_error)},
        {"bias"},
        {format_number(arena, agreement->bias)},
    };
    Page *page = page_new(ctx, folder, options,
                          arena_printf(arena, "Backtest of %s", workload_of(backtest)->name));
    page_conclusion(page, agreement->within_one_share >= TRUSTWORTHY ? STYLE_GOOD : STYLE_WARN,
                    arena_printf(arena, "%s. %s", finding, verdict(arena, backtest)));
    page_figures(page, figures, LENGTH(figures));
    add_chart(page, "backtest", finding, backtest, options->window);
    if (agreement->disagreement_count > 0)
        add_disagreements(arena, page, backtest);
    if (backtest->calibration.count > 0) {
        Cells cells = calibration_table(arena, backtest);
        page_section(page, "Calibration");
        page_table(page, "lrl", cells.list.items, cells.list.count);
        page_paragraph(page, calibration_caveat(arena, backtest));
    }
    page_closing(page, command_line);
    return page_write(page);
}

bool backtest_write(Context *ctx, Folder *folder, const Backtest *backtest,
                    const ChartOptions *options, const char *command_line)
{
    RowWriter writer = {.csv.file = folder_create(folder, "backtest.csv"), .backtest = backtest};
    FILE *json = writer.csv.file ? folder_create(folder, "backtest.json") : NULL;
    if (!json || !write_report(ctx, folder, backtest, options, command_line))
        return false;
    fputs("seconds,time,load,simulated,observed,error\n", writer.csv.file);
    each_stretch(backtest, &writer, write_stretch);
    json_write(json, backtest_json(ctx, backtest));
    return true;
}
