/* Options whose value is a length of time. */
#pragma once

#include "sim/cli/command.h"

/* Reads whole seconds from `least` to ten years, leaving `*value` alone when it is not given. */
bool argument_duration(Context *ctx, const Arguments *arguments, const char *name, Seconds least,
                       Seconds *value);
