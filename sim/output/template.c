#include "sim/output/template.h"

#include "models/common/alloc.h"
#include "sim/base/duration.h"
#include "sim/base/text.h"
#include "sim/input/document/write.h"

#include <stdio.h>

typedef struct {
    const char *key;
    const char *example; /* shown commented out when the key is not set; null to leave it out */
    const char *comment;
} Hint;

static const Hint BEFORE_WORKLOADS[] = {
    {"version", NULL, NULL},
    {"trace", "load.csv", "The recorded load; or {file, column, gaps, timezone, scale, from, to}."},
    {"sampling", "{delay: 15s, cpu_window: 15s}",
     "How late metrics arrive, and how long CPU is averaged for."},
    {"controller", "{sync-period: 15s, tolerance: 0.1, downscale-stabilization: 5m}",
     "The controller manager's --horizontal-pod-autoscaler-* flags."},
};

static const Hint WORKLOAD[] = {
    {"manifests", NULL, "As deployed. To try a change, use --set or name a second file."},
    {"load", "rps", "The column of demand that is scored."},
    {"capacity", "100", "The load that one pod serves at 100% of its CPU request, or its workers."},
    {"recorded_replicas", "pods",
     "If the load is a per-pod utilization: the column of replicas that ran then."},
    {"replicas", "4", "At the start. Without it: what the first sample calls for."},
    {"pod", "{pending_for: 5s, ready_after: 30s}",
     "From getting a node until a pod runs, and until it is Ready. Measure these."},
    {"metrics", NULL, "How demand shows in each metric: idle + column × per_unit / Ready pods."},
    {"overload_at", "100%", "The share of capacity past which a pod counts as overloaded."},
    {"pod_price", "0.04", "Per pod-hour; adds the score `cost`."},
    {"service_time", "80ms", "Per request; adds an estimate of latency."},
};

static const Hint AFTER_WORKLOADS[] = {
    {"cluster", "{pools: [{name: general, min: 1, max: 20, cpu: 3920m, memory: 14Gi}]}",
     "Nodes and the cluster autoscaler. Without it there is always room."},
    {"events", "[{at: 2h, replicas: 2}, {at: 4h, for: 5m, metric_outage: cpu}]",
     "What happens from outside."},
    {"warmup", "10m", "Simulated but not scored."},
    {"expect", "[overloaded_seconds <= 600, reversals < 100]",
     "`hpasim run` exits 1 when one of these fails."},
};

typedef struct {
    Arena *arena;
    FILE *file;
} Writer;

static void write_hint(const Writer *writer, const char *indent, const Node *map, const Hint *hint)
{
    const Node *value = node_get(map, hint->key);
    if (!value && !hint->example)
        return;
    if (hint->comment)
        fprintf(writer->file, "%s%s# %s\n", *indent ? "" : "\n", indent, hint->comment);
    fprintf(writer->file, "%s%s%s: %s\n", indent, value ? "" : "# ", hint->key,
            value ? node_to_flow(writer->arena, value) : hint->example);
}

static bool is_hinted(const char *key, const Hint *hints, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_equal(key, hints[i].key))
            return true;
    return false;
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
static const char *example_for(Arena *arena, const Hint *hint, const Resolved *resolved,
                               const Workload *workload)
{
    if (text_equal(hint->key, "metrics"))
        return metric_examples(arena, &resolved->translation);
    if (workload && text_equal(hint->key, "pod"))
        return arena_printf(arena, "{pending_for: %s, ready_after: %s}",
                            duration_format(arena, workload->pod.pending_for),
                            duration_format(arena, workload->pod.ready_after));
    if (workload && workload->load_name && text_equal(hint->key, "load"))
        return node_to_flow(
            arena, node_string(arena, NOWHERE, text_printable(arena, workload->load_name)));
    return hint->example;
}

static void write_workload(const Writer *writer, const Node *entry, const Resolved *resolved,
                           const Workload *workload)
{
    fprintf(writer->file, "  - name: %s\n", node_to_flow(writer->arena, node_get(entry, "name")));
    for (size_t i = 0; i < LENGTH(WORKLOAD); i++) {
        Hint hint = WORKLOAD[i];
        hint.example = example_for(writer->arena, &hint, resolved, workload);
        write_hint(writer, "    ", entry, &hint);
    }
    for (size_t i = 1; i < entry->count; i++)
        if (!is_hinted(entry->entries[i].key, WORKLOAD, LENGTH(WORKLOAD)))
            write_hint(writer, "    ", entry, &(Hint){.key = entry->entries[i].key});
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
    for (size_t i = 0; i < LENGTH(BEFORE_WORKLOADS); i++)
        write_hint(&writer, "", document, &BEFORE_WORKLOADS[i]);
    fputs("\nworkloads:\n", writer.file);
    for (size_t i = 0; i < inputs->workload_count; i++)
        write_workload(&writer, node_item(node_get(document, "workloads"), i), &inputs->resolved[i],
                       scenario ? &scenario->workloads[i] : NULL);
    for (size_t i = 0; i < LENGTH(AFTER_WORKLOADS); i++)
        write_hint(&writer, "", document, &AFTER_WORKLOADS[i]);
    write_hint(&writer, "", document, &(Hint){"duration", NULL, "How long to simulate."});
    if (fclose(writer.file) != 0)
        alloc_failed();
    return arena_adopt(arena, text);
}
