#include "tests/support/shop.h"

void write_shop(Context *ctx, Shop shop, double before, double after)
{
    Arena *arena = &ctx->arena;
    const char *fields = arena_printf(arena, "minReplicas: %d, maxReplicas: %d, metrics: [%s]",
                                      shop.least, shop.most, shop.metric);
    write_file("shop.yaml",
               arena_printf(arena,
                            "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, "
                            "spec: {%s template: {spec: {containers: [%s]}}}}\n---\n%s",
                            shop.spec ? shop.spec : "", shop.containers,
                            hpa_text(ctx, "v2", fields)));
    const char *load = "seconds,load\n";
    for (int minute = 0; minute < 40; minute++)
        load = arena_printf(arena, "%s%d,%g\n", load, minute * MINUTE, minute < 5 ? before : after);
    write_file("load.csv", load);
}

double score(Context *ctx, const char *name)
{
    return json_number_in(read_file(ctx, "out/summary.json"),
                          arena_printf(&ctx->arena, "workloads.0.%s", name));
}

const char *summary(Context *ctx)
{
    return read_file(ctx, "out/summary.json");
}
