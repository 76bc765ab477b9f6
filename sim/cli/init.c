#include "sim/cli/commands.h"

#include "sim/base/path.h"
#include "sim/base/text.h"
#include "sim/cli/print.h"
#include "sim/cli/simulate.h"
#include "sim/cli/trace_options.h"
#include "sim/input/export.h"
#include "sim/output/folder.h"
#include "sim/output/template.h"

#include <unistd.h>

#define EDITED_FILE "overrides.yaml"

static const Option OPTIONS[] = {
    {"output", "PATH", "write to this YAML file, or to scenario.yaml in this folder", 'o'},
    {"force", NULL, "replace a scenario that is already there"},
    {0},
};

/* What is still missing is for the user to fill in, so it only warns. A file that cannot be read
 * is an error. Sets `*scenario` to null when it does not build. */
static bool try_to_build(Context *ctx, Context *trial, Inputs *inputs, const Scenario **scenario)
{
    *scenario = scenario_build(trial, inputs);
    if (node_get(inputs->scenario, "trace") && !inputs->cache.trace) {
        context_absorb(ctx, trial, SEVERITY_ERROR);
        return false;
    }
    for (size_t i = 0; i < trial->diagnostics.count; i++) {
        const Diagnostic *found = &trial->diagnostics.items[i];
        if (found->severity == SEVERITY_ERROR)
            warn(ctx, "scenario-incomplete", found->origin, "before the scenario runs: %s",
                 found->message);
    }
    return true;
}

static bool write_text(Context *ctx, Folder *folder, const char *name, const char *text, bool force)
{
    const char *path = folder_path(folder, name);
    if (!force && access(path, F_OK) == 0)
        return fail(ctx, (Origin){.file = path},
                    "this file is already there; name another with -o, or add --force");
    FILE *file = folder_create(folder, name);
    if (file)
        fputs(text, file);
    return file != NULL;
}

static bool write_to_folder(Context *ctx, const char *path, bool force, const Inputs *inputs,
                            const Scenario *scenario)
{
    const char *directory = path, *name = "scenario.yaml", *edited;
    if (text_ends_with(path, ".yaml") || text_ends_with(path, ".yml")) {
        name = path_name(path);
        directory = path_folder(&ctx->arena, path);
    }
    Folder *folder =
        folder_new(ctx, directory, (FolderRules){OUTPUT_SCENARIO, &inputs->files, force});
    if (!folder)
        return false;
    const Node *document = inputs_export(ctx, inputs, directory, EDITED_FILE, &edited);
    Words written;
    bool ok = write_text(ctx, folder, name, template_text(&ctx->arena, document, inputs, scenario),
                         force) &&
              (!*edited || write_text(ctx, folder, EDITED_FILE, edited, force)) &&
              folder_commit(folder, &written);
    folder_discard(folder);
    if (ok)
        print_written(ctx, directory, &written);
    return ok;
}

static bool write_to_terminal(Context *ctx, const Inputs *inputs, const Scenario *scenario)
{
    const char *edited;
    const Node *document = inputs_export(ctx, inputs, ".", EDITED_FILE, &edited);
    if (*edited)
        return fail(ctx, NOWHERE,
                    "--set changed a manifest, which takes a second file; add -o FOLDER");
    Terminal terminal = terminal_on(&ctx->arena, stdout);
    terminal_lines(&terminal, STYLE_PLAIN, template_text(&ctx->arena, document, inputs, scenario));
    return true;
}

static ExitStatus run(Context *ctx, const Arguments *arguments)
{
    Inputs inputs;
    Words traces = argument_values(&ctx->arena, arguments, "trace");
    if (text_index("-", arguments->files.items, arguments->files.count) >= 0 ||
        text_index("-", traces.items, traces.count) >= 0) {
        fail(ctx, NOWHERE, "a scenario cannot refer to standard input; save it to a file first");
        return EXIT_ERROR;
    }
    if (!simulate_load(ctx, arguments, &arguments->files, &inputs) || !inputs_resolve(ctx, &inputs))
        return EXIT_ERROR;

    Context trial = {0};
    const Scenario *scenario;
    const char *path = argument_value(arguments, "output");
    bool ok =
        try_to_build(ctx, &trial, &inputs, &scenario) &&
        (path ? write_to_folder(ctx, path, argument_given(arguments, "force"), &inputs, scenario)
              : write_to_terminal(ctx, &inputs, scenario));
    context_free(&trial);
    return ok ? EXIT_DONE : EXIT_ERROR;
}

const Command INIT_COMMAND = {
    .name = "init",
    .usage = "FILE... [--trace FILE] [--column NAME] [--capacity N] [-o PATH]",
    .summary = "write a commented scenario from manifests and a trace",
    .description = "Writes a scenario that runs as `hpasim run` would with the same files and "
                   "options, with the settings that it leaves at their defaults commented out and "
                   "explained. Without -o it goes to standard output. A warning names whatever "
                   "must still be filled in.",
    .examples = "hpasim init web.yaml load.csv --capacity 120 -o scenario.yaml\n"
                "hpasim run scenario.yaml -o out\n",
    .options = {SCENARIO_OPTIONS, OPTIONS, TRACE_OPTIONS},
    .run = run,
};
