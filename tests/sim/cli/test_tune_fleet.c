#include "sim/input/document/read.h"
#include "sim/study/replays.h"
#include "sim/study/tune/fleet.h"
#include "tests/support/studies.h"

#define EACH "hpasim tune scenario.yaml --each --budget 40"

/* A steady 1,200 takes 14 pods at 90%, so these save 6, 46, 0, 16 and 10 pod-hours. */
static Context *fleet(void **state)
{
    static const int PERCENTS[] = {60, 20, 90, 40, 50};
    Context *ctx = *state;
    const char *scenario = "version: 1\ntrace: load.csv\nworkloads:\n";
    for (size_t i = 0; i < LENGTH(PERCENTS); i++) {
        const char *name = arena_printf(&ctx->arena, "at%d", PERCENTS[i]);
        write_cpu_hpa(ctx, arena_printf(&ctx->arena, "%s.yaml", name), name, PERCENTS[i], "");
        scenario = arena_printf(&ctx->arena, "%s  - {manifests: [%s.yaml], capacity: 100}\n",
                                scenario, name);
    }
    write_file("scenario.yaml", scenario);
    write_file("load.csv", "seconds,rps\n0,1200\n1800,1200\n");
    return ctx;
}

/* Fails unless the JSON files that match `pattern` hold each of the `whole` once, and no more. */
static void assert_shards_make(Context *ctx, const char *pattern, json_t *whole)
{
    json_t *wanted = json_at(whole, "workloads"), *found = json_array();
    Words paths = paths_matching(ctx, pattern);
    for (size_t i = 0; i < paths.count; i++) {
        json_t *shard = parse_json(read_file(ctx, paths.items[i]));
        json_array_extend(found, json_at(shard, "workloads"));
        json_decref(shard);
    }
    assert_int_equal(json_array_size(found), json_array_size(wanted));
    for (size_t i = 0; i < json_array_size(wanted); i++) {
        int equals = 0;
        for (size_t j = 0; j < json_array_size(found); j++)
            equals += json_equal(json_array_get(wanted, i), json_array_get(found, j));
        assert_int_equal(equals, 1);
    }
    json_decref(found);
}

static void workloads_are_ranked_by_their_savings(void **state)
{
    Context *ctx = fleet(state);
    assert_status(shell(ctx, EACH " --search setpoint --no-charts -o out"), 0);
    assert_string_equal(shell(ctx, "cut -d, -f1,5,6 out/savings.csv").out,
                        "workload,saving,verdict\nat20,46,tuned\nat40,16,tuned\nat50,10,tuned\n"
                        "at60,6,tuned\nat90,0,keep\n");
    json_t *run = result_of(ctx, 0, "hpasim run scenario.yaml out/tuned.yaml");
    for (int i = 0; i < 5; i++)
        assert_near(number_at(run, arena_printf(&ctx->arena, "workloads.%d.pod_hours", i)), 14, 0);
}

static void a_requirement_may_name_one_workload(void **state)
{
    json_t *result =
        result_of(fleet(state), 1, EACH " --search setpoint --require 'at20:pod_hours<=1'");
    assert_string_equal(text_at(result, "workloads.0.name"), "at40");
    assert_string_equal(text_at(result, "workloads.3.binding"), "at20:pod_hours<=1");
}

static void shards_under_gnu_parallel_make_the_single_run(void **state)
{
    Context *ctx = fleet(state);
    require_program(ctx, "parallel");
    generate_load(ctx, "2h --step 30s --base 1000 --noise 15% --seed 3");
    assert_status(shell(ctx, "PARALLEL_HOME=$PWD parallel '" EACH
                             " --shard {}/3 --json > shard-{}.json' ::: 1 2 3"),
                  0);
    assert_shards_make(ctx, "shard-*.json", result_of(ctx, 0, EACH));
}

