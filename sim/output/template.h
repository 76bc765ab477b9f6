/* A scenario file for a person to edit: what is set, and beside it what could be, commented out. */
#pragma once

#include "sim/input/inputs.h"

/* `document` comes from inputs_export, and the inputs are resolved. `scenario` is what they build,
 * which supplies the defaults in force; null when they do not build yet. */
const char *template_text(Arena *arena, const Node *document, const Inputs *inputs,
                          const Scenario *scenario);
