/* The result of `convert --vs`, for a person and as JSON. */
#pragma once

#include "sim/input/equivalence/difference.h"
#include "sim/output/page/page.h"

#include <jansson.h>

Page *equivalence_page(Context *ctx, const Equivalence *equivalence);

/* A new reference. */
json_t *equivalence_json(const Equivalence *equivalence);
