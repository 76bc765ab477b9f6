/* The explanation of one moment, for a person and as JSON. */
#pragma once

#include "sim/output/terminal.h"
#include "sim/study/explain/explanation.h"

#include <jansson.h>

void moment_print(const Terminal *terminal, const Trace *trace, const Explanation *explanation);

/* A new reference: {"seconds", "time", "topics": [...]}. */
json_t *moment_json(const Trace *trace, const Explanation *explanation);

/* A new reference: ISO 8601 where the trace has dates, otherwise null. */
json_t *json_of_time(const Trace *trace, Seconds moment);
