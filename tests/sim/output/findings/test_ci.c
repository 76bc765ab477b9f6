#include "tests/support/program.h"
#include "tests/support/web.h"

static const char *xpath(Context *ctx, const char *expression)
{
    Outcome outcome =
        shell(ctx, "xmllint --xpath \"string(%s)\" out/junit.xml | tr -d '\\n'", expression);
    assert_string_equal(outcome.err, "");
    return outcome.out;
}

static void write_scenario(Context *ctx, const char *name)
{
    web_write(ctx, &(Web){0});
    write_file("load.csv", "seconds,rps\n0,600\n1800,600\n");
    write_file("scenario.yaml",
               arena_printf(&ctx->arena,
                            "trace: load.csv\n"
                            "workloads: [{name: %s, manifests: [web.yaml], capacity: 100}]\n"
                            "expect:\n"
                            "  - overloaded_seconds == 0\n"
                            "  - pod_hours < 9\n",
                            name));
}

static void junit_has_a_case_for_each_finding_and_each_clean_file(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "xmllint");
    web_write(ctx, &(Web){.spec = "replicas: 3,"});
    write_file("service.yaml", "{apiVersion: v1, kind: Service, metadata: {name: web}}");
    assert_status(shell(ctx, "hpasim validate web.yaml service.yaml --junit out/junit.xml"), 0);
    assert_string_equal(xpath(ctx, "concat(//testsuite/@tests, '/', count(//failure))"), "2/0");
    assert_contains(xpath(ctx, "//testcase[@file='web.yaml'][@line=4]/system-out"),
                    "remove replicas");

    assert_status(shell(ctx, "hpasim validate web.yaml --strict --junit out/junit.xml"), 1);
    assert_string_equal(xpath(ctx, "//testsuite/@failures"), "1");
    assert_string_equal(xpath(ctx, "//failure/../@name"), "replicas-set (line 4)");

    assert_status(shell(ctx, "hpasim validate gone.yaml --junit out/junit.xml"), 2);
    assert_string_equal(xpath(ctx, "//failure/../@name"), "unreadable");
}

/* 600 a second takes ten pods at 60%, for an hour. */
static void junit_has_a_case_for_each_expectation(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "xmllint");
    write_scenario(ctx, "web");
    assert_status(shell(ctx, "hpasim run scenario.yaml --junit out/junit.xml"), 1);
    assert_string_equal(xpath(ctx, "concat(count(//testcase), '/', count(//failure))"), "2/1");
    assert_string_equal(xpath(ctx, "//failure/@message"),
                        "pod_hours of web is 10; expected pod_hours < 9");
}

static void annotations_name_the_file_and_line(void **state)
{
    Context *ctx = *state;
    write_scenario(ctx, "web");
    Outcome run = shell(ctx, "hpasim run ./scenario.yaml --github");
    assert_contains(run.out, "\n::error file=scenario.yaml,line=5,title=pod_hours < 9::pod_hours");
    assert_lacks(run.out, "title=overloaded_seconds");

    web_write(ctx, &(Web){.spec = "replicas: 3,"});
    assert_contains(shell(ctx, "hpasim validate web.yaml --github").out,
                    "\n::warning file=web.yaml,line=4,");
    assert_contains(shell(ctx, "hpasim validate - --github --strict < web.yaml").out,
                    "\n::error title=");

    Outcome as_json = shell(ctx, "hpasim validate web.yaml --github --json");
    assert_near(json_number_in(as_json.out, "warnings"), 1, 0);
    assert_contains(as_json.err, "::warning file=web.yaml");
}

static void an_annotation_names_a_manifest_by_its_path_from_the_root(void **state)
{
    Context *ctx = *state;
    web_write(ctx, &(Web){.spec = "replicas: 3,"});
    write_file("checks/scenario.yaml", "workloads: [{manifests: [../web.yaml]}]");
    assert_contains(shell(ctx, "hpasim validate checks/scenario.yaml --github").out,
                    "::warning file=web.yaml,line=4,");
}

static void odd_names_stay_text(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "xmllint");
    write_scenario(ctx, "\"<b>]]>&\\\"%0A\\n::error::\\e[31m\\uFFFF日本\"");
    Outcome outcome = shell(ctx, "mv scenario.yaml 'a,b:c.yaml' && "
                                 "hpasim run 'a,b:c.yaml' --github --junit out/junit.xml");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "file=a%2Cb%3Ac.yaml,");
    assert_contains(outcome.out, "&\"%250A");
    assert_lacks(outcome.out, "\n::error::");
    assert_lacks(outcome.out, "\033");
    assert_contains(xpath(ctx, "//failure"), "<b>]]>&\"%0A");
    assert_contains(xpath(ctx, "//failure/@message"), "日本");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(junit_has_a_case_for_each_finding_and_each_clean_file),
        TEST(junit_has_a_case_for_each_expectation),
        TEST(annotations_name_the_file_and_line),
        TEST(an_annotation_names_a_manifest_by_its_path_from_the_root),
        TEST(odd_names_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
