#include "sim/input/files/render.h"

#include "sim/base/limits.h"
#include "sim/base/process.h"
#include "sim/base/text.h"
#include "sim/input/kubernetes/metadata.h"

#include <string.h>
#include <unistd.h>

enum { LONGEST_RELEASE_NAME = 53 };

static bool holds(Arena *arena, const char *folder, const char *name)
{
    return access(path_in(arena, folder, name), F_OK) == 0;
}

const char *render_kustomization_in(Arena *arena, const char *folder)
{
    static const char *const NAMES[] = {"kustomization.yaml", "kustomization.yml", "Kustomization"};
    for (size_t i = 0; i < LENGTH(NAMES); i++)
        if (holds(arena, folder, NAMES[i]))
            return path_in(arena, folder, NAMES[i]);
    return NULL;
}

Tool render_tool_of(Arena *arena, const char *folder)
{
    if (render_kustomization_in(arena, folder))
        return TOOL_KUSTOMIZE;
    bool has_parts = holds(arena, folder, "templates") || holds(arena, folder, "charts");
    return has_parts && holds(arena, folder, "Chart.yaml") ? TOOL_HELM : TOOL_NONE;
}

/* A path must not pass for an option, or for a URL that the tool would fetch. */
static const char *as_argument(Arena *arena, const char *path)
{
    bool is_doubtful = *path == '-' || strpbrk(path, ":@") || text_after(path, "github.com");
    return is_doubtful && *path != '/' ? arena_printf(arena, "./%s", path) : path;
}

const Node *render_chart_description(Context *ctx, const char *folder)
{
    Documents chart = {0};
    Checkpoint mark = context_mark(ctx);
    document_read_file(ctx, path_in(&ctx->arena, folder, "Chart.yaml"), NOWHERE, &chart);
    context_rewind(ctx, mark);
    return chart.count > 0 ? chart.items[0] : NULL;
}

/* With the chart's own name, objects are called "web" and not "release-name-web". */
static const char *release_name(Context *ctx, const char *folder)
{
    const char *name = node_text(node_get(render_chart_description(ctx, folder), "name"));
    bool is_fit = name && metadata_is_label_name(name) && strlen(name) <= LONGEST_RELEASE_NAME;
    return is_fit ? name : "release-name";
}

static Words helm_command(Context *ctx, const Rendering *rendering, size_t values_count)
{
    Arena *arena = &ctx->arena;
    Words command = process_command(arena, "helm", "template", release_name(ctx, rendering->folder),
                                    as_argument(arena, rendering->folder), NULL);
    for (size_t i = 0; i < values_count; i++) {
        LIST_ADD(arena, command, "-f");
        LIST_ADD(arena, command, as_argument(arena, rendering->values.items[i]));
    }
    return command;
}

/* The tool's complaint on one line, without its warnings of what is deprecated. */
static const char *complaint_in(Arena *arena, const ProcessResult *result)
{
    const char *text = strstr(result->err, "Error: ");
    text = text ? text + strlen("Error: ") : result->err;
    const char *advice = strstr(text, "\n\nUse --debug");
    char *line = arena_text(arena, text, advice ? (size_t)(advice - text) : strlen(text));
    for (char *at = line; (at = strchr(at, '\n'));)
        *at = ' ';
    return *line ? line : arena_printf(arena, "exit status %d", result->status);
}

/* Runs the command, or for Kustomize the copy that is built into kubectl. */
static bool run(Context *ctx, const Rendering *rendering, Words command, const char *input,
                Documents *documents)
{
    Arena *arena = &ctx->arena;
    const char *line = process_command_line(arena, command);
    Origin origin = {rendering->folder, 0};
    bool is_chart = rendering->tool == TOOL_HELM;
    ProcessResult result;
    ProcessOutcome outcome = process_run(ctx, command, input, MOST_YAML_BYTES, &result);
    if (outcome == PROCESS_NOT_INSTALLED && !is_chart) {
        command.items[0] = "kubectl";
        command.items[1] = "kustomize";
        outcome = process_run(ctx, command, input, MOST_YAML_BYTES, &result);
    }
    if (outcome == PROCESS_NOT_INSTALLED)
        return fail(ctx, origin,
                    "this is %s, and %s is on the PATH; install %s, or pipe in what `%s` prints "
                    "elsewhere and name the file as -",
                    is_chart ? "a Helm chart" : "a Kustomize folder",
                    is_chart ? "no helm" : "neither kustomize nor kubectl",
                    is_chart ? "helm" : "either", line);
    if (outcome == PROCESS_FAILED)
        return false;
    if (result.status != 0)
        return fail(ctx, origin,
                    "`%s` fails: %s; mend that, or pipe in what it prints with your options and "
                    "name the file as -",
                    process_command_line(arena, command), complaint_in(arena, &result));
    return document_read_bytes(ctx, rendering->name, result.out, result.out_length, documents);
}

static Words kustomize_command(Arena *arena, const char *folder)
{
    return process_command(arena, "kustomize", "build", as_argument(arena, folder), NULL);
}

bool render(Context *ctx, Rendering *rendering)
{
    Arena *arena = &ctx->arena;
    Words command = rendering->tool == TOOL_HELM
                        ? helm_command(ctx, rendering, rendering->values.count)
                        : kustomize_command(arena, rendering->folder);
    rendering->name = arena_printf(arena, "<%s>", process_command_line(arena, command));
    return run(ctx, rendering, command, NULL, &rendering->documents);
}

bool render_with_values(Context *ctx, const Rendering *rendering, const char *text,
                        Documents *documents)
{
    size_t count = rendering->values.count;
    Words command = helm_command(ctx, rendering, count > 0 ? count - 1 : 0);
    LIST_ADD(&ctx->arena, command, "-f");
    LIST_ADD(&ctx->arena, command, "-");
    return run(ctx, rendering, command, text, documents);
}

bool render_stand_in(Context *ctx, const Rendering *rendering, const char *folder,
                     Documents *documents)
{
    Words command = kustomize_command(&ctx->arena, folder);
    LIST_ADD(&ctx->arena, command, "--load-restrictor=LoadRestrictionsNone");
    return run(ctx, rendering, command, NULL, documents);
}

const Node *render_default_values(Context *ctx, const char *chart)
{
    Arena *arena = &ctx->arena;
    Words command =
        process_command(arena, "helm", "show", "values", as_argument(arena, chart), NULL);
    Documents documents = {0};
    Checkpoint mark = context_mark(ctx);
    run(ctx, &(Rendering){TOOL_HELM, chart, .name = chart}, command, NULL, &documents);
    context_rewind(ctx, mark);
    return documents.count > 0 ? documents.items[0] : NULL;
}
