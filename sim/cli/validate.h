/* `hpasim validate`: what the real system would refuse, and what will surprise. */
#pragma once

#include "sim/cli/command.h"

extern const Command VALIDATE_COMMAND;
