/* Traces: the first line is the options, in flow YAML, and the rest is the file. A form feed begins
 * a second file. The outcome is one error, or a Trace that keeps every promise of its header. */
#include "target.h"

#include "sim/input/document/read.h"
#include "sim/input/trace/load.h"
#include "sim/input/trace/survey.h"

#include <math.h>
#include <unistd.h>

static void check_trace(const Trace *trace)
{
    REQUIRE(trace->rows > 0 && trace->seconds[0] == 0 && trace->step > 0);
    REQUIRE(trace->seconds[trace->rows - 1] < trace->duration);
    for (size_t row = 0; row < trace->rows; row++) {
        REQUIRE(row == 0 || trace->seconds[row] > trace->seconds[row - 1]);
        for (size_t i = 0; i < trace->column_count; i++)
            REQUIRE(isfinite(trace->columns[i].values[row]) && trace->columns[i].values[row] >= 0);
    }
}

static void try_load(const Node *setting)
{
    Context ctx = {0};
    TraceRequest asked = {.load = true};
    LIST_ADD(&ctx.arena, asked.columns, (ColumnRequest){"cpu", .optional = true});
    const Trace *trace = trace_load(&ctx, setting, &asked, &(Words){0}, &(Words){0});
    REQUIRE((trace != NULL) == (ctx.errors == 0));
    if (trace)
        check_trace(trace);
    context_free(&ctx);

    Survey survey;
    bool surveyed = trace_survey(&ctx, setting, &survey);
    REQUIRE(surveyed == (ctx.errors == 0));
    if (surveyed)
        check_trace(survey.trace);
    context_free(&ctx);
}

static int add_file(Arena *arena, Node *paths, const char *bytes, size_t size)
{
    FILE *unnamed = tmpfile();
    REQUIRE(unnamed != NULL);
    int file = dup(fileno(unnamed));
    fclose(unnamed);
    REQUIRE(file >= 0 && pwrite(file, bytes, size, 0) == (ssize_t)size);
    node_append(arena, paths, node_string(arena, NOWHERE, arena_printf(arena, "/dev/fd/%d", file)));
    return file;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data, *end = text + size, *first = memchr(text, '\n', size);
    if (!first)
        return 0;
    first++;
    Context ctx = {0};
    Arena *arena = &ctx.arena;
    const Node *options =
        document_read_value(&ctx, arena_text(arena, text, (size_t)(first - text)), NOWHERE);
    Node *setting = node_new_map(arena, NOWHERE), *paths = node_new_list(arena, NOWHERE);
    for (size_t i = 0; options && options->kind == NODE_MAP && i < options->count; i++)
        node_put(arena, setting, options->entries[i].key, options->entries[i].value);
    node_put(arena, setting, "file", paths);

    const char *second = memchr(first, '\f', (size_t)(end - first));
    int one = add_file(arena, paths, first, (size_t)((second ? second : end) - first));
    int other = second ? add_file(arena, paths, second + 1, (size_t)(end - second - 1)) : -1;
    try_load(setting);
    close(one);
    if (second)
        close(other);
    context_free(&ctx);
    return 0;
}
