#include "sim/cli/print.h"

#include "sim/base/text.h"

enum { MOST_MESSAGES = 20, MOST_ASSUMPTIONS = 14 };

static void print_diagnostic(const Terminal *terminal, const Diagnostic *diagnostic)
{
    Origin origin = diagnostic->origin;
    if (origin.file && origin.line > 0)
        terminal_print(terminal, STYLE_BOLD, "%s:%d: ", origin.file, origin.line);
    else
        terminal_print(terminal, STYLE_BOLD, "%s: ", origin.file ? origin.file : "hpasim");
    if (diagnostic->severity == SEVERITY_ERROR)
        terminal_print(terminal, STYLE_BAD, "error: ");
    else
        terminal_print(terminal, STYLE_WARN, "warning: ");
    terminal_print(terminal, STYLE_PLAIN, "%s\n", diagnostic->message);
}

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
            print_diagnostic(&terminal, &diagnostic);
    }
    ctx->diagnostics.count = kept;
    if (count > MOST_MESSAGES)
        terminal_print(&terminal, STYLE_DIM, "hpasim: and %zu more\n", count - MOST_MESSAGES);
}

void print_assumptions(const Terminal *terminal, const Context *ctx)
{
    size_t count = 0;
    for (size_t i = 0; i < ctx->diagnostics.count; i++) {
        if (ctx->diagnostics.items[i].severity != SEVERITY_ASSUMPTION)
            continue;
        if (count == 0)
            terminal_print(terminal, STYLE_BOLD, "\nAssumptions\n");
        if (count++ < MOST_ASSUMPTIONS)
            terminal_wrap(terminal, "  - ", ctx->diagnostics.items[i].message);
    }
    if (count > MOST_ASSUMPTIONS)
        terminal_print(terminal, STYLE_DIM, "  and %zu more, which --json lists\n",
                       count - MOST_ASSUMPTIONS);
}

void print_written(Context *ctx, const char *folder, const Words *names)
{
    Terminal terminal = terminal_on(&ctx->arena, stderr);
    fflush(stdout);
    terminal_print(&terminal, STYLE_DIM, "Wrote %s in %s\n",
                   text_join(&ctx->arena, names->items, names->count, " and "), folder);
}
