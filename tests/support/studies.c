#include "tests/support/studies.h"

void write_cpu_hpa(Context *ctx, const char *path, const char *name, int percent, const char *more)
{
    write_file(path,
               arena_printf(&ctx->arena,
                            "apiVersion: autoscaling/v2\n"
                            "kind: HorizontalPodAutoscaler\n"
                            "metadata: {name: %s}\n"
                            "spec:\n"
                            "  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %s}\n"
                            "  minReplicas: 2\n"
                            "  maxReplicas: 100\n"
                            "  metrics:\n"
                            "    - type: Resource\n"
                            "      resource: {name: cpu, target: {type: Utilization, "
                            "averageUtilization: %d}}\n%s",
                            name, name, percent, more));
}

void copy_advice_cases(Context *ctx)
{
    assert_status(shell(ctx, "cp -R '%s'/. .", source_path(ctx, "tests/cases/advice")), 0);
}

void generate_load(Context *ctx, const char *shape)
{
    assert_status(shell(ctx, "hpasim trace --generate %s >load.csv", shape), 0);
}

json_t *result_of(Context *ctx, int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *command = arena_vprintf(&ctx->arena, format, arguments);
    va_end(arguments);
    Outcome outcome = shell(ctx, "%s --json", command);
    assert_status(outcome, status);

    /* Kept within reach, so that tests need not release what they read. */
    static json_t *kept;
    json_t *document = parse_json(outcome.out);
    kept = kept ? kept : json_array();
    json_array_append_new(kept, document);
    return document;
}

double number_at(json_t *root, const char *path)
{
    if (!json_is_number(json_at(root, path)))
        fail_msg("no number at %s", path);
    return json_number_value(json_at(root, path));
}

const char *text_at(json_t *root, const char *path)
{
    if (!json_is_string(json_at(root, path)))
        fail_msg("no text at %s", path);
    return json_string_value(json_at(root, path));
}

void assert_usage_refused(Context *ctx, const char *command, const char *part)
{
    Outcome outcome = shell(ctx, "%s", command);
    assert_status(outcome, 2);
    assert_string_equal(outcome.out, "");
    assert_contains(outcome.err, part);
}
