#include "sim/study/tune/behavior.h"

#include "sim/base/text.h"
#include "sim/scenario/autoscaler.h"
#include "sim/study/checks/steady.h"

enum { LONGEST_RISE_COMPARED = 30 * MINUTE };

static const double DOWN_WINDOWS[] = {0,   30,  60,   120,  180,  240,  300, 420,
                                      600, 900, 1200, 1500, 1800, 2700, 3600};
static const double UP_WINDOWS[] = {0, 30, 60, 90, 120, 180, 300};
static const double TOLERANCES[] = {0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3};

/* A limit on the pace of scaling: so many pods or so many percent a period, whichever is more. */
typedef struct {
    int32_t pods, percent;
    Seconds period;
    bool is_cautious;
} Pace;

/* The cautious ones are percentages, so that the way down from any peak takes a bounded time. */
static const Pace DOWN_PACES[] = {
    {1, 0, 1800},       {1, 0, 900},        {1, 0, 600},        {1, 0, 300},
    {1, 0, 180},        {1, 0, 120},        {1, 0, 60},         {1, 0, 30},
    {1, 0, 15},         {2, 0, 60},         {4, 0, 60},         {0, 5, 300, true},
    {0, 5, 60, true},   {0, 10, 600, true}, {0, 10, 300, true}, {0, 10, 60, true},
    {0, 25, 300, true}, {0, 25, 60, true},  {0, 50, 300, true}, {0, 50, 60},
    {0, 100, 15},
};

/* Each has a percentage, so that a surge larger than any in the trace is still caught up with. */
static const Pace UP_PACES[] = {
    {2, 25, 60}, {1, 10, 15},  {4, 50, 60},   {4, 100, 60},
    {2, 50, 15}, {4, 100, 15}, {10, 200, 15}, {20, 400, 15},
};

static HpaRules rules_at(Pace pace, HpaPolicy policies[2])
{
    HpaRules rules = {.select = HPA_SELECT_MAX, .policies = policies};
    if (pace.pods > 0)
        policies[rules.policy_count++] = (HpaPolicy){HPA_POLICY_PODS, pace.pods, pace.period};
    if (pace.percent > 0)
        policies[rules.policy_count++] = (HpaPolicy){HPA_POLICY_PERCENT, pace.percent, pace.period};
    return rules;
}

/* Pods a second, at the baseline's usual size. */
static double speed_of(const HpaRules *rules, HpaSelect select, double replicas)
{
    double speed = NAN;
    for (size_t i = 0; i < rules->policy_count; i++) {
        const HpaPolicy *policy = &rules->policies[i];
        double pods = policy->type == HPA_POLICY_PODS ? policy->value
                                                      : fmax(1, replicas * policy->value / 100);
        double own = pods / (double)policy->period;
        speed = select == HPA_SELECT_MIN ? fmin(speed, own) : fmax(speed, own);
    }
    return speed;
}

static const char *policies_text(Arena *arena, const HpaRules *rules)
{
    Words items = {0};
    for (size_t i = 0; i < rules->policy_count; i++) {
        const HpaPolicy *policy = &rules->policies[i];
        LIST_ADD(arena, items,
                 arena_printf(arena, "{type: %s, value: %d, periodSeconds: %d}",
                              HPA_POLICY_TYPE_NAMES[policy->type], policy->value,
                              (int)policy->period));
    }
    return arena_printf(arena, "[%s]", text_join(arena, items.items, items.count, ", "));
}

typedef struct {
    const char *path;
    const double *windows;
    size_t window_count;
    const Pace *paces;
    size_t pace_count;
    bool is_cautious; /* no trace shows the surge that a slower scale-up would miss */
} RuleSection;

