#include "sim/input/dialects/keda/scalers.h"

#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/document/field.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

/* In whole units. Thousandths of it, times any count of pods, still fit 64 bits with room. */
#define LARGEST_THRESHOLD 1e15

enum { MOST_KEYS = 4, WHOLE = true };

typedef struct {
    const char *type;
    const char *keys[MOST_KEYS]; /* of the threshold; the first that is stated counts */
    int default_threshold;       /* 0 where it must be stated */
    bool whole;                  /* takes no fractions */
    const char *activation;      /* where it is not "activation" and then the threshold's key */
    int default_activation;
    bool is_active_from_threshold;
    bool may_be_from_environment; /* as the threshold's key and then "FromEnv" */
    bool has_a_metric_for_each;   /* of the keys that are stated */
} Scaler;

#define REDIS_STREAMS                                                                              \
    {"lagCount", "pendingEntriesCount", "streamLength"}, 5, WHOLE, "activationLagCount"

/* From the `keda` tags in pkg/scalers of KEDA 2.20. `stan` is as its page in the docs has it. */
static const Scaler SCALERS[] = {
    {"activemq", {"targetQueueSize"}, 10, WHOLE},
    {"apache-kafka", {"lagThreshold"}, 10, WHOLE},
    {"arangodb", {"queryValue"}},
    {"artemis-queue", {"queueLength"}, 10, WHOLE, .default_activation = 10},
    {"aws-cloudwatch", {"targetMetricValue"}},
    {"aws-dynamodb", {"targetValue"}, 0, WHOLE},
    {"aws-dynamodb-streams", {"shardCount"}, 2, WHOLE},
    {"aws-kinesis-stream", {"shardCount"}, 2, WHOLE},
    {"aws-sqs-queue", {"queueLength"}, 5, WHOLE},
    {"azure-app-insights", {"targetValue"}},
    {"azure-blob", {"blobCount"}, 5, WHOLE},
    {"azure-data-explorer", {"threshold"}},
    {"azure-eventhub", {"unprocessedEventThreshold"}, 64, WHOLE},
    {"azure-log-analytics", {"threshold"}},
    {"azure-monitor", {"targetValue"}},
    {"azure-pipelines", {"targetPipelinesQueueLength"}, 1, WHOLE},
    {"azure-queue", {"queueLength"}, 5, WHOLE},
    {"azure-servicebus", {"messageCount"}, 5, WHOLE},
    {"beanstalkd", {"value"}},
    {"cassandra", {"targetQueryValue"}, 0, WHOLE},
    {"clickhouse", {"targetQueryValue"}},
    {"couchdb", {"queryValue"}, 0, WHOLE},
    {"datadog", {"queryValue", "targetValue"}},
    {"dynatrace", {"threshold"}},
    {"elastic-forecast", {"targetValue"}},
    {"elasticsearch", {"targetValue"}},
    {"etcd", {"value"}},
    {"forgejo-runner", {NULL}, 1, WHOLE},
    {"gcp-cloudtasks", {"value"}, 100},
    {"gcp-pubsub", {"value", "subscriptionSize"}, 10, .activation = "activationValue"},
    {"gcp-spanner", {"targetValue"}, 5, .activation = "activationValue"},
    {"gcp-stackdriver", {"targetValue"}, 5},
    {"gcp-storage", {"targetObjectCount"}, 100, WHOLE},
    {"github-runner",
     {"targetWorkflowQueueLength"},
     1,
     WHOLE,
     .is_active_from_threshold = true,
     .may_be_from_environment = true},
    {"graphite", {"threshold"}, 100},
    {"huawei-cloudeye", {"targetMetricValue"}},
    {"ibmmq", {"queueDepth"}, 20, WHOLE},
    {"influxdb", {"thresholdValue"}},
    {"kafka", {"lagThreshold"}, 10, WHOLE},
    {"kubernetes-resource", {"targetValue"}},
    {"kubernetes-workload", {"value"}},
    {"liiklus", {"lagThreshold"}, 10, WHOLE},
    {"loki", {"threshold"}},
    {"metrics-api", {"targetValue"}},
    {"mongodb", {"queryValue"}},
    {"mssql", {"targetValue"}},
    {"mysql", {"queryValue"}},
    {"nats-jetstream", {"lagThreshold"}, 10, WHOLE},
    {"new-relic", {"threshold"}},
    {"nsq", {"depthThreshold"}, 10, WHOLE, .may_be_from_environment = true},
    {"opensearch", {"targetValue"}},
    {"openstack-metric", {"threshold"}},
    {"openstack-swift", {"objectCount"}, 2, WHOLE},
    {"postgresql", {"targetQueryValue"}},
    {"predictkube", {"threshold"}},
    {"prometheus", {"threshold"}},
    {"pulsar", {"msgBacklogThreshold"}, 10, WHOLE},
    {"rabbitmq", {"value", "queueLength"}, 20, .activation = "activationValue"},
    {"redis", {"listLength"}, 5, WHOLE},
    {"redis-cluster", {"listLength"}, 5, WHOLE},
    {"redis-cluster-streams", REDIS_STREAMS},
    {"redis-sentinel", {"listLength"}, 5, WHOLE},
    {"redis-sentinel-streams", REDIS_STREAMS},
    {"redis-streams", REDIS_STREAMS},
    {"selenium-grid", {NULL}, 1, WHOLE, .activation = "activationThreshold"},
    {"solace-direct-messaging",
     {"aggregatedClientTxByteRateTarget", "aggregatedClientAverageTxByteRateTarget",
      "aggregatedClientTxMsgRateTarget", "aggregatedClientAverageTxMsgRateTarget"},
     0,
     WHOLE,
     .has_a_metric_for_each = true},
    {"solace-event-queue",
     {"messageCountTarget", "messageSpoolUsageTarget", "messageReceiveRateTarget"},
     0,
     WHOLE,
     .has_a_metric_for_each = true},
    {"solarwinds", {"targetValue"}, .activation = "activationValue"},
    {"solr", {"targetQueryValue"}},
    {"splunk", {"targetValue"}, 0, WHOLE, .activation = "activationValue"},
    {"splunk-observability", {"targetValue"}},
    {"stan", {"lagThreshold"}, 0, WHOLE},
    {"sumologic", {"threshold"}},
    {"temporal", {"targetQueueSize"}, 5, WHOLE},
};

