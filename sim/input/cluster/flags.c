#include "sim/input/cluster/flags.h"

#include "models/cluster_autoscaler/expander.h"
#include "sim/base/duration.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/cluster/deployment.h"
#include "sim/input/cluster/other_flags.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/field.h"
#include "sim/input/document/key.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Reads the value of `key` in `map` into a field of CaFlags, where no type of Key does. */
typedef bool FlagReader(Context *ctx, const Node *map, const char *key, void *field);

bool flag_read_duration(Context *ctx, const Node *map, const char *key, Seconds *value)
{
    const char *text = node_text(node_get(map, key));
    double exact;
    if (!text || !duration_parse_exact(text, &exact) || exact == floor(exact))
        return field_duration(ctx, map, key, value);
    *value = (Seconds)ceil(exact);
    assume(ctx, "%s is %s rather than %s, as time goes in whole seconds", key,
           duration_format(&ctx->arena, *value), text);
    return true;
}

static bool as_duration(Context *ctx, const Node *map, const char *key, void *field)
{
    return flag_read_duration(ctx, map, key, field);
}

static bool as_interval(Context *ctx, const Node *map, const char *key, void *field)
{
    return flag_read_duration(ctx, map, key, field) &&
           (*(Seconds *)field > 0 ||
            fail(ctx, node_get(map, key)->origin, "%s is 0; make it 1s or more", key));
}

/* Go's spellings come before YAML's. */
static bool as_bool(Context *ctx, const Node *map, const char *key, void *field)
{
    static const char *const SHORT[] = {"0", "f", "F", "1", "t", "T"};
    const char *text = node_text(node_get(map, key));
    int position = text ? text_index(text, SHORT, LENGTH(SHORT)) : -1;
    if (position < 0)
        return field_bool(ctx, map, key, field);
    *(bool *)field = (size_t)position >= LENGTH(SHORT) / 2;
    return true;
}

static bool as_threshold(Context *ctx, const Node *map, const char *key, void *field)
{
    const Node *value = node_get(map, key);
    return field_share(ctx, map, key, field) &&
           (*(double *)field <= 1 || fail(ctx, value->origin,
                                          "%s is %s, more than a whole node; give a share such as "
                                          "0.5 or 50%%",
                                          key, value->text));
}

static bool as_limit(Context *ctx, const Node *map, const char *key, void *field)
{
    const Node *value = node_get(map, key);
    Words parts = text_split(&ctx->arena, value->text ? value->text : "", ':');
    double least, most;
    if (parts.count != 2 || !number_parse(parts.items[0], &least) ||
        !number_parse(parts.items[1], &most) || least < 0 || least > most || most > INT32_MAX ||
        least != floor(least) || most != floor(most))
        return fail(ctx, value->origin, "%s is %s; give MIN:MAX in whole numbers, such as 0:64",
                    key, node_describe(&ctx->arena, value));
    *(TotalLimit *)field = (TotalLimit){(int64_t)least, (int64_t)most};
    return true;
}

static bool add_expander(Context *ctx, Origin origin, const char *name, ExpanderChain *chain)
{
    const char *names[EXPANDER_COUNT];
    for (size_t i = 0; i < EXPANDER_COUNT; i++)
        names[i] = expander_name((Expander)i);
    if (text_equal(name, "price") || text_equal(name, "grpc"))
        return fail(ctx, origin,
                    "the %s expander is not simulated, as it asks an outside service; use %s", name,
                    text_join(&ctx->arena, names, EXPANDER_COUNT, " or "));
    int expander = text_index(name, names, EXPANDER_COUNT);
    if (expander < 0)
        return fail(ctx, origin, "unknown expander \"%s\"; %s", name,
                    text_suggest(&ctx->arena, name, names, EXPANDER_COUNT));
    for (size_t i = 0; i < chain->count; i++)
        if (chain->items[i] == (Expander)expander)
            return fail(ctx, origin, "the expander %s is named twice; name it once", name);
    chain->items[chain->count++] = (Expander)expander;
    return true;
}

