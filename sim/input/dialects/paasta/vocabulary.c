#include "sim/input/dialects/paasta/vocabulary.h"

#include "sim/base/text.h"

#include <float.h>

const char *const ERA_NAMES[ERA_COUNT] = {"legacy", "2020", "2024", "2026"};

const char *era_title(Era era)
{
    static const char *const TITLES[ERA_COUNT] = {"legacy PaaSTA", "PaaSTA 2020", "PaaSTA 2024",
                                                  "PaaSTA 2026"};
    return TITLES[era];
}

static const PaastaValue ANYTHING = {"anything", NODE_NULL};
static const PaastaValue TEXT = {"text", NODE_STRING};
static const PaastaValue MAP = {"a map", NODE_MAP};
static const PaastaValue ITEMS = {"a list", NODE_LIST};
static const PaastaValue NUMBER = {"a number", NODE_FLOAT, -DBL_MAX, DBL_MAX};
static const PaastaValue NOT_NEGATIVE = {"a number, 0 or more", NODE_FLOAT, 0, DBL_MAX};
static const PaastaValue POSITIVE = {"a number above 0", NODE_FLOAT, 0, DBL_MAX, true};
static const PaastaValue SHARE = {"a share above 0 and at most 1 (0.8 is 80%)", NODE_FLOAT, 0, 1,
                                  true};
static const PaastaValue MARGIN = {"a number from 0 to 1", NODE_FLOAT, 0, 1};
static const PaastaValue SURGE = {"a number from 0.25 to 1", NODE_FLOAT, 0.25, 1};
static const PaastaValue OLD_MEMORY = {"a number of MiB above 32", NODE_FLOAT, 32, DBL_MAX, true};
static const PaastaValue MEMORY = {"a number of MiB, 32 or more", NODE_FLOAT, 32, DBL_MAX};
static const PaastaValue INTEGER = {"a whole number", NODE_INTEGER, INT32_MIN, INT32_MAX};
static const PaastaValue COUNT = {"a whole number, 0 or more", NODE_INTEGER, 0, INT32_MAX};
static const PaastaValue FROM_ONE = {"a whole number above 0", NODE_INTEGER, 1, INT32_MAX};
static const PaastaValue WINDOW = {"a whole number, 60 or more", NODE_INTEGER, 60, INT32_MAX};
static const PaastaValue SECONDS = {"a number of seconds, 0 or more", NODE_FLOAT, 0, INT32_MAX};
static const PaastaValue BOUNCE = {"crossover, brutal or downthenup", NODE_STRING,
                                   .choices = {"crossover", "brutal", "downthenup"}};
static const PaastaValue FORECAST = {"current or moving_average", NODE_STRING,
                                     .choices = {"current", "moving_average"}};
static const PaastaValue TARGET_TYPE = {"Value or AverageValue", NODE_STRING,
                                        .choices = {"Value", "AverageValue"}};

static const PaastaKey INSTANCE_KEYS[] = {
    {"min_instances", &COUNT, IN_ALL_ERAS},
    {"max_instances", &COUNT, IN_ALL_ERAS},
    {"instances", &COUNT, IN_ALL_ERAS},
    {"cpus", &POSITIVE, IN_ALL_ERAS},
    {"cpu_burst_add", &NOT_NEGATIVE, IN_ALL_ERAS},
    {"mem", &OLD_MEMORY, UNTIL_2020},
    {"mem", &MEMORY, SINCE_2024},
    {"pool", &TEXT, IN_ALL_ERAS},
    {"namespace", &TEXT, IN_ALL_ERAS},
    {"registrations", &ITEMS, IN_ALL_ERAS},
    {"sidecar_resource_requirements", &MAP, IN_ALL_ERAS},
    {"bounce_method", &TEXT, IN_LEGACY},
    {"bounce_method", &BOUNCE, IN_2020 | SINCE_2024},
    {"bounce_margin_factor", &MARGIN, IN_ALL_ERAS},
    {"bounce_overprovision_factor", &SURGE, IN_2026},
    {"bounce_health_params", &MAP, IN_ALL_ERAS},
    {"autoscaling", &MAP, IN_ALL_ERAS},
    {"horizontal_autoscaling", &MAP, IN_2020},
};

/* The rows of no era came after 2020 and were gone by 2024. */
static const PaastaKey FLAT_KEYS[] = {
    {"metrics_provider", &TEXT, UNTIL_2020 | IN_2024},
    {"decision_policy", &TEXT, UNTIL_2020 | IN_2024},
    {"setpoint", &NUMBER, UNTIL_2020},
    {"setpoint", &SHARE, IN_2024},
    {"offset", &NUMBER, UNTIL_2020},
    {"good_enough_window", &ITEMS, UNTIL_2020},
    {"forecast_policy", &TEXT, UNTIL_2020},
    {"forecast_policy", &FORECAST, IN_2024},
    {WINDOW_KEY, &SECONDS, UNTIL_2020},
    {WINDOW_KEY, &FROM_ONE, IN_2024},
    {"linreg_window_seconds", &SECONDS, UNTIL_2020},
    {"linreg_extrapolation_seconds", &ANYTHING, UNTIL_2020},
    {"linreg_default_slope", &NUMBER, UNTIL_2020},
    {REQUESTS_KEY, &FROM_ONE, IN_2024},
    {THRESHOLD_KEY, &POSITIVE, IN_2024},
    {"scaledown_policies", &MAP, IN_2024},
    {"prometheus_adapter_config", &MAP, IN_2024},
    {"use_prometheus", &ANYTHING, 0},
    {"use_resource_metrics", &ANYTHING, 0},
    {"uwsgi_stats_port", &ANYTHING, 0},
};

