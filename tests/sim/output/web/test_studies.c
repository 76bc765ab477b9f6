/* The reports of compare, tune and tune --each, in Chromium. */

#include "tests/support/browser.h"
#include "tests/support/spike.h"
#include "tests/support/studies.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define OPTIONS " web.yaml --trace load.csv --column rps --capacity 100 -o out"
#define SHOWN ".what-if > .part:not([hidden])"
#define ROWS(column) "table.sorts > tbody > tr:first-child > :nth-child(" #column ")"

/* The number behind one of the large figures within an element. */
static double figure_in(Browser *browser, Context *ctx, const char *parent, int position)
{
    const char *expression = arena_printf(
        &ctx->arena, "document.querySelector('%s > .figures > :nth-child(%d) dd').dataset.number",
        parent, position);
    return strtod(browser_evaluate(browser, expression), NULL);
}

static void await_choice(Browser *browser, Context *ctx, const char *choice)
{
    browser_await(browser,
                  arena_printf(&ctx->arena,
                               "document.querySelector('" SHOWN "').dataset.choice == '%s'",
                               choice));
}

static void each_position_of_a_comparisons_controls_shows_its_own_run(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "gnuplot");
    spike_write(ctx, 1, 12 * HOUR, 1800);
    assert_status(shell(ctx, "hpasim compare" OPTIONS
                             " --vary setpoint=25%%,50%%,100%% --vary maxReplicas=6,20"),
                  0);
    json_t *summary = parse_json(read_file(ctx, "out/summary.json"));
    Browser *browser = browser_open_report(ctx);

    /* A load of 200 takes 8, 4 and 2 pods of 100 at these setpoints, up to the maximum. */
    static const int PODS[] = {6, 8, 4, 4, 2, 2}, TARGETS[] = {25, 50, 100};
    double today = number_at(summary, "baseline.workloads.0.pod_hours");
    for (int i = 0; i < 6; i++) {
        browser_click(
            browser, arena_printf(&ctx->arena, ".control:first-child li:nth-child(%d)", i / 2 + 1));
        browser_press(browser, ".control:last-child input", i % 2 ? "ArrowRight" : "ArrowLeft");
        await_choice(browser, ctx, arena_printf(&ctx->arena, "%d.%d", i / 2, i % 2));
        json_t *scores = json_at(summary, arena_printf(&ctx->arena, "variants.%d.workloads.0", i));
        bool is_today = i == 2;
        double hours = is_today ? today : fabs(today - number_at(scores, "pod_hours"));
        assert_near(figure_in(browser, ctx, SHOWN, 1), hours * 730 / 24, 1e-6);
        assert_near(figure_in(browser, ctx, SHOWN, 2), number_at(scores, "overloaded_seconds"), 0);
        const char *yaml = browser_text(browser, SHOWN " .yaml pre");
        assert_contains(yaml, arena_printf(&ctx->arena, "averageUtilization: %d", TARGETS[i / 2]));
        assert_contains(yaml, i % 2 ? "maxReplicas: 20" : "maxReplicas: 6");
        browser_hover(browser, SHOWN " .lanes", 0.25, 0.5);
        assert_contains(
            browser_text(browser, ".tip"),
            arena_printf(&ctx->arena, "%s %d", is_today ? "today" : "changed", PODS[i]));
    }
    json_decref(summary);

    browser_click(browser, "table.sorts th:nth-child(3) button");
    assert_string_equal(browser_text(browser, ROWS(1)), "25%|25%|50%|50%|100%|100%");
    browser_press(browser, "table.sorts th:nth-child(3) button", "Enter");
    assert_string_equal(browser_text(browser, ROWS(1)), "100%|100%|50%|50%|25%|25%");
    browser_await(browser, "location.hash == '#choice=2.1&sort=3'");

    /* The zoom stays as a control moves. */
    browser_reload_report(browser, "#choice=0.1&sort=3&from=42300&to=45900");
    assert_contains(browser_text(browser, SHOWN " .conclusion"),
                    "setpoint=25%, maxReplicas=20 uses a further");
    assert_contains(browser_text(browser, ROWS(1)), "100%|100%|50%");
    browser_press(browser, ".control input", "ArrowRight");
    await_choice(browser, ctx, "1.1");
    assert_string_equal(browser_text(browser, SHOWN " .period"),
                        "Zoomed to 1h from 2026-03-02 11:45:00 UTC");
    browser_assert_fits_a_phone(browser);
    assert_string_equal(browser_complaints(browser), "");
    browser_close(browser);
}

