/* From a command's words to its Arguments. */
#pragma once

#include "sim/cli/command.h"

typedef LIST(const Option *) Options;

/* Every option that the command takes, --help last. */
Options command_options(Arena *arena, const Command *command);

/* "-o, --output DIR", as help shows it. */
const char *option_form(Arena *arena, const Option *option);

/* `words[0]` is the command's name. Not for two threads at once. */
bool arguments_parse(Context *ctx, const Command *command, int count, char **words,
                     Arguments *arguments);
