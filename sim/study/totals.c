#include "sim/study/totals.h"

#include "models/common/sort.h"
#include "sim/engine/deploy/outcome.h"
#include "sim/scenario/reservation.h"

#include <math.h>

Scores totals_of_run(const RunResult *result, size_t workload_count)
{
    Scores totals = result->cluster;
    for (int score = 0; score < FIRST_CLUSTER_SCORE; score++) {
        double total = NAN;
        for (size_t i = 0; i < workload_count; i++) {
            double own = result->workloads[i].scores.of[score];
            total = SCORES[score].adds_up && !isnan(total + own) ? total + own : fmax(total, own);
        }
        totals.of[score] = total;
    }
    return totals;
}

size_t totals_unfinished_deploys(const Scenario *scenario, const RunResult *result)
{
    size_t planned = 0, ended = 0;
    for (size_t i = 0; i < scenario->workload_count; i++) {
        const DeployPlan *plan = scenario->workloads[i].deploys;
        const DeployOutcome *outcome = result->workloads[i].deploys;
        for (size_t j = 0; plan && j < plan->action_count; j++)
            planned += plan->actions[j].kind == ACTION_DEPLOY;
        for (size_t j = 0; outcome && j < outcome->count; j++)
            ended += outcome->records[j].result != DEPLOY_UNFINISHED &&
                     outcome->records[j].result != DEPLOY_STUCK;
    }
    return planned - LESSER(ended, planned);
}

Score totals_pod_cost_score(const Scenario *scenario)
{
    double priced = 0, reserved = 0;
    for (size_t i = 0; i < scenario->workload_count; i++) {
        const Workload *workload = &scenario->workloads[i];
        priced += workload->pod_price;
        reserved += reservation_price(pod_reservation(&workload->pod), scenario->prices);
    }
    if (priced > 0)
        return SCORE_COST;
    return reserved > 0 ? SCORE_RESERVED_COST : SCORE_POD_HOURS;
}

Score totals_cost_score(const Scenario *scenario, const Scores *totals)
{
    return totals->of[SCORE_CLUSTER_COST] > 0 ? SCORE_CLUSTER_COST
                                              : totals_pod_cost_score(scenario);
}

double totals_per_month(const Scenario *scenario, double amount)
{
    return amount * HOURS_OF_A_MONTH * HOUR / (double)(scenario->duration - scenario->warmup);
}

Score totals_risk_score(const Scores *totals)
{
    return isnan(totals->of[SCORE_OVERLOADED_SECONDS]) ? SCORE_REVERSALS : SCORE_OVERLOADED_SECONDS;
}

static int by_cost_then_risk(const void *left, const void *right, void *points)
{
    size_t i = *(const size_t *)left, j = *(const size_t *)right;
    Tradeoff a = ((const Tradeoff *)points)[i], b = ((const Tradeoff *)points)[j];
    if (a.cost != b.cost)
        return a.cost < b.cost ? -1 : 1;
    if (a.risk != b.risk)
        return a.risk < b.risk ? -1 : 1;
    return (i > j) - (i < j);
}

Positions pareto_front(Arena *arena, const Tradeoff *points, size_t count)
{
    size_t *order = ARENA_ARRAY(arena, size_t, count), known = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(points[i].cost) && !isnan(points[i].risk))
            order[known++] = i;
    sort_with(order, known, sizeof *order, by_cost_then_risk, (void *)points);

    Positions front = {.items = order, .capacity = count};
    Tradeoff last = {0, INFINITY};
    for (size_t i = 0; i < known; i++) {
        Tradeoff point = points[order[i]];
        if (point.risk < last.risk || (point.risk == last.risk && point.cost == last.cost)) {
            order[front.count++] = order[i];
            last = point;
        }
    }
    return front;
}

Positions positions_thinned(Arena *arena, Positions all, size_t most)
{
    if (all.count <= most)
        return all;
    Positions few = {0};
    for (size_t i = 0; i < most; i++)
        LIST_ADD(arena, few, all.items[i * (all.count - 1) / (most - 1)]);
    return few;
}
