/* Parts of the page of a run, some of which other commands share. Each adds its own heading, and
 * adds nothing where it has nothing to say. */
#pragma once

#include "sim/output/chart/comparison.h"
#include "sim/output/page/page.h"
#include "sim/study/history/history.h"

#include <jansson.h>

/* Every score of a run: in full for a few workloads, and the main ones for many. */
void section_scores(Page *page, const Scenario *scenario, const RunResult *result);

/* The worst episodes, with close-ups named episode-1, episode-2... of some whose workloads have
 * tracks. `chart_names` has, for each workload, the chart that its episodes lead to, or null. */
void section_episodes(Page *page, const History *history, const char *const *chart_names);

/* Overload by level of load and by hour of the week, beside the `baseline`'s if not null. */
void section_overload(Page *page, const ChartRun *baseline, ChartRun run);

/* Without a heading: says so of each workload whose load is not replayed as it was recorded. */
void add_scaled_loads(Page *page, const Scenario *scenario);

/* What became of the deploys. Where the run has many, each gets one line. */
void section_deploys(Page *page, const Scenario *scenario, const RunResult *result);

/* Adds "deploys" to the object of a workload whose result has them. */
void deploys_add_json(json_t *object, const Scenario *scenario, const RunResult *result,
                      size_t workload);

/* The cluster's scores, its pools, the waits for nodes, and why nodes stayed. */
void section_cluster(Page *page, const Scenario *scenario, const RunResult *result);

/* The same, added to the object that holds the cluster's scores. */
void cluster_add_json(json_t *cluster, const Scenario *scenario, const RunResult *result);

/* Without a heading: the known scores of `count` workloads, or of the cluster, side by side. */
void add_scores(Page *page, const char *const *names, const Scores *const *columns, size_t count);

/* The settings in force at the start, defaults included, of the `count` workloads at `indexes` and
 * of the pools. */
void section_configuration(Page *page, const Scenario *scenario, const size_t *indexes,
                           size_t count);
