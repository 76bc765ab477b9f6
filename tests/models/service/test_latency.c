#include "models/service/latency.h"
#include "tests/support/samples.h"

#include <math.h>

/* Erlang B by its recurrence, and C from it. */
static double wait_chance_by_recurrence(int servers, double utilization)
{
    double offered = servers * utilization, blocked = 1;
    for (int n = 1; n <= servers; n++)
        blocked = offered * blocked / (n + offered * blocked);
    return blocked / (1 - utilization + utilization * blocked);
}

static void the_chance_of_waiting_is_erlang_c(void **state)
{
    (void)state;
    assert_near(latency_wait_chance(1, 0.7), 0.7, 1e-12);
    assert_near(latency_wait_chance(2, 0.5), 1.0 / 3, 1e-12);
    for (int servers = 3; servers < 200000; servers *= 4)
        assert_near(latency_wait_chance(servers, 0.985), wait_chance_by_recurrence(servers, 0.985),
                    1e-6);
}

static void one_server_gives_the_exponential_of_m_m_1(void **state)
{
    (void)state;
    Latency latency = {0};
    latency_add(&latency, 1000, 1, 0.8);
    latency_add(&latency, 1000, 1, 1.5);
    assert_near(latency_mean(&latency), 1 / (1 - 0.8), 1e-9);
    assert_near(latency_quantile(&latency, 0.99), log(100) / (1 - 0.8), 1e-6);
}

static void stretches_count_by_their_requests(void **state)
{
    (void)state;
    Latency latency = {0};
    assert_true(isnan(latency_mean(&latency)) && isnan(latency_quantile(&latency, 0.99)));
    latency_add(&latency, 300, 1, 0.5);
    latency_add(&latency, 100, 1, 0.9);
    assert_near(latency_mean(&latency), (300 * 2 + 100 * 10) / 400.0, 1e-9);
    double p99 = latency_quantile(&latency, 0.99);
    assert_near(0.75 * exp(-0.5 * p99) + 0.25 * exp(-0.1 * p99), 0.01, 1e-9);
}

static void a_run_scores_its_estimate(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file("flat.csv", "seconds,rps\n0,10\n60,10\n");

    /* Two pods of one server each, half busy: M/M/2 takes 1 / (1 - 0.5²) service times. */
    Outcome outcome =
        shell(ctx, "hpasim run web.yaml flat.csv --capacity 10 --set service_time=100ms --json");
    assert_near(json_number_in(outcome.out, "workloads.0.mean_latency_seconds"), 0.1 / 0.75, 1e-9);
    assert_contains(outcome.out, "estimate");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_chance_of_waiting_is_erlang_c),
        TEST(one_server_gives_the_exponential_of_m_m_1),
        TEST(stretches_count_by_their_requests),
        TEST(a_run_scores_its_estimate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
