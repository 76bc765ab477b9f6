#include "sim/output/report/run.h"

#include "sim/base/format.h"
#include "sim/output/cells.h"
#include "sim/output/chart/comparison.h"
#include "sim/output/chart/scores.h"
#include "sim/output/chart/timeline.h"
#include "sim/output/report/sections.h"

#include <string.h>

enum { MOST_IN_DETAIL = 4, LONGEST_FILE_STEM = 63 };

typedef struct {
    Arena *arena;
    Page *page;
    const Scenario *scenario;
    const History *history;
    const RunResult *result;
    const size_t *ranking;
} Telling;

/* Of the workloads that know the score; NaN when none does. */
static double total_of(const Telling *telling, Score score)
{
    if (score_is_clusters(score))
        return telling->result->cluster.of[score];
    double total = NAN;
    for (size_t i = 0; i < telling->scenario->workload_count; i++) {
        double value = telling->result->workloads[i].scores.of[score];
        total = isnan(value) ? total : fmax(total, 0) + value;
    }
    return total;
}

static size_t count_overloaded(const Telling *telling)
{
    size_t count = 0;
    for (size_t i = 0; i < telling->scenario->workload_count; i++)
        count += telling->result->workloads[i].scores.of[SCORE_OVERLOADED_SECONDS] > 0;
    return count;
}

static size_t count_unmet(const Telling *telling)
{
    const Scenario *scenario = telling->scenario;
    size_t count = 0;
    for (size_t i = 0; i < scenario->expectation_count; i++) {
        size_t workload = NO_WORKLOAD;
        double value =
            result_value(scenario, telling->result, &scenario->expectations[i], &workload);
        count += !expectation_holds(&scenario->expectations[i], value);
    }
    return count;
}

static const char *risk_sentence(const Telling *telling)
{
    Arena *arena = telling->arena;
    size_t count = telling->scenario->workload_count;
    const char *name = telling->scenario->workloads[telling->ranking[0]].name;
    const double *of = telling->result->workloads[telling->ranking[0]].scores.of;
    size_t overloaded = count_overloaded(telling);
    if (isnan(total_of(telling, SCORE_OVERLOADED_SECONDS)))
        return "Overload cannot be judged without the capacity of a pod.";
    if (overloaded == 0)
        return count == 1 ? arena_printf(arena, "%s is never short of pods.", name)
                          : "No workload of known capacity is ever short of pods.";

    const char *shortage =
        arena_printf(arena, "%s (%s of the time), at most %s at a stretch",
                     format_time_span(arena, of[SCORE_OVERLOADED_SECONDS]),
                     format_percent(arena, of[SCORE_UNDER_TIMESHARE]),
                     format_time_span(arena, of[SCORE_LONGEST_OVERLOAD_SECONDS]));
    if (count == 1)
        return arena_printf(arena, "%s is short of pods for %s.", name, shortage);
    return arena_printf(arena, "%zu of %zu workloads %s short of pods, %s the most: for %s.",
                        overloaded, count, overloaded == 1 ? "runs" : "run", name, shortage);
}

static const char *cost_sentence(const Telling *telling)
{
    Arena *arena = telling->arena;
    const Scenario *scenario = telling->scenario;
    const char *nodes =
        scenario->cluster
            ? arena_printf(arena, " and %s",
                           format_count(arena, total_of(telling, SCORE_NODE_HOURS), "node-hour"))
            : "";
    return arena_printf(arena, "In %s the run uses %s%s.",
                        format_time_span(arena, (double)(scenario->duration - scenario->warmup)),
                        format_count(arena, total_of(telling, SCORE_POD_HOURS), "pod-hour"), nodes);
}

static void add_conclusion(const Telling *telling)
{
    size_t unmet = count_unmet(telling);
    size_t expected = telling->scenario->expectation_count;
    const char *verdict =
        unmet ? arena_printf(telling->arena, "%zu of %s not met. ", unmet,
                             format_count(telling->arena, (double)expected, "expectation"))
              : "";
    double overloaded = total_of(telling, SCORE_OVERLOADED_SECONDS);
    Style style = unmet               ? STYLE_BAD
                  : overloaded > 0    ? STYLE_WARN
                  : isnan(overloaded) ? STYLE_PLAIN
                                      : STYLE_GOOD;
    page_conclusion(telling->page, style,
                    arena_printf(telling->arena, "%s%s %s", verdict, risk_sentence(telling),
                                 cost_sentence(telling)));
}

static void add_figures(const Telling *telling)
{
    static const struct {
        Score score;
        bool adds_up; /* across workloads */
    } FIGURES[] = {
        {SCORE_POD_HOURS, true},        {SCORE_COST, true},
        {SCORE_PEAK_REPLICAS, false},   {SCORE_OVERLOADED_SECONDS, true},
        {SCORE_UNSERVED_SHARE, false},  {SCORE_REVERSALS, true},
        {SCORE_ROLLOUT_SECONDS, false}, {SCORE_NODE_HOURS, true},
        {SCORE_CLUSTER_COST, true},
    };
    Cells cells = {telling->arena};
    bool is_one = telling->scenario->workload_count == 1;
    for (size_t i = 0; i < LENGTH(FIGURES); i++) {
        Score score = FIGURES[i].score;
        double value = total_of(telling, score);
        if (isnan(value) || (!is_one && !FIGURES[i].adds_up))
            continue;
        bool is_sum = !is_one && !score_is_clusters(score);
        cells_add(&cells,
                  arena_printf(cells.arena, "%s%s", score_title(cells.arena, score),
                               is_sum ? ", summed" : ""),
                  STYLE_PLAIN);
        cells_add(&cells, score_format(cells.arena, score, value), STYLE_PLAIN);
    }
    page_figures(telling->page, cells.list.items, cells.list.count);
}

