/* A figure as a gnuplot script, and the few terms that every kind of figure is described in.
 *
 * Figures are laid out here, in pixels from the top left, rather than by gnuplot. That keeps panels
 * aligned, and gives the same picture in every format. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { PLOT_WIDTH = 1280 };

/* Okabe and Ito's colours, which stay apart under each kind of colour blindness, and greys. */
typedef enum {
    PLOT_BLACK,
    PLOT_GREY,
    PLOT_BLUE,
    PLOT_ORANGE,
    PLOT_GREEN,
    PLOT_PURPLE,
    PLOT_SKY,
    PLOT_RED,
    PLOT_ASH,
    PLOT_SILVER,
    PLOT_WHITE,
    PLOT_INK_COUNT,
} PlotInk;

typedef enum { PLOT_SOLID, PLOT_DASHED, PLOT_DOTTED, PLOT_DASH_DOTTED } PlotDash;

/* How an axis writes its values. */
typedef enum {
    PLOT_NUMBER,
    PLOT_WHOLE,   /* no ticks between whole numbers */
    PLOT_SHARE,   /* 0.5 as 50% */
    PLOT_SECONDS, /* 5400 as 1.5 h */
    PLOT_BYTES,   /* 2048 as 2 Ki */
} PlotUnit;

typedef struct {
    double x, y;
} PlotPoint;

typedef struct {
    double left, top, right, bottom;
} PlotBox;

/* Any text in a figure may be a user's, with any bytes: it is drawn, never interpreted. */
typedef struct {
    const char *title;    /* wrapped onto two lines at most */
    const char *subtitle; /* may be null */
} PlotHeading;

typedef struct {
    char *script; /* with its data */
    double height;
} Plot;

void plot_free(Plot *plot);
