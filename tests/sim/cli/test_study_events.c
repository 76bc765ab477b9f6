/* Deploys and `apply` events must not make a variant look better than it is. */
#include "tests/support/studies.h"

/* An hour at 1,200 takes 20 pods at 60%. They fill five nodes, so a surge needs a sixth. */
static Context *with_event(void **state, const char *event)
{
    Context *ctx = *state;
    write_cpu_hpa(ctx, "hpa.yaml", "web", 60, "");
    write_file(
        "web.yaml",
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n"
        "  selector: {matchLabels: {app: web}}\n"
        "  strategy: {rollingUpdate: {maxSurge: 4, maxUnavailable: 0}}\n"
        "  template:\n    metadata: {labels: {app: web}}\n"
        "    spec: {containers: [{name: web, image: web, resources: {requests: {cpu: 1}}}]}\n");
    write_file("load.csv", "seconds,rps\n0,1200\n1800,1200\n");
    write_file(
        "s.yaml",
        arena_printf(&ctx->arena,
                     "version: 1\ntrace: load.csv\n"
                     "workloads: [{name: web, manifests: [web.yaml, hpa.yaml], capacity: 100}]\n"
                     "cluster: {pools: [{name: a, min: 5, max: 20, nodes: 5, cpu: 4, "
                     "memory: 16Gi, price: 1}]}\nevents: [%s]\n",
                     event));
    return ctx;
}

static Context *deploying(void **state)
{
    return with_event(state, "{name: release, at: 10m, deploy: {}}");
}

static void tune_rules_out_a_saving_that_comes_of_a_stuck_deploy(void **state)
{
    json_t *result =
        result_of(deploying(state), 0, "hpasim tune s.yaml --search cluster.pools.a.max=5,20");
    assert_string_equal(text_at(result, "best.label"), "baseline");
    assert_contains(shell(*state, "hpasim tune s.yaml --search cluster.pools.a.max=5,20").out,
                    "Ruled out 1 candidate");
}

static void compare_marks_a_stuck_deploy_and_does_not_name_it_best(void **state)
{
    static const char COMMAND[] = "hpasim compare s.yaml --vary cluster.pools.a.max=5,20";
    json_t *result = result_of(deploying(state), 0, "%s", COMMAND);
    assert_near(number_at(result, "variants.0.unfinished_deploys"), 1, 0);
    assert_near(number_at(result, "variants.1.unfinished_deploys"), 0, 0);
    assert_true(json_is_false(json_at(result, "variants.0.pareto")));
    Outcome outcome = shell(*state, "%s", COMMAND);
    assert_contains(outcome.out, "!  5 ");
    assert_lacks(outcome.out, "cheapest");
}

static void a_deploy_that_the_run_cuts_short_or_never_begins_is_not_the_safest(void **state)
{
    Outcome outcome = shell(deploying(state), "hpasim compare s.yaml --risk rollout_seconds "
                                              "--vary events.release.at=59m,2h");
    assert_contains(outcome.out, "!  59m ");
    assert_contains(outcome.out, "!  2h ");
    assert_contains(outcome.out, "No variant is cheaper or safer");
}

static void an_apply_that_discards_the_varied_keys_is_warned_of(void **state)
{
    static const char WARNING[] = "at 20m this event replaces the HPA of web with new.yaml";
    Context *ctx = with_event(state, "{at: 20m, apply: new.yaml}");
    write_cpu_hpa(ctx, "new.yaml", "web", 70, "");
    assert_contains(shell(ctx, "hpasim compare s.yaml --vary setpoint=50%%,80%%").err, WARNING);
    assert_contains(shell(ctx, "hpasim tune s.yaml --budget 10").err, WARNING);
    assert_lacks(shell_ok(ctx, "hpasim compare s.yaml --vary pod.ready_after=1m,2m").err, WARNING);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(tune_rules_out_a_saving_that_comes_of_a_stuck_deploy),
        TEST(compare_marks_a_stuck_deploy_and_does_not_name_it_best),
        TEST(a_deploy_that_the_run_cuts_short_or_never_begins_is_not_the_safest),
        TEST(an_apply_that_discards_the_varied_keys_is_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
