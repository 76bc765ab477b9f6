#include "plots/render.h"

#include "models/common/alloc.h"
#include "plots/svg.h"
#include "sim/base/process.h"

#include <stdlib.h>
#include <string.h>

const char *const PLOT_FORMAT_NAMES[PLOT_FORMAT_COUNT] = {"svg", "png", "pdf"};

static PlotPicture failed(const char *problem)
{
    PlotPicture picture = {.status = PLOT_FAILED};
    snprintf(picture.problem, sizeof picture.problem, "%s", problem);
    return picture;
}

/* gnuplot's complaint is the last line that it wrote. */
static const char *complaint_in(const char *messages)
{
    const char *line = strrchr(messages, '\n');
    line = line ? line + 1 : messages;
    return *line ? line + strspn(line, " \t") : "it drew nothing";
}

static PlotPicture picture_of(const ProcessResult *result, PlotFormat format, const char *id)
{
    PlotPicture picture = {.status = PLOT_DRAWN};
    FILE *out = open_memstream(&picture.bytes, &picture.size);
    if (!out)
        alloc_failed();
    bool whole = format == PLOT_SVG ? plot_svg_mend(out, result->out, id)
                                    : fwrite(result->out, result->out_length, 1, out) == 1;
    if (fclose(out) == 0 && whole)
        return picture;
    free(picture.bytes);
    return failed("it did not write a whole picture");
}

static PlotPicture draw(Context *ctx, const Plot *plot, PlotFormat format, const char *id)
{
    const char *script =
        arena_printf(&ctx->arena, "format = \"%s\"\n%s", PLOT_FORMAT_NAMES[format], plot->script);
    ProcessResult result;
    ProcessOutcome outcome = process_run(ctx, process_command(&ctx->arena, "gnuplot", "-d", NULL),
                                         script, SIZE_MAX, &result);
    if (outcome == PROCESS_NOT_INSTALLED)
        return (PlotPicture){.status = PLOT_NO_GNUPLOT};
    if (outcome == PROCESS_FAILED)
        return failed(diagnostics_first_error(ctx->diagnostics));
    if (result.status != 0 || result.out_length == 0)
        return failed(complaint_in(result.err));
    return picture_of(&result, format, id);
}

PlotPicture plot_render(const Plot *plot, PlotFormat format, const char *id)
{
    /* A page's pictures are drawn at once, so each needs a context of its own. */
    Context ctx = {0};
    PlotPicture picture = draw(&ctx, plot, format, id);
    context_free(&ctx);
    return picture;
}
