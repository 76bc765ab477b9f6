/* Writes the man page, the shell completions or docs/commands.md from the table of commands, or
 * the JSON Schema of a scenario:
 *
 *     hpasim-generate man|bash|zsh|markdown|schema */
#include "sim/base/text.h"
#include "sim/cli/commands.h"
#include "sim/cli/parse.h"

#include "schema.h"

#include <stdio.h>
#include <string.h>

#define PURPOSE "replay recorded load through Kubernetes autoscalers"
#define EACH_COMMAND(command)                                                                      \
    for (const Command *const *(command) = COMMANDS; *(command); (command)++)

/* `text` with `escape` before each character of `special`. */
static const char *escaped(Arena *arena, const char *text, const char *special, const char *escape)
{
    char *result = arena_alloc(arena, strlen(text) + 1, strlen(escape) + 1), *end = result;
    for (; *text; text++)
        end = stpncpy(strchr(special, *text) ? stpcpy(end, escape) : end, text, 1);
    return result;
}

static bool is_shared(const Option *table)
{
    int users = 0;
    EACH_COMMAND (command)
        for (size_t i = 0; i < MOST_OPTION_TABLES; i++)
            users += (*command)->options[i] == table;
    return users > 1;
}

/* Whether no earlier command lists the table. */
static bool is_first_user(const Command *user, const Option *table)
{
    for (const Command *const *command = COMMANDS; *command != user; command++)
        for (size_t i = 0; i < MOST_OPTION_TABLES; i++)
            if ((*command)->options[i] == table)
                return false;
    return true;
}

static const char *users_of(Arena *arena, const Option *table)
{
    Words names = {0};
    EACH_COMMAND (command)
        for (size_t i = 0; i < MOST_OPTION_TABLES; i++)
            if ((*command)->options[i] == table)
                LIST_ADD(arena, names, (*command)->name);
    return text_join(arena, names.items, names.count, " and ");
}

/* How a manual's format writes each of its parts. */
typedef struct {
    void (*command)(Arena *arena, const Command *command);
    void (*options)(Arena *arena, const Option *table);
    void (*examples)(Arena *arena, const char *examples);
    const char *shared_heading, *group_before, *group_after;
} Markup;

static void write_manual(Arena *arena, const Markup *markup)
{
    EACH_COMMAND (command) {
        markup->command(arena, *command);
        for (size_t i = 0; i < MOST_OPTION_TABLES && (*command)->options[i]; i++)
            if (!is_shared((*command)->options[i]))
                markup->options(arena, (*command)->options[i]);
        markup->examples(arena, (*command)->examples);
    }
    fputs(markup->shared_heading, stdout);
    EACH_COMMAND (command) {
        for (size_t i = 0; i < MOST_OPTION_TABLES && (*command)->options[i]; i++) {
            const Option *table = (*command)->options[i];
            if (!is_shared(table) || !is_first_user(*command, table))
                continue;
            printf("%sFor %s%s", markup->group_before, users_of(arena, table), markup->group_after);
            markup->options(arena, table);
        }
    }
}

/* The leading \& keeps a line that begins with a dot or a quote from being a request. */
static const char *roff(Arena *arena, const char *text)
{
    return arena_printf(arena, "\\&%s", escaped(arena, text, "\\-", "\\"));
}

static void man_command(Arena *arena, const Command *command)
{
    printf(".SS %s\n.B hpasim %s\n%s\n.PP\n%s\n", command->name, command->name,
           roff(arena, command->usage), roff(arena, command->description));
}

static void man_options(Arena *arena, const Option *table)
{
    for (const Option *option = table; option->name; option++)
        printf(".TP\n.B %s\n%s\n", roff(arena, option_form(arena, option)),
               roff(arena, option->help));
}

static void man_examples(Arena *arena, const char *examples)
{
    Words lines = text_split(arena, examples, '\n');
    puts(".PP\n.EX");
    for (size_t i = 0; i + 1 < lines.count; i++)
        puts(roff(arena, lines.items[i]));
    puts(".EE");
}

static void write_man(Arena *arena)
{
    puts(".TH HPASIM 1 \"\" \"hpasim " HPASIM_VERSION "\" \"User Commands\"\n"
         ".SH NAME\nhpasim \\- " PURPOSE "\n"
         ".SH SYNOPSIS\n.B hpasim\nCOMMAND [FILE...] [OPTION...]\n"
         ".SH COMMANDS");
    write_manual(arena, &(Markup){man_command, man_options, man_examples, ".SH SHARED OPTIONS\n",
                                  ".SS ", "\n"});
    puts(".SH EXIT STATUS\n0 when done, 1 when the answer is no, 2 for wrong usage or unreadable "
         "input.\n"
         ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nturns colour off, as a pipe does.\n"
         ".SH SEE ALSO\nThe manual in share/doc/hpasim and the examples in share/hpasim/scenarios, "
         "under the prefix that hpasim was installed to.");
}

