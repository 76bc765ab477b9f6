/* How a trace was read, for a person and as JSON. */
#pragma once

#include "sim/input/trace/survey.h"
#include "sim/output/terminal.h"

#include <jansson.h>

void survey_print(const Terminal *terminal, const Survey *survey);

/* A new reference. */
json_t *json_of_survey(Arena *arena, const Survey *survey);
