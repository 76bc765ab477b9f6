/* `hpasim convert A --vs B`: loading both sides, and printing how they differ. */
#pragma once

#include "sim/cli/command.h"

/* EXIT_NO when anything differs, and EXIT_ERROR when either side is unreadable or invalid. */
ExitStatus convert_versus(Context *ctx, const Arguments *arguments);
