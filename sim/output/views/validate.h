/* The result of `validate`, for a person and as JSON. */
#pragma once

#include "sim/output/page/page.h"
#include "sim/study/checks/validation.h"

#include <jansson.h>

/* How many there were of each kind. */
Page *findings_page(const Validation *validation);

/* The table of checks, a line each. */
Page *checks_page(Context *ctx);

/* A new reference: {"findings": [{"severity", "check", "file", "line", "message"}], ...}. Its
 * "warnings" is their number, as it was released, where other commands list them. */
json_t *findings_json(const Validation *validation);