static const PaastaKey LIST_KEYS[] = {
    {"metrics_providers", &ITEMS, SINCE_2024},
    {"scaledown_policies", &MAP, SINCE_2024},
    {THRESHOLD_KEY, &POSITIVE, IN_2024},
};

static const PaastaKey ENTRY_KEYS[] = {
    {"type", &TEXT, SINCE_2024},
    {"setpoint", &NUMBER, SINCE_2024},
    {"decision_policy", &TEXT, SINCE_2024},
    {"forecast_policy", &FORECAST, SINCE_2024},
    {WINDOW_KEY, &INTEGER, IN_2024},
    {WINDOW_KEY, &WINDOW, IN_2026},
    {REQUESTS_KEY, &NUMBER, SINCE_2024},
    {"prometheus_adapter_config", &MAP, IN_2024},
    {THRESHOLD_KEY, &NUMBER, IN_2026},
    {"metrics_query", &TEXT, IN_2026},
    {"series_query", &TEXT, IN_2026},
    {"resources", &MAP, IN_2026},
    {"target_type", &TARGET_TYPE, IN_2026},
};

static const PaastaKey ADAPTER_KEYS[] = {
    {"metricsQuery", &TEXT, IN_2024, true},
    {"seriesQuery", &TEXT, IN_2024},
    {"resources", &MAP, IN_2024},
};

static const PaastaKey HORIZONTAL_KEYS[] = {
    {"min_replicas", &COUNT, IN_2020},
    {"max_replicas", &COUNT, IN_2020},
};

static const PaastaKey RESOURCE_KEYS[] = {{"target_average_value", &SHARE, IN_2020, true}};

static const PaastaKey WORKER_KEYS[] = {
    {"target_average_value", &NUMBER, IN_2020, true},
    {"dimensions", &MAP, IN_2020},
};

static const PaastaKey QUERY_KEYS[] = {
    {"target_value", &POSITIVE, IN_2020, true},
    {"signalflow_metrics_query", &TEXT, IN_2020, true},
};

const PaastaBlock PAASTA_INSTANCE = {"an instance", INSTANCE_KEYS, LENGTH(INSTANCE_KEYS)};
const PaastaBlock PAASTA_FLAT = {"autoscaling", FLAT_KEYS, LENGTH(FLAT_KEYS)};
const PaastaBlock PAASTA_LIST = {"autoscaling", LIST_KEYS, LENGTH(LIST_KEYS)};
const PaastaBlock PAASTA_ENTRY = {"a metrics provider", ENTRY_KEYS, LENGTH(ENTRY_KEYS)};
const PaastaBlock PAASTA_ADAPTER = {"prometheus_adapter_config", ADAPTER_KEYS,
                                    LENGTH(ADAPTER_KEYS)};
const PaastaBlock PAASTA_HORIZONTAL = {"horizontal_autoscaling", HORIZONTAL_KEYS,
                                       LENGTH(HORIZONTAL_KEYS)};

/* Keys that PaaSTA has had at some time. The list need not be whole: others pass too. */
/* clang-format off */
static const char *const UNUSED_INSTANCE_KEYS[] = {
    "accepted_resource_roles", "anti_affinity", "anti_affinity_preferred", "args",
    "aws_ebs_volumes", "backoff_factor", "boto_keys", "bounce_priority", "bounce_start_deadline",
    "cap_add", "cfs_period_us", "cmd", "constraints", "container_port", "crypto_keys",
    "datastore_credentials", "dependencies_reference", "deploy_blacklist", "deploy_group",
    "deploy_whitelist", "disk", "drain_method", "drain_method_params", "env", "extra_constraints",
    "extra_docker_args", "extra_volumes", "fs_group", "gpus", "healthcheck_cmd",
    "healthcheck_grace_period_seconds", "healthcheck_interval_seconds",
    "healthcheck_max_consecutive_failures", "healthcheck_mode", "healthcheck_timeout_seconds",
    "healthcheck_uri", "host_port", "iam_role", "iam_role_provider",
    "is_istio_sidecar_injection_enabled", "lifecycle", "marathon_shard", "max_launch_delay_seconds",
    "monitoring", "monitoring_blacklist", "nerve_ns", "net", "node_selectors",
    "node_selectors_preferred", "persistent_volumes", "pod_management_policy",
    "previous_marathon_shards", "prometheus_path", "prometheus_port", "prometheus_shard",
    "replication_threshold", "role", "routable_ip", "secret_volumes", "security",
    "service_account_name", "sfn_autoscaling", "topology_spread_constraints", "weight",
};
/* clang-format on */

