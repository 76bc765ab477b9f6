/* What the commands that simulate share: their options, and the way from those to Inputs. */
#pragma once

#include "sim/cli/command.h"
#include "sim/input/inputs.h"

/* --capacity, --set, --workload and the like. Commands list TRACE_OPTIONS beside them. */
extern const Option SCENARIO_OPTIONS[];

/* -o and --json. */
extern const Option RESULT_OPTIONS[];

/* Loads `files` and lays the options over them. One that the command lacks is not given. */
bool simulate_load(Context *ctx, const Arguments *arguments, const Words *files, Inputs *inputs);

/* The part of that which lays the options, and any tables among the files, over loaded inputs. */
bool simulate_apply(Context *ctx, const Arguments *arguments, Inputs *inputs);

/* Splits "KEY=VALUE", as `option` ("set") gave it, at the first "=". Reports a text with none. */
bool split_assignment(Context *ctx, const char *option, const char *text, const char **key,
                      const char **value, Origin *origin);
