#include "sim/input/dialects/keda/read.h"

#include "sim/base/text.h"
#include "sim/input/dialects/hpa/read.h"
#include "sim/input/dialects/keda/fields.h"
#include "sim/input/dialects/keda/triggers.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/field.h"
#include "sim/input/kubernetes/metadata.h"
#include "sim/input/kubernetes/release.h"

#define ANNOTATION(name) "autoscaling.keda.sh/" name

enum { DEFAULT_MAX_REPLICAS = 100 };

static const KedaSpec DEFAULTS = {
    .idle_replicas = NO_COUNT,
    .polling_interval = 30,
    .cooldown = 300,
    .fallback.replicas = NO_COUNT,
};

static bool read_annotations(Context *ctx, const Node *annotations, KedaSpec *keda)
{
    return field_bool(ctx, annotations, ANNOTATION("force-activation"), &keda->forced_active) &&
           field_bool(ctx, annotations, ANNOTATION("paused-scale-in"), &keda->scale_in_paused) &&
           field_bool(ctx, annotations, ANNOTATION("paused-scale-out"), &keda->scale_out_paused);
}

static bool read_loop(Context *ctx, const Node *spec, KedaSpec *keda)
{
    const Node *fallback = node_get(spec, "fallback");
    int behavior = FALLBACK_STATIC;
    /* This one leaves a failed trigger to the formula, whose result the trace holds. */
    if (text_equal(node_text(node_get(fallback, "behavior")), "scalingModifiers"))
        fallback = NULL;
    bool valid = field_count(ctx, spec, "minReplicaCount", 0, INT32_MAX, &keda->min_replicas) &&
                 field_count(ctx, spec, "idleReplicaCount", 0, INT32_MAX, &keda->idle_replicas) &&
                 field_duration(ctx, spec, "pollingInterval", &keda->polling_interval) &&
                 field_duration(ctx, spec, "cooldownPeriod", &keda->cooldown) &&
                 field_duration(ctx, spec, "initialCooldownPeriod", &keda->initial_cooldown) &&
                 field_count(ctx, fallback, "replicas", 0, INT32_MAX, &keda->fallback.replicas) &&
                 field_count(ctx, fallback, "failureThreshold", 0, INT32_MAX,
                             &keda->fallback.failure_threshold) &&
                 field_choice(ctx, fallback, "behavior", FALLBACK_BEHAVIOR_NAMES,
                              FALLBACK_BEHAVIOR_COUNT, &behavior);
    keda->fallback.behavior = (FallbackBehavior)behavior;
    return valid;
}

/* Where `key` is, or else where it would go. */
static Origin origin_of(const Node *spec, const char *key)
{
    const Node *node = node_get(spec, key);
    return (node ? node : spec)->origin;
}

static Count max_replicas(const Node *spec)
{
    const Node *stated = node_get(spec, "maxReplicaCount");
    return stated ? (Count)stated->number : DEFAULT_MAX_REPLICAS;
}

static bool check_rules(Context *ctx, const Node *spec, const KedaSpec *keda)
{
    if (keda->min_replicas > max_replicas(spec))
        return fail(ctx, origin_of(spec, "minReplicaCount"),
                    "minReplicaCount (%d) is above maxReplicaCount (%d); change one of them",
                    keda->min_replicas, max_replicas(spec));
    if (keda->idle_replicas >= keda->min_replicas)
        return fail(ctx, origin_of(spec, "idleReplicaCount"),
                    "idleReplicaCount (%d) must be below minReplicaCount (%d); raise that, or "
                    "remove this",
                    keda->idle_replicas, keda->min_replicas);
    if (keda->trigger_count == 0 && keda->min_replicas == 0)
        return fail(ctx, origin_of(spec, "minReplicaCount"),
                    "cpu and memory triggers cannot wake a workload from zero; set "
                    "minReplicaCount to 1 or more, or add another kind of trigger");
    if (keda->trigger_count == 0 && node_get(spec, "fallback"))
        return fail(ctx, origin_of(spec, "fallback"),
                    "cpu and memory triggers have no fallback; remove it");
    if (keda->idle_replicas > 0)
        warn(ctx, "keda-idle-count", origin_of(spec, "idleReplicaCount"),
             "the HPA undoes any idleReplicaCount but 0, so the count will flap while nothing is "
             "active; use 0");
    return true;
}

