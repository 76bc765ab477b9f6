/* Mending gnuplot's SVG, so that it is well-formed with any text and can stand inside a page. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* Copies `svg` from its root element on. It escapes what gnuplot leaves bare in text, puts `id`
 * (letters, digits and dashes) before every id, drops empty groups and the titles that a browser
 * would show as tooltips, shortens paths, and gives the font a fallback. False when `svg` is not a
 * whole document. */
bool plot_svg_mend(FILE *out, const char *svg, const char *id);