/* These have no threshold in the manifest: an external scaler tells KEDA its own. */
static const char *const OTHER_TYPES[] = {"cpu", "memory", "cron", "external", "external-push"};

static bool read_amount(Context *ctx, const Node *map, const char *key, bool whole, Milli least,
                        Milli *amount)
{
    const Node *node = key ? node_get(map, key) : NULL;
    double number = 0;
    if (!node)
        return true;
    if (node->text && number_parse(node->text, &number) && fabs(number) <= LARGEST_THRESHOLD &&
        (!whole || number == floor(number)) && llround(number * 1000) >= least) {
        *amount = llround(number * 1000);
        return true;
    }
    return fail(ctx, node->origin, "%s is %s; give a %snumber%s", key,
                node_describe(&ctx->arena, node), whole ? "whole " : "plain ",
                least > 0 ? " above 0" : "");
}

/* A threshold of 0 is how some scalers are told not to use it. */
static bool is_stated(const Scaler *scaler, const Node *map, const char *key)
{
    const Node *node = key ? node_get(map, key) : NULL;
    bool may_be_off = scaler->has_a_metric_for_each || text_equal(key, "lagCount");
    return node && !(may_be_off && text_equal(node_text(node), "0"));
}

static const char *threshold_key(const Scaler *scaler, const Node *map)
{
    /* A Redis stream is measured by its length, or with a group by that group's lag or backlog. */
    if (text_equal(scaler->keys[0], "lagCount") && !node_get(map, "consumerGroup"))
        return "streamLength";
    if (text_equal(scaler->keys[0], "lagCount"))
        return is_stated(scaler, map, "lagCount") ? "lagCount" : "pendingEntriesCount";
    for (size_t i = 0; i < MOST_KEYS; i++)
        if (is_stated(scaler, map, scaler->keys[i]))
            return scaler->keys[i];
    return scaler->keys[0];
}

static const char *activation_key(Arena *arena, const Scaler *scaler, const Node *map,
                                  const char *key)
{
    if (scaler->activation || !key)
        return scaler->activation;
    const char *own = arena_printf(arena, "activation%c%s", toupper((unsigned char)*key), key + 1);
    /* Datadog's two spellings may be mixed. */
    bool takes_either = text_equal(scaler->type, "datadog") && !node_get(map, own);
    return !takes_either                           ? own
           : node_get(map, "activationQueryValue") ? "activationQueryValue"
                                                   : "activationTargetValue";
}

