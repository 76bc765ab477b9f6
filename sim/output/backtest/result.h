/* A backtest for a person and for a program: the terminal, JSON, backtest.csv and the report. */
#pragma once

#include "sim/output/report/page.h"
#include "sim/study/backtest/agreement.h"
#include "sim/study/backtest/calibrate.h"
#include "sim/study/history/history.h"

#include <jansson.h>

typedef struct {
    const Scenario *scenario;
    size_t workload;
    RunResult result;
    History *history;
    Agreement agreement;

    /* With --calibrate: what was fitted, and the agreement without it. */
    Calibration calibration;
    Agreement uncalibrated;
} Backtest;

void backtest_print(const Terminal *terminal, const Backtest *backtest);

/* A new reference. */
json_t *backtest_json(const Context *ctx, const Backtest *backtest);

/* Creates backtest.csv, backtest.json, the charts and the report in the folder. */
bool backtest_write(Context *ctx, Folder *folder, const Backtest *backtest,
                    const ChartOptions *options, const char *command_line);
