/* The ways to silence a warning in the file that it is about. */
#pragma once

#include "sim/input/document/node.h"

/* Holds check names, separated by commas. */
#define SILENCE_ANNOTATION "hpasim/ignore"

/* Whether `list` ("a, b") holds `check`. */
bool silence_lists(const char *list, const char *check);

/* Whether `document` silences the warning: by its annotation, or by "# hpasim/ignore: NAME" after
 * the value on the warning's line, which serves files that have no annotations. */
bool silence_covers(const Node *document, const Diagnostic *warning);
