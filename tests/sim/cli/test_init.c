#include "tests/support/samples.h"

static void the_scenario_runs_as_the_same_options_would(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    const char *options = "web.yaml load.csv --capacity 100 --set setpoint=70% --set pod_price=1";
    assert_status(shell(ctx, "hpasim init %s -o study", options), 0);
    assert_contains(read_file(ctx, "study/scenario.yaml"), "../load.csv");
    assert_status(shell(ctx,
                        "hpasim run %s --no-charts -o direct && cd / && "
                        "hpasim run $OLDPWD/study/scenario.yaml --no-charts -o $OLDPWD/kept",
                        options),
                  0);
    assert_status(shell(ctx, "cmp direct/timeline.csv kept/timeline.csv"), 0);
}

static void workloads_of_one_name_keep_their_own_autoscalers(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    Outcome outcome = shell(ctx, "for n in 7 9; do sed \"/^metadata/s/web}/web, namespace: n$n}/; "
                                 "s/maxReplicas: 50/maxReplicas: $n/\" web.yaml >$n.yaml; done; "
                                 "hpasim init 7.yaml 9.yaml load.csv --capacity 100 -o both && "
                                 "hpasim run both/scenario.yaml --json");
    assert_near(json_number_in(outcome.out, "workloads.0.peak_replicas"), 7, 0);
    assert_near(json_number_in(outcome.out, "workloads.1.peak_replicas"), 9, 0);
    assert_refused(ctx, "hpasim init web.yaml --trace - <load.csv", "standard input");
}

static void the_commented_settings_are_valid(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    Outcome outcome = shell(ctx, "hpasim init web.yaml --trace load.csv --capacity 100 | sed -E "
                                 "'/recorded_replicas/!s/^( *)# ([a-z_]+: )/\\1\\2/' >all.yaml && "
                                 "hpasim run all.yaml --set expect=null --json");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "\"node_hours\"");
    assert_contains(outcome.out, "\"mean_latency_seconds\"");
}

static void what_is_missing_is_a_warning(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    Outcome outcome = shell(ctx, "hpasim init web.yaml");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "# trace: load.csv");
    assert_contains(outcome.err, "warning: before the scenario runs");
    assert_refused(ctx, "hpasim init web.yaml gone.csv", "gone.csv");
}

static void a_scenario_is_replaced_only_when_forced(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file("mine.yaml", "# my edits\n");
    assert_refused(ctx, "hpasim init web.yaml load.csv -o mine.yaml", "--force");
    assert_refused(ctx, "hpasim init web.yaml load.csv -o web.yaml --force", "overwrite");
    assert_string_equal(read_file(ctx, "mine.yaml"), "# my edits\n");
    assert_status(shell(ctx, "hpasim init web.yaml load.csv -o mine.yaml --force"), 0);
    assert_contains(read_file(ctx, "mine.yaml"), "manifests: [web.yaml]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_scenario_runs_as_the_same_options_would),
        TEST(workloads_of_one_name_keep_their_own_autoscalers),
        TEST(the_commented_settings_are_valid),
        TEST(what_is_missing_is_a_warning),
        TEST(a_scenario_is_replaced_only_when_forced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
