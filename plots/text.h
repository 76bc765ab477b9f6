/* Text on its way into a figure: measured, cut to fit, and quoted so that it stays text. */
#pragma once

#include <stddef.h>
#include <stdio.h>

/* The pixels that the text takes at a font size, in the widest of the usual sans-serif fonts. */
double plot_text_width(const char *text, double size);

/* The bytes that make the first line when the text is broken at a space to fit `room` pixels. */
size_t plot_text_line(const char *text, double size, double room);

/* Writes the first `length` bytes as a gnuplot string, with an ellipsis for their middle where they
 * would pass `room` pixels. Control characters and bytes that are not UTF-8 become U+FFFD. */
void plot_text_quote(FILE *out, const char *text, size_t length, double size, double room);
