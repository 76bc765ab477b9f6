/* PaaSTA files at the command line. */
#include "tests/support/paasta.h"
#include "tests/support/program.h"

#define FLAT(keys) "main: {max_instances: 30, autoscaling: {" keys "}}"
#define LISTED(keys) FLAT("metrics_providers: [{" keys "}]")

static void the_proposals_example_runs_and_converts_but_is_invalid(void **state)
{
    Context *ctx = *state;
    const char *path = recorded_folders(ctx, "configs/2024-seed-as-written/config.yaml").items[0];
    write_file(SHOP_FILE, read_file(ctx, path));
    write_file("load.csv", "seconds,cpu,active-requests\n0,1,70\n60,1,70\n");

    Outcome run = shell(ctx, "hpasim run " SHOP_FILE " --trace load.csv --set replicas=7 --json");
    assert_status(run, 0);
    assert_near(json_number_in(run.out, "workloads.0.mean_replicas"), 7, 0);
    assert_contains(run.err, SHOP_FILE ":10: warning: PaaSTA refuses");

    Outcome converted = shell(ctx, "hpasim convert " SHOP_FILE);
    assert_status(converted, 0);
    assert_contains(converted.out, "name: shop-main-active-requests-prom");
    assert_status(shell(ctx, "hpasim validate " SHOP_FILE), 1);
}

static void bespoke_stops_a_run_but_not_a_conversion(void **state)
{
    write_file(SHOP_FILE, LISTED("decision_policy: bespoke") "\nweb: {max_instances: 3}");
    write_file("load.csv", "seconds,load\n0,1\n60,1\n");
    Outcome run = shell(*state, "hpasim run " SHOP_FILE " --trace load.csv");
    assert_status(run, 2);
    assert_contains(run.err, "bespoke");
    assert_status(shell(*state, "hpasim run " SHOP_FILE " --trace load.csv --workload web"), 0);

    Outcome converted = shell(*state, "hpasim convert " SHOP_FILE);
    assert_status(converted, 0);
    assert_contains(converted.out, "shop-web");
    assert_lacks(converted.out, "shop-main");
}

static void a_migrated_file_is_valid_and_equivalent(void **state)
{
    static const char *const NAMES[] = {"2024-flat-default",     "2024-flat-uwsgi",
                                        "2024-gunicorn-piscina", "2024-seed-complete",
                                        "2024-flat-promql",      "2026-templates"};
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(NAMES); i++) {
        const char *pattern = arena_printf(&ctx->arena, "configs/%s/config.yaml", NAMES[i]);
        write_file(SHOP_FILE, read_file(ctx, recorded_folders(ctx, pattern).items[0]));
        assert_status(shell(ctx, "hpasim convert " SHOP_FILE " --to paasta > new.yaml"), 0);
        assert_status(shell(ctx, "hpasim validate new.yaml --paasta 2026"), 0);
        assert_status(shell(ctx, "hpasim convert " SHOP_FILE " --vs new.yaml"), 0);
    }
}

static void a_change_that_the_hpa_hides_is_a_difference(void **state)
{
    write_file("old.yaml", FLAT("metrics_provider: uwsgi, setpoint: 0.6"));
    write_file("new.yaml", FLAT("metrics_provider: uwsgi, setpoint: 0.7"));
    Outcome outcome = shell(*state, "hpasim convert old.yaml --vs new.yaml");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "uwsgi.setpoint");
}

static double score_in(Context *ctx, const char *era, const char *score)
{
    return score_of_run(
        ctx, score,
        arena_printf(&ctx->arena, SHOP_FILE " --trace load.csv --capacity 1 --set paasta=%s", era));
}

/* From 30 replicas toward 2: in 2020 all at once after 5 minutes, from 2024 on 30% a minute. */
static void the_era_is_a_key_like_any_other(void **state)
{
    write_file(SHOP_FILE, FLAT("metrics_provider: uwsgi, setpoint: 0.5"));
    write_file("load.csv", "seconds,load\n0,1\n1800,1\n");
    assert_near(score_in(*state, "2020", "scale_downs"), 1, 0);
    assert_true(score_in(*state, "2024", "scale_downs") > 5);

    /* 21, 14, 9, 6, 4 and 2 tasks for 5 minutes each, then 2 for half an hour. */
    assert_near(score_in(*state, "legacy", "pod_hours"), 56.0 / 12 + 1, 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_proposals_example_runs_and_converts_but_is_invalid),
        TEST(bespoke_stops_a_run_but_not_a_conversion),
        TEST(a_migrated_file_is_valid_and_equivalent),
        TEST(a_change_that_the_hpa_hides_is_a_difference),
        TEST(the_era_is_a_key_like_any_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
