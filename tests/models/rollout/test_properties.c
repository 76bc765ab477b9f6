#include "world.h"

#include "models/rollout/sets.h"

enum { TRIALS = 4000, MOST_STEPS = 6, STIMULI = 40 };

typedef struct {
    uint64_t seed;
    CanaryStep steps[MOST_STEPS];
    Strategy strategy;
    Rollout rollout;
    Seconds now;
} Trial;

static Count pick(Trial *trial, Count least, Count most)
{
    return (Count)random_between(&trial->seed, least, most);
}

static Portion any_portion(Trial *trial)
{
    return pick(trial, 0, 1) ? (Portion){pick(trial, 0, 100), true}
                             : (Portion){pick(trial, 0, 4), false};
}

static Analysis any_analysis(Trial *trial)
{
    Seconds duration = pick(trial, 0, 300);
    return (Analysis){duration,
                      pick(trial, 0, 2) ? ANALYSIS_SUCCESSFUL : (AnalysisResult)pick(trial, 1, 2)};
}

static void choose_canary(Trial *trial, Canary *canary, bool routed)
{
    canary->steps = trial->steps;
    canary->step_count = (size_t)pick(trial, 0, MOST_STEPS);
    for (size_t i = 0; i < canary->step_count; i++) {
        CanaryStep *step = &trial->steps[i];
        step->kind = (StepKind)pick(trial, 0, STEP_KIND_COUNT - 1);
        if (step->kind == STEP_SET_CANARY_SCALE && !routed)
            step->kind = STEP_SET_WEIGHT;
        step->weight = pick(trial, 0, 100);
        step->replicas = pick(trial, NO_COUNT, 2);
        step->pause = pick(trial, 0, 3) ? pick(trial, 0, 120) : NEVER;
        step->analysis = any_analysis(trial);
    }
    canary->has_background = pick(trial, 0, 3) == 0;
    canary->background = any_analysis(trial);
    canary->routing.enabled = routed;
    canary->routing.dynamic_stable_scale = routed && pick(trial, 0, 1);
    canary->promote_after = pick(trial, 0, 1) ? 600 : NEVER;
}

static void begin(Trial *trial, uint64_t seed, bool may_route)
{
    *trial = (Trial){.seed = seed, .strategy = STRATEGY_DEFAULT};
    trial->strategy.kind = (StrategyKind)pick(trial, 0, STRATEGY_KIND_COUNT - 1);
    trial->strategy.max_surge = any_portion(trial);
    trial->strategy.max_unavailable = any_portion(trial);
    choose_canary(trial, &trial->strategy.canary, may_route && pick(trial, 0, 1));
    rollout_init(&trial->rollout, &trial->strategy, pick(trial, 1, 40));
}

static void stimulate(Trial *trial, bool may_scale)
{
    Rollout *rollout = &trial->rollout;
    trial->now += pick(trial, 0, 60);
    Count choice = pick(trial, 0, 19);
    if (choice < 2)
        rollout_deploy(rollout, &trial->strategy, pick(trial, 0, 3), trial->now);
    else if (choice == 2)
        rollout_promote(rollout, pick(trial, 0, 1), trial->now);
    else if (choice == 3)
        rollout_abort(rollout);
    else if (choice == 4 && may_scale)
        rollout->paused = !rollout->paused;
    else if (choice < 9 && may_scale)
        rollout->replicas = pick(trial, 0, 40);
    else
        rollout->sets[pick(trial, 0, (Count)rollout->set_count - 1)].status.available += choice / 4;
    follow_sizes(rollout);
}

static void surge_and_unavailability_stay_in_bounds_after_every_sync(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        Trial trial;
        begin(&trial, seed, false);
        PodBounds bounds = strategy_bounds(&trial.strategy, trial.rollout.replicas);
        for (int i = 0; i < STIMULI; i++) {
            stimulate(&trial, false);
            while (rollout_sync(&trial.rollout, trial.now) != ROLLOUT_SETTLED) {
                follow_sizes(&trial.rollout);
                SetTotals total = sets_total(&trial.rollout);
                if (total.size > bounds.most_pods || total.available < bounds.least_available)
                    fail_msg("seed %d: %d pods, %d available", (int)seed, (int)total.size,
                             (int)total.available);
            }
        }
        rollout_free(&trial.rollout);
    }
}

/* Lets every pod start and every timer run out. */
static void run_out(Trial *trial)
{
    Rollout *rollout = &trial->rollout;
    for (int round = 0; round < 500; round++) {
        SetTotals total = sets_total(rollout);
        if (total.available == total.size) {
            trial->now = rollout_next_timer(rollout, trial->now);
            if (trial->now == NEVER)
                return;
        }
        for (size_t i = 0; i < rollout->set_count; i++)
            rollout->sets[i].status.available = rollout->sets[i].size;
        follow_sizes(rollout);
        settle(rollout, trial->now);
    }
    fail_msg("the rollout never comes to rest");
}

static void every_rollout_ends_or_waits_for_a_person(void **state)
{
    (void)state;
    int ended = 0, waiting = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        Trial trial;
        begin(&trial, seed, true);
        Rollout *rollout = &trial.rollout;
        for (int i = 0; i < STIMULI; i++) {
            stimulate(&trial, true);
            settle(rollout, trial.now);
        }
        rollout->paused = false;
        settle(rollout, trial.now);
        run_out(&trial);

        WaitKind wait = rollout_wait(rollout).kind;
        bool whole = rollout->sets[rollout->stable].size == rollout->replicas &&
                     sets_total(rollout).size == rollout->replicas;
        if (wait == WAIT_NOTHING && whole)
            ended++;
        else if (wait == WAIT_PROMOTION || wait == WAIT_INCONCLUSIVE)
            waiting++;
        else
            fail_msg("seed %d: at rest in phase %d, wait %d", (int)seed, rollout->phase, wait);
        rollout_free(rollout);
    }
    assert_true(ended > TRIALS / 2 && waiting > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(surge_and_unavailability_stay_in_bounds_after_every_sync),
        TEST(every_rollout_ends_or_waits_for_a_person),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
