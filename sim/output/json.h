/* Results as JSON. Each function returns a new reference. */
#pragma once

#include "sim/engine/engine.h"

#include <jansson.h>
#include <stdio.h>

/* Any text, with bytes that are not UTF-8 replaced. Null gives JSON's null. */
json_t *json_of_text(const char *text);

/* A whole number where the value is one, and null for NaN. */
json_t *json_of_number(double value);

/* {"workloads": [{"name", SCORE...}], "cluster": {SCORE...}}; the cluster only where there is one.
 */
json_t *json_of_result(const Scenario *scenario, const RunResult *result);

/* The messages of one severity, as an array of strings. */
json_t *json_of_diagnostics(const Context *ctx, Severity severity);

/* Writes one indented document and a newline, and releases it. */
void json_write(FILE *file, json_t *document);
