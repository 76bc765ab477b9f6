#include "sim/scenario/score.h"

#include "sim/base/format.h"
#include "sim/base/text.h"

#include <math.h>

enum { ALWAYS = false, OPTIONAL = true, GAUGE = false, CUMULATIVE = true };

const ScoreType SCORES[] = {
    [SCORE_POD_HOURS] = {"pod_hours", UNIT_AMOUNT, ALWAYS, CUMULATIVE,
                         "pods that existed, summed over time"},
    [SCORE_COST] = {"cost", UNIT_MONEY, OPTIONAL, CUMULATIVE, "pod-hours times pod_price"},
    [SCORE_MEAN_REPLICAS] = {"mean_replicas", UNIT_AMOUNT, ALWAYS, GAUGE,
                             "the replica count, averaged over time"},
    [SCORE_PEAK_REPLICAS] = {"peak_replicas", UNIT_COUNT, ALWAYS, CUMULATIVE,
                             "the highest replica count"},
    [SCORE_OVERLOADED_SECONDS] = {"overloaded_seconds", UNIT_SECONDS, ALWAYS, CUMULATIVE,
                                  "time with fewer Ready pods than needed"},
    [SCORE_LONGEST_OVERLOAD_SECONDS] = {"longest_overload_seconds", UNIT_SECONDS, ALWAYS,
                                        CUMULATIVE, "the longest unbroken overload"},
    [SCORE_UNSERVED_SHARE] = {"unserved_share", UNIT_SHARE, ALWAYS, GAUGE,
                              "the part of all demand beyond what the Ready pods could serve"},
    [SCORE_PEAK_UTILIZATION] = {"peak_utilization", UNIT_SHARE, ALWAYS, CUMULATIVE,
                                "the highest demand over the Ready pods' capacity"},
    [SCORE_P99_UTILIZATION] = {"p99_utilization", UNIT_SHARE, ALWAYS, GAUGE,
                               "the utilization that 99% of the time stayed within"},
    [SCORE_AT_MAX_SECONDS] = {"at_max_seconds", UNIT_SECONDS, ALWAYS, CUMULATIVE,
                              "time at the autoscaler's maximum"},
    [SCORE_SCALE_UPS] = {"scale_ups", UNIT_COUNT, ALWAYS, CUMULATIVE,
                         "times that the autoscaler raised the count"},
    [SCORE_SCALE_DOWNS] = {"scale_downs", UNIT_COUNT, ALWAYS, CUMULATIVE,
                           "times that the autoscaler lowered the count"},
    [SCORE_REVERSALS] = {"reversals", UNIT_COUNT, ALWAYS, CUMULATIVE,
                         "changes in the direction opposite to the one before"},
    [SCORE_UNDER_ACCURACY] = {"under_accuracy", UNIT_AMOUNT, ALWAYS, GAUGE,
                              "Ready pods short of needed, averaged over the whole run"},
    [SCORE_OVER_ACCURACY] = {"over_accuracy", UNIT_AMOUNT, ALWAYS, GAUGE,
                             "Ready pods beyond needed, averaged over the whole run"},
    [SCORE_UNDER_TIMESHARE] = {"under_timeshare", UNIT_SHARE, ALWAYS, GAUGE,
                               "the share of time with fewer Ready pods than needed"},
    [SCORE_OVER_TIMESHARE] = {"over_timeshare", UNIT_SHARE, ALWAYS, GAUGE,
                              "the share of time with more Ready pods than needed"},
    [SCORE_ALERT_SECONDS] = {"alert_seconds", UNIT_SECONDS, OPTIONAL, CUMULATIVE,
                             "time that PaaSTA's max-instances alert was critical"},
    [SCORE_LONGEST_WAIT_SECONDS] = {"longest_wait_seconds", UNIT_SECONDS, OPTIONAL, CUMULATIVE,
                                    "the longest that anything waited in a simulated queue"},
    [SCORE_MEAN_LATENCY_SECONDS] = {"mean_latency_seconds", UNIT_SECONDS, OPTIONAL, GAUGE,
                                    "an M/M/c estimate, over the requests met outside saturation"},
    [SCORE_P99_LATENCY_SECONDS] = {"p99_latency_seconds", UNIT_SECONDS, OPTIONAL, GAUGE,
                                   "an M/M/c estimate of what 99% of those requests stayed within"},
    [SCORE_ROLLOUT_SECONDS] = {"rollout_seconds", UNIT_SECONDS, OPTIONAL, CUMULATIVE,
                               "time that deploys were under way"},
    [SCORE_ROLLOUT_WAIT_SECONDS] = {"rollout_wait_seconds", UNIT_SECONDS, OPTIONAL, CUMULATIVE,
                                    "time that deploys waited for pods"},
    [SCORE_ROLLOUT_NODE_WAIT_SECONDS] = {"rollout_node_wait_seconds", UNIT_SECONDS, OPTIONAL,
                                         CUMULATIVE, "the part of that wait spent on nodes"},
    [SCORE_ROLLOUT_READINESS_WAIT_SECONDS] = {"rollout_readiness_wait_seconds", UNIT_SECONDS,
                                              OPTIONAL, CUMULATIVE,
                                              "the part of that wait spent on pods starting"},
    [SCORE_SCALES_DURING_ANALYSIS] = {"scales_during_analysis", UNIT_COUNT, OPTIONAL, CUMULATIVE,
                                      "changes of the count while a canary was analysed"},
    [SCORE_ROLLOUT_SHORTFALL] = {"rollout_shortfall", UNIT_COUNT, OPTIONAL, CUMULATIVE,
                                 "the most replicas short of the recommendation in a deploy"},

    [SCORE_NODE_HOURS] = {"node_hours", UNIT_AMOUNT, ALWAYS, CUMULATIVE,
                          "nodes from order to deletion, summed over time"},
    [SCORE_PEAK_NODES] = {"peak_nodes", UNIT_COUNT, ALWAYS, CUMULATIVE, "the most nodes at once"},
    [SCORE_CLUSTER_COST] = {"cost", UNIT_MONEY, ALWAYS, CUMULATIVE,
                            "node-hours times each pool's price"},
    [SCORE_PENDING_POD_SECONDS] = {"pending_pod_seconds", UNIT_AMOUNT, ALWAYS, CUMULATIVE,
                                   "pods without a node, summed over time"},
    [SCORE_EVICTIONS] = {"evictions", UNIT_COUNT, ALWAYS, CUMULATIVE,
                         "pods evicted from their nodes"},
};

Scores scores_unknown(void)
{
    Scores scores;
    for (int score = 0; score < SCORE_COUNT; score++)
        scores.of[score] = NAN;
    return scores;
}

bool score_find(Context *ctx, const char *name, bool prefer_cluster, Origin origin, Score *score)
{
    const char *names[SCORE_COUNT];
    for (int i = 0; i < SCORE_COUNT; i++)
        names[i] = SCORES[i].name;
    int found = text_index(name, names, SCORE_COUNT);
    if (found < 0)
        return fail(ctx, origin, "unknown score \"%s\"; %s", name,
                    text_suggest(&ctx->arena, name, names, SCORE_COUNT));
    *score = found == SCORE_COST && prefer_cluster ? SCORE_CLUSTER_COST : (Score)found;
    return true;
}

const char *score_format(Arena *arena, Score score, double value)
{
    switch (isnan(value) ? UNIT_AMOUNT : SCORES[score].unit) {
    case UNIT_SECONDS:
        return format_time_span(arena, value);
    case UNIT_SHARE:
        return format_percent(arena, value);
    case UNIT_MONEY:
        return fabs(value) < 1000 ? arena_printf(arena, "%.2f", value)
                                  : format_number(arena, value);
    default:
        return format_number(arena, value);
    }
}
