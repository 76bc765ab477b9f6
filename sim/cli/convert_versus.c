#include "sim/cli/convert_versus.h"

#include "sim/base/text.h"
#include "sim/cli/print.h"
#include "sim/cli/simulate.h"
#include "sim/output/views/equivalence.h"

#include <sys/stat.h>

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool load_folder(Context *ctx, const Arguments *arguments, const char *folder,
                        Configs *configs)
{
    Arena *arena = &ctx->arena;
    if (argument_given(arguments, "set") || argument_given(arguments, "workload"))
        return fail(ctx, ((Origin){folder, 0}),
                    "--set and --workload do not apply to a folder; name the files instead");
    Node *settings = node_new_map(arena, NOWHERE);
    node_put(
        arena, settings, "paasta",
        node_string(arena, argument_origin(arena, "paasta"), argument_value(arguments, "paasta")));
    return configs_from_folder(ctx, folder, settings, configs);
}

static bool load_side(Context *ctx, const Arguments *arguments, const Words *paths,
                      Configs *configs)
{
    Inputs inputs;
    if (paths->count == 1 && is_folder(paths->items[0]) &&
        render_tool_of(&ctx->arena, paths->items[0]) == TOOL_NONE)
        return load_folder(ctx, arguments, paths->items[0], configs);
    return simulate_load(ctx, arguments, paths, &inputs) &&
           configs_from_inputs(ctx, &inputs, configs);
}

/* The arguments as the second side takes them: its own files, and --vs-paasta for --paasta. */
static Arguments second_side(Arena *arena, const Arguments *arguments)
{
    static const Option ERA = {.name = "paasta"};
    Arguments second = {0};
    for (size_t i = 0; i < arguments->given.count; i++) {
        Argument argument = arguments->given.items[i];
        LIST_ADD(arena, second.given, argument);
        for (size_t j = 0; text_equal(argument.option->name, "vs") && j < argument.files.count; j++)
            LIST_ADD(arena, second.files, argument.files.items[j]);
    }
    if (argument_given(arguments, "vs-paasta"))
        LIST_ADD(arena, second.given, (Argument){&ERA, argument_value(arguments, "vs-paasta")});
    return second;
}

ExitStatus convert_versus(Context *ctx, const Arguments *arguments)
{
    Arguments second = second_side(&ctx->arena, arguments);
    Configs a = {0}, b = {0};
    Equivalence equivalence = {0};
    bool has_first = load_side(ctx, arguments, &arguments->files, &a);
    if (!load_side(ctx, &second, &second.files, &b) || !has_first ||
        !configs_compare(ctx, &a, &b, &equivalence))
        return EXIT_ERROR;

    print_answer(ctx, arguments,
                 (Answer){equivalence_page(ctx, &equivalence), equivalence_json(&equivalence)});
    return equivalence.differing ? EXIT_NO : EXIT_DONE;
}
