/* A gnuplot script in the writing: the drawing that every kind of figure shares. */
#pragma once

#include "plots/axis.h"

#include <stdio.h>

enum { CANVAS_MARGIN = 28, CANVAS_SMALL = 13, CANVAS_NORMAL = 15, CANVAS_LEGEND_ROW = 21 };

/* Bold text is this much wider. */
#define CANVAS_BOLD_WIDTH 1.14

typedef struct {
    FILE *stream;
    char *text;
    size_t size;
} CanvasPart;

/* It points into itself, so it is never copied. */
typedef struct {
    CanvasPart data, drawing;
    CanvasPart curves; /* of the open region */
    int blocks;
    bool has_means; /* a line was too dense to draw as it is */
    double top;     /* the first pixel below the heading */
} Canvas;

typedef enum { CANVAS_LEFT, CANVAS_CENTER, CANVAS_RIGHT } CanvasAlign;

typedef struct {
    double size;
    PlotInk ink;
    CanvasAlign align;
    bool bold;
    bool upright; /* reads from the bottom up */
    double room;  /* the pixels past which it is cut; 0 for no limit */
} CanvasFont;

typedef struct {
    PlotInk ink;
    PlotDash dash;
    double width;
} CanvasPen;

typedef enum { CANVAS_STROKE, CANVAS_PATCH, CANVAS_DOT, CANVAS_RING } CanvasSymbol;

typedef struct {
    const char *label;
    CanvasSymbol symbol;
    CanvasPen pen;
    double tint; /* of a patch, from 0 to 1 */
} CanvasKey;

/* Begins a figure with its heading. */
void canvas_open(Canvas *canvas, const PlotHeading *heading);
Plot canvas_close(Canvas *canvas, double height);

/* The script's name for a colour. */
const char *canvas_ink(PlotInk ink);

/* These are drawn with the next region to close, over its data. Text is centred on `y`. */
void canvas_text(Canvas *canvas, double x, double y, const char *text, CanvasFont font);
void canvas_line(Canvas *canvas, PlotPoint from, PlotPoint to, CanvasPen pen);
void canvas_symbol(Canvas *canvas, PlotPoint middle, const CanvasKey *key);

/* Sets keys in rows that end at `right`, the first centred on `y`. Returns how many rows. */
int canvas_legend(Canvas *canvas, const CanvasKey *keys, size_t count, double left, double right,
                  double y);

/* A region is a box with two axes, in which curves are plotted. */
void canvas_begin_region(Canvas *canvas, PlotBox box, const PlotAxis *x, const PlotAxis *y);
void canvas_end_region(Canvas *canvas);

/* Adds a curve in a gnuplot style ("with lines ..."). Its rows follow, written to the stream that
 * is returned, before the next curve or the region's end. */
FILE *canvas_curve(Canvas *canvas, const char *style, ...) __attribute__((format(printf, 2, 3)));

/* Writes the ticks' labels below the box, or to its left. */
void canvas_label_x(Canvas *canvas, PlotBox box, const PlotAxis *axis);
void canvas_label_y(Canvas *canvas, PlotBox box, const PlotAxis *axis);

/* Names both axes: below the ticks' labels, and upright in the left margin. */
void canvas_title_axes(Canvas *canvas, PlotBox box, const char *x_title, const char *y_title);
