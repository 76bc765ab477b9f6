/* The charts of a comparison, and its what-if controls. */
#include "sim/output/chart/scores.h"
#include "sim/output/views/compare.h"

enum { MOST_DOTS = 5000 };

typedef struct {
    Page *page;
    const Sweep *sweep;
    const Review *review;
    const Measurement *winner; /* or null */
} SweepCharts;

static const char *finding(const SweepCharts *writer)
{
    Arena *arena = page_arena(writer->page);
    if (!writer->winner)
        return "No variant beats the baseline on both cost and risk";
    return arena_printf(arena, "%s beats the baseline: %s",
                        short_label(arena, &writer->winner->variant),
                        review_changes(arena, writer->review, writer->winner));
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

static void draw_tradeoff(const SweepCharts *writer)
{
    Arena *arena = page_arena(writer->page);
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

static void draw_heatmap(const SweepCharts *writer, const char *name, Score score)
{
    Arena *arena = page_arena(writer->page);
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
    const char *title = arena_printf(arena, "%s: from %s at %s, up to %s", SCORES[score].label,
                                     score_format(arena, score, values[lowest]),
                                     short_label(arena, &sweep->variants[lowest].variant),
                                     score_format(arena, score, values[highest]));
    page_chart(writer->page, name, chart_heatmap((PlotHeading){title}, &grid));
}

void compare_add_charts(Page *page, const Sweep *sweep, const Review *review)
{
    const Replays *replays = review->replays;
    const SweepCharts *writer = &(SweepCharts){page, sweep, review, sweep_winner(sweep)};
    page_section(writer->page, "Cost against risk");
    draw_tradeoff(writer);
    if (sweep->axes.count == 2 && sweep->sides.count == 1 && sweep->count == sweep->planned &&
        sweep->count <= MOST_DOTS) {
        draw_heatmap(writer, "heatmap-cost", sweep->cost);
        draw_heatmap(writer, "heatmap-risk", sweep->risk);
    }
    page_section(page, "Variants side by side");
    const char **labels = ARENA_ARRAY(page_arena(page), const char *, replays->featured);
    for (size_t i = 0; i < replays->featured; i++)
        labels[i] = short_label(page_arena(page), &replays->items[i].measurement->variant);
    add_timelines(page, finding(writer), replays, labels);
}

static Cell verdict_on(const Sweep *sweep, const Measurement *variant)
{
    if (measurement_strands_deploys(variant, &sweep->baseline))
        return (Cell){"It leaves more deploys stuck or unfinished, which flatters its scores.",
                      STYLE_BAD};
    if (variant == sweep_winner(sweep))
        return (Cell){"It is the best of these variants.", STYLE_GOOD};
    if (!sweep->is_on_front[variant - sweep->variants])
        return (Cell){"Another is at least as cheap and as safe.", STYLE_WARN};
    return (Cell){0};
}

static void add_controls(Arena *arena, WhatIf *what_if, const Sweep *sweep)
{
    PageControl files = {"files"};
    for (size_t i = 0; i < sweep->sides.count; i++)
        LIST_ADD(arena, files.values, sweep->sides.items[i].name);
    if (sweep->sides.count > 1)
        LIST_ADD(arena, what_if->controls, files);
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const Axis *axis = &sweep->axes.items[i];
        PageControl control = {short_key(arena, axis->key)};
        for (size_t k = 0; k < axis->values.count; k++)
            LIST_ADD(arena, control.values, short_value(arena, axis->values.items[k]));
        LIST_ADD(arena, what_if->controls, control);
    }
}

/* Where the controls stand for a variant. */
static const size_t *positions_of(Arena *arena, const Sweep *sweep, const Variant *variant)
{
    size_t *positions = ARENA_ARRAY(arena, size_t, sweep->axes.count + 1);
    while (&sweep->sides.items[*positions].inputs != variant->inputs)
        ++*positions;
    for (size_t i = 0; i < sweep->axes.count; i++)
        while (sweep->axes.items[i].values.items[positions[i + 1]] != variant->settings[i].value)
            positions[i + 1]++;
    return positions + (sweep->sides.count == 1);
}

/* The replay of the variant at `index`. One that changes nothing shares the baseline's. */
static const Replay *replay_at(const Sweep *sweep, const Review *review, size_t index)
{
    return replays_find(review->replays,
                        index == sweep->unchanged ? &sweep->baseline : &sweep->variants[index]);
}

void compare_add_what_if(Page *page, const Sweep *sweep, const Review *review)
{
    Arena *arena = page_arena(page);
    const Replays *replays = review->replays;
    WhatIf what_if = {0};
    const size_t **places =
        ARENA_ARRAY(arena, const size_t *, replays->count); /* along the front */
    bool has_all = sweep->count <= MOST_REPLAYS;
    if (has_all) {
        add_controls(arena, &what_if, sweep);
    } else {
        PageControl along = {"Along the Pareto front:"};
        for (size_t i = 0; i < sweep->front.count; i++) {
            const Replay *replay = replay_at(sweep, review, sweep->front.items[i]);
            if (!replay)
                continue;
            places[replay - replays->items] =
                arena_copy(arena, &along.values.count, 1, sizeof(size_t));
            LIST_ADD(arena, along.values,
                     dot_label(arena, &sweep->variants[sweep->front.items[i]].variant));
        }
        LIST_ADD(arena, what_if.controls, along);
    }

    /* The order of the replays decides which keep their timelines. The baseline comes second, since
     * every chart has it already. */
    for (size_t turn = 0; turn < replays->count; turn++) {
        size_t i = turn < 2 && replays->count > 1 ? 1 - turn : turn;
        if ((i == 0 && sweep->unchanged == SIZE_MAX) || (!has_all && !places[i]))
            continue;
        const Measurement *variant =
            i == 0 ? &sweep->variants[sweep->unchanged] : replays->items[i].measurement;
        PageChoice choice = {
            has_all ? positions_of(arena, sweep, &variant->variant) : places[i],
            review_part(page, review, &replays->items[i], verdict_on(sweep, variant))};
        LIST_ADD(arena, what_if.choices, choice);
    }
    section_what_if(page, what_if, sweep->count);
}
