#include "sim/output/views/agreement.h"

#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/output/json.h"
#include <math.h>

const char *agreement_sentence(Arena *arena, const Agreement *agreement)
{
    return arena_printf(
        arena, "within one replica of the cluster %s of the time, equal %s, off by %s on average",
        format_percent(arena, agreement->within_one_share),
        format_percent(arena, agreement->equal_share), format_number(arena, agreement->mean_error));
}

static const char *doubt_clause(Arena *arena, Doubt doubt, double measure)
{
    const char *share = format_percent(arena, measure);
    switch (doubt) {
    case DOUBT_POOR_MATCH:
        return arena_printf(arena, "the simulation is off by %s of the replicas", share);
    case DOUBT_PINNED:
        return arena_printf(arena, "the replicas were at a bound %s of the time", share);
    case DOUBT_FEW_CHANGES:
        return measure > 0 ? "the replicas rose or fell only once"
                           : "the replicas did not both rise and fall";
    case DOUBT_UNREADY:
        return arena_printf(arena, "the Ready pods are off by %s more than the replicas", share);
    case DOUBT_SATURATED:
        return arena_printf(arena, "pods at their CPU limit hid the demand %s of the time", share);
    default:
        return arena_printf(arena, "one pod was much busier than the rest %s of the time", share);
    }
}

static Words doubt_clauses(Arena *arena, const Verdict *verdict)
{
    Words clauses = {0};
    for (Doubt doubt = 0; doubt < DOUBT_COUNT; doubt++)
        if (verdict->has[doubt])
            LIST_ADD(arena, clauses, doubt_clause(arena, doubt, verdict->measures[doubt]));
    return clauses;
}

const char *verdict_sentence(Arena *arena, const Verdict *verdict)
{
    Words clauses = doubt_clauses(arena, verdict);
    if (verdict->vouches)
        return "That is close enough to compare and tune with this scenario.";
    return arena_printf(arena, "This recording cannot vouch for a prediction: %s.",
                        text_join(arena, clauses.items, clauses.count, ", and "));
}

static json_t *disagreement_json(const Trace *trace, const Disagreement *found)
{
    return json_pack("{sI sI sI so si si}", "from", (json_int_t)found->from, "until",
                     (json_int_t)found->until, "seconds", (json_int_t)found->worst_at, "time",
                     json_of_moment(trace, found->worst_at), "simulated", found->simulated,
                     "observed", found->observed);
}

json_t *agreement_json(const Scenario *scenario, size_t workload, const Agreement *agreement)
{
    const Trace *trace = scenario->trace;
    Verdict verdict = verdict_of(scenario, workload, agreement);
    json_t *largest = json_array(), *doubts = json_object();
    for (Doubt doubt = 0; doubt < DOUBT_COUNT; doubt++)
        if (verdict.has[doubt])
            json_object_set_new(doubts, DOUBT_KEYS[doubt], json_of_number(verdict.measures[doubt]));
    for (size_t i = 0; i < agreement->disagreement_count; i++)
        json_array_append_new(largest, disagreement_json(trace, &agreement->largest[i]));
    return json_pack("{so so so so so so so sb so}", "equal_share",
                     json_of_number(agreement->equal_share), "within_one_share",
                     json_of_number(agreement->within_one_share), "mean_error",
                     json_of_number(agreement->mean_error), "bias", json_of_number(agreement->bias),
                     "ready_mean_error", json_of_number(agreement->ready_error), "ready_bias",
                     json_of_number(agreement->ready_bias), "disagreements", largest, "vouches",
                     verdict.vouches, "doubts", doubts);
}
