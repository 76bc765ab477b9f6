/* Workflow commands, which GitHub Actions shows beside the lines of a pull request. */
#include "sim/base/text.h"
#include "sim/input/document/read.h"
#include "sim/output/findings/cases.h"

#include <string.h>

static void put_escaped(FILE *file, const char *text, const char *special)
{
    Arena arena = {0};
    for (const char *at = text_printable(&arena, text); *at; at++)
        if (strchr(special, *at))
            fprintf(file, "%%%02X", (unsigned)*at);
        else
            fputc(*at, file);
    arena_free(&arena);
}

static void put_property(FILE *file, const char *name, const char *value)
{
    fprintf(file, "%s=", name);
    put_escaped(file, value, "%:,");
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
    const char *plain = kept ? steps.items[0] : path;
    for (size_t i = 1; i < kept; i++)
        plain = arena_printf(arena, "%s/%s", plain, steps.items[i]);
    return plain;
}

static void put_place(FILE *file, Origin origin)
{
    if (!origin.file || text_equal(origin.file, STANDARD_INPUT_NAME) ||
        text_after(origin.file, "--"))
        return;
    Arena arena = {0};
    put_property(file, "file", plain_path(&arena, origin.file));
    arena_free(&arena);
    if (origin.line > 0)
        fprintf(file, ",line=%d", origin.line);
    fputc(',', file);
}

void cases_write_github(FILE *file, const Cases *cases)
{
    for (const Case *each = cases->items; each && each < cases->items + cases->count; each++) {
        if (each->result == CASE_PASSED)
            continue;
        fputs(each->result == CASE_FAILED ? "::error " : "::warning ", file);
        put_place(file, each->origin);
        put_property(file, "title", each->name);
        fputs("::", file);
        put_escaped(file, each->message, "%");
        fputc('\n', file);
    }
}
