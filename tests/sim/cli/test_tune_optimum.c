/* Each of the two searches comes within 1% of the optimum. That is found without `tune`: `compare`
 * runs a whole space, and `run` puts its cheapest variants through the checks of docs/tune.md. */
#include "tests/support/studies.h"

#include <math.h>
#include <stdlib.h>

#define WINDOW "behavior.scaleDown.stabilizationWindowSeconds"

enum { SPACE_SIZE = 12 * 6 * 7 };

/* `$o` is the option that takes an axis. */
static const char SPACE[] = "$o setpoint=35%..90%:5% $o minReplicas=2,5,8,11,14,18 "
                            "$o " WINDOW "=0,60,180,300,600,1200,2400";

static const struct {
    const char *options;
    double tie_seconds;
} CHECKS[] = {
    {"--scale 1.2", 0},
    {"--set pod.pending_for=10s --set pod.ready_after=1m", 0},
    {"--set controller.phase=5s --set metrics.cpu.phase=2s", 15},
    {"--set controller.phase=10s --set metrics.cpu.phase=12s", 15},
};

typedef struct {
    Context *ctx;
    const char *load;
    double hours, step;
    json_t *grid;                  /* what `compare` gave */
    json_t *usual[LENGTH(CHECKS)]; /* the baseline's scores under each check */
} Oracle;

static json_t *scores_under(const Oracle *oracle, size_t check, const char *settings)
{
    return json_at(result_of(oracle->ctx, 0, "hpasim run web.yaml %s %s %s", oracle->load,
                             CHECKS[check].options, settings),
                   "workloads.0");
}

static bool is_within(const Oracle *oracle, json_t *own, json_t *usual, double allowed,
                      double tie_seconds)
{
    double overloaded = number_at(usual, "overloaded_seconds");
    return number_at(own, "overloaded_seconds") <=
               fmax(allowed * overloaded, overloaded > 0 ? overloaded + tie_seconds : 0) &&
           number_at(own, "unserved_share") <= allowed * number_at(usual, "unserved_share") &&
           number_at(own, "reversals") <=
               fmax(allowed * number_at(usual, "reversals"), 2 * oracle->hours);
}

static double setting_of(json_t *variant, const char *key)
{
    json_t *value = json_object_get(json_at(variant, "settings"), key);
    return json_is_string(value) ? strtod(json_string_value(value), NULL)
                                 : json_number_value(value);
}

static bool holds(const Oracle *oracle, json_t *variant)
{
    const char *settings = arena_printf(
        &oracle->ctx->arena, "--set setpoint=%g%% --set minReplicas=%g --set " WINDOW "=%g",
        setting_of(variant, "setpoint"), setting_of(variant, "minReplicas"),
        setting_of(variant, WINDOW));
    bool all_hold = is_within(oracle, json_at(variant, "workloads.0"),
                              json_at(oracle->grid, "baseline.workloads.0"), 1, 0);
    for (size_t i = 0; all_hold && i < LENGTH(CHECKS); i++)
        all_hold = is_within(oracle, scores_under(oracle, i, settings), oracle->usual[i], 1.05,
                             CHECKS[i].tie_seconds);
    return all_hold;
}

static double cost_of(json_t *variant)
{
    return number_at(variant, "workloads.0.pod_hours");
}

static int by_cost(const void *left, const void *right)
{
    double a = cost_of(*(json_t *const *)left), b = cost_of(*(json_t *const *)right);
    return (a > b) - (a < b);
}

/* The cost of the cheapest variant that holds, among those within these bounds. */
static double optimum(const Oracle *oracle, double highest_target, double shortest_window)
{
    json_t *variants[SPACE_SIZE];
    for (size_t i = 0; i < SPACE_SIZE; i++)
        variants[i] = json_array_get(json_at(oracle->grid, "variants"), i);
    qsort(variants, SPACE_SIZE, sizeof(json_t *), by_cost);
    for (size_t i = 0; i < SPACE_SIZE; i++)
        if (setting_of(variants[i], "setpoint") <= highest_target &&
            setting_of(variants[i], WINDOW) >= shortest_window && holds(oracle, variants[i]))
            return cost_of(variants[i]);
    return cost_of(json_at(oracle->grid, "baseline"));
}

static void assert_near_optimum(Oracle oracle)
{
    Context *ctx = oracle.ctx;
    write_cpu_hpa(ctx, "web.yaml", "web", 50, "");
    oracle.grid = result_of(ctx, 0, "o=--vary; hpasim compare web.yaml %s %s", oracle.load, SPACE);
    assert_int_equal(json_array_size(json_at(oracle.grid, "variants")), SPACE_SIZE);
    for (size_t i = 0; i < LENGTH(CHECKS); i++)
        oracle.usual[i] = scores_under(&oracle, i, "");

    json_t *sampled = result_of(ctx, 0, "o=--search; hpasim tune web.yaml %s %s --budget %d",
                                oracle.load, SPACE, SPACE_SIZE / 10);
    double lowest = optimum(&oracle, 90, 0), found = cost_of(json_at(sampled, "best"));
    print_message("sampling: optimum %.2f, found %.2f\n", lowest, found);
    assert_true(number_at(sampled, "search.candidates") <= SPACE_SIZE / 10.0);
    assert_near(found, lowest, lowest / 100);

    /* The default search has finer steps and another key, so it may do better. */
    lowest = optimum(&oracle, 80, oracle.step);
    found = cost_of(json_at(result_of(ctx, 0, "hpasim tune web.yaml %s", oracle.load), "best"));
    print_message("elimination: optimum %.2f, found %.2f\n", lowest, found);
    assert_true(found <= 1.01 * lowest);
}

static void assert_near_optimum_on(Context *ctx, const char *trace, int capacity, int hours,
                                   int step)
{
    const char *load = arena_printf(&ctx->arena, "--trace %s --capacity %d --set duration=%dh",
                                    data_path(ctx, trace), capacity, hours);
    assert_near_optimum((Oracle){ctx, load, hours, step});
}

static void it_is_found_under_generated_load(void **state)
{
    generate_load(*state, "12h --step 1m --base 800 --daily 50% --noise 20% --seed 4");
    assert_near_optimum((Oracle){*state, "--trace load.csv --capacity 100", 12, 60});
}

static void it_is_found_on_the_nasa_trace(void **state)
{
    assert_near_optimum_on(*state, "traces/nasa-http-1995-07-1m.csv", 8, 24, 60);
}

static void it_is_found_on_the_world_cup_trace(void **state)
{
    assert_near_optimum_on(*state, "traces/worldcup98-1998-06-29-1m.csv", 4000, 24, 60);
}

static void it_is_found_on_the_load_balancer_trace(void **state)
{
    assert_near_optimum_on(*state, "traces/nab-elb-request-count-5m.csv", 15, 48, 300);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(it_is_found_under_generated_load),
        TEST(it_is_found_on_the_nasa_trace),
        TEST(it_is_found_on_the_world_cup_trace),
        TEST(it_is_found_on_the_load_balancer_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
