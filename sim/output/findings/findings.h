/* A validation's findings, for a person and as JSON. */
#pragma once

#include "sim/output/terminal.h"
#include "sim/study/checks/validation.h"

#include <jansson.h>

/* "FILE:LINE: warning: MESSAGE [CHECK]", the form that editors can follow. */
void findings_print_one(const Terminal *terminal, const Diagnostic *finding);

/* How many there were of each kind. */
void findings_print_tally(const Terminal *terminal, const Validation *validation);

/* The table of checks, a line each. */
void findings_print_checks(const Terminal *terminal);

/* A new reference: {"findings": [{"severity", "check", "file", "line", "message"}], ...}. */
json_t *findings_json(const Validation *validation);