static bool as_expanders(Context *ctx, const Node *map, const char *key, void *field)
{
    const Node *items = field_items(&ctx->arena, map, key);
    *(ExpanderChain *)field = (ExpanderChain){0};
    for (size_t i = 0; i < items->count; i++) {
        const Node *item = node_item(items, i);
        Words names = text_split(&ctx->arena, item->text ? item->text : "", ',');
        for (size_t at = 0; at < names.count; at++)
            if (!add_expander(ctx, item->origin, names.items[at], field))
                return false;
    }
    return true;
}

typedef struct {
    Key key;
    FlagReader *read; /* or null */
    bool per_pool;
    int since, gone; /* releases; 0 for always */
} Flag;

#define DURATION(name, field) {name, "", AS_DURATION(CaFlags, field)}, as_duration
#define COUNT(name, field)                                                                         \
    {                                                                                              \
        name, "", AS_COUNT(CaFlags, field)                                                         \
    }
#define OTHER(name, read, field) {name, .place = offsetof(CaFlags, field) + 1}, read

/* Where two set one field, the later one wins. */
static const Flag FLAGS[] = {
    {{"scan-interval", "", AS_DURATION(CaFlags, scan_interval)}, as_interval},
    {OTHER("frequent-loops-enabled", as_bool, frequent_loops)},
    {DURATION("new-pod-scale-up-delay", new_pod_delay)},
    {OTHER("expander", as_expanders, expanders)},
    {OTHER("balance-similar-node-groups", as_bool, balance_similar)},
    {OTHER("memory-difference-ratio", as_threshold, memory_margin)},
    {OTHER("max-allocatable-difference-ratio", as_threshold, allocatable_margin)},
    {OTHER("max-free-difference-ratio", as_threshold, free_margin)},
    {OTHER("scale-up-from-zero", as_bool, from_zero)},
    {OTHER("force-delete-unregistered-nodes", as_bool, force_deletes_overdue), .since = 32},
    {OTHER("enforce-node-group-min-size", as_bool, enforce_min_size)},
    {OTHER("salvo-scale-up", as_bool, salvo), .since = 36},
    {COUNT("max-nodes-total", max_nodes_total)},
    {COUNT("max-nodes-per-scaleup", max_nodes_per_scale_up)},
    {OTHER("cores-total", as_limit, cores_total)},
    {OTHER("memory-total", as_limit, memory_total)},
    {{"expendable-pods-priority-cutoff", "", AS_COUNT(CaFlags, expendable_cutoff),
      .least = INT32_MIN}},
    {DURATION("initial-node-group-backoff-duration", initial_backoff)},
    {DURATION("max-node-group-backoff-duration", max_backoff)},
    {DURATION("node-group-backoff-reset-timeout", backoff_reset)},
    {DURATION("max-node-provision-time", pool.provision_time), .per_pool = true},
    {OTHER("scale-down-enabled", as_bool, scale_down_enabled), .per_pool = true},
    {OTHER("scale-down-utilization-threshold", as_threshold, pool.utilization_threshold),
     .per_pool = true},
    {OTHER("scale-down-gpu-utilization-threshold", as_threshold, pool.gpu_utilization_threshold),
     .per_pool = true},
    {DURATION("scale-down-unneeded-time", pool.unneeded_time), .per_pool = true},
    {OTHER("ignore-daemonsets-utilization", as_bool, pool.ignore_daemonsets), .per_pool = true},
    {DURATION("scale-down-delay-after-add", delay_after_add)},
    {DURATION("scale-down-delay-after-delete", delay_after_delete)},
    {DURATION("scale-down-delay-after-failure", delay_after_failure)},
    {OTHER("scale-down-delay-type-local", as_bool, delays_are_local)},
    {DURATION("unremovable-node-recheck-timeout", recheck_timeout)},
    {COUNT("max-empty-bulk-delete", max_deletions), .gone = 33},
    {COUNT("max-scale-down-parallelism", max_deletions)},
    {COUNT("max-drain-parallelism", max_drains)},
    {COUNT("max-bulk-soft-taint-count", max_soft_taints)},
    {OTHER("cordon-node-before-terminating", as_bool, cordons)},
    {DURATION("node-delete-delay-after-taint", delete_delay_after_taint)},
    {DURATION("max-pod-eviction-time", max_eviction_time)},
    {COUNT("max-graceful-termination-sec", max_graceful_termination)},
    {OTHER("skip-nodes-with-system-pods", as_bool, skip_system_pods)},
    {OTHER("skip-nodes-with-local-storage", as_bool, skip_local_storage)},
    {DURATION("blocking-system-pod-distruption-timeout", system_pod_timeout), .since = 33},
    {COUNT("min-replica-count", min_replica_count)},
};

