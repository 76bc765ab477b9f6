#include "plots/render.h"

#include "plots/svg.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

const char *const PLOT_FORMAT_NAMES[PLOT_FORMAT_COUNT] = {"svg", "png", "pdf"};

/* gnuplot's standard streams, by descriptor. With files rather than pipes, neither side can wait
 * on the other or be killed by its leaving. */
enum { SCRIPT, PICTURE, MESSAGES, STREAM_COUNT };

static PlotPicture failure(const char *problem)
{
    PlotPicture picture = {.status = PLOT_FAILED};
    snprintf(picture.problem, sizeof picture.problem, "%s", problem);
    return picture;
}

static char *read_whole(FILE *file, size_t *size)
{
    long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *bytes = length < 0 ? NULL : calloc((size_t)length + 1, 1);
    rewind(file);
    *size = bytes ? fread(bytes, 1, (size_t)length, file) : 0;
    return bytes;
}

/* gnuplot's complaint is the last line that it wrote. */
static PlotPicture failure_in(FILE *messages)
{
    size_t size = 0;
    char *text = read_whole(messages, &size);
    while (size > 0 && strchr(" \r\n", text[size - 1]))
        text[--size] = '\0';
    const char *line = size ? strrchr(text, '\n') : NULL;
    line = line ? line + 1 : text;
    PlotPicture picture = failure(size ? line + strspn(line, " \t") : "it drew nothing");
    free(text);
    return picture;
}

/* Returns 0 or an errno. */
static int start_gnuplot(FILE *const streams[STREAM_COUNT], pid_t *child)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int i = 0; i < STREAM_COUNT && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, fileno(streams[i]), i);
    char program[] = "gnuplot";
    char default_settings[] = "-d";
    char *const arguments[] = {program, default_settings, NULL};
    if (!error)
        error = posix_spawnp(child, program, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static PlotPicture run_gnuplot(const Plot *plot, PlotFormat format,
                               FILE *const streams[STREAM_COUNT])
{
    fprintf(streams[SCRIPT], "format = \"%s\"\n%s", PLOT_FORMAT_NAMES[format], plot->script);
    if (fflush(streams[SCRIPT]) != 0 || ferror(streams[SCRIPT]))
        return failure(strerror(errno));
    rewind(streams[SCRIPT]);

    pid_t child = 0;
    int error = start_gnuplot(streams, &child);
    if (error)
        return error == ENOENT ? (PlotPicture){.status = PLOT_NO_GNUPLOT}
                               : failure(strerror(error));
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;

    PlotPicture picture = {.status = PLOT_DRAWN};
    picture.bytes = read_whole(streams[PICTURE], &picture.size);
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0 && picture.size > 0)
        return picture;
    free(picture.bytes);
    return failure_in(streams[MESSAGES]);
}

static PlotPicture mend_svg(PlotPicture drawn, const char *id)
{
    PlotPicture mended = {.status = PLOT_DRAWN};
    FILE *out = open_memstream(&mended.bytes, &mended.size);
    bool whole = out && plot_svg_mend(out, drawn.bytes, id);
    whole = out && fclose(out) == 0 && whole;
    free(drawn.bytes);
    if (whole)
        return mended;
    free(mended.bytes);
    return failure("it did not write a whole SVG");
}

PlotPicture plot_render(const Plot *plot, PlotFormat format, const char *id)
{
    if (!plot->script)
        return failure(strerror(ENOMEM));
    FILE *const streams[STREAM_COUNT] = {tmpfile(), tmpfile(), tmpfile()};
    PlotPicture picture = streams[SCRIPT] && streams[PICTURE] && streams[MESSAGES]
                              ? run_gnuplot(plot, format, streams)
                              : failure("there is no room for a temporary file");
    for (int i = 0; i < STREAM_COUNT; i++)
        if (streams[i])
            fclose(streams[i]);
    return picture.status == PLOT_DRAWN && format == PLOT_SVG ? mend_svg(picture, id) : picture;
}