/* KEDA passes over a key that it does not know, and takes a few thresholds from the environment. */
static bool check_default_is_meant(Context *ctx, const Scaler *scaler, const Node *map,
                                   const char *key)
{
    const Entry *variable = node_entry(map, arena_printf(&ctx->arena, "%sFromEnv", key));
    if (variable && scaler->may_be_from_environment)
        return fail(
            ctx, variable->origin,
            "the threshold is in the pods' environment, which hpasim does not read; state it as %s",
            key);
    for (size_t i = 0; i < map->count; i++) {
        const Entry *entry = &map->entries[i];
        if (entry == variable ||
            (!text_after(entry->key, "activation") && text_nearest(entry->key, &key, 1)))
            warn(ctx, "keda-default-threshold", entry->origin,
                 "KEDA ignores \"%s\", so the threshold is its default of %d; did you mean \"%s\"?",
                 entry->key, scaler->default_threshold, key);
    }
    return true;
}

static bool read_as(Context *ctx, const Scaler *scaler, const Node *map, const char *key,
                    ScalerThresholds *thresholds)
{
    const Node *stated = key ? node_get(map, key) : NULL;
    *thresholds = (ScalerThresholds){key, (stated ? stated : map)->origin,
                                     (Milli)scaler->default_threshold * 1000,
                                     (Milli)scaler->default_activation * 1000};
    if (!scaler->default_threshold &&
        !field_require(ctx, map, key, "say how much of the metric one replica should have"))
        return false;
    if (key && !node_entry(map, key) && !check_default_is_meant(ctx, scaler, map, key))
        return false;
    if (!read_amount(ctx, map, key, scaler->whole, 1, &thresholds->target))
        return false;
    if (scaler->is_active_from_threshold)
        thresholds->activation = thresholds->target - 1;
    return read_amount(ctx, map, activation_key(&ctx->arena, scaler, map, key), scaler->whole,
                       INT64_MIN, &thresholds->activation);
}

bool thresholds_read(Context *ctx, const Node *map, const char *key, const char *activation,
                     ScalerThresholds *thresholds)
{
    return read_as(ctx, &(Scaler){.activation = activation}, map, key, thresholds);
}

/* The one key of the metadata that another scaler would take for its threshold; or null. */
static const char *likely_threshold(const Node *metadata)
{
    const char *key = NULL;
    for (size_t i = 0; i < LENGTH(SCALERS); i++) {
        const char *other = SCALERS[i].keys[0];
        if (!other || !node_get(metadata, other) || text_equal(key, other))
            continue;
        if (key)
            return NULL;
        key = other;
    }
    return key;
}

static bool read_unknown(Context *ctx, const Node *type, const Node *metadata,
                         ScalerThresholds *thresholds)
{
    const char *key = likely_threshold(metadata), *activation = NULL;
    if (key) {
        for (size_t i = 0; i < metadata->count; i++)
            if (text_after(metadata->entries[i].key, "activation"))
                activation = metadata->entries[i].key;
        warn(ctx, "unknown-scaler", type->origin,
             "hpasim does not know the scaler \"%s\", and takes %s for its threshold; check that "
             "against the scaler's documentation",
             type->text, key);
        return thresholds_read(ctx, metadata, key, activation, thresholds);
    }
    Words types = {0};
    for (size_t i = 0; i < LENGTH(OTHER_TYPES) + LENGTH(SCALERS); i++)
        LIST_ADD(&ctx->arena, types,
                 i < LENGTH(SCALERS) ? SCALERS[i].type : OTHER_TYPES[i - LENGTH(SCALERS)]);
    const char *nearest = text_nearest(type->text, types.items, types.count);
    if (nearest && text_index(type->text, OTHER_TYPES, LENGTH(OTHER_TYPES)) < 0)
        return fail(ctx, type->origin, "unknown scaler \"%s\"; did you mean \"%s\"?", type->text,
                    nearest);
    warn(ctx, "unknown-scaler", type->origin,
         "the threshold of the scaler \"%s\" is not in the manifest, so it is taken as 1: a "
         "simulation needs a column of the pods that it asks for",
         type->text);
    *thresholds = (ScalerThresholds){.origin = type->origin, .target = 1000, .is_unknown = true};
    return true;
}