static void add_section(LadderMaker *maker, const RuleSection *section, const HpaRules *home,
                        double replicas)
{
    Arena *arena = &maker->ctx->arena;
    const HpaFlags *flags = &maker->baseline->scenario->flags;
    const char *path = section->path, *own = policies_text(arena, home);
    double window = (double)hpa_window(home, flags);
    double shortest = section->is_cautious ? ladder_shortest_time(maker) : INFINITY;
    ladder_add_listed(maker, section->windows, section->window_count, window);
    ladder_mark_steps(maker, shortest, INFINITY, STEP_CAUTIOUS);
    ladder_finish(maker, arena_printf(arena, "%s.stabilizationWindowSeconds", path), window,
                  SAFER_ABOVE, KNOB_OTHER);

    for (const Pace *pace = section->paces; pace < section->paces + section->pace_count; pace++) {
        HpaPolicy policies[2];
        HpaRules rules = rules_at(*pace, policies);
        const char *text = policies_text(arena, &rules);
        if (!text_equal(text, own))
            ladder_add_step(maker, speed_of(&rules, home->select, replicas), text,
                            pace->is_cautious && (double)pace->period >= shortest ? STEP_CAUTIOUS
                                                                                  : STEP_NAMED);
    }
    ladder_finish(maker, arena_printf(arena, "%s.policies", path),
                  speed_of(home, home->select, replicas), SAFER_BELOW, KNOB_OTHER);

    bool is_disabled = home->select == HPA_SELECT_DISABLED;
    for (HpaSelect select = 0; select < HPA_SELECT_COUNT; select++)
        if (select != home->select)
            ladder_add_step(maker, select, HPA_SELECT_NAMES[select],
                            section->is_cautious && is_disabled && select == HPA_SELECT_MAX
                                ? STEP_CAUTIOUS
                                : STEP_NAMED);
    ladder_finish(maker, arena_printf(arena, "%s.selectPolicy", path), home->select, UNORDERED,
                  KNOB_OTHER)
        ->is_usual = is_disabled;

    double tolerance = hpa_tolerance(home, flags);
    ladder_add_listed(maker, TOLERANCES, LENGTH(TOLERANCES), tolerance);
    ladder_finish(maker, arena_printf(arena, "%s.tolerance", path), tolerance, UNORDERED,
                  KNOB_OTHER)
        ->is_usual = false;
}

void behavior_add_ladders(LadderMaker *maker)
{
    static const RuleSection DOWN = {"behavior.scaleDown", DOWN_WINDOWS,       LENGTH(DOWN_WINDOWS),
                                     DOWN_PACES,           LENGTH(DOWN_PACES), true};
    static const RuleSection UP = {"behavior.scaleUp", UP_WINDOWS, LENGTH(UP_WINDOWS), UP_PACES,
                                   LENGTH(UP_PACES)};
    const HpaSpec *hpa = maker->workload->autoscaler.hpa;
    double replicas =
        maker->baseline->result->workloads[maker->index].scores.of[SCORE_MEAN_REPLICAS];
    if (!hpa)
        return;
    add_section(maker, &DOWN, &hpa->down, replicas);
    add_section(maker, &UP, &hpa->up, replicas);
}

/* Lets both rise to the same maximum, from a few sizes below it. */
static bool falls_behind(const Autoscaler *today, const Autoscaler *tried, const HpaFlags *flags)
{
    if (!today->hpa || !tried->hpa)
        return false;
    HpaSpec old = *today->hpa, new = *tried->hpa;
    old.max_replicas = new.max_replicas = LESSER(old.max_replicas, new.max_replicas);
    old.min_replicas = new.min_replicas = 1;
    if (hpa_tolerance(&new.up, flags) > hpa_tolerance(&old.up, flags) ||
        hpa_window(&new.up, flags) > hpa_window(&old.up, flags))
        return true;
    for (int64_t pods = 1; pods < old.max_replicas; pods *= 4)
        for (Seconds span = 15; span <= LONGEST_RISE_COMPARED; span *= 4)
            if (steady_rise(&new, flags, (Count)pods, span) <
                steady_rise(&old, flags, (Count)pods, span))
                return true;
    return false;
}

bool behavior_slows_scale_up(const Scenario *baseline, const Scenario *scenario)
{
    for (size_t i = 0; i < scenario->workload_count; i++) {
        const Workload *old = &baseline->workloads[i], *new = &scenario->workloads[i];
        Seconds before[WINDOW_KIND_COUNT], after[WINDOW_KIND_COUNT];
        autoscaler_windows(old, &baseline->flags, before);
        autoscaler_windows(new, &scenario->flags, after);
        if (after[WINDOW_AVERAGING] > before[WINDOW_AVERAGING] ||
            falls_behind(&old->autoscaler, &new->autoscaler, &scenario->flags))
            return true;
    }
    return false;
}