static void a_tunings_control_starts_at_the_answer_and_runs_along_the_frontier(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "gnuplot");
    spike_write(ctx, 1, 12 * HOUR, 1800);
    assert_status(shell(ctx,
                        "hpasim tune" OPTIONS " --set setpoint=25%% --set maxReplicas=40 --search "
                        "setpoint=10%%,20%%,40%%,60%%,80%% --require 'overloaded_seconds<=10m'"),
                  0);
    json_t *summary = parse_json(read_file(ctx, "out/summary.json"));
    Browser *browser = browser_open_report(ctx);
    assert_string_equal(browser_text(browser, ".control output"), "tuned");
    assert_near(figure_in(browser, ctx, "body", 1), number_at(summary, "monthly_saving"), 1e-6);
    assert_near(figure_in(browser, ctx, SHOWN, 2),
                number_at(summary, "best.workloads.0.overloaded_seconds"), 0);
    assert_string_equal(
        browser_evaluate(browser, "document.querySelector('" SHOWN
                                  " .yaml pre').textContent.match(/averageUtilization: \\d+/)"),
        arena_text(&ctx->arena, strstr(read_file(ctx, "out/tuned.yaml"), "averageUtilization"),
                   strlen("averageUtilization: 80")));

    /* The dearest is the last of the frontier. */
    json_t *frontier = json_at(summary, "frontier"),
           *last = json_array_get(frontier, json_array_size(frontier) - 1);
    browser_click(browser, ".control li:last-child");
    browser_await(browser, "document.querySelector('" SHOWN
                           "').dataset.choice == document.querySelector('.control input').max");
    assert_contains(browser_text(browser, SHOWN " .conclusion"),
                    json_string_value(json_at(last, "label")));
    assert_near(figure_in(browser, ctx, SHOWN, 2),
                number_at(last, "workloads.0.overloaded_seconds"), 0);
    json_decref(summary);
    assert_lacks(browser_text(browser, "h2"), "Over time");
    assert_contains(read_file(ctx, "out/summary.md"), "(overlay.svg)");
    browser_assert_fits_a_phone(browser);
    assert_string_equal(browser_complaints(browser), "");

    /* Without scripts there is the answer alone, and gnuplot's two pictures. */
    assert_status(shell(ctx, "sed -i 's/<script>/<script type=text>/' out/report.html"), 0);
    browser_close(browser);
    browser = browser_open(ctx, "out/report.html");
    assert_contains(browser_text(browser, "h2"), "Over time");
    assert_contains(browser_text(browser, ".part .conclusion"), "It holds every check");
    assert_lacks(browser_text(browser, ".part .conclusion"), "|");
    assert_string_equal(browser_text(browser, ".control, button"), "");
    assert_string_equal(
        browser_evaluate(browser,
                         "[...document.querySelectorAll('svg')].map(svg => svg.checkVisibility())"),
        "true,true");
    browser_assert_fits_a_phone(browser);
    browser_close(browser);
}

#define NAME "<img src=x onerror=alert(1)>&\"'</script>"

static void a_fleet_sorts_and_filters_and_a_row_opens_to_its_evidence(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "gnuplot");
    spike_write(ctx, 1, 12 * HOUR, 1800);
    assert_status(shell(ctx, "sed -i 's/,900/,200/' load.csv"), 0);

    /* They run 6, 4 and 2 pods, and the last is at its minimum. */
    write_file("scenario.yaml",
               "version: 1\ntrace: load.csv\nworkloads:\n"
               "  - {name: large, manifests: [web.yaml], load: rps, capacity: 70}\n"
               "  - name: |-\n      " NAME
               "\n    manifests: [web.yaml]\n    load: rps\n    capacity: 100\n"
               "  - {name: small, manifests: [web.yaml], load: rps, capacity: 1000}\n");
    assert_status(shell(ctx, "hpasim tune scenario.yaml --each -o out"), 0);
    json_t *summary = parse_json(read_file(ctx, "out/summary.json"));
    Browser *browser = browser_open_report(ctx);
    assert_string_equal(browser_text(browser, ROWS(1)), "large|" NAME "|small");
    assert_string_equal(browser_text(browser, ROWS(2)), "tuned|tuned|keep");
    double first = number_at(summary, "workloads.0.monthly_saving");
    assert_near(figure_in(browser, ctx, "body", 1),
                first + number_at(summary, "workloads.1.monthly_saving"), 1e-6);
    assert_string_equal(
        browser_evaluate(browser,
                         "[...document.querySelectorAll('.spark')].map(canvas =>"
                         "canvas.getContext('2d').getImageData(160, 62, 1, 1).data[3] > 0)"),
        "true,true,true");

    browser_click(browser, "table.sorts th:nth-child(5) button");
    browser_click(browser, "table.sorts th:nth-child(5) button");
    assert_string_equal(browser_text(browser, ROWS(1)), "small|" NAME "|large");
    browser_press(browser, ".filter input", "k");
    assert_string_equal(browser_text(browser, ROWS(1)), "small");
    assert_string_equal(browser_text(browser, ".filter output"), "1 of 3");

    browser_reload_report(browser, "");
    assert_string_equal(browser_text(browser, ".detail"), "");
    browser_press(browser, ".opener", "Enter");
    browser_await(browser, "document.querySelector('.open .plot canvas')");
    assert_near(figure_in(browser, ctx, ".open .part", 1), first, 1e-6);
    assert_contains(browser_text(browser, ".open .diff"), "- averageUtilization: 50");
    json_decref(summary);

    browser_click(browser, ".listing > tbody:nth-of-type(2) .opener");
    browser_await(browser, "location.hash.startsWith('#open=%3Cimg')");
    browser_reload_report(browser, browser_evaluate(browser, "location.hash"));
    assert_contains(browser_text(browser, ".open figcaption"), NAME);
    browser_hover(browser, ".open .lanes", 0.5, 0.5);
    assert_contains(browser_text(browser, ".tip"), "pods needed 2 today 4 tuned 3");
    assert_string_equal(browser_evaluate(browser, "document.images.length"), "0");
    browser_assert_fits_a_phone(browser);
    assert_string_equal(browser_complaints(browser), "");
    browser_close(browser);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_position_of_a_comparisons_controls_shows_its_own_run),
        TEST(a_tunings_control_starts_at_the_answer_and_runs_along_the_frontier),
        TEST(a_fleet_sorts_and_filters_and_a_row_opens_to_its_evidence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
