/* Keeps packaging/scenario.schema.json in step with the readers. Each of them passes the keys that
 * it knows to field_check_keys, which the linker routes through here. A map's title in the schema
 * is the name that the reader gives it. */
#include "sim/base/text.h"
#include "sim/input/document/write.h"
#include "sim/input/inputs.h"
#include "tests/support/documents.h"
#include "tests/support/samples.h"

static const char EVERY_MAP[] =
    "version: 1\n"
    "trace: {file: load.csv}\n"
    "sampling: {delay: 0s}\n"
    "controller: {tolerance: 0.1}\n"
    "workloads:\n"
    "- {name: web, manifests: [web.yaml], capacity: 9, pod: {ready_after: 9s},\n"
    "   metrics: {cpu: {column: rps}}, rollout: {pause_hpa: never}}\n"
    "- {name: fixed, manifests: [deployment.yaml], replicas: {column: rps}}\n"
    "- {name: keda, manifests: [keda.yaml], keda: {partitions: 3}, load: rps}\n"
    "- {name: canary, manifests: [canary.yaml]}\n"
    "cluster:\n"
    "  pool_defaults: {cpu: 4, memory: 8Gi}\n"
    "  headroom: {pods: 1, cpu: 1}\n"
    "  pools:\n"
    "  - {name: a, min: 1, max: 9, capacity: {cpu: 5}, daemonsets: {cpu: 100m},\n"
    "     background: {cpu: 1}, taints: [{key: k, effect: PreferNoSchedule}]}\n"
    "events:\n"
    "- {at: 1m, workload: web, replicas: 3}\n"
    "- {at: 2m, workload: canary, deploy: {rollback: false}}\n"
    "- {at: 3m, workload: canary, promote: {full: true}}\n"
    "- {at: 4m, pool: a, max: 5}\n"
    "- {at: 5m, add_pool: {name: b, nodes: 1}}\n";

static const char KEDA[] = "apiVersion: keda.sh/v1alpha1\n"
                           "kind: ScaledObject\n"
                           "metadata: {name: keda}\n"
                           "spec:\n"
                           "  scaleTargetRef: {name: web}\n"
                           "  triggers: [{type: kafka, metadata: {topic: t}}]\n";

/* By the name of each map, the set of its keys. */
static json_t *known_keys;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
bool __real_field_check_keys(Context *, const Node *, const char *, const char *const *, size_t);
bool __wrap_field_check_keys(Context *ctx, const Node *map, const char *where,
                             const char *const *known, size_t count);

bool __wrap_field_check_keys(Context *ctx, const Node *map, const char *where,
                             const char *const *known, size_t count)
{
    if (map && text_equal(map->origin.file, "scenario.yaml")) {
        if (!json_object_get(known_keys, where))
            json_object_set_new(known_keys, where, json_object());
        for (size_t i = 0; i < count; i++)
            json_object_set_new(json_object_get(known_keys, where), known[i], json_true());
    }
    return __real_field_check_keys(ctx, map, where, known, count);
}
// NOLINTEND(bugprone-reserved-identifier)

static void collect_titled(json_t *schema, json_t *titled)
{
    const char *key, *title = json_string_value(json_object_get(schema, "title"));
    json_t *value;
    if (title) {
        json_object_set_new(titled, title, json_object());
        json_object_foreach(json_object_get(schema, "properties"), key, value)
            json_object_set_new(json_object_get(titled, title), key, json_true());
    }
    json_object_foreach(schema, key, value) collect_titled(value, titled);
    for (size_t i = 0; i < json_array_size(schema); i++)
        collect_titled(json_array_get(schema, i), titled);
}

static void assert_has_all(json_t *maps, json_t *wanted, const char *whose)
{
    const char *map, *key;
    json_t *keys, *unused;
    json_object_foreach(wanted, map, keys) json_object_foreach(
        keys, key, unused) if (!json_object_get(json_object_get(maps, map), key))
        fail_msg("%s lacks the key %s of %s", whose, key, map);
}

static void the_schema_has_the_keys_that_the_readers_know(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file("scenario.yaml", EVERY_MAP);
    write_file("keda.yaml",
               arena_printf(&ctx->arena, "%s---\n%s", KEDA, read_file(ctx, "deployment.yaml")));
    assert_status(
        shell(ctx,
              "sed 's|apps/v1|argoproj.io/v1alpha1|; s/Deployment/Rollout/; s/^spec:/"
              "&\\n  strategy: {canary: {steps: [{pause: {}}]}}/' deployment.yaml >canary.yaml"),
        0);
    known_keys = json_object();
    Inputs inputs;
    Words paths = text_split(&ctx->arena, "scenario.yaml", ' ');
    if (!inputs_load(ctx, &paths, &inputs) || !scenario_build(ctx, &inputs))
        fail_msg("%s", diagnostics_text(ctx));

    json_t *schema = parse_json(read_file(ctx, source_path(ctx, "packaging/scenario.schema.json")));
    json_t *titled = json_object();
    collect_titled(schema, titled);
    assert_has_all(titled, known_keys, "the schema");
    assert_has_all(known_keys, titled, "the reader");
    json_decref(titled);
    json_decref(schema);
    json_decref(known_keys);
}

static void every_kept_scenario_is_valid_by_the_schema(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "/usr/bin/jsonschema");
    Words paths = paths_matching(ctx, source_path(ctx, "scenarios/*/scenario.yaml"));
    Words recorded =
        paths_matching(ctx, source_path(ctx, "tests/recordings/*/*[3-z]/scenario.yaml"));
    const char *instances = "";
    assert_true(paths.count > 0 && recorded.count > 0);
    for (size_t i = 0; i < paths.count + recorded.count; i++) {
        const char *path = i < paths.count ? paths.items[i] : recorded.items[i - paths.count];
        const char *name = arena_printf(&ctx->arena, "%zu.json", i);
        json_t *json = node_to_json(yaml_document(ctx, read_file(ctx, path)));
        assert_int_equal(json_dump_file(json, name, 0), 0);
        json_decref(json);
        instances = arena_printf(&ctx->arena, "%s -i %s", instances, name);
    }
    const char *schema = source_path(ctx, "packaging/scenario.schema.json");
    write_file("wrong.json", "{\"workloads\": [{\"capasity\": 3}]}");
    assert_status(shell(ctx, "/usr/bin/jsonschema %s '%s'", instances, schema), 0);
    assert_status(shell(ctx, "/usr/bin/jsonschema -i wrong.json '%s'", schema), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_schema_has_the_keys_that_the_readers_know),
        TEST(every_kept_scenario_is_valid_by_the_schema),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
