#include "sim/output/views/run.h"

#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/output/chart/comparison.h"
#include "sim/output/chart/timeline.h"
#include "sim/output/json.h"
#include "sim/output/views/sections.h"
#include "sim/output/views/variants.h"
#include "sim/study/totals.h"

#include <string.h>

enum { MOST_IN_DETAIL = 4, LONGEST_FILE_STEM = 63, SKETCH_HEIGHT = 3 };

/* With several workloads only the nodes and the overload are drawn: their loads do not add up. */
struct RunSketch {
    bool is_alone;
    TextChart load, replicas, overload, nodes;
    Seconds last_scan;
};

RunSketch *run_sketch_new(Arena *arena, const Scenario *scenario)
{
    RunSketch *sketch = ARENA_NEW(arena, RunSketch);
    *sketch = (RunSketch){
        scenario->workload_count == 1,
        text_chart_new(arena, "load", SKETCH_HEIGHT, scenario->duration),
        text_chart_new(arena, "replicas", SKETCH_HEIGHT, scenario->duration),
        text_chart_new(arena, "overload", TEXT_CHART_MARKS, scenario->duration),
        text_chart_new(arena, "nodes", SKETCH_HEIGHT, scenario->duration),
    };
    return sketch;
}

static void sketch_span(void *self, const Span *span)
{
    RunSketch *sketch = self;
    if (span->overloaded)
        text_chart_add(&sketch->overload, span->from, span->until, 1);
    if (sketch->is_alone) {
        text_chart_add(&sketch->load, span->from, span->until, span->census.load);
        text_chart_add(&sketch->replicas, span->from, span->until, span->census.replicas);
    }
}

static void sketch_scan(void *self, const ScanRow *row)
{
    RunSketch *sketch = self;
    Seconds period = row->at - sketch->last_scan;
    text_chart_add(&sketch->nodes, row->at, row->at + GREATER(period, 1), row->nodes);
    sketch->last_scan = row->at;
}

Observer run_sketch_observer(RunSketch *sketch)
{
    return (Observer){.self = sketch, .span = sketch_span, .scan = sketch_scan};
}

/* What the parts of the page share. */
typedef struct {
    Arena *arena;
    Page *page;
    const RunView *run;
    Scores totals;
    size_t overloaded;        /* how many workloads are */
    size_t unjudged;          /* how many have no known capacity */
    size_t worst;             /* the one that is for longest */
    const size_t *ranking;    /* null without a history */
    const char **chart_names; /* of each workload that has a chart of its own */
} RunPage;

static void add_sketch(const RunPage *own)
{
    const Scenario *scenario = own->run->scenario;
    const RunSketch *sketch = own->run->sketch;
    TextChart charts[4];
    size_t count = 0;
    if (sketch->is_alone && scenario->workloads->load)
        charts[count++] = sketch->load;
    if (sketch->is_alone)
        charts[count++] = sketch->replicas;
    if (scenario->cluster)
        charts[count++] = sketch->nodes;
    if (own->overloaded > 0)
        charts[count++] = sketch->overload;
    page_text_charts(own->page, scenario->trace, charts, count);
}

static const char *risk_sentence(const RunPage *own)
{
    Arena *arena = own->arena;
    size_t count = own->run->scenario->workload_count;
    const char *name = own->run->scenario->workloads[own->worst].name;
    const double *of = own->run->result.workloads[own->worst].scores.of;
    if (isnan(own->totals.of[SCORE_OVERLOADED_SECONDS]))
        return "Overload cannot be judged without the capacity of a pod.";
    if (own->overloaded == 0 && own->unjudged > 0)
        return "No workload of known capacity is ever short of pods.";
    if (own->overloaded == 0)
        return count == 1 ? arena_printf(arena, "%s is never short of pods.", name)
                          : "No workload is ever short of pods.";

    const char *shortage =
        arena_printf(arena, "%s (%s of the time), at most %s at a stretch",
                     format_time_span(arena, of[SCORE_OVERLOADED_SECONDS]),
                     format_percent(arena, of[SCORE_UNDER_TIMESHARE]),
                     format_time_span(arena, of[SCORE_LONGEST_OVERLOAD_SECONDS]));
    if (count == 1)
        return arena_printf(arena, "%s is short of pods for %s.", name, shortage);
    return arena_printf(arena, "%zu of %zu workloads %s short of pods, %s the most: for %s.",
                        own->overloaded, count, own->overloaded == 1 ? "runs" : "run", name,
                        shortage);
}

static const char *cost_sentence(const RunPage *own)
{
    Arena *arena = own->arena;
    const double *of = own->totals.of;
    const char *nodes =
        own->run->scenario->cluster
            ? arena_printf(arena, " and %s", format_count(arena, of[SCORE_NODE_HOURS], "node-hour"))
            : "";
    return arena_printf(arena, "The run uses %s%s.",
                        format_count(arena, of[SCORE_POD_HOURS], "pod-hour"), nodes);
}

