/* Which knobs a search gets: the ladders that it names or takes by default, cut to what the
 * workload's dialect and chart accept. */
#include "sim/study/tune/space.h"

#include "sim/base/text.h"
#include "sim/input/patch/patch.h"
#include "sim/study/tune/behavior.h"
#include "sim/study/tune/ladders.h"

typedef struct {
    Context *ctx;
    const Baseline *baseline;
    Space *space;
    LIST(Knob) beyond; /* to follow the searched knobs */
} Builder;

static Variant with_one(const Builder *builder, const Setting *setting)
{
    return (Variant){builder->baseline->inputs, .settings = setting, .setting_count = 1};
}

static bool has_knob(const Space *space, const char *key)
{
    for (size_t i = 0; i < space->knobs.count; i++)
        if (text_equal(space->knobs.items[i].axis.key, key))
            return true;
    return false;
}

/* A first `behavior` brings other rules for scaling up, so even a scale-down key can slow that. */
static bool takes_rung(const Builder *builder, const Knob *knob, Rung rung)
{
    Arena *arena = &builder->ctx->arena;
    const Baseline *baseline = builder->baseline;
    Knob alone = *knob;
    Variant variant = space_variant(arena, &(Space){{&alone, 1}}, baseline->inputs, &rung);
    Sandbox sandbox;
    bool takes = sandbox_build(&sandbox, &variant, baseline->scenario) &&
                 !(builder->space->is_cautious &&
                   behavior_slows_scale_up(baseline->scenario, sandbox.scenario));
    sandbox_free(&sandbox);
    return takes;
}

static const char *qualified(const Builder *builder, size_t workload, const char *key)
{
    const Scenario *scenario = builder->baseline->scenario;
    return scenario->workload_count > 1 ? arena_printf(&builder->ctx->arena, "%s:%s",
                                                       scenario->workloads[workload].name, key)
                                        : key;
}

/* Keeps the rungs that the workload's dialect takes, in place. False when only the home is left. */
static bool fit_knob(const Builder *builder, Knob *knob)
{
    knob->axis.key = qualified(builder, knob->group, knob->axis.key);
    Axis *companions = knob->companions.items;
    for (size_t i = 0; i < knob->companions.count; i++)
        companions[i].key = qualified(builder, knob->group, companions[i].key);
    Rung kept = 0, home = knob->home;
    for (Rung rung = 0; rung < (Rung)knob->axis.values.count; rung++) {
        if (rung == home)
            knob->home = knob->start = kept;
        else if (!takes_rung(builder, knob, rung))
            continue;
        for (size_t i = 0; i < knob->companions.count; i++)
            companions[i].values.items[kept] = companions[i].values.items[rung];
        knob->axis.values.items[kept++] = knob->axis.values.items[rung];
    }
    knob->axis.values.count = (size_t)kept;
    return kept > 1;
}

/* Leaves out the keys that could never take effect, as when the chart drops them. If that is all of
 * them they stay, so that there is an answer; the patch then says why it cannot hold it. */
static void drop_futile_knobs(const Builder *builder)
{
    Space *space = builder->space;
    const Baseline *baseline = builder->baseline;
    Checkpoint mark = context_mark(builder->ctx);
    size_t kept = 0;
    for (size_t i = 0; i < space->knobs.count; i++) {
        Knob knob = space->knobs.items[i];
        const char *obstacle = patch_obstacle(builder->ctx, baseline->inputs, knob.axis.key,
                                              knob.axis.values.items[knob.home == 0]);
        if (obstacle)
            assume(builder->ctx, "not every setting of %s is searched: %s",
                   baseline->scenario->workloads[knob.group].name, obstacle);
        else
            space->knobs.items[kept++] = knob;
    }
    if (kept > 0)
        space->knobs.count = kept;
    else
        context_rewind(builder->ctx, mark);
}

static bool add_knob(const Builder *builder, Knob knob)
{
    bool can_move = fit_knob(builder, &knob);
    if (can_move && !has_knob(builder->space, knob.axis.key))
        LIST_ADD(&builder->ctx->arena, builder->space->knobs, knob);
    return can_move;
}

/* The workload that the key names, if any, and the key without that name. */
static size_t workload_of(const Scenario *scenario, const char **key)
{
    for (size_t i = 0; i < scenario->workload_count; i++) {
        const char *rest = text_after(*key, scenario->workloads[i].name);
        if (rest && *rest == ':') {
            *key = rest + 1;
            return i;
        }
    }
    return NO_WORKLOAD;
}

