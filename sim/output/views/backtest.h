/* The result of `backtest`, as a page, as JSON and as backtest.csv. */
#pragma once

#include "sim/output/page/page.h"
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
    bool is_calibrated;
    Calibration calibration;
    Agreement uncalibrated;
} Backtest;

Page *backtest_page(Context *ctx, const Backtest *backtest, const ChartOptions *charts);

/* A new reference. */
json_t *backtest_json(const Backtest *backtest);

void backtest_write_csv(FILE *file, const Backtest *backtest);
