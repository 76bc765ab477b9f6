/* --help, from the tables of commands and options. */
#pragma once

#include "sim/cli/command.h"
#include "sim/output/terminal.h"

/* `commands` ends with null. */
void help_print_overview(const Terminal *terminal, const Command *const *commands);
void help_print_command(const Terminal *terminal, const Command *command);
