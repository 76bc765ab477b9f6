/* `hpasim fetch`: a trace from a Prometheus server. */
#pragma once

#include "sim/cli/command.h"

extern const Command FETCH_COMMAND;
