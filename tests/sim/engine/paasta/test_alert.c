#include "tests/support/program.h"

#define CPU "{setpoint: 0.5, max_instances_alert_threshold: 0.9}"

/* 95% of ten pods from 630 s to 1,230 s, and otherwise 80%. */
#define BUSY_SPELL "seconds,load\n0,8\n630,9.5\n1230,8\n1800,8\n"

static double alert_seconds(Context *ctx, const char *provider, const char *load,
                            const char *options)
{
    write_file("load.csv", load);
    write_file("section.yaml",
               arena_printf(&ctx->arena, "{max_instances: 10, metrics_providers: [%s]}", provider));
    Outcome outcome = shell(ctx,
                            "hpasim run section.yaml --trace load.csv --set sampling.ideal=true "
                            "--json -o out --no-charts %s",
                            options);
    assert_status(outcome, 0);
    return json_number_in(outcome.out, "workloads.0.alert_seconds");
}

static void fires_and_clears_on_the_minute(void **state)
{
    assert_near(alert_seconds(*state, CPU, BUSY_SPELL, ""), 600, 0);
    const char *events = read_file(*state, "out/events.csv");
    assert_contains(events, "\n660,,main,alert_fires,");
    assert_contains(events, "\n1260,,main,alert_clears,");
}

static void stays_quiet_below_the_maximum(void **state)
{
    assert_near(alert_seconds(*state, CPU, BUSY_SPELL, "--set max_instances=30"), 0, 0);
}

static void counts_from_the_warmup_to_the_end(void **state)
{
    assert_near(alert_seconds(*state, CPU, BUSY_SPELL, "--set warmup=700s --set duration=1000s"),
                300, 0);
}

/* 0.9 / 0.8 of ten requests on each of ten pods is 112.5. */
static void sets_active_requests_against_the_unused_setpoint(void **state)
{
    const char *provider = "{type: active-requests, desired_active_requests_per_replica: 10,"
                           " max_instances_alert_threshold: 0.9}";
    assert_near(alert_seconds(*state, provider, "seconds,load\n0,112\n300,112\n", ""), 0, 0);
    assert_near(alert_seconds(*state, provider, "seconds,load\n0,113\n300,113\n", ""), 600, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(fires_and_clears_on_the_minute),
        TEST(stays_quiet_below_the_maximum),
        TEST(counts_from_the_warmup_to_the_end),
        TEST(sets_active_requests_against_the_unused_setpoint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