static const ProviderType PROVIDER_TYPES[] = {
    {"cpu", SINCE_2024, PROVIDER_CPU},
    {"mesos_cpu", UNTIL_2020, PROVIDER_CPU, .successor = "cpu"},
    {"memory", IN_2026, PROVIDER_MEMORY},
    {"http", UNTIL_2020, PROVIDER_WORKERS, .successor = "worker-load"},
    {"uwsgi", IN_ALL_ERAS, PROVIDER_WORKERS, RULE_PER_READY_POD},
    {"uwsgi-v2", IN_2026, PROVIDER_WORKERS, RULE_UNDIVIDED},
    {"worker-load", IN_2026, PROVIDER_WORKERS, RULE_UNDIVIDED},
    {"gunicorn", SINCE_2024, PROVIDER_WORKERS, RULE_PER_REPLICA},
    {"piscina", SINCE_2024, PROVIDER_WORKERS, RULE_PER_REPLICA},
    {"active-requests", SINCE_2024, PROVIDER_REQUESTS, RULE_PER_REPLICA},
    {"arbitrary-promql", IN_2026, PROVIDER_QUERY},
    {"arbitrary_promql", IN_2024, PROVIDER_QUERY, .successor = "arbitrary-promql"},
};

const PaastaBlock *paasta_horizontal_metric(const char *name)
{
    static const PaastaBlock RESOURCE = {"this metric", RESOURCE_KEYS, LENGTH(RESOURCE_KEYS)};
    static const PaastaBlock WORKERS = {"this metric", WORKER_KEYS, LENGTH(WORKER_KEYS)};
    static const PaastaBlock QUERY = {"a named metric", QUERY_KEYS, LENGTH(QUERY_KEYS)};
    if (text_equal(name, "cpu") || text_equal(name, "memory"))
        return &RESOURCE;
    return text_equal(name, "http") || text_equal(name, "uwsgi") ? &WORKERS : &QUERY;
}

const PaastaKey *paasta_key(const PaastaBlock *block, const char *key, unsigned eras)
{
    for (const PaastaKey *row = block->keys; row < block->keys + block->count; row++)
        if ((eras == IN_ALL_ERAS || row->eras & eras) && text_equal(row->name, key))
            return row;
    return NULL;
}

void paasta_key_names(Arena *arena, const PaastaBlock *block, unsigned eras, Words *words)
{
    for (const PaastaKey *row = block->keys; row < block->keys + block->count; row++)
        if (row->eras & eras && text_index(row->name, words->items, words->count) < 0)
            LIST_ADD(arena, *words, row->name);
}

bool paasta_is_section_key(const char *key)
{
    return paasta_key(&PAASTA_FLAT, key, IN_ALL_ERAS) || paasta_key(&PAASTA_LIST, key, IN_ALL_ERAS);
}

bool paasta_is_instance_key(const char *key)
{
    return paasta_key(&PAASTA_INSTANCE, key, IN_ALL_ERAS) ||
           text_index(key, UNUSED_INSTANCE_KEYS, LENGTH(UNUSED_INSTANCE_KEYS)) >= 0;
}

const char *paasta_instance_key_meant(const char *key)
{
    if (paasta_is_instance_key(key))
        return NULL;
    const char *names[LENGTH(INSTANCE_KEYS)];
    for (size_t i = 0; i < LENGTH(INSTANCE_KEYS); i++)
        names[i] = INSTANCE_KEYS[i].name;
    return text_equal(key, "memory") ? "mem" : text_nearest(key, names, LENGTH(names));
}

bool paasta_value_fits(const PaastaValue *rule, const Node *value)
{
    if (rule->kind == NODE_NULL)
        return true;
    if (!node_is(value, rule->kind) && !(rule->kind == NODE_FLOAT && node_is(value, NODE_INTEGER)))
        return false;
    if (rule->kind == NODE_FLOAT || rule->kind == NODE_INTEGER)
        return value->number <= rule->most &&
               (rule->above_least ? value->number > rule->least : value->number >= rule->least);
    return !rule->choices[0] || text_index(value->text, rule->choices, LENGTH(rule->choices)) >= 0;
}

const ProviderType *paasta_provider_type(const char *name, unsigned eras)
{
    for (size_t i = 0; i < LENGTH(PROVIDER_TYPES); i++)
        if (PROVIDER_TYPES[i].eras & eras && text_equal(PROVIDER_TYPES[i].name, name))
            return &PROVIDER_TYPES[i];
    return NULL;
}

Words paasta_provider_names(Arena *arena, unsigned eras)
{
    Words names = {0};
    for (size_t i = 0; i < LENGTH(PROVIDER_TYPES); i++)
        if (PROVIDER_TYPES[i].eras & eras)
            LIST_ADD(arena, names, PROVIDER_TYPES[i].name);
    return names;
}
