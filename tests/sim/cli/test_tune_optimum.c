/* With a tenth of the evaluations, `tune` comes within 1% of the optimum that `compare` finds by
 * running the whole space. */
#include "tests/support/studies.h"

#include <math.h>

enum { SPACE_SIZE = 12 * 6 * 7 };

static const char *const AXES[] = {
    "setpoint=35%..90%:5%",
    "minReplicas=2,5,8,11,14,18",
    "behavior.scaleDown.stabilizationWindowSeconds=0,60,180,300,600,1200,2400",
};

static void assert_near_optimum(Context *ctx, const char *load)
{
    write_cpu_hpa(ctx, "web.yaml", "web", 50, "");
    json_t *all = result_of(ctx, 0, "hpasim compare web.yaml %s --vary %s --vary %s --vary %s",
                            load, AXES[0], AXES[1], AXES[2]);
    json_t *usual = json_at(all, "baseline.workloads.0"), *variants = json_at(all, "variants");
    double optimum = INFINITY;
    assert_int_equal(json_array_size(variants), SPACE_SIZE);
    for (size_t i = 0; i < SPACE_SIZE; i++) {
        json_t *own = json_at(json_array_get(variants, i), "workloads.0");
        if (number_at(own, "overloaded_seconds") <= number_at(usual, "overloaded_seconds") &&
            number_at(own, "reversals") <= number_at(usual, "reversals"))
            optimum = fmin(optimum, number_at(own, "pod_hours"));
    }
    json_t *tuned =
        result_of(ctx, 0, "hpasim tune web.yaml %s --search %s --search %s --search %s --budget %d",
                  load, AXES[0], AXES[1], AXES[2], SPACE_SIZE / 10);
    double found = number_at(tuned, "best.workloads.0.pod_hours");
    print_message("optimum %.2f, found %.2f, baseline %.2f\n", optimum, found,
                  number_at(usual, "pod_hours"));
    assert_true(number_at(tuned, "search.candidates") <= SPACE_SIZE / 10.0);
    assert_near(found, optimum, optimum / 100);
}

static void assert_near_optimum_on(Context *ctx, const char *trace, const char *options)
{
    assert_near_optimum(ctx,
                        arena_printf(&ctx->arena, "--trace %s %s", data_path(ctx, trace), options));
}

static void it_is_found_under_generated_load(void **state)
{
    generate_load(*state, "12h --step 1m --base 800 --daily 50% --noise 20% --seed 4");
    assert_near_optimum(*state, "--trace load.csv --capacity 100");
}

static void it_is_found_on_the_nasa_trace(void **state)
{
    assert_near_optimum_on(*state, "traces/nasa-http-1995-07-1m.csv",
                           "--capacity 8 --set duration=1d");
}

static void it_is_found_on_the_world_cup_trace(void **state)
{
    assert_near_optimum_on(*state, "traces/worldcup98-1998-06-29-1m.csv",
                           "--capacity 4000 --set duration=1d");
}

static void it_is_found_on_the_load_balancer_trace(void **state)
{
    assert_near_optimum_on(*state, "traces/nab-elb-request-count-5m.csv",
                           "--capacity 15 --set duration=2d");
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