/* What only the scenario can say of a ScaledObject. */
typedef struct {
    Count partitions;
    const Node *release;
} KedaSettings;

static const Key KEDA_ROWS[] = {
    {"partitions", "Of the Kafka topic, which caps the consumers.",
     AS_COUNT(KedaSettings, partitions), .least = 1},
    {"release", "KEDA's own, such as 2.18, for the keys whose meaning has changed.",
     AS_NODE(KedaSettings, release)},
};

const KeySet KEDA_KEYS = {"keda", KEY_ROWS(KEDA_ROWS)};

/* The triggers that KEDA itself serves to the HPA, which are all but cpu and memory. */
static void list_served(Context *ctx, const Triggers *triggers, Count partitions, KedaSpec *keda)
{
    KedaTrigger *served = ARENA_ARRAY(&ctx->arena, KedaTrigger, triggers->count);
    keda->triggers = served;
    for (size_t i = 0; i < triggers->count; i++) {
        const Trigger *trigger = &triggers->items[i];
        if (trigger->source != HPA_EXTERNAL)
            continue;
        KedaTrigger *added = &served[keda->trigger_count++];
        *added = trigger->keda;
        added->name = trigger->name;
        added->metric = i;
        added->partitions = trigger->may_be_capped ? partitions : NO_COUNT;
        if (trigger->may_be_capped && partitions == NO_COUNT && !added->even_partitions)
            assume(ctx,
                   "the topic of the trigger %s has a partition for every pod; set "
                   "keda.partitions, as KEDA asks for no more pods than that",
                   trigger->name);
    }
}

static const Node *render_spec(Context *ctx, const Node *object, const Triggers *triggers,
                               const KedaSpec *keda)
{
    Arena *arena = &ctx->arena;
    const Node *own = node_get(object, "spec");
    Node *metrics = node_new_list(arena, origin_of(own, "triggers"));
    for (size_t i = 0; i < triggers->count; i++)
        node_append(arena, metrics, triggers->items[i].metric);

    Node *spec = node_new_map(arena, own->origin);
    node_put(
        arena, spec, "minReplicas",
        node_integer(arena, origin_of(own, "minReplicaCount"), GREATER(keda->min_replicas, 1)));
    node_put(arena, spec, "maxReplicas",
             node_integer(arena, origin_of(own, "maxReplicaCount"), max_replicas(own)));
    node_put(arena, spec, "metrics", metrics);
    node_put(arena, spec, "behavior", node_at(own, KEDA_BEHAVIOR));

    const Node *disabled =
        node_string(arena, object->origin, HPA_SELECT_NAMES[HPA_SELECT_DISABLED]);
    const Node *whole = spec;
    if (keda->scale_in_paused)
        whole = node_with(ctx, whole, "behavior.scaleDown.selectPolicy", disabled);
    if (whole && keda->scale_out_paused)
        whole = node_with(ctx, whole, "behavior.scaleUp.selectPolicy", disabled);
    return whole;
}

static const Node *render_hpa(Context *ctx, const Node *object, const Node *spec)
{
    static const char *const COPIED[] = {"metadata.namespace", "spec.scaleTargetRef.apiVersion"};
    Arena *arena = &ctx->arena;
    const char *name =
        node_text(node_at(object, "spec.advanced.horizontalPodAutoscalerConfig.name"));
    const char *kind = node_text(node_at(object, "spec.scaleTargetRef.kind"));
    if (!name)
        name = arena_printf(arena, "keda-hpa-%s", node_text(node_at(object, "metadata.name")));
    const Node *hpa =
        hpa_new_manifest(arena, object->origin, name, kind ? kind : "Deployment",
                         node_text(node_at(object, "spec.scaleTargetRef.name")), spec);
    for (size_t i = 0; hpa && i < LENGTH(COPIED); i++)
        if (node_at(object, COPIED[i]))
            hpa = node_with(ctx, hpa, COPIED[i], node_at(object, COPIED[i]));
    return hpa;
}

