/* Text for a person at a terminal: colour where it is welcome, and wrapping.
 * Everything printed through here is made printable first, so a user's text stays text. */
#pragma once

#include "sim/base/context.h"

#include <stdio.h>

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_GOOD, STYLE_WARN, STYLE_BAD } Style;

typedef struct {
    FILE *file;
    Arena *arena;
    bool colour;  /* a terminal, with NO_COLOR unset and TERM not "dumb" */
    size_t width; /* 100 for a pipe or a file, so that output repeats */
} Terminal;

Terminal terminal_on(Arena *arena, FILE *file);

/* Newlines at either end of `format` are kept. Any other control character is replaced. */
void terminal_print(const Terminal *terminal, Style style, const char *format, ...) FORMAT_AT(3);

/* A paragraph after `lead` ("  - "), its further lines indented as far. Ends the line. */
void terminal_wrap(const Terminal *terminal, const char *lead, const char *text);
void terminal_wrap_styled(const Terminal *terminal, Style style, const char *lead,
                          const char *text);

/* Text of many lines, such as YAML. */
void terminal_lines(const Terminal *terminal, Style style, const char *text);

/* "FILE:LINE: warning: MESSAGE", the form that editors can follow. With `names_check` a warning
 * ends in the name that silences it. */
void terminal_diagnostic(const Terminal *terminal, const Diagnostic *diagnostic, bool names_check);

/* "FILE:LINE", "FILE", or null for nowhere. */
const char *origin_text(Arena *arena, Origin origin);