static void markdown_command(Arena *arena, const Command *command)
{
    printf("\n## %s\n\n`hpasim %s %s`\n\n%s\n", command->name, command->name, command->usage,
           escaped(arena, command->description, "*<", "\\"));
}

static void markdown_options(Arena *arena, const Option *table)
{
    puts("\n| option | |\n|---|---|");
    for (const Option *option = table; option->name; option++)
        printf("| `%s` | %s |\n", escaped(arena, option_form(arena, option), "|", "\\"),
               escaped(arena, option->help, "|*<", "\\"));
}

static void markdown_examples(Arena *arena, const char *examples)
{
    Words lines = text_split(arena, examples, '\n');
    bool continues = false;
    puts("\n```console");
    for (size_t i = 0; i + 1 < lines.count; i++) {
        const char *line = lines.items[i];
        printf("%s%s\n", continues ? "    " : *line == '#' || !*line ? "" : "$ ", line);
        continues = text_ends_with(line, "\\");
    }
    puts("```");
}

static void write_markdown(Arena *arena)
{
    puts(
        "# Commands\n\n"
        "<!-- Generated: cmake --build --preset debug --target commands-page -->\n\n"
        "`FILE...` is a scenario, or any mix of manifests, Helm values and PaaSTA configs, "
        "recognised by\ncontent; `-` is standard input. A `.csv` among them is the trace. "
        "[outputs.md](outputs.md) gives the\nexit statuses. Colour is used only on a terminal, and "
        "not when `NO_COLOR` is set.\n\n| command | |\n|---|---|");
    EACH_COMMAND (command)
        printf("| [%s](#%s) | %s |\n", (*command)->name, (*command)->name, (*command)->summary);
    write_manual(arena, &(Markup){markdown_command, markdown_options, markdown_examples,
                                  "\n## Shared options\n", "\n### ", "\n"});
}

static void write_bash(Arena *arena)
{
    puts("# bash completion for hpasim\n_hpasim() {\n    local words=");
    fputs("    if ((COMP_CWORD == 1)); then\n        words='--help --version", stdout);
    EACH_COMMAND (command)
        printf(" %s", (*command)->name);
    puts("'\n    elif [[ ${COMP_WORDS[COMP_CWORD]} == -* ]]; then\n        case ${COMP_WORDS[1]} "
         "in");
    EACH_COMMAND (command) {
        Options options = command_options(arena, *command);
        printf("        %s) words='", (*command)->name);
        for (size_t i = 0; i < options.count; i++)
            printf("%s--%s", i ? " " : "", options.items[i]->name);
        puts("' ;;");
    }
    puts("        esac\n    fi\n"
         "    COMPREPLY=($(compgen -W \"$words\" -- \"${COMP_WORDS[COMP_CWORD]}\"))\n"
         "}\ncomplete -o default -F _hpasim hpasim");
}

static const char *zsh_option(Arena *arena, const Option *option)
{
    const char *value = option->value, *argument = "";
    if (value) {
        bool is_path = strstr(value, "FILE") || strstr(value, "PATH") || strstr(value, "DIR");
        argument = arena_printf(arena, ":%s:%s", escaped(arena, value, ":", "\\"),
                                is_path ? "_files" : " ");
    }
    return text_quoted_for_shell(
        arena, arena_printf(arena, "*--%s%s[%s]%s", option->name, value ? "=" : "",
                            escaped(arena, option->help, "[]:\\", "\\"), argument));
}

static void write_zsh(Arena *arena)
{
    puts("#compdef hpasim\n\nif ((CURRENT == 2)); then\n    local -a commands=(");
    EACH_COMMAND (command)
        printf("        %s\n",
               text_quoted_for_shell(
                   arena, arena_printf(arena, "%s:%s", (*command)->name, (*command)->summary)));
    puts("    )\n    _describe command commands\n    return\nfi\n\n"
         "shift words\n((CURRENT--))\ncase $words[1] in");
    EACH_COMMAND (command) {
        Options options = command_options(arena, *command);
        printf("%s)\n    _arguments \\\n", (*command)->name);
        for (size_t i = 0; i < options.count; i++)
            printf("        %s \\\n", zsh_option(arena, options.items[i]));
        puts("        '*:file:_files'\n    ;;");
    }
    puts("esac");
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*write)(Arena *arena);
    } FORMATS[] = {{"man", write_man},
                   {"bash", write_bash},
                   {"zsh", write_zsh},
                   {"markdown", write_markdown},
                   {"schema", write_schema}};

    for (size_t i = 0; argc == 2 && i < LENGTH(FORMATS); i++) {
        if (text_equal(argv[1], FORMATS[i].name)) {
            Arena arena = {0};
            FORMATS[i].write(&arena);
            arena_free(&arena);
            return fflush(stdout) == 0 ? EXIT_DONE : EXIT_ERROR;
        }
    }
    fputs("usage: hpasim-generate man|bash|zsh|markdown|schema\n", stderr);
    return EXIT_ERROR;
}
