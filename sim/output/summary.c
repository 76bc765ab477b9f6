#include "sim/output/summary.h"

#include "sim/base/format.h"
#include "sim/output/cells.h"
#include "sim/output/cluster/summary.h"
#include "sim/output/deploy/summary.h"
#include "sim/output/json.h"
#include "sim/output/text_chart.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LISTED = 15, CHART_HEIGHT = 3 };

/* With several workloads only the nodes and the overload are drawn: their loads do not add up. */
struct Sketch {
    bool is_alone;
    TextChart load, replicas, overload, nodes;
    ScanRow last_scan;
};

Sketch *sketch_new(const Terminal *terminal, const Scenario *scenario)
{
    Sketch *sketch = ARENA_NEW(terminal->arena, Sketch);
    sketch->is_alone = scenario->workload_count == 1;
    TextChart *charts[] = {&sketch->load, &sketch->replicas, &sketch->overload, &sketch->nodes};
    for (size_t i = 0; i < LENGTH(charts); i++)
        *charts[i] = text_chart_new(terminal, scenario->duration);
    return sketch;
}

static void sketch_span(void *self, const Span *span)
{
    Sketch *sketch = self;
    if (span->overloaded)
        text_chart_add(&sketch->overload, span->from, span->until, 1);
    if (sketch->is_alone) {
        text_chart_add(&sketch->load, span->from, span->until, span->census.load);
        text_chart_add(&sketch->replicas, span->from, span->until, span->census.replicas);
    }
}

static void sketch_scan(void *self, const ScanRow *row)
{
    Sketch *sketch = self;
    Seconds period = row->at - sketch->last_scan.at;
    text_chart_add(&sketch->nodes, row->at, row->at + GREATER(period, 1), row->nodes);
    sketch->last_scan = *row;
}

Observer sketch_observer(Sketch *sketch)
{
    return (Observer){.self = sketch, .span = sketch_span, .scan = sketch_scan};
}

static void print_charts(const Terminal *terminal, const Scenario *scenario, const Sketch *sketch,
                         bool was_overloaded)
{
    if (!sketch->is_alone && !scenario->cluster && !was_overloaded)
        return;
    terminal_print(terminal, STYLE_PLAIN, "\n");
    if (sketch->is_alone && scenario->workloads->load)
        text_chart_print(terminal, &sketch->load, "load", CHART_HEIGHT);
    if (sketch->is_alone)
        text_chart_print(terminal, &sketch->replicas, "replicas", CHART_HEIGHT);
    if (scenario->cluster)
        text_chart_print(terminal, &sketch->nodes, "nodes", CHART_HEIGHT);
    if (was_overloaded)
        text_chart_print_marks(terminal, &sketch->overload, "overload");
    text_chart_print_axis(terminal, &sketch->overload, scenario->trace);
}

static void add_score(Cells *cells, const Scores *scores, Score score)
{
    double value = scores->of[score];
    bool is_bad = score == SCORE_OVERLOADED_SECONDS && value > 0;
    cells_add(cells, isnan(value) ? "-" : score_format(cells->arena, score, value),
              is_bad ? STYLE_WARN : STYLE_PLAIN);
}

/* The known scores from `first` to `end`, down two columns. */
static void print_scores(const Terminal *terminal, const Scores *scores, Score first, Score end)
{
    Score known[SCORE_COUNT];
    size_t count = 0;
    for (Score score = first; score < end; score++)
        if (!isnan(scores->of[score]))
            known[count++] = score;

    Cells cells = {terminal->arena};
    size_t rows = (count + 1) / 2;
    for (size_t i = 0; i < count; i++) {
        Score score = known[i / 2 + i % 2 * rows];
        cells_add(&cells, SCORES[score].name, STYLE_DIM);
        add_score(&cells, scores, score);
        cells_add(&cells, NULL, STYLE_PLAIN);
    }
    terminal_table(terminal, "  ", "lrllrl", cells.list.items, cells.list.count);
}

static int by_pod_hours(const void *a, const void *b)
{
    const WorkloadResult *left = *(const WorkloadResult *const *)a;
    const WorkloadResult *right = *(const WorkloadResult *const *)b;
    double difference = right->scores.of[SCORE_POD_HOURS] - left->scores.of[SCORE_POD_HOURS];
    return difference != 0 ? (difference > 0) - (difference < 0) : (left > right) - (left < right);
}

static void print_fleet(const Terminal *terminal, const Scenario *scenario, const RunResult *result)
{
    static const Score SHOWN[] = {SCORE_POD_HOURS,          SCORE_PEAK_REPLICAS,
                                  SCORE_OVERLOADED_SECONDS, SCORE_UNSERVED_SHARE,
                                  SCORE_REVERSALS,          SCORE_COST};
    Arena *arena = terminal->arena;
    size_t count = scenario->workload_count;
    const WorkloadResult **listed = ARENA_ARRAY(arena, const WorkloadResult *, count);
    for (size_t i = 0; i < count; i++)
        listed[i] = &result->workloads[i];
    if (count > MOST_LISTED)
        qsort(listed, count, sizeof *listed, by_pod_hours);

    Cells cells = {arena};
    cells_add(&cells, "workload", STYLE_DIM);
    for (size_t j = 0; j < LENGTH(SHOWN); j++)
        cells_add(&cells, SCORES[SHOWN[j]].name, STYLE_DIM);
    for (size_t i = 0; i < LESSER(count, MOST_LISTED); i++) {
        cells_add(&cells, scenario->workloads[listed[i] - result->workloads].name, STYLE_PLAIN);
        for (size_t j = 0; j < LENGTH(SHOWN); j++)
            add_score(&cells, &listed[i]->scores, SHOWN[j]);
    }
    terminal_table(terminal, "  ", "lrrrrrr", cells.list.items, cells.list.count);
    if (count > MOST_LISTED)
        terminal_print(terminal, STYLE_DIM, "  and %zu smaller ones, which --json lists\n",
                       count - MOST_LISTED);
}

