/* Running gnuplot on a figure's script, for the bytes of a picture. */
#pragma once

#include "plots/plot.h"

typedef enum { PLOT_SVG, PLOT_PNG, PLOT_PDF, PLOT_FORMAT_COUNT } PlotFormat;

/* Each is also the usual ending of a file's name. */
extern const char *const PLOT_FORMAT_NAMES[PLOT_FORMAT_COUNT];

typedef enum { PLOT_DRAWN, PLOT_NO_GNUPLOT, PLOT_FAILED } PlotStatus;

typedef struct {
    PlotStatus status;
    char *bytes; /* when drawn: followed by a zero byte, and released with free() */
    size_t size;
    char problem[200]; /* when it failed: why, in gnuplot's words or the system's */
} PlotPicture;

/* Starts the `gnuplot` on the PATH, with no shell and none of the user's start-up files, and waits
 * for it. An SVG's ids begin with `id`, so that several can stand in one page. */
PlotPicture plot_render(const Plot *plot, PlotFormat format, const char *id);