static void add_conclusion(const RunPage *own)
{
    const ExpectationResults *expected = &own->run->expectations;
    const char *verdict =
        expected->unmet
            ? arena_printf(own->arena, "%zu of %s not met. ", expected->unmet,
                           format_count(own->arena, (double)expected->count, "expectation"))
            : "";
    Style style = expected->unmet                                   ? STYLE_BAD
                  : own->overloaded > 0                             ? STYLE_WARN
                  : isnan(own->totals.of[SCORE_OVERLOADED_SECONDS]) ? STYLE_PLAIN
                                                                    : STYLE_GOOD;
    page_conclusion(
        own->page, style,
        arena_printf(own->arena, "%s%s %s", verdict, risk_sentence(own), cost_sentence(own)));
}

static void add_figures(const RunPage *own)
{
    static const Score FIGURES[] = {
        SCORE_POD_HOURS, SCORE_PEAK_REPLICAS,   SCORE_OVERLOADED_SECONDS, SCORE_UNSERVED_SHARE,
        SCORE_REVERSALS, SCORE_ROLLOUT_SECONDS, SCORE_NODE_HOURS};
    const Scenario *scenario = own->run->scenario;
    Score cost = totals_cost_score(scenario, &own->totals);
    if (SCORES[cost].unit == UNIT_MONEY)
        page_figure(own->page, "Cost a month",
                    cell_of_score(own->arena, cost,
                                  totals_per_month(scenario, own->totals.of[cost]), STYLE_PLAIN),
                    cost == SCORE_CLUSTER_COST ? "of the nodes"
                    : cost == SCORE_COST       ? "of the pods"
                                               : "of the pods' requests");
    bool is_one = scenario->workload_count == 1;
    for (size_t i = 0; i < LENGTH(FIGURES); i++) {
        Score score = FIGURES[i];
        double value = own->totals.of[score];
        if (!isnan(value) && (is_one || SCORES[score].adds_up))
            page_figure(own->page, SCORES[score].label,
                        cell_of_score(own->arena, score, value, STYLE_PLAIN),
                        is_one || score_is_clusters(score) ? NULL : "summed");
    }
}

/* A name that Kubernetes would accept stands in the file's. Any other gives way to its position. */
static const char *chart_name(const RunPage *own, size_t workload)
{
    const char *name = own->run->scenario->workloads[workload].name;
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-");
    if (name[length] == '\0' && length <= LONGEST_FILE_STEM && name[0] >= 'a')
        return arena_printf(own->arena, "timeline-%s", name);
    return arena_printf(own->arena, "timeline-%zu", workload + 1);
}

static const char *overview_title(const RunPage *own, ChartWindow window)
{
    Arena *arena = own->arena;
    size_t count = own->run->scenario->workload_count;
    const char *omission =
        count > CHART_MOST_MULTIPLES
            ? arena_printf(arena, "; the %d most troubled are shown", CHART_MOST_MULTIPLES)
            : "";
    if (isnan(own->totals.of[SCORE_OVERLOADED_SECONDS]))
        return arena_printf(arena, "The pods of %zu workloads%s", count, omission);
    bool zoomed = window.from > 0 || window.until < own->run->scenario->duration;
    return arena_printf(arena, "%s of %zu workloads %s short of pods%s%s",
                        own->overloaded ? format_number(arena, (double)own->overloaded) : "None",
                        count, own->overloaded > 1 ? "run" : "runs",
                        zoomed ? " in the whole run" : "", omission);
}

static void add_overview(const RunPage *own, ChartWindow window)
{
    const Scenario *scenario = own->run->scenario;
    size_t shown = LESSER(scenario->workload_count, CHART_MOST_MULTIPLES);
    ChartRun runs[CHART_MOST_MULTIPLES];
    for (size_t i = 0; i < shown; i++) {
        size_t workload = own->ranking[i];
        runs[i] = (ChartRun){scenario->workloads[workload].name, own->run->history, workload};
    }
    page_chart(own->page, "timeline",
               chart_multiples(overview_title(own, window), runs, shown, window, false));
}

static void add_charts(const RunPage *own)
{
    Page *page = own->page;
    const History *history = own->run->history;
    ChartWindow window = page_window(page);
    size_t count = history->scenario->workload_count;
    if (count == 1) {
        own->chart_names[0] = "timeline";
        page_chart(page, "timeline", chart_timeline(history, 0, window, NULL));
        return;
    }
    add_overview(own, window);
    if (history->scenario->cluster)
        page_chart(page, "nodes", chart_cluster(history, window));
    page_detail_section(page,
                        count <= MOST_IN_DETAIL
                            ? "Each workload"
                            : arena_printf(own->arena, "The %d most troubled of %zu workloads",
                                           MOST_IN_DETAIL, count),
                        IN_REPORT);
    for (size_t i = 0; i < LESSER(count, MOST_IN_DETAIL); i++) {
        size_t workload = own->ranking[i];
        own->chart_names[workload] = chart_name(own, workload);
        page_chart(page, own->chart_names[workload],
                   chart_timeline(history, workload, window, NULL));
    }
}