static Words flag_names(Arena *arena, bool per_pool)
{
    Words names = {0};
    for (size_t i = 0; i < LENGTH(FLAGS); i++)
        if (FLAGS[i].per_pool || !per_pool)
            LIST_ADD(arena, names, FLAGS[i].key.name);
    return names;
}

/* Names may be pasted with their dashes. The autoscaler takes `_` for `-`. */
static const Node *undashed(Arena *arena, const Node *map)
{
    Node *plain = node_new_map(arena, map ? map->origin : NOWHERE);
    for (size_t i = 0; map && i < map->count; i++) {
        Entry entry = map->entries[i];
        char *name = arena_printf(arena, "%s", entry.key + (text_after(entry.key, "--") ? 2 : 0));
        for (char *at = name; (at = strchr(at, '_'));)
            *at = '-';
        entry.key = name;
        node_put_entry(arena, plain, entry);
    }
    return plain;
}

static bool check_name(Context *ctx, const Entry *entry, Words names, bool deployed)
{
    OtherFlag other = other_flag(entry->key, node_text(entry->value));
    if (text_index(entry->key, names.items, names.count) >= 0 || other == FLAG_IDLE)
        return true;
    if (other == FLAG_UNMODELLED) {
        warn(ctx, "flag-not-modelled", entry->origin,
             "the flag %s is not simulated, so the real autoscaler may act otherwise", entry->key);
        return true;
    }
    const char *nearest = text_nearest(entry->key, names.items, names.count);
    if (nearest)
        return fail(ctx, entry->origin, "unknown autoscaler flag \"%s\"; did you mean \"%s\"?",
                    entry->key, nearest);
    if (!deployed)
        return fail(
            ctx, entry->origin,
            "unknown autoscaler flag \"%s\"; docs/cluster.md lists those that are simulated",
            entry->key);
    warn(ctx, "flag-not-modelled", entry->origin,
         "unknown autoscaler flag \"%s\" is left out of the simulation", entry->key);
    return true;
}

static bool set_flags(Context *ctx, const Node *map, int release, CaFlags *flags)
{
    for (const Flag *flag = FLAGS; flag < FLAGS + LENGTH(FLAGS); flag++) {
        const Node *value = node_get(map, flag->key.name);
        if (!value)
            continue;
        bool too_old = release < flag->since;
        if (too_old || (flag->gone && release >= flag->gone))
            return fail(ctx, value->origin,
                        "the flag %s %s in 1.%d, and the release is 1.%d; remove it, or set "
                        "cluster.release",
                        flag->key.name, too_old ? "came" : "was removed",
                        too_old ? flag->since : flag->gone, release);
        if (!(flag->read ? flag->read(ctx, map, flag->key.name, (char *)flags + flag->key.place - 1)
                         : key_read(ctx, map, &flag->key, flags)))
            return false;
    }
    return true;
}

/* `deployed` says that the map came from the autoscaler's Deployment, where a flag that resembles
 * no known one is taken for a newer release's, and only warned of. */
static bool read_map(Context *ctx, const Node *map, bool deployed, int release, CaFlags *flags)
{
    Words names = flag_names(&ctx->arena, false);
    if (map && map->kind != NODE_MAP)
        return field_check_keys(ctx, map, "cluster.autoscaler", names.items, names.count);
    map = undashed(&ctx->arena, map);
    for (size_t i = 0; i < map->count; i++)
        if (!check_name(ctx, &map->entries[i], names, deployed))
            return false;
    return set_flags(ctx, map, release, flags);
}