static void the_command_of_the_shipped_job_makes_the_single_run(void **state)
{
    Context *ctx = fleet(state);
    Documents job = {0};
    assert_true(
        document_read_file(ctx, source_path(ctx, "scenarios/fleet/job.yaml"), NOWHERE, &job));
    const Node *spec = node_get(job.items[0], "spec");
    write_file("pod.sh", node_text(node_at(spec, "template.spec.containers[0].command[2]")));
    assert_status(shell(ctx, "sed -i 's/--each/--each --budget 40/' pod.sh"), 0);
    for (int index = 0; index < (int)node_get(spec, "completions")->number; index++)
        assert_status(shell(ctx, "JOB_COMPLETION_INDEX=%d sh pod.sh", index), 0);
    assert_shards_make(ctx, "out/shard-*/summary.json", result_of(ctx, 0, EACH));
}

static void a_shard_with_no_workload_succeeds(void **state)
{
    json_t *result = result_of(fleet(state), 0, EACH " --shard 7/8 --no-charts -o out");
    assert_int_equal(json_array_size(json_at(result, "workloads")), 0);
}

static const Dialect *counted_dialect;
static _Atomic size_t translations;

static bool translate_counting(Context *ctx, const Source *source, const Node *settings,
                               Translation *translation)
{
    translations++;
    return counted_dialect->translate(ctx, source, settings, translation);
}

/* How often an autoscaler is read to tune so many workloads. Each run and each check reads one. */
static size_t work_of_tuning(Context *ctx, size_t count)
{
    assert_status(
        shell(ctx, "for i in $(seq %zu); do sed s/web/w$i/g plain.yaml; echo ---; done >m.yaml",
              count),
        0);
    Inputs inputs;
    assert_true(inputs_load(ctx, &(Words){(const char *[]){"m.yaml"}, 1}, &inputs));
    assert_true(inputs_set(ctx, &inputs, "trace", node_string(&ctx->arena, NOWHERE, "load.csv")));
    assert_true(inputs_set(ctx, &inputs, "capacity", node_integer(&ctx->arena, NOWHERE, 120)));
    counted_dialect = inputs.workloads->source.dialect;
    Dialect counting = *counted_dialect;
    counting.translate = translate_counting;
    WorkloadInput *workloads = arena_copy(&ctx->arena, inputs.workloads, count, sizeof *workloads);
    for (size_t i = 0; i < count; i++)
        workloads[i].source.dialect = workloads[i].read.dialect = &counting;
    inputs.workloads = workloads;

    translations = 0;
    Fleet tuned;
    const Scenario *scenario = scenario_build(ctx, &inputs);
    TuneRequest request = {.aim = SCORE_COUNT, .budget = 5};
    assert_true(scenario && fleet_plan(ctx, &inputs, scenario, &request, (Shard){1, 1}, &tuned));
    assert_true(fleet_run(ctx, &(Executor){.jobs = 1}, &tuned));
    assert_int_equal(tuned.count, count);
    Variant *choices = ARENA_ARRAY(&ctx->arena, Variant, count);
    for (size_t i = 0; i < count; i++) {
        choices[i] = tuned.members[i]->tuning.choice.variant;

        /* A row of the report makes no text of the file, which grows with the fleet. */
        Replays row = replays_of_choice(&ctx->arena, &tuned.members[i]->tuning, true);
        assert_null(row.items[row.count - 1].export.yaml);
        replays_free(&row);
    }
    assert_true(export_variants(ctx, choices, count, EXPORT_PATCH, &(Export){0}));
    fleet_free(&tuned);
    return translations;
}

static void the_work_is_in_proportion_to_the_workloads(void **state)
{
    Context *ctx = *state;
    copy_advice_cases(ctx);
    generate_load(ctx, "1d --base 1000 --daily 40% --noise 3% --spike 12h,20m,2 | head -62");
    size_t few = work_of_tuning(ctx, 3);
    assert_true(few > 15);
    assert_int_equal(work_of_tuning(ctx, 24), 8 * few);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(workloads_are_ranked_by_their_savings),
        TEST(a_requirement_may_name_one_workload),
        TEST(shards_under_gnu_parallel_make_the_single_run),
        TEST(the_command_of_the_shipped_job_makes_the_single_run),
        TEST(a_shard_with_no_workload_succeeds),
        TEST(the_work_is_in_proportion_to_the_workloads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
