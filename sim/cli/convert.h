/* `hpasim convert`: a config as the HPA that it comes to, in another form, or beside another. */
#pragma once

#include "sim/cli/command.h"

extern const Command CONVERT_COMMAND;
