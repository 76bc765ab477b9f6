/* A run's story, for a person and as JSON. */
#pragma once

#include "sim/output/terminal.h"
#include "sim/study/explain/story.h"

#include <jansson.h>

/* The worst episodes of the workloads that matter most, as many as fit a screen. */
void story_print(const Terminal *terminal, const Trace *trace, const Story *story);

/* A new reference: {"workloads": [{"name", "summary", "episodes", "excess"...}]}. */
json_t *story_json(const Trace *trace, const Story *story);
