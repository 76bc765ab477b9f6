#include "sim/study/explain/excess.h"

#include "models/paasta/legacy.h"
#include "sim/engine/inspect.h"
#include "sim/scenario/autoscaler.h"

/* The pods beyond those needed are divided like a stack: each cause takes those between the top of
 * the layer below and the count that it alone would keep. These are from the lowest layer up, and
 * each metric's headroom lies below them all. */
typedef enum {
    LAYER_RUNAWAY,
    LAYER_TOLERANCE,
    LAYER_STARTING_PODS,
    LAYER_MINIMUM,
    LAYER_COOL_DOWN,
    LAYER_WINDOW,
    LAYER_LIMIT,
    LAYER_PAUSED,
    LAYER_NO_METRIC,
    LAYER_SET,
    LAYER_SURGE,
    LAYER_COUNT
} ExcessLayer;

static const Cause LAYERS[LAYER_COUNT] = {
    [LAYER_RUNAWAY] = {"runaway", NULL, "a count that feeds itself"},
    [LAYER_TOLERANCE] = {"tolerance", NULL, "the tolerance"},
    [LAYER_STARTING_PODS] = {"pods_starting", NULL, "pods without a usable sample"},
    [LAYER_MINIMUM] = {"minimum", NULL, "the minimum"},
    [LAYER_COOL_DOWN] = {"cooling_down", NULL, "KEDA's cool-down"},
    [LAYER_WINDOW] = {"scale_down_window", NULL, "the scale-down window"},
    [LAYER_LIMIT] = {"scale_down_limit", NULL, "the scale-down limit"},
    [LAYER_PAUSED] = {"paused", NULL, "a paused autoscaler"},
    [LAYER_NO_METRIC] = {"missing_metric", NULL, "a missing metric"},
    [LAYER_SET] = {"set_count", NULL, "a count set from outside"},
    [LAYER_SURGE] = {"rollout", NULL, "a rollout's extra pods"},
};

/* One workload's. */
typedef struct {
    /* As of its last sync: the count that each layer reaches up to, or 0. */
    bool has_recommendation;
    size_t metric;
    Count headroom_top, tops[LAYER_COUNT];

    LIST(SettledPod) settled; /* by metric of the HPA, for the sync under way */
    Count before_runaway;     /* the count from which the present one began; 0 outside one */
    Runaway runaway;          /* the first */
    Seconds runaway_at;

    Seconds since;
    Count needed, replicas, pods;
    int64_t *headroom_seconds; /* by metric */
    int64_t seconds[LAYER_COUNT];
} Account;

struct ExcessLedger {
    Arena *arena;
    const Scenario *scenario;
    Account *accounts;
};

ExcessLedger *excess_ledger_new(Arena *arena, const Scenario *scenario)
{
    ExcessLedger *ledger = ARENA_NEW(arena, ExcessLedger);
    *ledger =
        (ExcessLedger){arena, scenario, ARENA_ARRAY(arena, Account, scenario->workload_count)};
    for (size_t i = 0; i < scenario->workload_count; i++)
        ledger->accounts[i].headroom_seconds =
            ARENA_ARRAY(arena, int64_t, scenario->workloads[i].metric_count + 1);
    return ledger;
}

static int64_t stack(Count *level, Count top, Count ceiling)
{
    Count from = *level;
    *level = GREATER(from, LESSER(top, ceiling));
    return *level - from;
}

static void settle(const ExcessLedger *ledger, Account *account, Seconds now)
{
    Seconds seconds = now - GREATER(account->since, ledger->scenario->warmup);
    account->since = now;
    if (seconds <= 0)
        return;
    Count called_for = account->has_recommendation ? account->headroom_top : account->replicas;
    Count level = account->needed == NO_COUNT ? called_for : account->needed;
    Count ceiling = LESSER(account->replicas, account->pods);
    account->tops[LAYER_SET] = account->tops[LAYER_SURGE] = INT32_MAX;
    account->headroom_seconds[account->metric] +=
        seconds * stack(&level, account->headroom_top, ceiling);
    for (ExcessLayer layer = 0; layer < LAYER_COUNT; layer++)
        account->seconds[layer] += seconds * stack(&level, account->tops[layer],
                                                   layer == LAYER_SURGE ? account->pods : ceiling);
}

static void note_hpa(Account *account, const SyncRow *row)
{
    const HpaDecision *decision = row->hpa;
    account->tops[LAYER_MINIMUM] = row->autoscaler->min_replicas;
    account->tops[LAYER_COOL_DOWN] = autoscaler_traits(row->autoscaler).least_active;
    if (decision->desired == NO_COUNT) {
        account->tops[LAYER_NO_METRIC] = decision->proposals ? decision->replicas : 0;
        return;
    }
    const HpaProposal *proposal = &decision->proposals[decision->metric];
    Count pods = proposal->counted > 0 ? proposal->counted : row->census.ready;
    bool is_doubtful = proposal->outcome == HPA_DOUBTFUL || proposal->filled_in > 0;
    account->metric = row->autoscaler->links[decision->metric].model;
    account->headroom_top = decision->desired;
    if (is_doubtful || proposal->outcome == HPA_WITHIN_TOLERANCE)
        account->headroom_top = LESSER(count_ceil(proposal->ratio * pods), decision->desired);
    account->tops[is_doubtful ? LAYER_STARTING_PODS : LAYER_TOLERANCE] = decision->desired;
    account->tops[LAYER_WINDOW] = decision->stabilized;
    account->tops[decision->paused ? LAYER_PAUSED : LAYER_LIMIT] = decision->replicas;
}