/* Reads "1.34" or "v1.34.5", and returns what follows; null when the text begins otherwise. */
static const char *parse_release(const char *text, CaSpec *spec)
{
    const char *minor = text_after(text + (text[0] == 'v'), "1.");
    size_t digits = minor ? strspn(minor, "0123456789") : 0;
    if (digits == 0 || digits > 3)
        return NULL;
    char *end;
    spec->release = (int)strtol(minor, &end, 10);
    long patch = *end == '.' ? strtol(end + 1, &end, 10) : 0;
    spec->patch = (int)GREATER(0, LESSER(patch, 999));
    return end;
}

const char *image_tag(Arena *arena, const Node *image)
{
    const char *reference = node_text(image) ? image->text : "";
    const char *colon = strrchr(arena_text(arena, reference, strcspn(reference, "@")), ':');
    return colon ? colon + 1 : NULL;
}

static void take_release_of_image(Context *ctx, const Node *image, CaSpec *spec)
{
    const char *tag = image_tag(&ctx->arena, image);
    if (!tag || !parse_release(tag, spec)) {
        spec->release = DEFAULT_RELEASE;
        report(ctx, SEVERITY_ASSUMPTION, RELEASE_ASSUMPTION, NOWHERE,
               "the cluster autoscaler is release 1.%d (cluster.release)", spec->release);
        return;
    }
    int nearest = GREATER(OLDEST_RELEASE, LESSER(spec->release, NEWEST_RELEASE));
    if (nearest == spec->release)
        report(ctx, SEVERITY_ASSUMPTION, RELEASE_ASSUMPTION, NOWHERE,
               "the cluster autoscaler is release 1.%d, as its image says", spec->release);
    else
        warn(ctx, "autoscaler-release", image->origin,
             "the rules of autoscaler 1.%d are not known; those of 1.%d stand in for them",
             spec->release, nearest);
    spec->release = nearest;
}

static bool read_release(Context *ctx, const Node *release, CaSpec *spec)
{
    const char *rest = release->text ? parse_release(release->text, spec) : NULL;
    if (rest && !*rest && spec->release >= OLDEST_RELEASE && spec->release <= NEWEST_RELEASE)
        return true;
    return fail(ctx, release->origin, "release is %s; give one from \"1.%d\" to \"1.%d\"",
                node_describe(&ctx->arena, release), OLDEST_RELEASE, NEWEST_RELEASE);
}

/* A flag of the Deployment's that the scenario sets, or removes with a null, is not read. */
static const Node *not_overridden(Arena *arena, const Node *deployed, const Node *stated)
{
    for (size_t i = 0; deployed && node_is(stated, NODE_MAP) && i < stated->count; i++) {
        const char *key = stated->entries[i].key;
        deployed = node_without(arena, deployed, key + strspn(key, "-"));
    }
    return deployed;
}

bool flags_read(Context *ctx, const Node *cluster, const Catalog *catalog, CaSpec *ca)
{
    AutoscalerDeployment deployment = deployment_find(&ctx->arena, catalog);
    const Node *release = node_get(cluster, "release"), *stated = node_get(cluster, "autoscaler");
    if (!release)
        take_release_of_image(ctx, deployment.image, ca);
    else if (!read_release(ctx, release, ca))
        return false;
    ca->flags = ca_default_flags(ca->release);
    const Node *deployed = not_overridden(&ctx->arena, deployment.flags, stated);
    return read_map(ctx, deployed, true, ca->release, &ca->flags) &&
           read_map(ctx, stated, false, ca->release, &ca->flags);
}

bool flags_read_for_pool(Context *ctx, const Node *map, CaPoolSpec *pool)
{
    Words names = flag_names(&ctx->arena, true);
    CaFlags flags = {.scale_down_enabled = true, .pool = pool->options};
    map = node_is(map, NODE_MAP) ? undashed(&ctx->arena, map) : map;
    if (!field_check_keys(ctx, map, "a pool's autoscaler", names.items, names.count) ||
        !set_flags(ctx, map, DEFAULT_RELEASE, &flags))
        return false;
    pool->options = flags.pool;
    pool->scale_down_disabled = !flags.scale_down_enabled;
    return true;
}
