/* hpasim init: a commented scenario from manifests and a trace. */
#pragma once

#include "sim/cli/command.h"

extern const Command INIT_COMMAND;
