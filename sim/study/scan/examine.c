#include "sim/study/scan/examine.h"

const char *const FINDING_KEYS[FINDING_COUNT] = {"change", "keep", "unsure", "skipped"};

static const TuneRequest DEFAULT_SEARCH = {.aim = SCORE_COUNT};

bool sign_shows(const Observation *observation, Sign sign)
{
    static const double THRESHOLDS[SIGN_COUNT] = {[SIGN_OVERLOADED] = 0.02,
                                                  [SIGN_AT_MAXIMUM] = 0.05,
                                                  [SIGN_THROTTLED] = 0.05,
                                                  [SIGN_FLAPPING] = FREE_REVERSALS_PER_HOUR};
    return observation->signs[sign] > THRESHOLDS[sign];
}

static bool backtest(Examination *examination, const char *trace_path)
{
    Context *ctx = &examination->ctx;
    Inputs *inputs = &examination->inputs;
    if (!model_inputs(ctx, examination->target, &examination->observation->model, trace_path,
                      inputs))
        return false;
    const Scenario *scenario = scenario_build(ctx, inputs);
    if (!scenario ||
        !calibrate(ctx, inputs, agreement_start_as_observed(&ctx->arena, scenario), 0,
                   &examination->calibration) ||
        !(scenario = scenario_build(ctx, inputs)))
        return false;
    examination->scenario = agreement_start_as_observed(&ctx->arena, scenario);
    examination->model = (WorkloadModel){inputs->scenario, inputs->workloads->settings,
                                         examination->observation->model.manifest};
    if (!agreement_measure(ctx, examination->scenario, 0, &examination->agreement))
        return false;
    examination->verdict = verdict_of(examination->scenario, 0, &examination->agreement);
    return true;
}

static bool plan(Context *ctx, Inputs *inputs, const TuneRequest *request, Tuning *tuning)
{
    inputs->needs_closed_loop = true;
    const Scenario *scenario = scenario_build(ctx, inputs);
    return scenario && tuning_plan(ctx, inputs, scenario, request, tuning);
}

/* A workload that is short of pods is never told to keep what it has, nor to give any up. */
static Finding judge(const Examination *examination)
{
    const Observation *observation = examination->observation;
    const Tuning *tuning = &examination->tuning;
    if (examination->failure || !examination->verdict.vouches || observation->doubts.count > 0 ||
        !tuning->qualifies || sign_shows(observation, SIGN_THROTTLED) || is_starved(observation))
        return FINDING_UNSURE;
    return tuning->choice.variant.setting_count > 0 ? FINDING_CHANGE : FINDING_KEEP;
}

/* A new request can be in the patch only where the pods' manifest is among the files. */
static TuneRequest request_of(Examination *examination)
{
    TuneRequest request = {.aim = SCORE_COUNT, .is_for_fleet = true};
    if (examination->sizes_pods && examination->target->inputs.resolved->manifest)
        LIST_ADD(&examination->ctx.arena, request.searched, (Axis){SEARCH_REQUESTS});
    return request;
}

void examine(Examination *examination, const char *trace_path, const Executor *executor)
{
    Context *ctx = &examination->ctx;
    Executor own = {.jobs = 1, .interrupted = executor->interrupted};
    examination->failure = examination->observation->obstacle;
    examination->finding = FINDING_SKIPPED;
    if (examination->failure)
        return;
    bool is_simulated = backtest(examination, trace_path);
    TuneRequest request = request_of(examination);
    if (!is_simulated || !plan(ctx, &examination->inputs, &request, &examination->tuning) ||
        !tuning_run(ctx, &own, &request, &examination->tuning))
        examination->failure = diagnostics_first_error(ctx->diagnostics);
    if (is_simulated)
        examination->finding = judge(examination);
}

bool examination_recall(Context *ctx, const ScanTarget *target, const WorkloadModel *model,
                        const char *trace_path, const Node *settings, Tuning *tuning)
{
    Inputs *inputs = ARENA_NEW(&ctx->arena, Inputs);
    Setting *chosen = ARENA_ARRAY(&ctx->arena, Setting, node_count(settings));
    for (size_t i = 0; i < node_count(settings); i++)
        chosen[i] = (Setting){settings->entries[i].key, settings->entries[i].value};
    return model_inputs(ctx, target, model, trace_path, inputs) &&
           plan(ctx, inputs, &DEFAULT_SEARCH, tuning) &&
           tuning_adopt(ctx, chosen, node_count(settings), tuning);
}
