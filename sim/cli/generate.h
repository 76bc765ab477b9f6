/* `hpasim trace --generate`: synthetic load, labelled as such. */
#pragma once

#include "sim/cli/command.h"

extern const Option GENERATE_OPTIONS[];

/* Also reads --step, --column and --output. */
bool generate_trace(Context *ctx, const Arguments *arguments);
