/* Naming what hpasim does not understand, so that nothing is passed over in silence. */
#pragma once

#include "sim/input/catalog.h"

/* The `check` of an error about a value that another tool is yet to fill in. */
#define CHECK_PLACEHOLDER "placeholder"

/* Warns of an object that no reader knows, if it scales something or its kind is misspelt. */
void unchecked_name(Context *ctx, const Object *object);

/* Where a diagnostic from position `first` on is about a placeholder in `document`, says so. */
void unchecked_blame_placeholders(Context *ctx, size_t first, const Node *document);

/* Whether an error says that the input cannot be judged, as opposed to that it is invalid. */
bool unchecked_is_the_cause(const Context *ctx);
