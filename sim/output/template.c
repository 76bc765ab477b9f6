#include "sim/output/template.h"

#include "models/common/alloc.h"
#include "sim/base/duration.h"
#include "sim/base/text.h"
#include "sim/input/document/write.h"
#include "sim/input/scenario/keys.h"

#include <stdio.h>

typedef struct {
    Arena *arena;
    FILE *file;
} Writer;

/* A key that is not set is shown commented out, if it has an example. */
static void write_key(const Writer *writer, const char *indent, const Node *map, const Key *key,
                      const char *example)
{
    const Node *value = node_get(map, key->name);
    if (value || example)
        fprintf(writer->file, "%s%s# %s\n%s%s%s: %s\n", *indent ? "" : "\n", indent, key->help,
                indent, value ? "" : "# ", key->name,
                value ? node_to_flow(writer->arena, value) : example);
}

static const char *metric_examples(Arena *arena, const Translation *translation)
{
    static const char *const EXAMPLES[] = {
        [NEED_CPU] = "{per_unit: 4m, idle: 10m, starting: 500m}",
        [NEED_MEMORY] = "{idle: 300Mi}",
        [NEED_WORKERS] = "{column: busy_pods}",
        [NEED_QUANTITY] = "{column: its_total}",
    };
    const char *text = NULL;
    for (size_t i = 0; i < translation->need_count; i++) {
        const MetricNeed *need = &translation->needs[i];
        const char *name = text_printable(arena, need->model.name);
        if (need->kind != NEED_NOTHING)
            text = arena_printf(arena, "%s%s%s: %s", text ? text : "", text ? ", " : "",
                                node_to_flow(arena, node_string(arena, NOWHERE, name)),
                                EXAMPLES[need->kind]);
    }
    return text ? arena_printf(arena, "{%s}", text) : NULL;
}

/* Where the scenario builds, an example shows the value that is in force. */
static const char *example_for(Arena *arena, const Key *key, const Resolved *resolved,
                               const Workload *workload)
{
    if (text_equal(key->name, "metrics"))
        return metric_examples(arena, &resolved->translation);
    if (workload && text_equal(key->name, "pod"))
        return arena_printf(arena, "{pending_for: %s, ready_after: %s}",
                            duration_format(arena, workload->pod.pending_for),
                            duration_format(arena, workload->pod.ready_after));
    if (workload && workload->load_name && text_equal(key->name, "load"))
        return node_to_flow(
            arena, node_string(arena, NOWHERE, text_printable(arena, workload->load_name)));
    return key->example;
}

static void write_workload(const Writer *writer, const Node *entry, const Resolved *resolved,
                           const Workload *workload)
{
    fprintf(writer->file, "  - name: %s\n", node_to_flow(writer->arena, node_get(entry, "name")));
    const Key *key;
    for (size_t i = 1; (key = keys_at(&WORKLOAD_KEYS, i)); i++)
        write_key(writer, "    ", entry, key, example_for(writer->arena, key, resolved, workload));
}

const char *template_text(Arena *arena, const Node *document, const Inputs *inputs,
                          const Scenario *scenario)
{
    char *text;
    size_t length;
    Writer writer = {arena, open_memstream(&text, &length)};
    if (!writer.file)
        alloc_failed();

    fputs("# An hpasim scenario: run it with `hpasim run FILE -o out`. Paths are relative to it.\n",
          writer.file);
    fprintf(writer.file, "version: %d\n", SCENARIO_VERSION);
    const Key *key;
    for (size_t i = 1; (key = keys_at(&SCENARIO_KEYS, i)); i++) {
        if (key->section != &WORKLOAD_KEYS) {
            write_key(&writer, "", document, key, key->example);
            continue;
        }
        fputs("\nworkloads:\n", writer.file);
        for (size_t j = 0; j < inputs->workload_count; j++)
            write_workload(&writer, node_item(node_get(document, "workloads"), j),
                           &inputs->resolved[j], scenario ? &scenario->workloads[j] : NULL);
    }
    if (fclose(writer.file) != 0)
        alloc_failed();
    return arena_adopt(arena, text);
}
