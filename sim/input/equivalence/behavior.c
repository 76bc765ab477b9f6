/* Compares how fast two HPAs may move. */
#include "sim/input/equivalence/contrast.h"

#include "sim/base/duration.h"
#include "sim/base/text.h"

#include <stdlib.h>

typedef struct {
    const char *field;
    Effects window, tolerance;
    const char *faster, *slower, *other, *stopped, *freed;
} Direction;

static const Direction UP = {
    "behavior.scaleUp",
    {"adds pods sooner, for shorter spikes too", "adds pods later, and not for short spikes"},
    {"a smaller rise adds pods", "it takes a larger rise to add pods"},
    "may add pods faster",
    "adds pods more slowly",
    "changes how fast pods may be added",
    "never adds pods",
    "may now add pods",
};

static const Direction DOWN = {
    "behavior.scaleDown",
    {"removes pods sooner after a peak", "keeps pods longer after a peak"},
    {"a smaller fall removes pods", "it takes a larger fall to remove pods"},
    "may remove pods faster",
    "removes pods more slowly",
    "changes how fast pods may be removed",
    "never removes pods",
    "may now remove pods",
};

static int policy_order(const void *first, const void *second)
{
    const HpaPolicy *a = first, *b = second;
    if (a->type != b->type)
        return a->type < b->type ? -1 : 1;
    if (a->period != b->period)
        return a->period < b->period ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

/* The same rules with their policies in order, each once. */
static HpaRules ordered(Arena *arena, HpaRules rules)
{
    HpaPolicy *policies = arena_copy(arena, rules.policies, rules.policy_count, sizeof *policies);
    qsort(policies, rules.policy_count, sizeof *policies, policy_order);
    size_t kept = 0;
    for (size_t i = 0; i < rules.policy_count; i++)
        if (!kept || policy_order(&policies[kept - 1], &policies[i]) != 0)
            policies[kept++] = policies[i];
    rules.policies = policies;
    rules.policy_count = kept;
    return rules;
}

static const char *policies_text(Arena *arena, const HpaRules *rules)
{
    Words parts = {0};
    for (size_t i = 0; i < rules->policy_count; i++) {
        const HpaPolicy *policy = &rules->policies[i];
        const char *unit = policy->type == HPA_POLICY_PERCENT ? "%"
                           : policy->value == 1               ? " pod"
                                                              : " pods";
        LIST_ADD(arena, parts,
                 arena_printf(arena, "%d%s per %s", policy->value, unit,
                              duration_format(arena, policy->period)));
    }
    return text_join(arena, parts.items, parts.count, ", ");
}

/* Whether each policy of `a` allows at least as much as its like in `b`. */
static bool is_looser(const HpaRules *a, const HpaRules *b)
{
    bool looser = a->policy_count == b->policy_count;
    for (size_t i = 0; looser && i < a->policy_count; i++)
        looser = a->policies[i].type == b->policies[i].type &&
                 a->policies[i].value >= b->policies[i].value &&
                 a->policies[i].period <= b->policies[i].period;
    return looser;
}

static void compare_policies(Contrast *c, const Direction *direction, HpaRules a, HpaRules b)
{
    a = ordered(c->arena, a);
    b = ordered(c->arena, b);
    /* With one policy there is nothing to select. */
    if (a.policy_count > 1 && b.policy_count > 1)
        compare_text(c, arena_printf(c->arena, "%s.selectPolicy", direction->field),
                     HPA_SELECT_NAMES[a.select], HPA_SELECT_NAMES[b.select],
                     b.select == HPA_SELECT_MAX ? direction->faster : direction->slower);
    compare_text(c, arena_printf(c->arena, "%s.policies", direction->field),
                 policies_text(c->arena, &a), policies_text(c->arena, &b),
                 is_looser(&b, &a)   ? direction->faster
                 : is_looser(&a, &b) ? direction->slower
                                     : direction->other);
}

static void compare_rules(Contrast *c, const Direction *direction, const HpaRules *a,
                          const HpaRules *b)
{
    Arena *arena = c->arena;
    const HpaFlags *flags = &HPA_DEFAULT_FLAGS;
    if ((a->window < 0) != (b->window < 0) || (a->tolerance < 0) != (b->tolerance < 0))
        assume(c->ctx,
               "a window or tolerance that is left out is the controller's default (%s, %g)",
               duration_format(arena, flags->downscale_stabilization), flags->tolerance);

    double before = hpa_tolerance(a, flags), after = hpa_tolerance(b, flags);
    compare_text(c, arena_printf(arena, "%s.tolerance", direction->field),
                 arena_printf(arena, "%.12g", before), arena_printf(arena, "%.12g", after),
                 after < before ? direction->tolerance.lower : direction->tolerance.higher);

    if (a->select == HPA_SELECT_DISABLED || b->select == HPA_SELECT_DISABLED) {
        compare_text(c, arena_printf(arena, "%s.selectPolicy", direction->field),
                     HPA_SELECT_NAMES[a->select], HPA_SELECT_NAMES[b->select],
                     b->select == HPA_SELECT_DISABLED ? direction->stopped : direction->freed);
        return;
    }
    compare_seconds(c, arena_printf(arena, "%s.stabilizationWindowSeconds", direction->field),
                    hpa_window(a, flags), hpa_window(b, flags), direction->window);
    compare_policies(c, direction, *a, *b);
}

void compare_behavior(Contrast *c)
{
    const HpaSpec *a = c->a->translation.autoscaler.hpa, *b = c->b->translation.autoscaler.hpa;
    compare_text(
        c, "behavior", a->has_behavior ? "set" : NULL, b->has_behavior ? "set" : NULL,
        b->has_behavior
            ? "any behavior, even an empty one, changes scale-up: its policies (by default "
              "4 pods or 100% per 15s) replace doubling at each sync, and the count no "
              "longer rises to an earlier peak"
            : "without a behavior, scale-up may double the count (or reach 4) at each "
              "sync, and may rise to an earlier peak in the scale-down window");
    compare_rules(c, &UP, &a->up, &b->up);
    compare_rules(c, &DOWN, &a->down, &b->down);
}
