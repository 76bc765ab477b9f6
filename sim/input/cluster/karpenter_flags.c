#include "sim/input/cluster/karpenter_flags.h"

#include "sim/base/text.h"
#include "sim/input/cluster/ec2.h"
#include "sim/input/cluster/flags.h"
#include "sim/input/document/edit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const STARTS[] = {[START_WITH_NODES] = "with-nodes", [START_EMPTY] = "empty"};
static const char *const PREFERENCE_POLICIES[] = {"Respect", "Ignore"};
static const char *const MIN_VALUES_POLICIES[] = {"Strict", "BestEffort"};

/* The real flags come first. */
enum { FLAG_COUNT = 6 };

static const Key KARPENTER_ROWS[] = {
    {"batch-idle-duration", "A batch closes this long after its last new pod.", KEY_DURATION},
    {"batch-max-duration", "A batch closes this long after it opened, at the latest.",
     KEY_DURATION},
    {"feature-gates", "Such as SpotToSpotConsolidation=true.", KEY_TEXT},
    {"preference-policy", "Whether it buys nodes for what pods only prefer.",
     AS_CHOICE(KarpenterOptions, preferences, PREFERENCE_POLICIES)},
    {"min-values-policy", "Whether minValues may be relaxed.",
     AS_CHOICE(KarpenterOptions, min_values, MIN_VALUES_POLICIES)},
    {"vm-memory-overhead-percent", "The share of an EC2 machine's memory that no pod can have.",
     AS_SHARE(KarpenterOptions, vm_memory_overhead)},
    {"release", "Whose rules apply: 1.13 or 1.14.", KEY_TEXT},
    {"start", "Whether the first pods already have nodes.",
     AS_CHOICE(KarpenterOptions, start, STARTS)},
    {"takes_over", "Whether the NodePools replace the cluster autoscaler's pools.",
     AS_BOOL(KarpenterOptions, takes_over)},
    {"set", "Overrides of the NodePools' fields, with the keys of --set.", KEY_MAP},
    {"spot_discount", "How much less spot costs, where no catalog prices it.",
     AS_SHARE(KarpenterOptions, spot_discount)},
};
const KeySet KARPENTER_KEYS = {"karpenter", KEY_ROWS(KARPENTER_ROWS)};

static const Node *controller_of(const Object *object)
{
    const Node *containers = node_at(object->root, "spec.template.spec.containers");
    for (size_t i = 0; text_equal(object->kind, "Deployment") && i < node_count(containers); i++) {
        const char *image = node_text(node_get(node_item(containers, i), "image"));
        if (image && strstr(image, "karpenter/controller"))
            return node_item(containers, i);
    }
    return NULL;
}

bool karpenter_is_deployment(const Object *object)
{
    return controller_of(object) != NULL;
}

/* Its Helm chart sets each flag through the environment, as in BATCH_MAX_DURATION. */
static const Node *deployed_flags(Arena *arena, const Node *container)
{
    const Node *variables = node_get(container, "env");
    Node *flags = node_new_map(arena, NOWHERE);
    for (size_t i = 0; i < node_count(variables); i++) {
        const char *variable = node_text(node_get(node_item(variables, i), "name"));
        const char *flag = text_as_name(arena, variable ? variable : "", '-');
        for (size_t row = 0; row < FLAG_COUNT; row++)
            if (text_equal(flag, KARPENTER_ROWS[row].name))
                node_put(arena, flags, flag, node_get(node_item(variables, i), "value"));
    }
    return flags;
}

/* The minor version in "1.13" or "v1.13.2"; or 0. */
static int minor_of(const char *text)
{
    const char *digits = text ? text_after(text + (*text == 'v'), "1.") : NULL;
    size_t length = digits ? strspn(digits, "0123456789") : 0;
    return length > 0 && length < 4 ? (int)strtol(digits, NULL, 10) : 0;
}

static bool read_release(Context *ctx, const Node *stated, const Node *image, int *release)
{
    int minor = minor_of(stated ? node_text(stated) : image_tag(&ctx->arena, image));
    *release = GREATER(KARPENTER_OLDEST_RELEASE, LESSER(minor, KARPENTER_NEWEST_RELEASE));
    if (stated)
        return minor == *release ||
               fail(ctx, stated->origin, "Karpenter's release is %s; give \"1.%d\" or \"1.%d\"",
                    node_describe(&ctx->arena, stated), KARPENTER_OLDEST_RELEASE,
                    KARPENTER_NEWEST_RELEASE);
    if (image && minor > 0 && minor != *release)
        warn(ctx, "autoscaler-release", image->origin,
             "the rules of Karpenter 1.%d are not known; those of 1.%d stand in for them", minor,
             *release);
    else
        assume(ctx, "Karpenter is release 1.%d%s", *release,
               minor > 0 ? ", as its image says" : " (cluster.karpenter.release)");
    return true;
}

