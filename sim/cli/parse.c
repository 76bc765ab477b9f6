#include "sim/cli/parse.h"

#include "sim/base/process.h"
#include "sim/base/text.h"

#include <getopt.h>
#include <string.h>

enum { PLAIN_WORD = 1, FIRST_LONG_OPTION = 256 };

static const Option HELP = {"help", NULL, "show this help", 'h'};

Options command_options(Arena *arena, const Command *command)
{
    Options options = {0};
    for (size_t i = 0; i < MOST_OPTION_TABLES && command->options[i]; i++)
        for (const Option *option = command->options[i]; option->name; option++)
            LIST_ADD(arena, options, option);
    LIST_ADD(arena, options, &HELP);
    return options;
}

const char *option_form(Arena *arena, const Option *option)
{
    const char *letter = option->letter ? arena_printf(arena, "-%c, ", option->letter) : "";
    return arena_printf(arena, "%s--%s%s%s", letter, option->name, option->value ? " " : "",
                        option->value ? option->value : "");
}

static const char *command_line_of(Arena *arena, int count, char **words)
{
    Words command = process_command(arena, "hpasim", NULL);
    for (int i = 0; i < count; i++)
        LIST_ADD(arena, command, words[i]);
    return process_command_line(arena, command);
}

/* The leading "-" keeps the words in order, and ":" tells a missing value from a wrong name. */
static struct option *getopt_tables(Arena *arena, const Options *options, const char **letters)
{
    struct option *table = ARENA_ARRAY(arena, struct option, options->count + 1);
    *letters = "-:";
    for (size_t i = 0; i < options->count; i++) {
        const Option *option = options->items[i];
        table[i] = (struct option){option->name, option->value ? required_argument : no_argument,
                                   NULL, FIRST_LONG_OPTION + (int)i};
        if (option->letter)
            *letters =
                arena_printf(arena, "%s%c%s", *letters, option->letter, option->value ? ":" : "");
    }
    return table;
}

static const Option *option_of(const Options *options, int code)
{
    for (size_t i = 0; i < options->count; i++)
        if (code == FIRST_LONG_OPTION + (int)i || (code > 0 && code == options->items[i]->letter))
            return options->items[i];
    return NULL;
}

static bool refuse_unknown(Context *ctx, const Command *command, const Options *options,
                           const char *word)
{
    Words names = {0};
    for (size_t i = 0; i < options->count; i++)
        LIST_ADD(&ctx->arena, names, arena_printf(&ctx->arena, "--%s", options->items[i]->name));
    const char *name = arena_text(&ctx->arena, word, strcspn(word, "="));
    const char *nearest = text_nearest(name, names.items, names.count);
    if (nearest)
        return fail(ctx, NOWHERE, "unknown option %s; did you mean %s?", name, nearest);
    return fail(ctx, NOWHERE, "unknown option %s; see hpasim %s --help", name, command->name);
}

/* getopt takes any unique prefix of a name. A script that used one would break with the next option
 * added, so only whole names pass. */
static bool is_abbreviated(const char *word, const Option *option)
{
    const char *name = text_after(word, "--");
    return name && strcspn(name, "=") != strlen(option->name);
}

static bool takes_paths(const Option *option)
{
    return option->value && text_ends_with(option->value, "...");
}

static void add_file(Arena *arena, Arguments *arguments, const char *file)
{
    Words *files = &arguments->files;
    for (size_t i = 0; i < arguments->given.count; i++)
        if (takes_paths(arguments->given.items[i].option))
            files = &arguments->given.items[i].files;
    LIST_ADD(arena, *files, file);
}

/* `code` is what getopt made of `word`. */
static bool add_option(Context *ctx, const Command *command, const Options *options, int code,
                       const char *word, Arguments *arguments)
{
    bool is_misused = code == ':' || code == '?';
    const Option *option = option_of(options, is_misused ? optopt : code);
    if (!option || is_abbreviated(word, option))
        return refuse_unknown(ctx, command, options, word);
    if (is_misused && option->value)
        return fail(ctx, NOWHERE, "--%s needs a value; write --%s %s", option->name, option->name,
                    option->value);
    if (is_misused)
        return fail(ctx, NOWHERE, "--%s takes no value; write it alone", option->name);

    const char *earlier = option->repeats ? NULL : argument_value(arguments, option->name);
    /* The values are not shown, since an address may hold a password. */
    if (earlier && !text_equal(earlier, optarg))
        return fail(ctx, NOWHERE, "--%s is given twice, and takes one value; keep one of them",
                    option->name);
    LIST_ADD(&ctx->arena, arguments->given, (Argument){option, option->value ? optarg : NULL});
    if (takes_paths(option))
        add_file(&ctx->arena, arguments, optarg);
    return true;
}

bool arguments_parse(Context *ctx, const Command *command, int count, char **words,
                     Arguments *arguments)
{
    Arena *arena = &ctx->arena;
    *arguments = (Arguments){.command_line = command_line_of(arena, count, words)};
    Options options = command_options(arena, command);
    const char *letters;
    const struct option *table = getopt_tables(arena, &options, &letters);

    bool is_valid = true;
    optind = 0;
    for (int at = 1, code; (code = getopt_long(count, words, letters, table, NULL)) != -1;
         at = optind) {
        if (code == PLAIN_WORD) {
            add_file(arena, arguments, optarg);
            continue;
        }
        /* Only the first mistake is told, but a --junit after it must still be seen. */
        Checkpoint mark = context_mark(ctx);
        bool is_added = add_option(ctx, command, &options, code, words[at], arguments);
        if (!is_valid)
            context_rewind(ctx, mark);
        is_valid &= is_added;
    }
    while (optind < count)
        add_file(arena, arguments, words[optind++]);
    return is_valid;
}
