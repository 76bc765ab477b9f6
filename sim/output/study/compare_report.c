/* The report of a comparison, and its charts. */
#include "sim/base/format.h"
#include "sim/output/chart/comparison.h"
#include "sim/output/chart/scores.h"
#include "sim/output/report/sections.h"
#include "sim/output/study/compare.h"

enum { MOST_ROWS = 100, MOST_DOTS = 5000, MOST_DRAWN = 10, MOST_DESCRIBED = 5 };

typedef struct {
    Context *ctx;
    Page *page;
    const Sweep *sweep;
    const Measurement *winner; /* or null */
} Writer;

static const char *finding(const Writer *writer)
{
    Arena *arena = &writer->ctx->arena;
    const Sweep *sweep = writer->sweep;
    const Measurement *winner = writer->winner, *baseline = &sweep->baseline;
    if (!winner)
        return "No variant beats the baseline on both cost and risk";
    return arena_printf(
        arena, "%s beats the baseline: %s %s, %s %s", short_label(arena, &winner->variant),
        score_heading(sweep->cost), change_cell(arena, winner, baseline, sweep->cost).text,
        score_heading(sweep->risk), change_cell(arena, winner, baseline, sweep->risk).text);
}

/* The values alone, since the table names the keys. */
static const char *dot_label(Arena *arena, const Variant *variant)
{
    const char *label = variant->name;
    for (size_t i = 0; i < variant->setting_count; i++) {
        const char *value = short_value(arena, variant->settings[i].value);
        label = label ? arena_printf(arena, "%s, %s", label, value) : value;
    }
    return label;
}

static void draw_tradeoff(const Writer *writer)
{
    Arena *arena = &writer->ctx->arena;
    const Sweep *sweep = writer->sweep;
    const double *usual = sweep->baseline.totals.of;
    LIST(PlotDot) dots = {0};
    if (sweep->unchanged == SIZE_MAX)
        LIST_ADD(arena, dots,
                 (PlotDot){usual[sweep->cost], usual[sweep->risk], .role = "baseline",
                           .on_front = sweep->is_baseline_on_front});
    for (size_t i = 0, stride = sweep->count / MOST_DOTS + 1; i < sweep->count; i++) {
        const Measurement *variant = &sweep->variants[i];
        PlotDot dot = {variant->totals.of[sweep->cost], variant->totals.of[sweep->risk],
                       .on_front = sweep->is_on_front[i]};
        dot.role = i == sweep->unchanged ? "baseline" : variant == writer->winner ? "best" : NULL;
        if (dot.on_front || dot.role || sweep->count <= MOST_PHASED_VARIANTS)
            dot.label = dot_label(arena, &variant->variant);
        if (dot.label && measurement_strands_deploys(variant, &sweep->baseline))
            dot.label = arena_printf(arena, "%s (deploy unfinished)", dot.label);
        if (dot.label || i % stride == 0)
            LIST_ADD(arena, dots, dot);
    }
    page_chart(writer->page, "tradeoff",
               chart_tradeoff((PlotHeading){finding(writer)}, sweep->cost, sweep->risk, dots.items,
                              dots.count));
}

static PlotChoices choices_of(Arena *arena, const Axis *axis)
{
    const char **labels = ARENA_ARRAY(arena, const char *, axis->values.count);
    for (size_t i = 0; i < axis->values.count; i++)
        labels[i] = short_value(arena, axis->values.items[i]);
    return (PlotChoices){axis->key, labels, axis->values.count};
}

