/* The sections of a report that list a run's results. */
#include "models/common/alloc.h"
#include "sim/output/cells.h"
#include "sim/output/cluster/summary.h"
#include "sim/output/deploy/summary.h"
#include "sim/output/report/sections.h"

#include <string.h>

enum { MOST_SIDE_BY_SIDE = 3, ACCOUNT_WIDTH = 100 };

static const Score MAIN_SCORES[] = {
    SCORE_POD_HOURS,      SCORE_PEAK_REPLICAS,  SCORE_OVERLOADED_SECONDS,
    SCORE_UNSERVED_SHARE, SCORE_AT_MAX_SECONDS, SCORE_REVERSALS,
};

static const char *alignment_of(Arena *arena, size_t figures, const char *last)
{
    char *rights = memset(ARENA_ARRAY(arena, char, figures + 1), 'r', figures);
    return arena_printf(arena, "l%s%s", rights, last);
}

/* A row for each score that any of the `count` columns knows. */
static void add_by_score(Arena *arena, Page *page, const char *const *names,
                         const Scores *const *columns, size_t count)
{
    Cells cells = {arena};
    cells_add(&cells, "score", STYLE_PLAIN);
    cells_add_all(&cells, names, count);
    cells_add(&cells, "meaning", STYLE_PLAIN);
    for (Score score = 0; score < SCORE_COUNT; score++) {
        bool known = false;
        for (size_t i = 0; i < count; i++)
            known |= !isnan(columns[i]->of[score]);
        if (!known)
            continue;
        cells_add(&cells, SCORES[score].name, STYLE_PLAIN);
        for (size_t i = 0; i < count; i++)
            cells_add(&cells, score_format(arena, score, columns[i]->of[score]), STYLE_BOLD);
        cells_add(&cells, SCORES[score].meaning, STYLE_DIM);
    }
    page_table(page, alignment_of(arena, count, "l"), cells.list.items, cells.list.count);
}

static void add_by_workload(Arena *arena, Page *page, const Scenario *scenario,
                            const RunResult *result)
{
    Cells cells = {arena};
    cells_add(&cells, "workload", STYLE_PLAIN);
    for (size_t k = 0; k < LENGTH(MAIN_SCORES); k++)
        cells_add(&cells, SCORES[MAIN_SCORES[k]].name, STYLE_PLAIN);
    for (size_t i = 0; i < scenario->workload_count; i++) {
        cells_add(&cells, scenario->workloads[i].name, STYLE_PLAIN);
        for (size_t k = 0; k < LENGTH(MAIN_SCORES); k++) {
            double value = result->workloads[i].scores.of[MAIN_SCORES[k]];
            bool is_trouble = MAIN_SCORES[k] == SCORE_OVERLOADED_SECONDS && value > 0;
            cells_add(&cells, score_format(arena, MAIN_SCORES[k], value),
                      is_trouble ? STYLE_BAD : STYLE_PLAIN);
        }
    }
    page_table(page, alignment_of(arena, LENGTH(MAIN_SCORES), ""), cells.list.items,
               cells.list.count);
}

void section_scores(Context *ctx, Page *page, const Scenario *scenario, const RunResult *result)
{
    page_detail_section(page, "Scores");
    if (scenario->workload_count > MOST_SIDE_BY_SIDE) {
        add_by_workload(&ctx->arena, page, scenario, result);
    } else {
        const char *names[MOST_SIDE_BY_SIDE];
        const Scores *columns[MOST_SIDE_BY_SIDE];
        for (size_t i = 0; i < scenario->workload_count; i++) {
            names[i] = scenario->workloads[i].name;
            columns[i] = &result->workloads[i].scores;
        }
        add_by_score(&ctx->arena, page, names, columns, scenario->workload_count);
    }
    if (scenario->cluster)
        add_by_score(&ctx->arena, page, (const char *[]){"cluster"},
                     (const Scores *[]){&result->cluster}, 1);
}

void section_accounts(Context *ctx, Page *page, const Scenario *scenario, const RunResult *result)
{
    char *text = NULL;
    size_t size = 0;
    Terminal terminal = {open_memstream(&text, &size), &ctx->arena, .width = ACCOUNT_WIDTH};
    if (!terminal.file)
        alloc_failed();
    for (size_t i = 0; i < scenario->workload_count; i++)
        if (result->workloads[i].deploys)
            deploy_print_summary(&terminal, scenario, result, i);
    bool has_deploys = ftell(terminal.file) > 0;
    if (scenario->cluster)
        cluster_print_summary(&terminal, scenario, result);
    if (fclose(terminal.file) != 0)
        alloc_failed();
    arena_adopt(&ctx->arena, text);
    if (size == 0)
        return;
    page_detail_section(page, !has_deploys        ? "Nodes"
                              : scenario->cluster ? "Deploys and nodes"
                                                  : "Deploys");
    page_code(page, "text", text + strspn(text, "\n"));
}

void section_expectations(Context *ctx, Page *page, const Scenario *scenario,
                          const RunResult *result)
{
    if (scenario->expectation_count == 0)
        return;
    Cells cells = {&ctx->arena};
    cells_add_all(&cells, (const char *[]){"expected", "found", "verdict"}, 3);
    for (size_t i = 0; i < scenario->expectation_count; i++) {
        const Expectation *expectation = &scenario->expectations[i];
        size_t workload = NO_WORKLOAD;
        double value = result_value(scenario, result, expectation, &workload);
        bool holds = expectation_holds(expectation, value);
        const char *verdict = holds ? "met" : "not met";
        if (!holds && workload != NO_WORKLOAD && scenario->workload_count > 1)
            verdict =
                arena_printf(cells.arena, "not met by %s", scenario->workloads[workload].name);
        cells_add(&cells, expectation->text, STYLE_PLAIN);
        cells_add(&cells, score_format(cells.arena, expectation->score, value), STYLE_PLAIN);
        cells_add(&cells, verdict, holds ? STYLE_GOOD : STYLE_BAD);
    }
    page_section(page, "Expectations");
    page_table(page, "lrl", cells.list.items, cells.list.count);
}
