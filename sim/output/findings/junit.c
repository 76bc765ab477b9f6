/* JUnit XML, in the form that Jenkins, GitLab and the GitHub actions for it all read. It holds no
 * times, so the same input gives the same bytes. */
#include "sim/base/text.h"
#include "sim/output/findings/cases.h"

#include <string.h>

/* XML has no way to write U+FFFE, U+FFFF or a control character. */
static void put_text(FILE *file, Arena *arena, const char *text)
{
    for (const char *at = text_printable(arena, text); *at;) {
        const char *start = at;
        uint32_t character = text_next_character(&at);
        if (character == 0xFFFE || character == 0xFFFF)
            fputs("&#65533;", file);
        else if (at - start == 1 && strchr("<>&\"'", *start))
            fprintf(file, "&#%d;", *start);
        else
            fwrite(start, 1, (size_t)(at - start), file);
    }
}

static void put_attribute(FILE *file, Arena *arena, const char *name, const char *value)
{
    fprintf(file, " %s=\"", name);
    put_text(file, arena, value);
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
        put_text(file, &arena, each->message);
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
