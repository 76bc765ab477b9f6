/* The program: picks a command from the table and runs it. */
#pragma once

#include "sim/cli/command.h"

/* In the order that help lists them; ends with null. */
extern const Command *const COMMANDS[];

ExitStatus hpasim_main(int count, char **words);