static void print_headline(const Terminal *terminal, const Scenario *scenario,
                           const RunResult *result, double overloaded)
{
    Arena *arena = terminal->arena;
    double pod_hours = 0, scored = (double)(scenario->duration - scenario->warmup);
    for (size_t i = 0; i < scenario->workload_count; i++)
        pod_hours += result->workloads[i].scores.of[SCORE_POD_HOURS];
    const char *subject = scenario->workload_count == 1
                              ? scenario->workloads->name
                              : format_count(arena, (double)scenario->workload_count, "workload");
    const char *shortage = isnan(overloaded) ? "" : ", never overloaded";
    if (overloaded > 0)
        shortage = arena_printf(arena, ", %soverloaded for %s (%s of the time)",
                                scenario->workload_count == 1 ? "" : "the worst ",
                                format_time_span(arena, overloaded),
                                format_percent(arena, overloaded / scored));
    terminal_print(terminal, STYLE_BOLD, "%s over %s: %s%s\n\n", subject,
                   format_time_span(arena, scored), format_count(arena, pod_hours, "pod-hour"),
                   shortage);
}

void summary_print(const Terminal *terminal, const Scenario *scenario, const RunResult *result,
                   const Sketch *sketch)
{
    double overloaded = NAN;
    for (size_t i = 0; i < scenario->workload_count; i++)
        overloaded = fmax(overloaded, result->workloads[i].scores.of[SCORE_OVERLOADED_SECONDS]);
    print_headline(terminal, scenario, result, overloaded);
    if (sketch->is_alone)
        print_scores(terminal, &result->workloads->scores, 0, FIRST_CLUSTER_SCORE);
    else
        print_fleet(terminal, scenario, result);
    print_charts(terminal, scenario, sketch, overloaded > 0);

    for (size_t i = 0; i < scenario->workload_count; i++)
        if (result->workloads[i].deploys)
            deploy_print_summary(terminal, scenario, result, i);
    if (scenario->cluster) {
        terminal_print(terminal, STYLE_BOLD, "\nCluster\n");
        print_scores(terminal, &result->cluster, FIRST_CLUSTER_SCORE, SCORE_COUNT);
        cluster_print_summary(terminal, scenario, result);
    }
}

void summary_print_expectations(const Terminal *terminal, const Scenario *scenario,
                                const RunResult *result)
{
    Arena *arena = terminal->arena;
    Cells cells = {arena};
    for (size_t i = 0; i < scenario->expectation_count; i++) {
        const Expectation *expectation = &scenario->expectations[i];
        size_t workload;
        double value = result_value(scenario, result, expectation, &workload);
        bool holds = expectation_holds(expectation, value);
        const char *found = score_format(arena, expectation->score, value);
        if (workload != NO_WORKLOAD && scenario->workload_count > 1 && !expectation->workload)
            found = arena_printf(arena, "%s for %s", found, scenario->workloads[workload].name);
        cells_add(&cells, holds ? "met" : "UNMET", holds ? STYLE_GOOD : STYLE_BAD);
        cells_add(&cells, expectation->text, STYLE_PLAIN);
        cells_add(&cells, found, STYLE_DIM);
    }
    if (cells.list.count > 0)
        terminal_print(terminal, STYLE_BOLD, "\nExpectations\n");
    terminal_table(terminal, "  ", "lll", cells.list.items, cells.list.count);
}

static json_t *expectations_json(const Scenario *scenario, const RunResult *result)
{
    json_t *verdicts = json_array();
    for (size_t i = 0; i < scenario->expectation_count; i++) {
        const Expectation *expectation = &scenario->expectations[i];
        size_t workload;
        double value = result_value(scenario, result, expectation, &workload);
        const char *name = workload == NO_WORKLOAD ? NULL : scenario->workloads[workload].name;
        json_array_append_new(verdicts,
                              json_pack("{so sb so so}", "expect", json_of_text(expectation->text),
                                        "met", expectation_holds(expectation, value), "value",
                                        json_of_number(value), "workload", json_of_text(name)));
    }
    return verdicts;
}

json_t *summary_json(const Context *ctx, const Scenario *scenario, const RunResult *result)
{
    json_t *summary = json_of_result(scenario, result);
    for (size_t i = 0; i < scenario->workload_count; i++)
        if (result->workloads[i].deploys)
            deploy_add_json(json_array_get(json_object_get(summary, "workloads"), i), scenario,
                            result, i);
    if (scenario->cluster)
        cluster_add_json(json_object_get(summary, "cluster"), scenario, result);
    json_object_set_new(summary, "expectations", expectations_json(scenario, result));
    json_object_set_new(summary, "assumptions", json_of_diagnostics(ctx, SEVERITY_ASSUMPTION));
    json_object_set_new(summary, "warnings", json_of_diagnostics(ctx, SEVERITY_WARNING));
    json_object_set_new(summary, "version", json_integer(1));
    return summary;
}
