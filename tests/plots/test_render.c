#include "plots/heatmap.h"
#include "plots/render.h"
#include "plots/scatter.h"
#include "plots/timeline.h"
#include "tests/support/program.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const PlotPoint POINTS[] = {{0, 1}, {20, 3}, {40, NAN}, {50, 2}};

/* Each of these makes a figure with `text` wherever it takes any. */
typedef Plot (*Maker)(const char *text);

static Plot make_panels(const char *text, bool stacked)
{
    PlotSteps steps = {POINTS, LENGTH(POINTS)};
    PlotSeries series[PLOT_LANE + 1];
    for (PlotShape shape = 0; shape <= PLOT_LANE; shape++)
        series[shape] = (PlotSeries){text, shape, PLOT_BLUE, .steps = steps, .note = text};
    const PlotPanel panels[] = {{text, text, .series = series, .series_count = PLOT_LANE},
                                {text, .series = NULL},
                                {text, .series = &series[PLOT_LANE], .series_count = 1}};
    PlotTimeline timeline = {{text, text},         {0, 60}, panels, stacked ? 3 : 2,
                             &(PlotMark){9, text}, 1};
    return stacked ? plot_timeline(&timeline) : plot_multiples(&timeline, true);
}

static Plot make_timeline(const char *text)
{
    return make_panels(text, true);
}

static Plot make_multiples(const char *text)
{
    return make_panels(text, false);
}

static Plot make_scatter(const char *text)
{
    const PlotDot dots[] = {{1, 5, text, true, text}, {2, 1, text, true}, {3, 3}, {NAN, 1, text}};
    return plot_scatter(&(PlotScatter){
        {text}, text, text, PLOT_NUMBER, PLOT_SHARE, text, text, dots, LENGTH(dots)});
}

static Plot make_heatmap(const char *text)
{
    const PlotCell cells[] = {{1, text, true}, {2, text}, {NAN}, {4}};
    PlotChoices choices = {text, (const char *[]){text, text}, 2};
    return plot_heatmap(&(PlotHeatmap){{text}, choices, choices, cells, text, PLOT_NUMBER, text});
}

static const Maker MAKERS[] = {make_timeline, make_multiples, make_scatter, make_heatmap};

static PlotPicture render(Context *ctx, Plot plot, PlotFormat format)
{
    PlotPicture picture = plot_render(&plot, format, "first");
    plot_free(&plot);
    picture.bytes =
        picture.bytes ? arena_adopt(&ctx->arena, picture.bytes) : arena_text(&ctx->arena, "", 0);
    return picture;
}

/* The first text of the figure, as an XML parser reads it. */
static const char *title_as_parsed(Context *ctx, Plot plot)
{
    PlotPicture picture = render(ctx, plot, PLOT_SVG);
    assert_int_equal(picture.status, PLOT_DRAWN);
    write_file("figure.svg", picture.bytes);
    Outcome outcome =
        shell(ctx, "xmllint --xpath "
                   "'normalize-space(//*[local-name()=\"text\"][normalize-space()])' figure.svg");
    assert_status(outcome, 0);
    return arena_text(&ctx->arena, outcome.out, strcspn(outcome.out, "\n"));
}

static void every_figure_comes_in_every_format(void **state)
{
    static const char *const SIGNATURES[] = {"<svg", "\x89PNG", "%PDF"};
    require_program(*state, "gnuplot");
    for (size_t i = 0; i < LENGTH(MAKERS); i++) {
        for (PlotFormat format = 0; format < PLOT_FORMAT_COUNT; format++) {
            PlotPicture picture = render(*state, MAKERS[i]("name"), format);
            assert_string_equal(picture.problem, "");
            assert_memory_equal(picture.bytes, SIGNATURES[format], 4);
        }
    }
}

