#include "sim/cli/help.h"

#include "sim/base/text.h"
#include "sim/cli/parse.h"

#include <string.h>

enum { OPTION_COLUMN = 30 };

static const char OVERVIEW_EXAMPLES[] =
    "# Which of this cluster's workloads could cost less?\n"
    "hpasim scan --prometheus http://localhost:9090 -o scan\n"
    "# What would this HPA have done with last month's load?\n"
    "hpasim run web.yaml --trace load.csv --column rps --capacity 120 -o out\n"
    "# Which setpoint?\n"
    "hpasim compare web.yaml --trace load.csv --capacity 120 --vary setpoint=40%..80%:10%\n"
    "# The cheapest policy that is short for ten minutes at most\n"
    "hpasim tune web.yaml --trace load.csv --capacity 120 --require 'overloaded_seconds<=600'\n";

static void print_examples(const Terminal *terminal, const char *examples)
{
    terminal_print(terminal, STYLE_BOLD, "\nExamples\n");
    while (*examples) {
        int length = (int)strcspn(examples, "\n");
        terminal_print(terminal, *examples == '#' ? STYLE_DIM : STYLE_PLAIN, "%s%.*s\n",
                       length > 0 ? "  " : "", length, examples);
        examples += length + (examples[length] == '\n');
    }
}

void help_print_overview(const Terminal *terminal, const Command *const *commands)
{
    terminal_wrap(
        terminal, "",
        "hpasim replays recorded load through the Kubernetes HPA, KEDA, PaaSTA's autoscaler, "
        "the cluster autoscaler and Karpenter, and shows what they would have done.");
    terminal_print(terminal, STYLE_BOLD, "\nUsage: ");
    terminal_print(terminal, STYLE_PLAIN, "hpasim COMMAND [FILE...] [OPTION...]\n");
    terminal_print(terminal, STYLE_BOLD, "\nCommands\n");
    for (; *commands; commands++)
        terminal_wrap(terminal, arena_printf(terminal->arena, "  %-12s", (*commands)->name),
                      (*commands)->summary);
    print_examples(terminal, OVERVIEW_EXAMPLES);
    terminal_print(terminal, STYLE_PLAIN,
                   "\nhpasim COMMAND --help lists a command's options; hpasim --version gives the "
                   "release.\n");
    terminal_print(terminal, STYLE_PLAIN,
                   "Exit status: 0 done, 1 the answer is no, 2 wrong usage or unreadable input.\n");
}

static void print_option(const Terminal *terminal, const Option *option)
{
    Arena *arena = terminal->arena;
    const char *form = arena_printf(arena, "  %s", option_form(arena, option));
    if (text_width(form) + 2 > OPTION_COLUMN) {
        terminal_print(terminal, STYLE_PLAIN, "%s\n", form);
        form = "";
    }
    terminal_wrap(terminal, arena_printf(arena, "%-*s", OPTION_COLUMN, form), option->help);
}

void help_print_command(const Terminal *terminal, const Command *command)
{
    terminal_print(terminal, STYLE_BOLD, "Usage: ");
    terminal_print(terminal, STYLE_PLAIN, "hpasim %s %s\n\n", command->name, command->usage);
    terminal_wrap(terminal, "", command->description);
    terminal_print(terminal, STYLE_BOLD, "\nOptions\n");
    Options options = command_options(terminal->arena, command);
    for (size_t i = 0; i < options.count; i++)
        print_option(terminal, options.items[i]);
    print_examples(terminal, command->examples);
}
