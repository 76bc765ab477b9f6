/* A calibration in progress, as its measuring and its search share it. */
#pragma once

#include "sim/input/kubernetes/pod.h"
#include "sim/study/backtest/calibrate.h"

typedef struct {
    Context *ctx;
    Inputs *inputs;
    const Scenario *scenario;             /* as calibrated so far */
    size_t index;                         /* of the workload */
    const Node *stated, *stated_settings; /* the scenario and the workload as the user gave them */
    const char *prefix;                   /* of the workload's keys */
    PodTemplate pod;                      /* zeroed where no manifest describes it */
    Calibration *calibration;
    bool knows_start_up; /* it was stated or measured */
    bool knows_cost;     /* the CPU cost of the load was measured */
} Calibrator;

static inline const Workload *calibrated_workload(const Calibrator *calibrator)
{
    return &calibrator->scenario->workloads[calibrator->index];
}

/* The model of the CPU metric that the autoscaler reads, or null. */
const MetricModel *calibrated_cpu(const Calibrator *calibrator);

/* The full name of a key of the workload, of one of its metrics, or of its CPU metric. */
const char *calibrator_key(const Calibrator *calibrator, const char *key);
const char *calibrator_metric_key(const Calibrator *calibrator, const char *metric,
                                  const char *key);
const char *calibrator_cpu_key(const Calibrator *calibrator, const char *key);

/* A cost in cores for each unit of the load, as `per_unit` takes it: in the unit of the user's
 * file, which the trace may have converted. */
const char *calibrator_cost_text(const Calibrator *calibrator, double cores);

/* Edits `inputs` as --set does. */
bool calibration_set(Context *ctx, Inputs *inputs, const char *key, const char *value);

/* Edits the inputs, and lists the value in the calibration in place of an earlier one. */
bool calibrator_adopt(const Calibrator *calibrator, const char *key, const char *value,
                      const char *basis);

/* Builds `scenario` again from the edited inputs. It reports errors, and no warnings. */
bool calibrator_rebuild(Calibrator *calibrator);
