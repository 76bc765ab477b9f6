#include "sim/output/chart/scores.h"
#include "sim/output/report/page.h"
#include "tests/support/program.h"

#define AWKWARD "a|b `c` <script>*d*</script> [e](f) & \"g\" \033[1m 日本語"

static Page *begin(Context *ctx, Folder **folder, ChartOptions options)
{
    *folder = folder_open(ctx, "out", &(Words){0});
    assert_non_null(*folder);
    return page_new(ctx, *folder, &options, "A title");
}

static void end(Page *page, Folder *folder)
{
    assert_true(page_write(page));
    assert_true(folder_commit(folder, NULL));
}

static Chart any_chart(void)
{
    const PlotDot dots[] = {{1, 2}, {2, 1}};
    return chart_tradeoff((PlotHeading){"A finding"}, SCORE_POD_HOURS, SCORE_OVERLOADED_SECONDS,
                          dots, LENGTH(dots));
}

static void the_summary_is_markdown_with_details_folded(void **state)
{
    Context *ctx = *state;
    Folder *folder;
    Page *page = begin(ctx, &folder, (ChartOptions){0});
    const Cell cells[] = {{"score"}, {"value"}, {"pod_hours"}, {"12", STYLE_BOLD}};
    page_conclusion(page, STYLE_GOOD, "It works.");
    page_detail_section(page, "Scores");
    page_table(page, "lr", cells, LENGTH(cells));
    assume(ctx, "pods start in 30s");
    page_closing(page, "hpasim run web.yaml");
    end(page, folder);

    assert_contains(read_file(ctx, "out/summary.md"), "## A title\n\n"
                                                      "**It works.**\n\n"
                                                      "<details><summary>Scores</summary>\n\n"
                                                      "| score | value |\n"
                                                      "|---|--:|\n"
                                                      "| pod_hours | **12** |\n\n"
                                                      "</details>\n\n"
                                                      "### Assumptions\n\n"
                                                      "- pods start in 30s\n\n"
                                                      "### To reproduce\n\n"
                                                      "```sh\nhpasim run web.yaml\n```\n");
}

static void text_is_escaped_for_each_format(void **state)
{
    Context *ctx = *state;
    Folder *folder;
    Page *page = begin(ctx, &folder, (ChartOptions){0});
    const Cell cells[] = {{AWKWARD}, {AWKWARD}};
    page_conclusion(page, STYLE_PLAIN, AWKWARD);
    page_figures(page, cells, 2);
    page_section(page, AWKWARD);
    page_paragraph(page, "1. _not_ a list");
    page_list(page, (const char *[]){AWKWARD}, 1);
    page_table(page, "l", cells, 2);
    page_code(page, "diff", "+ ````\n</pre>\033\n");
    end(page, folder);

    const char *html = read_file(ctx, "out/report.html");
    assert_contains(html, "<td>a|b `c` &lt;script&gt;*d*&lt;/script&gt; [e](f) &amp; &quot;g&quot; "
                          "\uFFFD[1m 日本語</td>");
    assert_contains(html, "&lt;/pre&gt;\uFFFD");
    assert_lacks(html, "<script>*");
    assert_lacks(html, "\033");

    const char *markdown = read_file(ctx, "out/summary.md");
    assert_contains(markdown,
                    "| a\\|b \\`c\\` &lt;script&gt;\\*d\\*&lt;/script&gt; \\[e\\](f) &amp; "
                    "\"g\" \uFFFD\\[1m 日本語 |");
    assert_contains(markdown, "1\\. \\_not\\_ a list");
    assert_contains(markdown, "`````diff\n+ ````\n</pre>\uFFFD\n`````\n");
    assert_lacks(markdown, "<script>");
}

static void a_long_table_is_cut_in_the_summary_alone(void **state)
{
    Context *ctx = *state;
    Folder *folder;
    Page *page = begin(ctx, &folder, (ChartOptions){0});
    Cell cells[101];
    for (size_t i = 0; i < LENGTH(cells); i++)
        cells[i] = (Cell){arena_printf(&ctx->arena, "row %zu", i)};
    page_table(page, "l", cells, LENGTH(cells));
    end(page, folder);
    assert_contains(read_file(ctx, "out/summary.md"), "| row 40 |\n\n60 more rows");
    assert_contains(read_file(ctx, "out/report.html"), "row 100");
}

static void a_chart_is_in_the_page_whichever_files_are_asked_for(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "gnuplot");
    Folder *folder;
    Page *page =
        begin(ctx, &folder, (ChartOptions){.formats[PLOT_PNG] = true, .keep_scripts = true});
    page_chart(page, "tradeoff", any_chart());
    end(page, folder);
    assert_string_equal(shell(ctx, "ls out").out,
                        "report.html\nsummary.md\ntradeoff.gp\ntradeoff.png\n");
    assert_contains(read_file(ctx, "out/report.html"), "<text>A finding</text>");
    assert_contains(read_file(ctx, "out/summary.md"), "![A finding](tradeoff.png)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_summary_is_markdown_with_details_folded),
        TEST(text_is_escaped_for_each_format),
        TEST(a_long_table_is_cut_in_the_summary_alone),
        TEST(a_chart_is_in_the_page_whichever_files_are_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
