/* Which objects exist, and what they are called. */
#include "tests/support/samples.h"

#define LOAD " --trace load.csv --capacity 100"

static void write_hpa(Context *ctx, const char *path, const char *namespace, int least)
{
    write_file(path,
               arena_printf(&ctx->arena,
                            "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\n"
                            "metadata: {name: web, namespace: %s}\nspec:\n"
                            "  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}\n"
                            "  minReplicas: %d\n  maxReplicas: %d\n---\n",
                            namespace, least, least));
}

/* The counts are fixed, so the peak tells which HPA ran. */
static void write_pair(Context *ctx)
{
    write_samples(ctx);
    write_hpa(ctx, "dev.yaml", "dev", 5);
    write_hpa(ctx, "prod.yaml", "prod", 40);
}

static double peak_of(Context *ctx, const char *arguments)
{
    return score_of_run(ctx, "peak_replicas", arguments);
}

static void write_scenario(Context *ctx, const char *workloads, const char *more)
{
    write_file("s.yaml",
               arena_printf(&ctx->arena, "trace: load.csv\nworkloads: [%s]\n%s", workloads, more));
}

static void a_name_that_fits_two_objects_is_refused_and_its_namespace_picks_one(void **state)
{
    static const char *const ORDERS[] = {"dev.yaml prod.yaml", "prod.yaml dev.yaml"};
    Context *ctx = *state;
    write_pair(ctx);
    for (size_t i = 0; i < LENGTH(ORDERS); i++) {
        shell_ok(ctx, "cat %s > both.yaml", ORDERS[i]);
        assert_refused(ctx, "hpasim run both.yaml --workload web" LOAD,
                       "web fits 2 objects; write ");
        assert_near(peak_of(ctx, "both.yaml --workload prod/web" LOAD), 40, 0);

        write_scenario(ctx, "{name: web, manifests: [both.yaml], capacity: 100}", "");
        assert_refused(ctx, "hpasim run s.yaml", "prod/web");
        write_scenario(ctx, "{name: dev/web, manifests: [both.yaml], capacity: 100}", "");
        assert_near(peak_of(ctx, "s.yaml"), 5, 0);
    }
}

static void a_namespace_may_be_given_or_left_off_wherever_the_name_is_clear(void **state)
{
    Context *ctx = *state;
    write_pair(ctx);
    assert_near(peak_of(ctx, "dev.yaml --workload dev/web --set dev/web:minReplicas=7 --set "
                             "web:maxReplicas=7" LOAD),
                7, 0);
    assert_refused(ctx, "hpasim run dev.yaml --workload prod/web" LOAD, "no workload \"prod/web\"");
    assert_status(shell(ctx, "hpasim explain dev.yaml --about dev/web" LOAD), 0);
    assert_status(shell(ctx, "hpasim explain dev.yaml --about dev/web --at 5m" LOAD), 0);
    write_scenario(ctx, "{name: dev/web, manifests: [dev.yaml], capacity: 100}",
                   "events: [{at: 1m, workload: web, apply: prod.yaml}]\n");
    assert_near(peak_of(ctx, "s.yaml --workload web"), 40, 0);
    write_scenario(ctx, "{name: web, manifests: [dev.yaml], capacity: 100}",
                   "expect: ['dev/web: peak_replicas < 5']\n");
    assert_status(shell(ctx, "hpasim run s.yaml"), 1);
}

static void a_scenario_that_numbers_its_namesakes_still_opens(void **state)
{
    write_pair(*state);
    write_scenario(*state,
                   "{name: web-2, manifests: &m [dev.yaml, prod.yaml], capacity: 100},"
                   "{name: web, manifests: *m, capacity: 100}",
                   "");
    assert_near(peak_of(*state, "s.yaml"), 40, 0);
    assert_near(peak_of(*state, "s.yaml --workload web"), 5, 0);
}

static void the_order_of_files_does_not_decide_which_objects_exist(void **state)
{
    static const char *const ORDERS[] = {"bare dev prod", "dev bare prod", "prod dev bare"};
    Context *ctx = *state;
    write_pair(ctx);
    write_hpa(ctx, "bare.yaml", "", 2);
    for (size_t i = 0; i < LENGTH(ORDERS); i++) {
        shell_ok(ctx, "for f in %s; do cat $f.yaml; done > all.yaml", ORDERS[i]);
        assert_near(peak_of(ctx, "all.yaml --workload web" LOAD), 2, 0);
        assert_near(peak_of(ctx, "all.yaml --workload dev/web" LOAD), 5, 0);
        assert_near(peak_of(ctx, "all.yaml --workload prod/web" LOAD), 40, 0);
    }
}

static void an_autoscaler_without_a_namespace_does_not_pick_among_deployments(void **state)
{
    write_samples(*state);
    write_file("two.yaml", "--- {kind: Deployment, metadata: {name: web, namespace: a}}\n"
                           "--- {kind: Deployment, metadata: {name: web, namespace: b}}\n");
    assert_refused(*state, "hpasim run hpa.yaml two.yaml" LOAD, "could be a/web or b/web");
}

static void a_rival_replaces_only_its_own_namespaces_autoscaler(void **state)
{
    Context *ctx = *state;
    write_pair(ctx);
    write_hpa(ctx, "new.yaml", "prod", 30);
    Outcome outcome = shell(ctx, "hpasim compare dev.yaml prod.yaml --json" LOAD " --vs new.yaml");
    assert_near(json_number_in(outcome.out, "variants.1.workloads.0.peak_replicas"), 5, 0);
    assert_near(json_number_in(outcome.out, "variants.1.workloads.1.peak_replicas"), 30, 0);
}

static void a_labelled_document_reaches_its_workload_from_anywhere(void **state)
{
    Context *ctx = *state;
    write_pair(ctx);
    write_hpa(ctx, "tuned.yaml", "dev", 8);
    shell_ok(ctx, "sed -i '1s/$/  # hpasim workloads: [b]/' tuned.yaml");
    write_scenario(ctx,
                   "{name: a, manifests: [dev.yaml], capacity: 100},"
                   "{name: b, manifests: [dev.yaml], capacity: 100}",
                   "");
    assert_near(peak_of(ctx, "tuned.yaml s.yaml - < deployment.yaml"), 5, 0);
    assert_near(peak_of(ctx, "tuned.yaml s.yaml - --workload b < deployment.yaml"), 8, 0);
    assert_lacks(shell_ok(ctx, "hpasim validate s.yaml tuned.yaml").out, "autoscaler-unused");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_name_that_fits_two_objects_is_refused_and_its_namespace_picks_one),
        TEST(a_namespace_may_be_given_or_left_off_wherever_the_name_is_clear),
        TEST(a_scenario_that_numbers_its_namesakes_still_opens),
        TEST(the_order_of_files_does_not_decide_which_objects_exist),
        TEST(an_autoscaler_without_a_namespace_does_not_pick_among_deployments),
        TEST(a_rival_replaces_only_its_own_namespaces_autoscaler),
        TEST(a_labelled_document_reaches_its_workload_from_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