static bool check_rabbitmq(Context *ctx, const Node *metadata)
{
    static const char *const MODES[] = {"QueueLength", "MessageRate", "DeliverGetRate",
                                        "PublishedToDeliveredRatio",
                                        "ExpectedQueueConsumptionTime"};
    const Node *old = node_get(metadata, "queueLength");
    if (!node_get(metadata, "mode") && !node_get(metadata, "value"))
        return true;
    if (old)
        return fail(ctx, old->origin, "KEDA refuses queueLength beside mode or value; remove it");
    return field_require(ctx, metadata, "mode", "KEDA needs it beside a value; give QueueLength") &&
           field_require(ctx, metadata, "value", "KEDA needs it beside a mode") &&
           field_choice(ctx, metadata, "mode", MODES, LENGTH(MODES), &(int){0});
}

/* Whether an option is left out, or has that value in any case. */
static bool is_by_default(const Node *metadata, const char *key, const char *value)
{
    const char *text = node_text(node_get(metadata, key));
    return !text || strcasecmp(text, value) == 0;
}

/* Over AMQP, RabbitMQ tells only of the messages that are ready. Where the host is a secret, that
 * is the case taken, since it is the one that kills jobs. */
bool scaler_counts_in_flight(const Node *trigger)
{
    static const char *const ALWAYS[] = {"kafka",      "apache-kafka",   "azure-servicebus",
                                         "gcp-pubsub", "nats-jetstream", "beanstalkd"};
    const char *type = node_text(node_get(trigger, "type"));
    const Node *metadata = node_get(trigger, "metadata");
    const char *host = node_text(node_get(metadata, "host"));
    if (text_equal(type, "aws-sqs-queue"))
        return is_by_default(metadata, "scaleOnInFlight", "true");
    if (text_equal(type, "azure-queue"))
        return is_by_default(metadata, "queueLengthStrategy", "all");
    if (text_after(type, "redis") && text_ends_with(type, "streams"))
        return !node_get(metadata, "lagCount");
    if (!text_equal(type, "rabbitmq"))
        return text_index(type, ALWAYS, LENGTH(ALWAYS)) >= 0;
    bool is_http = is_by_default(metadata, "protocol", "auto")
                       ? host && text_after(host, "http")
                       : is_by_default(metadata, "protocol", "http");
    return is_http && is_by_default(metadata, "excludeUnacknowledged", "false");
}

bool scaler_reads_monitoring(const Node *trigger)
{
    static const char *const MONITORING[] = {
        "prometheus",         "datadog",         "aws-cloudwatch",
        "gcp-pubsub",         "gcp-stackdriver", "azure-monitor",
        "azure-app-insights", "new-relic",       "dynatrace",
        "graphite",           "influxdb"};
    return text_index(node_text(node_get(trigger, "type")), MONITORING, LENGTH(MONITORING)) >= 0;
}

bool scaler_read(Context *ctx, const Node *trigger, ThresholdList *list)
{
    const Node *type = node_get(trigger, "type"), *metadata = node_get(trigger, "metadata");
    const Scaler *scaler = NULL;
    for (size_t i = 0; i < LENGTH(SCALERS); i++)
        scaler = text_equal(type->text, SCALERS[i].type) ? &SCALERS[i] : scaler;
    const char *first = scaler ? threshold_key(scaler, metadata) : NULL;
    ScalerThresholds thresholds;
    if ((text_equal(type->text, "rabbitmq") && !check_rabbitmq(ctx, metadata)) ||
        !(scaler ? read_as(ctx, scaler, metadata, first, &thresholds)
                 : read_unknown(ctx, type, metadata, &thresholds)))
        return false;
    LIST_ADD(&ctx->arena, *list, thresholds);
    for (size_t i = 0; scaler && scaler->has_a_metric_for_each && i < MOST_KEYS; i++) {
        if (scaler->keys[i] == first || !is_stated(scaler, metadata, scaler->keys[i]))
            continue;
        if (!read_as(ctx, scaler, metadata, scaler->keys[i], &thresholds))
            return false;
        LIST_ADD(&ctx->arena, *list, thresholds);
    }
    return true;
}