static void any_text_stays_text(void **state)
{
    static const char *const TEXTS[] = {
        "`touch ran` \"; system(\"touch ran\") #",
        "it's <script>a</script> ]]> &amp; &#x; &#60;",
        "%s %n @a $b x^2_i {/:Bold c} \\n \\\" \\101 !1 #0",
        "=SUM(1) 日本語 é 🙂 id=\"x\" url(#y)",
    };
    require_program(*state, "gnuplot");
    require_program(*state, "xmllint");
    for (size_t i = 0; i < LENGTH(MAKERS); i++)
        for (size_t k = 0; k < LENGTH(TEXTS); k++)
            assert_string_equal(title_as_parsed(*state, MAKERS[i](TEXTS[k])), TEXTS[k]);
    assert_int_equal(access("ran", F_OK), -1);
}

static void control_characters_and_broken_bytes_are_replaced(void **state)
{
    require_program(*state, "gnuplot");
    require_program(*state, "xmllint");
    assert_string_equal(
        title_as_parsed(*state, make_timeline("a\nb\033[1mc\xFFx\xEF\xBF\xBFy\xE3\x81")),
        "a\uFFFDb\uFFFD[1mc\uFFFDx\uFFFDy\uFFFD\uFFFD");
}

static void long_text_loses_its_middle(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "gnuplot");
    char *text = memset(ARENA_ARRAY(&ctx->arena, char, 100001), 'x', 100000);
    text[0] = 'A';
    text[99999] = 'Z';
    for (size_t i = 0; i < LENGTH(MAKERS); i++) {
        PlotPicture picture = render(ctx, MAKERS[i](text), PLOT_SVG);
        assert_contains(picture.bytes, ">Ax");
        assert_contains(picture.bytes, "x…x");
        assert_contains(picture.bytes, "xZ<");
        assert_true(picture.size < 100000);
    }
}

static void an_svg_has_ids_of_its_own_and_no_tooltips(void **state)
{
    require_program(*state, "gnuplot");
    const char *svg = render(*state, make_timeline("name"), PLOT_SVG).bytes;
    assert_contains(svg, " id=\"first-");
    for (const char *at = svg; (at = strstr(at, " id=")); at++)
        assert_memory_equal(at + strlen(" id='"), "first-", strlen("first-"));
    assert_lacks(svg, "<title>");
}

static void the_script_draws_the_figure_by_itself(void **state)
{
    require_program(*state, "gnuplot");
    Plot plot = make_timeline("a name");
    write_file("figure.gp", plot.script);
    plot_free(&plot);
    Outcome outcome = shell(*state, "gnuplot -d figure.gp");
    assert_status(outcome, 0);
    assert_contains(outcome.out, ">a name<");
    assert_string_equal(outcome.err, "");
}

static void a_missing_gnuplot_is_told_from_one_that_fails(void **state)
{
    Context *ctx = *state;
    write_file("bin/gnuplot",
               "#!/bin/sh\necho >&2; echo '  line 3: no such terminal' >&2; exit 1\n");
    assert_status(shell(ctx, "chmod +x bin/gnuplot"), 0);
    const char *path = arena_printf(&ctx->arena, "%s", getenv("PATH"));
    setenv("PATH", "nowhere", 1);
    PlotPicture missing = render(ctx, make_scatter("name"), PLOT_PNG);
    setenv("PATH", "bin", 1);
    PlotPicture failed = render(ctx, make_scatter("name"), PLOT_PNG);
    setenv("PATH", path, 1);

    assert_int_equal(missing.status, PLOT_NO_GNUPLOT);
    assert_int_equal(failed.status, PLOT_FAILED);
    assert_string_equal(failed.problem, "line 3: no such terminal");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_figure_comes_in_every_format),
        TEST(any_text_stays_text),
        TEST(control_characters_and_broken_bytes_are_replaced),
        TEST(long_text_loses_its_middle),
        TEST(an_svg_has_ids_of_its_own_and_no_tooltips),
        TEST(the_script_draws_the_figure_by_itself),
        TEST(a_missing_gnuplot_is_told_from_one_that_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
