/* The cost of a sync that averages, by the length of its window: PaaSTA's own loop, and a rule.
 *
 *     bench_moving_average            CPU time for a range of windows
 *     bench_moving_average SECONDS    one window, for callgrind */
#include "models/paasta/legacy.h"
#include "models/paasta/rule.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SYNCS = 2000000, START = 1600000000, LEGACY_PERIOD = 300, HPA_PERIOD = 15 };

/* A sawtooth in thousandths, so that the sums round. */
static double load_at(int64_t sync)
{
    return 20 + (double)(sync * 7919 % 10007) / 1000;
}

static double run_legacy(Seconds window)
{
    LegacySpec spec = {.min_instances = 1,
                       .max_instances = 1000,
                       .setpoint = 0.4,
                       .forecast = {&FORECAST_MOVING_AVERAGE, window}};
    LegacyState state = {0};
    Count count = 50;
    for (int64_t sync = 0; sync < SYNCS; sync++) {
        LegacyView view = {START + sync * LEGACY_PERIOD, count, count, load_at(sync) / count};
        count = legacy_decide(&spec, &state, &view).replicas;
    }
    legacy_state_free(&state);
    return count;
}

static double run_rule(Seconds window)
{
    MetricRule rule = {RULE_BUSY_PODS, .scale = 1, .window = window, .divisor = RULE_PER_READY_POD};
    SampleWindow history = {0};
    double total = 0;
    for (int64_t sync = 0; sync < SYNCS; sync++) {
        RuleInput input = {load_at(sync), 50, 50};
        if (sync * HPA_PERIOD % RULE_INTERVAL == 0)
            rule_sample(&rule, &history, sync * HPA_PERIOD, &input);
        total += rule_evaluate(&rule, &history, sync * HPA_PERIOD, &input);
    }
    sample_window_free(&history);
    return total;
}

static double nanoseconds_per_sync(double (*run)(Seconds), Seconds window)
{
    clock_t began = clock();
    volatile double result = run(window);
    (void)result;
    return (double)(clock() - began) * 1e9 / CLOCKS_PER_SEC / SYNCS;
}

static void measure(Seconds window)
{
    printf("%10lld %12.1f %12.1f\n", (long long)window, nanoseconds_per_sync(run_legacy, window),
           nanoseconds_per_sync(run_rule, window));
}

int main(int argc, char **argv)
{
    static const int WINDOWS[] = {5 * MINUTE, 30 * MINUTE, DAY, 30 * DAY};
    printf("%d syncs each\n%10s %12s %12s\n", SYNCS, "window (s)", "legacy (ns)", "rule (ns)");
    if (argc > 1)
        measure(strtoll(argv[1], NULL, 10));
    for (size_t i = 0; argc == 1 && i < LENGTH(WINDOWS); i++)
        measure(WINDOWS[i]);
    return 0;
}