static bool add_stated(const Builder *builder, const Axis *axis)
{
    Context *ctx = builder->ctx;
    const char *key = axis->key;
    size_t workload = workload_of(builder->baseline->scenario, &key);
    Knob knob = {*axis, NO_RUNG, (Rung)(LESSER(axis->values.count, MOST_RUNGS) / 2),
                 .group = workload == NO_WORKLOAD ? 0 : workload};
    if (axis->values.count > MOST_RUNGS)
        return fail(ctx, axis->origin,
                    "these are %zu values, past the limit of %d for one key; "
                    "take larger steps",
                    axis->values.count, MOST_RUNGS);
    if (has_knob(builder->space, axis->key))
        return fail(ctx, axis->origin, "%s is searched twice; name it once", axis->key);
    for (size_t i = 0; i < axis->values.count; i++) {
        Setting setting = {axis->key, axis->values.items[i]};
        Variant variant = with_one(builder, &setting);
        if (!variant_is_valid(&variant, builder->baseline->scenario))
            return variant_check(ctx, &variant, builder->baseline->scenario);
        if (variant_matches(&variant, builder->baseline->inputs))
            knob.home = knob.start = (Rung)i;
    }
    LIST_ADD(&ctx->arena, builder->space->knobs, knob);
    return true;
}

/* A key names its own ladder, the usual ones beneath it, and for `setpoint` each usual target. */
static bool names_ladder(const Builder *builder, const char *key, const Ladder *ladder)
{
    const char *rest = text_after(ladder->whole.axis.key, key);
    if (rest)
        return !*rest || (*rest == '.' && ladder->is_usual);
    if (text_equal(key, "setpoint"))
        return ladder->whole.role == KNOB_TARGET && ladder->is_usual;
    const Workload *workload = &builder->baseline->scenario->workloads[ladder->whole.group];
    for (size_t i = 0; i < workload->metric_count; i++)
        if (text_equal(text_after(key, workload->metrics[i].name), ".setpoint"))
            return text_equal(ladder->whole.axis.key, "setpoint");
    return false;
}

static bool refuse_named(const Builder *builder, const Axis *axis, const Words *known)
{
    Context *ctx = builder->ctx;
    const char *nearest = text_nearest(axis->key, known->items, known->count);
    bool is_misspelt = nearest && !text_equal(nearest, axis->key);
    Checkpoint mark = context_mark(ctx);
    Inputs inputs = *builder->baseline->inputs;
    inputs_set(ctx, &inputs, axis->key, node_integer(&ctx->arena, axis->origin, 1));
    for (size_t i = mark.diagnostics; i < ctx->diagnostics.count && !is_misspelt; i++)
        if (text_after(ctx->diagnostics.items[i].message, "unknown ") ||
            text_after(ctx->diagnostics.items[i].message, "there is no "))
            return false;
    context_rewind(ctx, mark);
    if (is_misspelt)
        return fail(ctx, axis->origin, "unknown key \"%s\"; did you mean \"%s\"?", axis->key,
                    nearest);
    return fail(ctx, axis->origin,
                "there are no usual values to try for %s; list some, as in --search %s=A,B,C",
                axis->key, axis->key);
}

static bool refuse_requests(const Builder *builder, const Axis *axis)
{
    return fail(builder->ctx, axis->origin,
                "there is no other CPU request to try: that takes a pod with a request, an "
                "autoscaler that reads its CPU, and room between its start-up CPU and its limits; "
                "list some, as in --search resources.requests.cpu=250m,500m");
}

/* Adds a ladder for `key`, which is null in the default search. Returns whether it counts
 * as found. */
static bool add_ladder(Builder *builder, const char *key, Ladder *ladder)
{
    KnobRole role = ladder->whole.role;
    bool is_right_sizing = text_equal(key, SEARCH_REQUESTS), is_found = false;
    if (is_right_sizing && role == KNOB_REQUEST)
        return add_knob(builder, ladder->whole);
    if (key && !is_right_sizing)
        return names_ladder(builder, key, ladder) && add_knob(builder, ladder->whole);
    if (!key || role != KNOB_OTHER)
        is_found = add_knob(builder, ladder->cautious) && !key;
    if (builder->space->is_cautious && fit_knob(builder, &ladder->beyond))
        LIST_ADD(&builder->ctx->arena, builder->beyond, ladder->beyond);
    return is_found;
}

