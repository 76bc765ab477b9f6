/* Parts of a report that several commands share. Each adds its own heading. */
#pragma once

#include "sim/output/report/page.h"
#include "sim/study/history/history.h"

/* Every score of a run: in full for a few workloads, and the main ones for many. */
void section_scores(Context *ctx, Page *page, const Scenario *scenario, const RunResult *result);

/* What the terminal's summary says of deploys and of nodes. Adds nothing when there are neither. */
void section_accounts(Context *ctx, Page *page, const Scenario *scenario, const RunResult *result);

/* Whether each of the scenario's expectations holds. Adds nothing when it has none. */
void section_expectations(Context *ctx, Page *page, const Scenario *scenario,
                          const RunResult *result);

/* The worst episodes of a run, with close-ups named episode-1, episode-2... of some whose workloads
 * have tracks. Adds nothing when there were none. */
void section_episodes(Context *ctx, Page *page, const History *history);

/* The settings in force at the start, defaults included, of the `count` workloads at `indexes` and
 * of the pools. */
void section_configuration(Context *ctx, Page *page, const Scenario *scenario,
                           const size_t *indexes, size_t count);