static bool read_gates(Context *ctx, const Node *node, KarpenterSpec *spec)
{
    /* Those after the first change nothing without objects or faults that a run does not have. */
    static const char *const GATES[] = {
        "SpotToSpotConsolidation", "ReservedCapacity", "NodeRepair",
        "StaticCapacity",          "NodeOverlay",      "CapacityBuffer"};
    Arena *arena = &ctx->arena;
    Words gates = text_split(arena, node_text(node) ? node->text : "", ',');
    if (node && !node->text)
        return fail(ctx, node->origin, "feature-gates is %s; write it as %s=true",
                    node_describe(arena, node), GATES[0]);
    for (size_t i = 0; node && i < gates.count; i++) {
        Words parts = text_split(arena, gates.items[i], '=');
        bool on = parts.count == 2 && strcasecmp(parts.items[1], "true") == 0;
        int gate = text_index(parts.items[0], GATES, LENGTH(GATES));
        if (!*gates.items[i])
            continue;
        if (!on && (parts.count != 2 || strcasecmp(parts.items[1], "false") != 0))
            return fail(ctx, node->origin, "feature-gates holds \"%s\"; write it as %s=true",
                        gates.items[i], GATES[0]);
        if (gate == 0)
            spec->spot_to_spot = on;
        else if (gate < 0 && on)
            warn(ctx, "flag-not-modelled", node->origin, "the feature gate %s is not simulated; %s",
                 parts.items[0], text_suggest(arena, parts.items[0], GATES, 1));
    }
    return true;
}

bool karpenter_options_read(Context *ctx, const Node *flags, KarpenterOptions *options)
{
    *options =
        (KarpenterOptions){START_UNSTATED, false, EC2_DEFAULT_KUBELET.vm_memory_overhead, NAN};
    if (!keys_read(ctx, flags, &KARPENTER_KEYS, options))
        return false;
    const char *share = options->vm_memory_overhead >= 1 ? "vm-memory-overhead-percent"
                        : options->spot_discount >= 1    ? "spot_discount"
                                                         : NULL;
    return !share || fail(ctx, node_get(flags, share)->origin,
                          "%s is %s; give a share below 100%%, such as 0.075 or 60%%", share,
                          node_get(flags, share)->text);
}

bool karpenter_flags_read(Context *ctx, const Catalog *catalog, const Node *stated,
                          KarpenterSpec *spec, KarpenterOptions *options)
{
    const Node *container = NULL;
    for (size_t i = catalog->objects.count; i > 0 && !container; i--)
        container = controller_of(&catalog->objects.items[i - 1]);
    if (!keys_check(ctx, stated, &KARPENTER_KEYS))
        return false;
    const Node *flags = deployed_flags(&ctx->arena, container);
    flags = stated ? node_merged(&ctx->arena, flags, stated) : flags;

    spec->batch_idle = 1;
    spec->batch_max = 10;
    if (!karpenter_options_read(ctx, flags, options) ||
        !read_release(ctx, node_get(flags, "release"), node_get(container, "image"),
                      &spec->release) ||
        !flag_read_duration(ctx, flags, "batch-idle-duration", &spec->batch_idle) ||
        !flag_read_duration(ctx, flags, "batch-max-duration", &spec->batch_max) ||
        !read_gates(ctx, node_get(flags, "feature-gates"), spec))
        return false;

    /* A batch closes no sooner than the next second. */
    spec->batch_idle = GREATER(spec->batch_idle, 1);
    spec->batch_max = GREATER(spec->batch_max, 1);
    spec->ignores_preferences = options->preferences == PREFERENCES_IGNORED;
    if (options->min_values == MIN_VALUES_BEST_EFFORT)
        warn(ctx, "flag-not-modelled", node_get(flags, "min-values-policy")->origin,
             "min-values-policy BestEffort is not simulated, so pods may wait here that would get "
             "a node");
    return true;
}
