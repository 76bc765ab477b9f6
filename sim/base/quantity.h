/* Numbers as configuration writes them: Kubernetes quantities, plain numbers and shares. */
#pragma once

#include "models/common/units.h"
#include "sim/base/arena.h"

/* Reads "250m", "1.5Gi" or "2e3" as the API server does: exactly, then rounded away from zero to
 * thousandths, saturating at 64 bits. False when the text is no quantity. */
bool quantity_parse(const char *text, Milli *quantity);

/* The same quantity in whole units, not rounded: "500u" gives 0.0005. */
bool quantity_parse_exact(const char *text, double *units);

/* The shortest exact spelling: "250m", "2", "512Mi". */
const char *quantity_format(Arena *arena, Milli quantity);

/* A finite decimal number, with nothing around it. */
bool number_parse(const char *text, double *number);

/* "60%" or "0.6", both as 0.6. */
bool share_parse(const char *text, double *share);
