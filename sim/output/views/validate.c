#include "sim/output/views/validate.h"

#include "sim/base/format.h"
#include "sim/output/json.h"
#include "sim/study/checks/check.h"

static const char *severity_name(const Diagnostic *finding)
{
    return finding->severity == SEVERITY_ERROR ? "error" : "warning";
}

Page *findings_page(const Validation *validation)
{
    Arena *arena = &validation->ctx->arena;
    Page *page = page_new(validation->ctx, NULL, NULL);
    Style style = validation->errors ? STYLE_BAD : validation->warnings ? STYLE_WARN : STYLE_GOOD;
    const char *silenced =
        validation->silenced ? arena_printf(arena, ", %zu silenced", validation->silenced) : "";
    const char *valid =
        validation->autoscalers
            ? arena_printf(arena, " (%s)",
                           format_count(arena, (double)validation->autoscalers, "valid autoscaler"))
            : "";
    page_conclusion(page, style,
                    arena_printf(arena, "%s, %s%s%s",
                                 format_count(arena, (double)validation->errors, "error"),
                                 format_count(arena, (double)validation->warnings, "warning"),
                                 silenced, valid));
    if (validation->warnings > 0)
        page_note(
            page,
            "Silence a warning with --ignore NAME, or with the annotation hpasim/ignore: NAME");
    return page;
}

Page *checks_page(Context *ctx)
{
    Page *page = page_new(ctx, NULL, NULL);
    Table table = {&ctx->arena, "ll"};
    for (size_t i = 0; i < CHECK_COUNT; i++) {
        table_add(&table, CHECKS[i].name, STYLE_BOLD);
        table_add(&table, CHECKS[i].summary, STYLE_PLAIN);
    }
    page_table(page, table);
    page_paragraph(page, "Reading the files gives other warnings. Each ends in its name, and "
                         "is silenced the same way.");
    return page;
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
    return json_pack("{so sI sI sI}", "findings", findings, "errors",
                     (json_int_t)validation->errors, "warnings", (json_int_t)validation->warnings,
                     "silenced", (json_int_t)validation->silenced);
}