static void rename_needs(Arena *arena, const Triggers *triggers, Translation *translation)
{
    MetricNeed *needs = arena_copy(arena, translation->needs, triggers->count, sizeof *needs);
    translation->needs = needs;
    for (size_t i = 0; i < triggers->count; i++) {
        const Trigger *trigger = &triggers->items[i];
        if (trigger->source != HPA_EXTERNAL)
            continue;
        needs[i].model.name = trigger->name;
        needs[i].query = trigger->query;
        needs[i].model.jobs.count_in_flight = trigger->counts_in_flight;
        needs[i].model.clock.every = trigger->reads_monitoring ? USUAL_SCRAPE_PERIOD : 0;
        needs[i].counts_pods = trigger->lacks_threshold;
        needs[i].alias =
            text_equal(trigger->name, trigger->metric_name) ? NULL : trigger->metric_name;
        if (trigger->keda.cron) {
            needs[i].kind = NEED_NOTHING;
            needs[i].model.kind = METER_SUPPLIED;
        }
    }
}

/* Pausing deletes the HPA and stops the loop. */
static bool apply_pause(Context *ctx, const Node *annotations, Translation *translation)
{
    bool paused = false;
    Count replicas = NO_COUNT;
    if (!field_bool(ctx, annotations, ANNOTATION("paused"), &paused) ||
        !field_count(ctx, annotations, ANNOTATION("paused-replicas"), 0, INT32_MAX, &replicas))
        return false;
    if (!paused && replicas == NO_COUNT)
        return true;
    const char *key = paused ? ANNOTATION("paused") : ANNOTATION("paused-replicas");
    warn(ctx, "keda-paused", origin_of(annotations, key),
         "the ScaledObject is paused, so nothing scales the workload; remove %s to see it work",
         key);
    *translation = (Translation){.target_kind = translation->target_kind,
                                 .target_name = translation->target_name,
                                 .target_namespace = translation->target_namespace,
                                 .replicas = replicas};
    return true;
}

/* The count is then a divisor of the partitions, so no guess at them will do. */
static void note_obstacle(const Node *spec, const Triggers *triggers, Count partitions,
                          Translation *translation)
{
    for (size_t i = 0; i < triggers->count; i++) {
        if (triggers->items[i].keda.even_partitions && partitions == NO_COUNT) {
            translation->obstacle =
                "with ensureEvenDistributionOfPartitions the count depends on "
                "the topic's partitions; give them with --set keda.partitions=N";
            translation->obstacle_origin = origin_of(spec, "triggers");
        }
    }
}

bool keda_read(Context *ctx, const Node *manifest, const Node *settings, Translation *translation)
{
    const Node *object = schema_read(ctx, manifest, SCALED_OBJECT_FIELDS, "");
    const Node *spec = node_get(object, "spec");
    const Node *annotations = node_at(object, "metadata.annotations");
    KedaSpec *keda = arena_copy(&ctx->arena, &DEFAULTS, 1, sizeof DEFAULTS);
    Triggers triggers = {0};
    if (!object || !metadata_check(ctx, object) || !read_annotations(ctx, annotations, keda) ||
        !read_loop(ctx, spec, keda))
        return false;
    KedaSettings own = {.partitions = NO_COUNT};
    int release = KEDA_RELEASE_UNKNOWN;
    if (!keys_read(ctx, node_get(settings, "keda"), &KEDA_KEYS, &own) ||
        (own.release &&
         !release_parse_keda(ctx, own.release->text, own.release->origin, &release)) ||
        !triggers_read(ctx, object, release, &triggers))
        return false;
    list_served(ctx, &triggers, own.partitions, keda);
    if (!check_rules(ctx, spec, keda))
        return false;

    const Node *hpa_spec = render_spec(ctx, object, &triggers, keda);
    const Node *hpa = hpa_spec ? render_hpa(ctx, object, hpa_spec) : NULL;
    if (!hpa || !hpa_read(ctx, hpa, translation))
        return false;
    rename_needs(&ctx->arena, &triggers, translation);
    note_obstacle(spec, &triggers, own.partitions, translation);
    translation->autoscaler.keda = keda;
    translation->autoscaler.min_replicas = keda->min_replicas;
    return apply_pause(ctx, annotations, translation);
}