/* With a null `axis`, those of the default search. */
static bool add_ladders(Builder *builder, const Axis *axis)
{
    Arena *arena = &builder->ctx->arena;
    const Scenario *scenario = builder->baseline->scenario;
    const Space *space = builder->space;
    const char *key = axis ? axis->key : "";
    size_t only = workload_of(scenario, &key);
    Words known = {0};
    LIST_ADD(arena, known, SEARCH_REQUESTS);
    bool is_found = false;
    for (size_t i = 0; i < scenario->workload_count && space->knobs.count <= MOST_KNOBS; i++) {
        const Source *source = &builder->baseline->inputs->workloads[i].source;
        if ((only != NO_WORKLOAD && i != only) || !source->dialect)
            continue;
        const char *common = axis ? dialect_common_key(arena, source, key) : NULL;
        Ladders ladders = ladders_of(builder->ctx, builder->baseline, i);
        for (size_t j = 0; j < ladders.count; j++) {
            LIST_ADD(arena, known, ladders.items[j].whole.axis.key);
            is_found |= add_ladder(builder, common, &ladders.items[j]);
        }
    }
    if (is_found || !axis || space->knobs.count > MOST_KNOBS)
        return true;
    return text_equal(key, SEARCH_REQUESTS) ? refuse_requests(builder, axis)
                                            : refuse_named(builder, axis, &known);
}

static bool check_size(Context *ctx, const Space *space)
{
    if (space->knobs.count == 0)
        return fail(ctx, NOWHERE,
                    "no workload has an autoscaler to tune; add its file, or give the values to "
                    "try with --search KEY=A,B,C");
    if (space->knobs.count > MOST_KNOBS)
        return fail(ctx, NOWHERE,
                    "these workloads have more than %d keys to search at once; tune them one by "
                    "one with --each, or name some with --search NAME:KEY",
                    MOST_KNOBS);
    for (size_t i = 0; i < space->knobs.count; i++) {
        size_t fellows = 0;
        for (size_t j = 0; j < space->knobs.count; j++)
            fellows += space->knobs.items[j].group == space->knobs.items[i].group;
        if (fellows > MOST_KNOBS_OF_A_GROUP)
            return fail(ctx, NOWHERE,
                        "one workload has %zu keys to search, past the limit of %d; name fewer "
                        "with --search",
                        fellows, MOST_KNOBS_OF_A_GROUP);
    }
    return true;
}

static bool names_only_requests(const Scenario *scenario, const Axis *named, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *key = named[i].key;
        workload_of(scenario, &key);
        if (!text_equal(key, SEARCH_REQUESTS) || named[i].values.count > 0)
            return false;
    }
    return true;
}

/* A NodePool's key belongs to no workload's ladders, so its usual values are filled in here. */
static const Axis *with_usual_values(Context *ctx, const Axis *named, size_t count)
{
    Axis *axes = arena_copy(&ctx->arena, named, count, sizeof *axes);
    for (size_t i = 0; i < count; i++)
        if (axes[i].values.count == 0 && text_ends_with(axes[i].key, "consolidateAfter"))
            axis_read(ctx, "0s,1m,5m,10m,15m,30m,1h,2h", &axes[i]);
    return axes;
}

bool space_build(Context *ctx, const Baseline *baseline, const Axis *named, size_t count,
                 Space *space)
{
    Builder builder = {ctx, baseline, space};
    named = with_usual_values(ctx, named, count);
    *space = (Space){.is_cautious = names_only_requests(baseline->scenario, named, count)};
    for (size_t i = 0; i < count; i++)
        if (named[i].values.count > 0 && !add_stated(&builder, &named[i]))
            return false;

    /* A key that is named gets its whole ladder, and not the part that `requests` would add. */
    for (int takes_requests = 0; takes_requests <= 1; takes_requests++)
        for (size_t i = 0; i < count; i++)
            if (named[i].values.count == 0 &&
                names_only_requests(baseline->scenario, &named[i], 1) == takes_requests &&
                !add_ladders(&builder, &named[i]))
                return false;
    if ((count == 0 && !add_ladders(&builder, NULL)) || !check_size(ctx, space))
        return false;
    if (space->is_cautious)
        drop_futile_knobs(&builder);
    space->searched = space->knobs.count;
    for (size_t i = 0; i < builder.beyond.count && space->knobs.count < MOST_KNOBS; i++)
        LIST_ADD(&ctx->arena, space->knobs, builder.beyond.items[i]);
    return true;
}
