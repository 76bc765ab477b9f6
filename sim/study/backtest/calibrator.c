#include "sim/study/backtest/calibrator.h"

#include "sim/base/text.h"
#include "sim/input/document/read.h"
#include "sim/scenario/autoscaler.h"

#include <math.h>

const MetricModel *calibrated_cpu(const Calibrator *calibrator)
{
    const Workload *workload = calibrated_workload(calibrator);
    const HpaSpec *hpa = workload->autoscaler.hpa;
    for (size_t i = 0; hpa && i < hpa->metric_count; i++)
        if (hpa_metric_is_cpu(&hpa->metrics[i]))
            return autoscaler_metric(workload, &workload->autoscaler, i);
    return NULL;
}

const char *calibrator_key(const Calibrator *calibrator, const char *key)
{
    return arena_printf(&calibrator->ctx->arena, "%s%s", calibrator->prefix, key);
}

const char *calibrator_metric_key(const Calibrator *calibrator, const char *metric, const char *key)
{
    return arena_printf(&calibrator->ctx->arena, "%smetrics.%s.%s", calibrator->prefix, metric,
                        key);
}

const char *calibrator_cpu_key(const Calibrator *calibrator, const char *key)
{
    const MetricModel *cpu = calibrated_cpu(calibrator);
    return calibrator_metric_key(calibrator, cpu ? cpu->name : "cpu", key);
}

const char *calibrator_cost_text(const Calibrator *calibrator, double cores)
{
    const Column *load =
        trace_column(calibrator->scenario->trace, calibrated_workload(calibrator)->load_name);
    double millicores =
        1000 * (load && load->file_unit.factor > 0 ? cores * load->file_unit.factor : cores);
    int decimals = 3 - (int)floor(log10(fmax(millicores, 1e-6)));
    return arena_printf(&calibrator->ctx->arena, "%.*fm", GREATER(decimals, 0), millicores);
}

bool calibration_set(Context *ctx, Inputs *inputs, const char *key, const char *value)
{
    const Node *node = document_read_value(ctx, value, (Origin){.file = "--calibrate"});
    return node && inputs_set(ctx, inputs, key, node);
}

bool calibrator_adopt(const Calibrator *calibrator, const char *key, const char *value,
                      const char *basis)
{
    Calibration *calibration = calibrator->calibration;
    size_t at = 0;
    while (at < calibration->fitted.count && !text_equal(calibration->fitted.items[at].key, key))
        at++;
    if (at == calibration->fitted.count)
        LIST_ADD(&calibrator->ctx->arena, calibration->fitted, (Fitted){key});
    calibration->fitted.items[at] = (Fitted){key, value, basis};
    return calibration_set(calibrator->ctx, calibrator->inputs, key, value);
}

bool calibrator_rebuild(Calibrator *calibrator)
{
    Checkpoint mark = context_mark(calibrator->ctx);
    calibrator->scenario = scenario_build(calibrator->ctx, calibrator->inputs);
    if (calibrator->scenario)
        context_rewind(calibrator->ctx, mark);
    return calibrator->scenario != NULL;
}
