#include "tests/support/clusters.h"

#include "sim/base/text.h"
#include "tests/support/table.h"

static const char *or_else(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

static void write_load(Context *ctx, const char *load)
{
    char *csv = arena_printf(&ctx->arena, "seconds,web %s\n", load);
    for (char *at = csv; *at; at++)
        *at = *at == ' ' ? '\n' : *at == ':' ? ',' : *at;
    write_file("load.csv", csv);
}

Outcome cluster_case_run(Context *ctx, ClusterCase test)
{
    Arena *arena = &ctx->arena;
    write_load(ctx, or_else(test.load, "0:1"));
    write_file(
        "web.yaml",
        arena_printf(arena,
                     "apiVersion: apps/v1\nkind: Deployment\n"
                     "metadata: {name: web, namespace: %s}\nspec:\n  template:\n"
                     "    metadata: {labels: {app: web}, %s}\n"
                     "    spec: {containers: [{name: app, resources: {requests: {%s}}}], %s}\n",
                     or_else(test.namespace, "shop"), or_else(test.metadata, ""),
                     or_else(test.requests, "cpu: 1, memory: 1Gi"), or_else(test.pod, "")));
    if (test.manifests)
        write_file("cluster.yaml", test.manifests);
    write_file("scenario.yaml",
               arena_printf(arena,
                            "version: 1\ntrace: load.csv\nduration: 1h\nworkloads:\n"
                            "- {name: web, manifests: [web.yaml], replicas: {column: web},\n"
                            "   pod: {pending_for: 0s, ready_after: 0s}}\n"
                            "cluster:\n  release: '1.30'\n  scheduler: least-allocated\n"
                            "  scale_in: newest\n"
                            "  pool_defaults: {cpu: 4, memory: 16Gi, ready_after: 60s}\n"
                            "  pools: [%s]\n  autoscaler: {%s}\n  manifests: [%s]\nevents: [%s]\n",
                            or_else(test.pools, "{name: a, min: 1, max: 10}"),
                            or_else(test.flags, ""), test.manifests ? "cluster.yaml" : "",
                            or_else(test.events, "")));
    return shell(ctx, "hpasim run scenario.yaml --no-charts -o out --json %s",
                 or_else(test.options, ""));
}

const char *cluster_case_json(Context *ctx, ClusterCase test)
{
    Outcome outcome = cluster_case_run(ctx, test);
    assert_status(outcome, 0);
    return outcome.out;
}

const char *nodes_csv_steps(Context *ctx, const char *column)
{
    Table table = table_read(ctx, "out/nodes.csv", ',');
    Words steps = {0};
    const char *last = NULL;
    for (size_t row = 0; row < table.rows; row++) {
        const char *cell = table_cell(&table, row, column);
        if (!text_equal(cell, last))
            LIST_ADD(&ctx->arena, steps,
                     arena_printf(&ctx->arena, "%s:%s", table_cell(&table, row, "seconds"), cell));
        last = cell;
    }
    const char *text = steps.count > 0 ? steps.items[0] : "";
    for (size_t i = 1; i < steps.count; i++)
        text = arena_printf(&ctx->arena, "%s %s", text, steps.items[i]);
    return text;
}
