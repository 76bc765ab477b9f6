#include "sim/output/cases.h"

#include "sim/base/index.h"
#include "sim/base/text.h"
#include "sim/input/document/read.h"

#include <math.h>
#include <string.h>

Cases cases_of_validation(Arena *arena, const Validation *validation, bool is_strict)
{
    Cases cases = {0};
    Index listed = {0}; /* the files that have a case */
    for (size_t i = 0; i < validation->findings.count; i++) {
        const Diagnostic *found = &validation->findings.items[i];
        bool fails = is_strict || found->severity == SEVERITY_ERROR;
        const char *name = found->origin.line > 0 ? arena_printf(arena, "%s (line %d)",
                                                                 found->check, found->origin.line)
                                                  : found->check;
        LIST_ADD(arena, cases,
                 (Case){fails ? CASE_FAILED : CASE_WARNED, name, found->origin, found->message});
        if (found->origin.file)
            index_put(arena, &listed, found->origin.file, &cases);
    }
    for (size_t i = 0; i < validation->inputs.files.count; i++) {
        const char *path = validation->inputs.files.items[i];
        path = text_equal(path, "-") ? STANDARD_INPUT_NAME : path;
        if (!index_find(&listed, path))
            LIST_ADD(arena, cases, (Case){CASE_PASSED, "valid", {path, 0}, NULL});
        index_put(arena, &listed, path, &cases);
    }
    return cases;
}

Cases cases_of_run(Arena *arena, const ExpectationResults *expectations)
{
    Cases cases = {0};
    for (size_t i = 0; i < expectations->count; i++) {
        const ExpectationResult *one = &expectations->items[i];
        const Expectation *expectation = one->expectation;
        const char *owner = one->workload ? one->workload->name : "the run";
        const char *message = arena_printf(
            arena, "%s of %s is %s; expected %s", SCORES[expectation->score].name, owner,
            isnan(one->value) ? "unknown" : arena_printf(arena, "%.10g", one->value),
            expectation->text);
        LIST_ADD(arena, cases,
                 (Case){one->is_met ? CASE_PASSED : CASE_FAILED, expectation->text,
                        expectation->origin, message});
    }
    return cases;
}

static void put_xml(FILE *file, Arena *arena, const char *text)
{
    for (const char *at = text_printable(arena, text); *at; at++)
        fprintf(file, strchr("<>&\"'", *at) ? "&#%d;" : "%c", *at);
}

static void put_attribute(FILE *file, Arena *arena, const char *name, const char *value)
{
    fprintf(file, " %s=\"", name);
    put_xml(file, arena, value);
    fputc('"', file);
}

static void put_case(FILE *file, const char *suite, const Case *each)
{
    Arena arena = {0};
    const char *path = each->origin.file ? each->origin.file : suite;
    int line = each->origin.line;
    fputs("    <testcase", file);
    put_attribute(file, &arena, "classname", path);
    put_attribute(file, &arena, "name", each->name);
    if (line > 0) {
        put_attribute(file, &arena, "file", path);
        fprintf(file, " line=\"%d\"", line);
    }
    fputs(each->message ? ">\n      <" : "/>\n", file);
    if (each->message) {
        const char *element = each->result == CASE_FAILED ? "failure" : "system-out";
        fputs(element, file);
        if (each->result == CASE_FAILED)
            put_attribute(file, &arena, "message", each->message);
        fputs(each->result == CASE_WARNED ? ">warning: " : ">", file);
        put_xml(file, &arena, each->message);
        fprintf(file, "</%s>\n    </testcase>\n", element);
    }
    arena_free(&arena);
}

void cases_write_junit(FILE *file, const char *suite, const Cases *cases)
{
    size_t failures = 0;
    for (size_t i = 0; i < cases->count; i++)
        failures += cases->items[i].result == CASE_FAILED;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", file);
    fprintf(file, "<testsuites tests=\"%zu\" failures=\"%zu\">\n", cases->count, failures);
    fprintf(file, "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n", suite,
            cases->count, failures);
    for (size_t i = 0; i < cases->count; i++)
        put_case(file, suite, &cases->items[i]);
    fputs("  </testsuite>\n</testsuites>\n", file);
}

static void put_escaped(FILE *file, Arena *arena, const char *text, const char *special)
{
    for (const char *at = text_printable(arena, text); *at; at++)
        if (strchr(special, *at))
            fprintf(file, "%%%02X", (unsigned)*at);
        else
            fputc(*at, file);
}

/* GitHub matches the path as it stands against the repository's, so "a/../b" must become "b". */
static const char *plain_path(Arena *arena, const char *path)
{
    Words steps = text_split(arena, path, '/');
    size_t kept = 0;
    for (size_t i = 0; i < steps.count; i++) {
        if (text_equal(steps.items[i], "..") && kept > 0 && *steps.items[kept - 1] &&
            !text_equal(steps.items[kept - 1], ".."))
            kept--;
        else if (!text_equal(steps.items[i], "."))
            steps.items[kept++] = steps.items[i];
    }
    return kept ? text_join_by(arena, (Words){steps.items, kept}, "/") : path;
}

static void put_place(FILE *file, Arena *arena, Origin origin)
{
    if (!origin.file || text_equal(origin.file, STANDARD_INPUT_NAME) ||
        text_after(origin.file, "--"))
        return;
    fputs("file=", file);
    put_escaped(file, arena, plain_path(arena, origin.file), "%:,");
    if (origin.line > 0)
        fprintf(file, ",line=%d", origin.line);
    fputc(',', file);
}

void cases_write_github(FILE *file, const Cases *cases)
{
    Arena arena = {0};
    for (const Case *each = cases->items; each && each < cases->items + cases->count; each++) {
        if (each->result == CASE_PASSED)
            continue;
        fputs(each->result == CASE_FAILED ? "::error " : "::warning ", file);
        put_place(file, &arena, each->origin);
        fputs("title=", file);
        put_escaped(file, &arena, each->name, "%:,");
        fputs("::", file);
        put_escaped(file, &arena, each->message, "%");
        fputc('\n', file);
    }
    arena_free(&arena);
}