static void draw_heatmap(const Writer *writer, const char *name, Score score)
{
    Arena *arena = &writer->ctx->arena;
    const Sweep *sweep = writer->sweep;
    double *values = ARENA_ARRAY(arena, double, sweep->count);
    size_t lowest = 0, highest = 0;
    for (size_t i = 0; i < sweep->count; i++) {
        values[i] = sweep->variants[i].totals.of[score];
        lowest = values[i] < values[lowest] ? i : lowest;
        highest = values[i] > values[highest] ? i : highest;
    }
    ChartGrid grid = {score, choices_of(arena, &sweep->axes.items[1]),
                      choices_of(arena, &sweep->axes.items[0]), values, sweep->is_on_front};
    const char *title =
        arena_printf(arena, "%s: from %s at %s, up to %s", score_title(arena, score),
                     score_format(arena, score, values[lowest]),
                     short_label(arena, &sweep->variants[lowest].variant),
                     score_format(arena, score, values[highest]));
    page_chart(writer->page, name, chart_heatmap((PlotHeading){title}, &grid));
}

/* The baseline, the winner, and then all of a few variants or else a spread of the front. */
static void draw_timelines(const Writer *writer, ChartWindow window)
{
    Arena *arena = &writer->ctx->arena;
    const Sweep *sweep = writer->sweep;
    const Measurement *variants[MOST_DRAWN + 2] = {&sweep->baseline, writer->winner};
    const char *labels[MOST_DRAWN + 2];
    size_t count = writer->winner ? 2 : 1;
    bool draws_all = sweep->count <= MOST_DRAWN;
    Positions front = positions_thinned(arena, sweep->front, CHART_MOST_OVERLAID - count);
    for (size_t i = 0; i < (draws_all ? sweep->count : front.count); i++) {
        size_t index = draws_all ? i : front.items[i];
        if (index != sweep->unchanged && &sweep->variants[index] != writer->winner)
            variants[count++] = &sweep->variants[index];
    }
    for (size_t i = 0; i < count; i++)
        labels[i] = short_label(arena, &variants[i]->variant);
    page_timelines(writer->ctx, writer->page, finding(writer), variants, labels, count, window);
}

static void draw_charts(const Writer *writer, ChartWindow window)
{
    const Sweep *sweep = writer->sweep;
    page_section(writer->page, "Cost against risk");
    draw_tradeoff(writer);
    if (sweep->axes.count == 2 && sweep->sides.count == 1 && sweep->count == sweep->planned &&
        sweep->count <= MOST_DOTS && page_draws(writer->page)) {
        draw_heatmap(writer, "heatmap-cost", sweep->cost);
        draw_heatmap(writer, "heatmap-risk", sweep->risk);
    }
    page_section(writer->page, "Over time");
    draw_timelines(writer, window);
}

static void describe_baseline(const Writer *writer)
{
    const Scenario *scenario = writer->sweep->baseline.outline;
    size_t indexes[MOST_DESCRIBED];
    for (size_t i = 0; i < MOST_DESCRIBED; i++)
        indexes[i] = i;
    section_configuration(writer->ctx, writer->page, scenario, indexes,
                          LESSER(scenario->workload_count, MOST_DESCRIBED));
}

bool compare_write(Context *ctx, Folder *folder, const Sweep *sweep, const ChartOptions *options,
                   const char *command_line)
{
    Arena *arena = &ctx->arena;
    FILE *csv = folder_create(folder, "compare.csv");
    if (!csv)
        return false;
    compare_write_csv(csv, sweep);

    const char *title = arena_printf(arena, "Comparison of %s of %s",
                                     format_count(arena, (double)sweep->count, "variant"),
                                     subject_of(arena, sweep->baseline.outline));
    Writer writer = {ctx, page_new(ctx, folder, options, title), sweep, sweep_winner(sweep)};
    page_conclusion(writer.page, writer.winner ? STYLE_GOOD : STYLE_PLAIN,
                    compare_conclusion(arena, sweep));
    page_section(writer.page, "Scores");
    Table table = compare_table(arena, sweep, MOST_ROWS);
    table_to_page(writer.page, &table);
    Words notes = compare_notes(arena, sweep, MOST_ROWS);
    page_list(writer.page, notes.items, notes.count);
    if (sweep->count > 0 && page_draws(writer.page))
        draw_charts(&writer, options->window);
    describe_baseline(&writer);
    page_closing(writer.page, command_line);
    return page_write(writer.page) && write_summary_json(folder, compare_json(ctx, sweep));
}
