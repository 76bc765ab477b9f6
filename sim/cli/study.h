/* What `compare`, `tune` and `scan` share: threads, progress, Ctrl-C and the output folder. */
#pragma once

#include "sim/cli/command.h"
#include "sim/cli/print.h"
#include "sim/scenario/scenario.h"
#include "sim/study/executor.h"
#include "sim/study/tune/fleet.h"
#include "sim/study/values.h"

/* --jobs. */
extern const Option STUDY_OPTIONS[];

typedef struct {
    Context *ctx;
    const Arguments *arguments;
    ChartOptions charts;
    Folder *folder; /* null without -o */
    Executor executor;
    double began, drawn; /* when the work began, and when the bar was last drawn; or 0 */
} Study;

/* Reads the remaining options and opens the folder, in which none of `inputs` may be replaced. The
 * caller discards the folder. Without a scenario, charts show each run whole. */
bool study_open(Study *study, const Scenario *scenario, const Words *inputs);

/* From here until study_stop, Ctrl-C only asks the executor to finish. */
void study_begin_work(void);

/* Both of those. */
bool study_start(Study *study, const Scenario *scenario, const Words *inputs);

/* Takes the bar away, and lets Ctrl-C end the program again. */
void study_stop(Study *study);

/* The options of the page's charts, or null when it is not saved. */
const ChartOptions *study_charts(const Study *study);

/* Whether charts will be drawn, for which variants must be replayed. */
bool study_draws(const Study *study);

/* Saves and prints the answer. Releases `json`, which may be null unless wants_json(). */
bool study_answer(const Study *study, Page *page, json_t *json);

/* Reads "KEY=A,B,C" as `option` gave it. */
bool study_read_axis(Context *ctx, const char *option, const char *text, Axis *axis);

/* Reads --shard; without it, the one shard is the whole. */
bool study_read_shard(Context *ctx, const Arguments *arguments, Shard *shard);