/* A name that Kubernetes would accept stands in the file's. Any other gives way to its position. */
static const char *chart_name(const Telling *telling, size_t workload)
{
    const char *name = telling->scenario->workloads[workload].name;
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-");
    if (name[length] == '\0' && length <= LONGEST_FILE_STEM && name[0] >= 'a')
        return arena_printf(telling->arena, "timeline-%s", name);
    return arena_printf(telling->arena, "timeline-%zu", workload + 1);
}

static const char *overview_title(const Telling *telling, ChartWindow window)
{
    Arena *arena = telling->arena;
    size_t count = telling->scenario->workload_count;
    size_t overloaded = count_overloaded(telling);
    const char *omission =
        count > CHART_MOST_MULTIPLES
            ? arena_printf(arena, "; the %d most troubled are shown", CHART_MOST_MULTIPLES)
            : "";
    if (isnan(total_of(telling, SCORE_OVERLOADED_SECONDS)))
        return arena_printf(arena, "The pods of %zu workloads%s", count, omission);
    bool zoomed = window.from > 0 || window.until < telling->scenario->duration;
    return arena_printf(arena, "%s of %zu workloads %s short of pods%s%s",
                        overloaded ? format_number(arena, (double)overloaded) : "None", count,
                        overloaded > 1 ? "run" : "runs", zoomed ? " in the whole run" : "",
                        omission);
}

static void add_overview(const Telling *telling, ChartWindow window)
{
    size_t shown = LESSER(telling->scenario->workload_count, CHART_MOST_MULTIPLES);
    ChartRun runs[CHART_MOST_MULTIPLES];
    for (size_t i = 0; i < shown; i++) {
        size_t workload = telling->ranking[i];
        runs[i] =
            (ChartRun){telling->scenario->workloads[workload].name, telling->history, workload};
    }
    page_chart(telling->page, "timeline",
               chart_multiples(overview_title(telling, window), runs, shown, window, false));
}

static void add_charts(const Telling *telling, ChartWindow window)
{
    Page *page = telling->page;
    size_t count = telling->scenario->workload_count;
    if (count == 1) {
        page_chart(page, "timeline", chart_timeline(telling->history, 0, window, NULL));
        return;
    }
    add_overview(telling, window);
    if (telling->scenario->cluster && page_draws(page))
        page_chart(page, "nodes", chart_cluster(telling->history, window));
    if (page_draws(page))
        page_detail_section(page, count <= MOST_IN_DETAIL
                                      ? "Each workload"
                                      : arena_printf(telling->arena,
                                                     "The %d most troubled of %zu workloads",
                                                     MOST_IN_DETAIL, count));
    for (size_t i = 0; i < LESSER(count, MOST_IN_DETAIL) && page_draws(page); i++)
        page_chart(page, chart_name(telling, telling->ranking[i]),
                   chart_timeline(telling->history, telling->ranking[i], window, NULL));
}

/* Null when the history already has the tracks to chart. */
static History *record_again(const Telling *telling)
{
    size_t count = LESSER(telling->scenario->workload_count, CHART_MOST_MULTIPLES);
    bool has_all = true;
    for (size_t i = 0; i < count; i++)
        has_all &= telling->history->workloads[telling->ranking[i]].has_tracks;
    if (has_all)
        return NULL;
    Context quiet = {0};
    History *history = history_record(&quiet, telling->scenario, telling->ranking, count, NULL);
    context_free(&quiet);
    return history;
}

bool report_run(Context *ctx, Folder *folder, const History *history, const RunResult *result,
                const ChartOptions *options, const char *command_line)
{
    Arena *arena = &ctx->arena;
    const Scenario *scenario = history->scenario;
    size_t count = scenario->workload_count;
    const char *title = count == 1
                            ? arena_printf(arena, "Autoscaling of %s", scenario->workloads[0].name)
                            : arena_printf(arena, "Autoscaling of %zu workloads", count);
    Page *page = page_new(ctx, folder, options, title);
    Telling telling = {arena, page, scenario, history, result, history_ranking(arena, history)};
    History *again = page_draws(page) ? record_again(&telling) : NULL;
    telling.history = again ? again : history;

    add_conclusion(&telling);
    add_figures(&telling);
    if (page_draws(page))
        add_charts(&telling, options->window);
    section_expectations(ctx, page, scenario, result);
    section_episodes(ctx, page, telling.history);
    section_scores(ctx, page, scenario, result);
    section_accounts(ctx, page, scenario, result);
    section_configuration(ctx, page, scenario, telling.ranking, LESSER(count, MOST_IN_DETAIL));
    page_closing(page, command_line);
    history_free(again);
    return page_write(page);
}
