/* A page open in headless Chromium, driven over the DevTools protocol on a pair of pipes. */
#pragma once

#include "tests/support/program.h"

typedef struct Browser Browser;

/* Opens a file of the test's folder and waits until it has loaded. Skips the test without
 * `chromium`. Every function fails the test when the browser does not answer. */
Browser *browser_open(Context *ctx, const char *file);
void browser_close(Browser *browser);

/* The value of a JavaScript expression, or of the promise that it gives, as text. */
const char *browser_evaluate(Browser *browser, const char *expression);

/* Moves the mouse to a point of the first element that `selector` finds, given as shares of its
 * width and height. */
void browser_hover(Browser *browser, const char *selector, double x, double y);

/* Makes the screen a phone's, or a desktop's when wider than 800 pixels. */
void browser_resize(Browser *browser, int width, int height);

/* A line for each console message, exception, dialog, and request for anything but the page. */
const char *browser_complaints(Browser *browser);
