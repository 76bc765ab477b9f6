#include "sim/base/text.h"
#include "tests/support/paasta.h"
#include "tests/support/samples.h"

#include <string.h>

static const char HPA[] = "apiVersion: autoscaling/v2\n"
                          "kind: HorizontalPodAutoscaler\n"
                          "metadata: {name: %s}\n"
                          "spec:\n"
                          "  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %s}\n"
                          "  minReplicas: %d\n"
                          "  maxReplicas: %d\n";

static void write_hpa(Context *ctx, const char *path, const char *name, int min, int max)
{
    write_file(path, arena_printf(&ctx->arena, HPA, name, name, min, max));
}

static void gives_every_verdict_of_the_api_server(void **state)
{
    Context *ctx = *state;
    const char *folder = source_path(ctx, "tests/recordings/hpa-validation");
    json_t *verdicts =
        parse_json(read_file(ctx, arena_printf(&ctx->arena, "%s/verdicts.json", folder)));
    const char *name;
    json_t *verdict;
    assert_true(json_object_size(verdicts) > 50);
    json_object_foreach(verdicts, name, verdict)
    {
        assert_status(shell(ctx, "hpasim validate '%s/%s.yaml'", folder, name),
                      json_is_true(json_object_get(verdict, "accepted")) ? 0 : 1);
    }
    json_decref(verdicts);
}

/* The files of one era and verdict go in one command, each in a folder of its own. */
static void check_paasta_verdicts(Context *ctx, const Table *table, const char *era, bool accepted)
{
    Words paths = {0};
    for (size_t row = 0; row < table->rows; row++) {
        if (!text_equal(table_cell(table, row, "era"), era) ||
            text_equal(table_cell(table, row, "verdict"), "ok") != accepted)
            continue;
        const char *path = arena_printf(&ctx->arena, "s%03zu/kubernetes-prod.yaml", row);
        write_file(path, recorded_file(ctx, table, row));
        LIST_ADD(&ctx->arena, paths, path);
    }
    assert_true(paths.count > 0);
    const char *files = text_join_by(&ctx->arena, paths, " ");
    Outcome outcome = shell(ctx, "hpasim validate --paasta %s %s > findings", era, files);
    const char *errors = shell(ctx, "grep ': error: ' findings").out;
    assert_status(outcome, accepted ? 0 : 1);
    for (size_t i = 0; i < paths.count && !accepted; i++)
        assert_contains(errors, arena_printf(&ctx->arena, "%s:", paths.items[i]));
}

static void gives_every_verdict_of_paasta(void **state)
{
    static const char *const ERAS[] = {"2020", "2024", "2026"};
    Table table = recorded_table(*state, "validate.csv");
    for (size_t row = 0; row < table.rows; row++)
        assert_true(text_index(table_cell(&table, row, "era"), ERAS, LENGTH(ERAS)) >= 0);
    for (size_t i = 0; i < 2 * LENGTH(ERAS); i++)
        check_paasta_verdicts(*state, &table, ERAS[i / 2], i % 2);
}

static void refuses_only_the_unrendered_among_real_files(void **state)
{
    Context *ctx = *state;
    const char *folder = data_path(ctx, "manifests");
    Table index = table_read(ctx, data_path(ctx, "manifests/INDEX.tsv"), '\t');
    for (size_t row = 0; row < index.rows; row++) {
        const char *file = table_cell(&index, row, "file");
        Outcome outcome = shell(ctx, "hpasim validate '%s/%s'", folder, file);
        bool is_refused = text_equal(table_cell(&index, row, "verdict"), "refused");
        if (is_refused ? outcome.status != 2 : outcome.status > 1)
            fail_msg("%s: exit %d\n%s", file, outcome.status, outcome.err);
        if (is_refused)
            assert_contains(outcome.err, "helm template");
    }
}

static void reports_every_finding_in_order_and_goes_on_past_a_bad_file(void **state)
{
    Context *ctx = *state;
    write_hpa(ctx, "a.yaml", "a", 5, 3);
    write_hpa(ctx, "c.yaml", "c", 4, 4);
    write_hpa(ctx, "d.yaml", "d", 2, 0);
    assert_status(shell(ctx, "hpasim validate d.yaml c.yaml a.yaml"), 1);

    Outcome outcome = shell(ctx, "hpasim validate d.yaml b.yaml c.yaml a.yaml --json");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "b.yaml");
    static const char *const CHECKS[] = {"invalid", "unreadable", "min-equals-max", "invalid"};
    json_t *document = parse_json(outcome.out);
    assert_int_equal(json_array_size(json_at(document, "findings")), LENGTH(CHECKS));
    for (size_t i = 0; i < LENGTH(CHECKS); i++)
        assert_string_equal(json_string_value(json_at(
                                document, arena_printf(&ctx->arena, "findings.%zu.check", i))),
                            CHECKS[i]);
    assert_string_equal(json_string_value(json_at(document, "findings.2.severity")), "warning");
    assert_string_equal(json_string_value(json_at(document, "findings.2.file")), "c.yaml");
    assert_int_equal(json_integer_value(json_at(document, "findings.2.line")), 7);
    json_decref(document);
}

static void finds_an_error_in_an_object_that_a_later_file_replaces(void **state)
{
    Context *ctx = *state;
    write_hpa(ctx, "prod.yaml", "web", 5, 3);
    write_hpa(ctx, "staging.yaml", "web", 2, 3);
    Outcome outcome = shell(ctx, "hpasim validate prod.yaml staging.yaml");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "prod.yaml:");
}