static void note_settled_pods(void *self, size_t workload, const HpaState *state,
                              const HpaView *view)
{
    ExcessLedger *ledger = self;
    Account *account = &ledger->accounts[workload];
    account->settled.count = 0;
    for (size_t i = 0; view->readings && i < state->spec->metric_count; i++)
        LIST_ADD(ledger->arena, account->settled, settled_pod(view, i));
}

static void note_runaway(const Scenario *scenario, Account *account, const SyncRow *row)
{
    const HpaDecision *decision = row->hpa;
    ScalingDecision scaling = {&scenario->workloads[row->workload], row->autoscaler,
                               &scenario->flags, decision};
    if (decision->desired != NO_COUNT)
        scaling.settled = account->settled.items[decision->metric];
    Runaway runaway = runaway_of(&scaling);

    /* While the last pods start, a runaway may pause without being over. */
    if (!runaway && decision->desired < decision->current)
        account->before_runaway = 0;
    if (runaway && account->before_runaway == 0) {
        account->before_runaway = decision->current;
        account->runaway_at = account->runaway ? account->runaway_at : row->at;
    }

    /* One batch too many for start-up CPU is an overshoot. It feeds itself from the second on. */
    if (!account->runaway &&
        (runaway != RUNAWAY_START_UP || decision->current > account->before_runaway))
        account->runaway = runaway;
    if (account->before_runaway > 0 && account->runaway) {
        account->tops[LAYER_RUNAWAY] = decision->desired;
        account->headroom_top = LESSER(account->headroom_top, account->before_runaway);
    }
}

static void note_paasta(Account *account, const SyncRow *row)
{
    const LegacyDecision *decision = row->legacy;
    account->tops[LAYER_MINIMUM] = row->autoscaler->min_replicas;
    if (!legacy_has_decided(decision)) {
        account->tops[LAYER_NO_METRIC] = decision->replicas;
        return;
    }
    account->metric = row->autoscaler->links[0].model;
    account->headroom_top = decision->wanted;
    if (decision->reason == LEGACY_GOOD_ENOUGH)
        account->headroom_top =
            LESSER(count_ceil(decision->proportional.tasks - 0.5), decision->wanted);
    account->tops[LAYER_TOLERANCE] = decision->wanted;
    account->tops[decision->reason == LEGACY_TOO_FEW_TASKS ? LAYER_STARTING_PODS : LAYER_LIMIT] =
        decision->replicas;
    account->tops[LAYER_PAUSED] = row->census.replicas;
}

static void note_sync(void *self, const SyncRow *row)
{
    ExcessLedger *ledger = self;
    Account *account = &ledger->accounts[row->workload];
    settle(ledger, account, row->at);
    account->has_recommendation = row->desired != NO_COUNT;
    account->headroom_top = 0;
    for (ExcessLayer layer = 0; layer < LAYER_COUNT; layer++)
        account->tops[layer] = 0;
    if (row->hpa) {
        note_hpa(account, row);
        note_runaway(ledger->scenario, account, row);
    } else if (row->legacy) {
        note_paasta(account, row);
    }
}

static void note_pods(void *self, const Run *run, Seconds now)
{
    ExcessLedger *ledger = self;
    for (size_t i = 0; i < ledger->scenario->workload_count; i++) {
        const WorkloadView view = run_workload(run, i);
        const Census *census = &view.census;
        Account *account = &ledger->accounts[i];
        if (census->needed == account->needed && census->replicas == account->replicas &&
            census->pods == account->pods)
            continue;
        settle(ledger, account, now);
        account->needed = census->needed;
        account->replicas = census->replicas;
        account->pods = census->pods;
    }
}

Observer excess_observer(ExcessLedger *ledger)
{
    return (Observer){ledger, .sync = note_sync, .deciding = note_settled_pods,
                      .inspect = note_pods};
}

static void add_cause(Arena *arena, Excess *excess, Cause cause, int64_t pod_seconds)
{
    if (pod_seconds == 0)
        return;
    cause.pod_hours = (double)pod_seconds / HOUR;
    excess->pod_hours += cause.pod_hours;
    LIST_ADD(arena, excess->causes, cause);
    for (Cause *at = &excess->causes.items[excess->causes.count - 1];
         at > excess->causes.items && at[-1].pod_hours < cause.pod_hours; at--) {
        at[0] = at[-1];
        at[-1] = cause;
    }
}

Excess excess_of(ExcessLedger *ledger, size_t workload)
{
    const Workload *spec = &ledger->scenario->workloads[workload];
    Account *account = &ledger->accounts[workload];
    settle(ledger, account, ledger->scenario->duration);
    Excess excess = {.runaway = account->runaway, .runaway_at = account->runaway_at};
    for (size_t i = 0; i < spec->metric_count; i++) {
        const char *name = spec->metrics[i].name;
        Cause cause = {"headroom", name,
                       arena_printf(ledger->arena, "headroom that the %s target asks for", name)};
        add_cause(ledger->arena, &excess, cause, account->headroom_seconds[i]);
    }
    for (ExcessLayer layer = 0; layer < LAYER_COUNT; layer++)
        add_cause(ledger->arena, &excess, LAYERS[layer], account->seconds[layer]);
    return excess;
}
