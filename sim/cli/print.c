#include "sim/cli/print.h"

#include "sim/base/text.h"
#include "sim/output/json.h"

#include <string.h>

enum { MOST_MESSAGES = 20, MOST_NAMES = 8 };

void print_diagnostics(Context *ctx)
{
    Terminal terminal = terminal_on(&ctx->arena, stderr);
    Severity shown = ctx->errors > 0 ? SEVERITY_ERROR : SEVERITY_WARNING;
    size_t kept = 0, count = 0;
    fflush(stdout);
    for (size_t i = 0; i < ctx->diagnostics.count; i++) {
        Diagnostic diagnostic = ctx->diagnostics.items[i];
        if (diagnostic.severity == SEVERITY_ASSUMPTION)
            ctx->diagnostics.items[kept++] = diagnostic;
        else if (diagnostic.severity == shown && count++ < MOST_MESSAGES)
            terminal_diagnostic(&terminal, &diagnostic, false);
    }
    ctx->diagnostics.count = kept;
    if (count > MOST_MESSAGES)
        terminal_print(&terminal, STYLE_DIM, "hpasim: and %zu more\n", count - MOST_MESSAGES);
}

void print_written(Context *ctx, const char *folder, const Words *names)
{
    Arena *arena = &ctx->arena;
    Terminal terminal = terminal_on(arena, stderr);
    /* The names are sorted. In a long list, a subfolder stands for all of its files. */
    Words shown = {0};
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i], *slash = strchr(name, '/');
        if (slash && names->count > MOST_NAMES)
            name = arena_text(arena, name, (size_t)(slash + 1 - name));
        if (shown.count == 0 || !text_equal(name, shown.items[shown.count - 1]))
            LIST_ADD(arena, shown, name);
    }
    fflush(stdout);
    terminal_print(&terminal, STYLE_DIM, "Wrote %s in %s\n",
                   text_join(arena, shown.items, shown.count, " and "), folder);
}

bool wants_json(const Arguments *arguments)
{
    return argument_given(arguments, "json") || argument_given(arguments, "output");
}

static bool save_json(const Answer *answer)
{
    FILE *file = folder_create(answer->folder, answer->json_file);
    if (file)
        json_write(file, json_incref(answer->json));
    return file != NULL;
}

bool print_answer(Context *ctx, const Arguments *arguments, Answer answer)
{
    /* The page goes first, so that the JSON has any warning about its charts. */
    Words written = {0};
    bool ok = !answer.folder || !answer.has_report ||
              page_save(answer.page, answer.folder, arguments->command_line);
    if (answer.json)
        json_enveloped(ctx, answer.json);
    ok = ok && (!answer.folder || (save_json(&answer) && folder_commit(answer.folder, &written)));
    folder_discard(answer.folder);
    if (ok) {
        Terminal terminal = terminal_on(&ctx->arena, stdout);
        print_diagnostics(ctx);
        if (argument_given(arguments, "json"))
            json_write(stdout, json_incref(answer.json));
        else
            page_print(answer.page, &terminal);
        if (answer.folder)
            print_written(ctx, argument_value(arguments, "output"), &written);
    }
    json_decref(answer.json);
    return ok;
}
