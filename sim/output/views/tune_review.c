/* What a reviewer asks of a tuning's answer, in sentences: what each setting buys, what each bound
 * costs, and how much room is left for a sudden rise. */
#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/output/views/tune.h"

#include <math.h>

static const char *setting_text(Arena *arena, Setting setting)
{
    return short_label(arena, &(Variant){.settings = &setting, .setting_count = 1});
}

/* "saves 12.30 a month" or "costs 4.10 a month", for the step from one cost to another. */
static const char *cost_step(Arena *arena, const Tuning *tuning, double from, double to)
{
    if (from == to)
        return "costs nothing";
    return arena_printf(
        arena, "%s %s", to < from ? "saves" : "costs",
        monthly_text(arena, tuning->baseline.outline, tuning->cost, fabs(to - from)));
}

/* "would save a further 12.30 a month (3.1%)", for the step from the choice to another cost. */
static const char *price_text(Arena *arena, const Tuning *tuning, double cost)
{
    double today = tuning->baseline.totals.of[tuning->cost];
    double chosen = tuning->choice.totals.of[tuning->cost], step = fabs(cost - chosen);
    if (step == 0)
        return "would cost the same";
    return arena_printf(arena, "would %s %s%s (%s)", cost < chosen ? "save" : "cost",
                        (cost - chosen) * (chosen - today) > 0 ? "a further " : "",
                        monthly_text(arena, tuning->baseline.outline, tuning->cost, step),
                        format_percent(arena, step / today));
}

/* The keys that move with a request: the maximum of smaller pods, and the memory of larger ones. */
static const char *companions_text(Arena *arena, const Variant *choice, const Contribution *own)
{
    Words companions = {0};
    for (size_t i = 0; i < choice->setting_count; i++)
        if (!text_equal(choice->settings[i].key, own->setting.key) &&
            !variant_sets(&own->without.variant, choice->settings[i].key))
            LIST_ADD(arena, companions, setting_text(arena, choice->settings[i]));
    return companions.count == 0
               ? ""
               : arena_printf(arena, ", with %s to match the size of a pod,",
                              text_join(arena, companions.items, companions.count, " and "));
}

const char *tune_contribution(Arena *arena, const Tuning *tuning, const Contribution *contribution)
{
    const double *with = tuning->choice.totals.of, *without = contribution->without.totals.of;
    Score cost = tuning->cost, aim = tuning_purpose(tuning);
    Breach breach = contribution->without.breach;
    const char *text = arena_printf(arena, "%s%s %s", setting_text(arena, contribution->setting),
                                    companions_text(arena, &tuning->choice.variant, contribution),
                                    cost_step(arena, tuning, without[cost], with[cost]));
    if (aim != cost && with[aim] != without[aim])
        text = arena_printf(arena, "%s, and takes %s", text,
                            score_step(arena, aim, without[aim], with[aim]));
    if (!breach.exists || limit_guards_saving(&tuning->goal.limits[breach.limit]))
        return arena_printf(arena, "%s.", text);
    return arena_printf(arena, "%s. Without it, %s.", text, tune_breach(arena, tuning, breach));
}

static const char *range_text(Arena *arena, const Tuning *tuning, const Bound *bound,
                              const char *price)
{
    const char *setting = setting_text(arena, bound->setting), *key = bound->setting.key;
    const double *own = tuning->choice.totals.of, *lifted = bound->lifted.totals.of;
    Score risk = lifted[tuning->risk] < CLEARLY_LESS * own[tuning->risk] ? tuning->risk
                                                                         : SCORE_UNSERVED_SHARE;
    switch (bound->knob->role) {
    case KNOB_MINIMUM:
        return arena_printf(arena,
                            "The minimum was not lowered, since it may be there for availability. "
                            "%s %s and hold every check (--search %s).",
                            setting, price, key);
    case KNOB_REQUEST:
        return arena_printf(arena,
                            "The size of the pods was not searched. %s %s and hold every check "
                            "(--search requests).",
                            setting, price);
    case KNOB_MAXIMUM:
        return arena_printf(
            arena,
            "The maximum was not raised, since it may protect something else. %s %s and take %s "
            "(--search %s).",
            setting, price, score_step(arena, risk, own[risk], lifted[risk]), key);
    default:
        return arena_printf(arena,
                            "The target was kept to 80%% of a pod, for surges that the trace does "
                            "not hold. %s %s and hold every check (--search %s).",
                            setting, price, key);
    }
}

const char *tune_bound(Arena *arena, const Tuning *tuning, const Bound *bound)
{
    const double *own = tuning->choice.totals.of, *lifted = bound->lifted.totals.of;
    Score aim = tuning->goal.aim;
    const char *price =
        aim == tuning->cost || bound->kind == BOUND_RANGE
            ? price_text(arena, tuning, lifted[tuning->cost])
            : arena_printf(arena, "would take %s", score_step(arena, aim, own[aim], lifted[aim]));
    if (bound->kind == BOUND_RANGE)
        return range_text(arena, tuning, bound, price);
    const Limit *limit = &tuning->goal.limits[bound->lifted.breach.limit];
    const char *text =
        arena_printf(arena, "%s %s, but %s.", short_label(arena, &bound->lifted.variant), price,
                     tune_breach(arena, tuning, bound->lifted.breach));
    if (bound->kind == BOUND_CHECKS)
        return arena_printf(arena, "The checks: %s", text);
    Score subject = limit_subject(limit);
    return arena_printf(arena, "The %s on %s: %s", limit->is_guard ? "limit" : "requirement",
                        subject == SCORE_OVERLOADED_SECONDS ? "overload" : SCORES[subject].name,
                        text);
}

Words tune_headroom(Arena *arena, const Tuning *tuning)
{
    const Scenario *scenario = tuning->baseline.outline;
    Words sentences = {0};
    for (size_t i = 0; i < scenario->workload_count; i++) {
        double before = tuning->aftermaths[i].headroom_before,
               after = tuning->aftermaths[i].headroom_after;
        if (isnan(before) || isnan(after))
            continue;
        const char *now = arena_printf(arena, "%.0f%%", 100 * before);
        const char *then = arena_printf(arena, "%.0f%%", 100 * after);
        LIST_ADD(arena, sentences,
                 arena_printf(arena,
                              "At its target, %s absorbs a sudden rise of %s before it is short of "
                              "pods%s.",
                              scenario->workloads[i].name, then,
                              text_equal(now, then)
                                  ? ", as it does today"
                                  : arena_printf(arena, "; today it absorbs %s", now)));
    }
    return sentences;
}