static void a_name_that_the_server_refuses_is_an_error(void **state)
{
    write_hpa(*state, "web.yaml", "Web/App", 2, 9);
    assert_status(shell(*state, "hpasim validate web.yaml"), 1);
}

static void a_warning_counts_only_when_strict_and_not_silenced(void **state)
{
    Context *ctx = *state;
    write_hpa(ctx, "web.yaml", "web", 4, 4);
    assert_status(shell(ctx, "hpasim validate web.yaml"), 0);
    assert_status(shell(ctx, "hpasim validate web.yaml --strict"), 1);
    assert_status(shell(ctx, "hpasim validate web.yaml --strict --set maxReplicas=9"), 0);

    Outcome ignored =
        shell(ctx, "hpasim validate web.yaml --strict --ignore replicas-set,min-equals-max");
    assert_status(ignored, 0);
    assert_contains(ignored.out, "0 warnings, 1 silenced");
    assert_status(shell(ctx, "sed 's|{name: web}|{name: web, annotations: {hpasim/ignore: \"a, "
                             "min-equals-max\"}}|' web.yaml | hpasim validate - --strict"),
                  0);
    assert_status(shell(ctx, "sed 's|maxReplicas: 4|& # hpasim/ignore: min-equals-max|' web.yaml | "
                             "hpasim validate - --strict"),
                  0);
    assert_status(shell(ctx, "sed 's|minReplicas: 4|& # hpasim/ignore: min-equals-max|' web.yaml | "
                             "hpasim validate - --strict"),
                  1);
}

static void an_error_cannot_be_silenced(void **state)
{
    write_hpa(*state, "web.yaml", "web", 5, 3);
    assert_status(shell(*state, "hpasim validate web.yaml --ignore invalid"), 1);
}

static void wrong_usage_exits_2_with_a_remedy(void **state)
{
    static const char *const CASES[][2] = {
        {"", "hpasim validate web.yaml"},
        {"web.yaml --ignore min-equal-max", "did you mean \"min-equals-max\""},
        {"web.yaml --kubernetes latest", "such as 1.31"},
        {"web.yaml --paasta 2019", "era"},
        {"service.yaml --set maxReplicas=3", "no workload"},
        {"web.yaml --junit web.yaml", "web.yaml"},
    };
    write_hpa(*state, "web.yaml", "web", 2, 9);
    write_file("service.yaml", "{apiVersion: v1, kind: Service, metadata: {name: web}}");
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        Outcome outcome = shell(*state, "hpasim validate %s", CASES[i][0]);
        assert_status(outcome, 2);
        assert_contains(outcome.err, CASES[i][1]);
    }
    assert_contains(read_file(*state, "web.yaml"), "HorizontalPodAutoscaler");
}

static void a_scenario_is_checked_as_far_as_its_trace_allows(void **state)
{
    static const struct {
        const char *scenario;
        int status;
        const char *says;
    } CASES[] = {
        {"workloads: [{manifests: [web.yaml]}]", 0, "0 warnings"},
        {"workloads: [{manifests: [web.yaml], pod: {redy_after: 5s}}]", 1, "ready_after"},
        {"workloads: [{manifests: [web.yaml], capacty: 5}]", 1, "capacity"},
        {"workloads: [{manifests: [gone.yaml]}]", 2, ""},
        {"trace: gone.csv\nworkloads: [{manifests: [web.yaml]}]", 0, "[trace-unread]"},
        {"trace: load.csv\nworkloads: [{manifests: [web.yaml], capacity: 5}]", 0, "0 warnings"},
        {"trace: load.csv\nworkloads: [{manifests: [web.yaml], capacity: 5}]\n"
         "expect: [pod_hour < 3]",
         1, "pod_hours"},
    };
    write_hpa(*state, "web.yaml", "web", 2, 9);
    write_file("load.csv", "seconds,rps\n0,10\n60,12\n");
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        write_file("scenario.yaml", CASES[i].scenario);
        Outcome outcome = shell(*state, "hpasim validate scenario.yaml");
        assert_status(outcome, CASES[i].status);
        assert_contains(outcome.out, CASES[i].says);
    }
}

static void an_autoscaler_that_misses_the_only_workload_gets_a_warning(void **state)
{
    static const char *const SLIPS[] = {"/scaleTargetRef/s/web/wbe/", "s/Deployment/StatefulSet/"};
    Context *ctx = *state;
    write_samples(ctx);
    assert_string_equal(shell_ok(ctx, "hpasim validate web.yaml --set minReplicas=2").out,
                        "0 errors, 0 warnings (1 valid autoscaler)\n");
    for (size_t i = 0; i < LENGTH(SLIPS); i++) {
        shell_ok(ctx, "sed '%s' hpa.yaml >slip.yaml", SLIPS[i]);
        assert_contains(shell_ok(ctx, "hpasim validate slip.yaml deployment.yaml").out,
                        "but the files hold the Deployment web");
        assert_lacks(shell_ok(ctx, "hpasim validate slip.yaml").out, "target-missing");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(gives_every_verdict_of_the_api_server),
        TEST(gives_every_verdict_of_paasta),
        TEST(refuses_only_the_unrendered_among_real_files),
        TEST(reports_every_finding_in_order_and_goes_on_past_a_bad_file),
        TEST(finds_an_error_in_an_object_that_a_later_file_replaces),
        TEST(a_name_that_the_server_refuses_is_an_error),
        TEST(a_warning_counts_only_when_strict_and_not_silenced),
        TEST(an_error_cannot_be_silenced),
        TEST(wrong_usage_exits_2_with_a_remedy),
        TEST(a_scenario_is_checked_as_far_as_its_trace_allows),
        TEST(an_autoscaler_that_misses_the_only_workload_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
