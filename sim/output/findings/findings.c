#include "sim/output/findings/findings.h"

#include "sim/base/format.h"
#include "sim/output/json.h"
#include "sim/study/checks/check.h"

static const char *severity_name(const Diagnostic *finding)
{
    return finding->severity == SEVERITY_ERROR ? "error" : "warning";
}

void findings_print_one(const Terminal *terminal, const Diagnostic *finding)
{
    const char *file = finding->origin.file ? finding->origin.file : "hpasim";
    terminal_print(terminal, STYLE_BOLD, "%s:", file);
    if (finding->origin.line > 0)
        terminal_print(terminal, STYLE_BOLD, "%d:", finding->origin.line);
    terminal_print(terminal, finding->severity == SEVERITY_ERROR ? STYLE_BAD : STYLE_WARN,
                   " %s: ", severity_name(finding));
    terminal_print(terminal, STYLE_PLAIN, "%s", finding->message);
    if (finding->severity == SEVERITY_WARNING)
        terminal_print(terminal, STYLE_DIM, " [%s]", finding->check);
    terminal_print(terminal, STYLE_PLAIN, "\n");
}

void findings_print_tally(const Terminal *terminal, const Validation *validation)
{
    Arena *arena = terminal->arena;
    Style style = validation->errors ? STYLE_BAD : validation->warnings ? STYLE_WARN : STYLE_GOOD;
    terminal_print(terminal, style, "%s, %s",
                   format_count(arena, (double)validation->errors, "error"),
                   format_count(arena, (double)validation->warnings, "warning"));
    if (validation->silenced > 0)
        terminal_print(terminal, STYLE_PLAIN, ", %zu silenced", validation->silenced);
    terminal_print(terminal, STYLE_PLAIN, " (%s)\n",
                   format_count(arena, (double)validation->autoscalers, "valid autoscaler"));
    if (validation->warnings > 0)
        terminal_print(terminal, STYLE_DIM,
                       "Silence a warning with --ignore NAME, or with the annotation "
                       "hpasim/ignore: NAME\n");
}

void findings_print_checks(const Terminal *terminal)
{
    Cell *cells = ARENA_ARRAY(terminal->arena, Cell, 2 * CHECK_COUNT);
    for (size_t i = 0; i < CHECK_COUNT; i++) {
        cells[2 * i] = (Cell){CHECKS[i].name, STYLE_BOLD};
        cells[2 * i + 1] = (Cell){CHECKS[i].summary, STYLE_PLAIN};
    }
    terminal_table(terminal, "", "ll", cells, 2 * CHECK_COUNT);
    terminal_wrap(terminal, "",
                  "Reading the files gives other warnings. Each ends in its name, and "
                  "is silenced the same way.");
}

json_t *findings_json(const Validation *validation)
{
    json_t *findings = json_array();
    for (size_t i = 0; i < validation->findings.count; i++) {
        const Diagnostic *found = &validation->findings.items[i];
        json_t *line = found->origin.line > 0 ? json_integer(found->origin.line) : json_null();
        json_array_append_new(findings, json_pack("{ss ss so so so}", "severity",
                                                  severity_name(found), "check", found->check,
                                                  "file", json_of_text(found->origin.file), "line",
                                                  line, "message", json_of_text(found->message)));
    }
    return json_pack("{so sI sI sI so}", "findings", findings, "errors",
                     (json_int_t)validation->errors, "warnings", (json_int_t)validation->warnings,
                     "silenced", (json_int_t)validation->silenced, "assumptions",
                     json_of_diagnostics(validation->ctx, SEVERITY_ASSUMPTION));
}
