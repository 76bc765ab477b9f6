/* The options that say which trace to read and how, laid over a scenario's `trace` setting. */
#pragma once

#include "sim/cli/command.h"
#include "sim/input/document/node.h"

extern const Option TRACE_OPTIONS[];

/* Lays the options over `*setting`, which is null where there is no scenario or it has no trace,
 * and stays so when no option is given. `--trace` replaces the files and keeps the rest. */
bool trace_options_apply(Context *ctx, const Arguments *arguments, const Node **setting);
