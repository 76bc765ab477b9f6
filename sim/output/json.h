/* Results as JSON. Each function returns a new reference. */
#pragma once

#include "sim/engine/engine.h"

#include <jansson.h>
#include <stdio.h>

/* Any text, with bytes that are not UTF-8 replaced. Null gives JSON's null. */
json_t *json_of_text(const char *text);

/* A whole number where the value is one, and null for NaN. */
json_t *json_of_number(double value);

/* {"workloads": [{"name", SCORE...}], "cluster": {SCORE...}}; the last only with a cluster. */
json_t *json_of_result(const Scenario *scenario, const RunResult *result);

json_t *json_of_words(Words words);

/* ISO 8601 where the trace has dates, otherwise null. */
json_t *json_of_moment(const Trace *trace, Seconds moment);

/* Adds what every result has, and returns `document`: its format's "version", and the context's
 * "assumptions" and "warnings". A document that has one of those keys keeps its own. */
json_t *json_enveloped(const Context *ctx, json_t *document);

/* Writes one indented document and a newline, and releases it. */
void json_write(FILE *file, json_t *document);