void add_scaled_loads(Page *page, const Scenario *scenario)
{
    Arena *arena = page_arena(page);
    Words scaled = {0};
    for (size_t i = 0; i < scenario->workload_count && scaled.count < MOST_IN_DETAIL; i++) {
        const Workload *workload = &scenario->workloads[i];
        double scale = chart_load_scale(scenario, workload);
        const char *text = scale == 1 ? NULL
                                      : arena_printf(arena, "\"%s\" is multiplied by %g",
                                                     workload->load_name, scale);
        if (text && text_index(text, scaled.items, scaled.count) < 0)
            LIST_ADD(arena, scaled, text);
    }
    if (scaled.count > 0)
        page_paragraph(page, arena_printf(arena, "The load is not as it was recorded: %s.",
                                          text_join(arena, scaled.items, scaled.count, " and ")));
}

static void add_expectations(const RunPage *own)
{
    const ExpectationResults *expected = &own->run->expectations;
    Table table = {own->arena, "lll"};
    for (size_t i = 0; i < expected->count; i++) {
        const ExpectationResult *one = &expected->items[i];
        const char *found = score_format(own->arena, one->expectation->score, one->value);
        if (one->workload && own->run->scenario->workload_count > 1 && !one->expectation->workload)
            found = arena_printf(own->arena, "%s for %s", found, one->workload->name);
        table_add(&table, one->is_met ? "met" : "UNMET", one->is_met ? STYLE_GOOD : STYLE_BAD);
        table_add(&table, one->expectation->text, STYLE_PLAIN);
        table_add(&table, found, STYLE_PLAIN);
    }
    page_section(own->page, "Expectations");
    page_table(own->page, table);
}

Page *run_page(Context *ctx, const RunView *run, const ChartOptions *charts)
{
    Arena *arena = &ctx->arena;
    const Scenario *scenario = run->scenario;
    size_t count = scenario->workload_count;
    Page *page = page_new(ctx, title_of(arena, "Autoscaling", scenario), charts);
    RunPage own = {arena, page, run, totals_of_run(&run->result, count),
                   .ranking = run->history ? history_ranking(arena, run->history) : NULL};
    own.chart_names = ARENA_ARRAY(arena, const char *, count);
    double longest = -1;
    for (size_t i = 0; i < count; i++) {
        double seconds = run->result.workloads[i].scores.of[SCORE_OVERLOADED_SECONDS];
        own.overloaded += seconds > 0;
        own.unjudged += isnan(seconds) != 0;
        own.worst = seconds > longest ? i : own.worst;
        longest = fmax(longest, seconds);
    }

    add_conclusion(&own);
    add_figures(&own);
    add_scaled_loads(page, scenario);
    if (run->sketch)
        add_sketch(&own);
    if (own.ranking && page_draws(page))
        add_charts(&own);
    add_expectations(&own);
    if (own.ranking) {
        section_episodes(page, run->history, own.chart_names);
        section_overload(page, NULL, (ChartRun){NULL, run->history, own.ranking[0]});
    }
    section_scores(page, scenario, &run->result);
    section_deploys(page, scenario, &run->result);
    section_cluster(page, scenario, &run->result);
    if (own.ranking)
        section_configuration(page, scenario, own.ranking, LESSER(count, MOST_IN_DETAIL));
    return page;
}

static json_t *expectations_json(const ExpectationResults *expected)
{
    json_t *list = json_array();
    for (size_t i = 0; i < expected->count; i++) {
        const ExpectationResult *one = &expected->items[i];
        json_array_append_new(
            list, json_pack("{so sb so so}", "expect", json_of_text(one->expectation->text), "met",
                            one->is_met, "value", json_of_number(one->value), "workload",
                            json_of_text(one->workload ? one->workload->name : NULL)));
    }
    return list;
}

json_t *run_json(const RunView *run)
{
    const Scenario *scenario = run->scenario;
    json_t *summary = json_of_result(scenario, &run->result);
    for (size_t i = 0; i < scenario->workload_count; i++)
        if (run->result.workloads[i].deploys)
            deploys_add_json(json_array_get(json_object_get(summary, "workloads"), i), scenario,
                             &run->result, i);
    if (scenario->cluster)
        cluster_add_json(json_object_get(summary, "cluster"), scenario, &run->result);
    json_object_set_new(summary, "expectations", expectations_json(&run->expectations));
    return summary;
}
