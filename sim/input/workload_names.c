#include "sim/input/workload_names.h"

#include "sim/base/text.h"

#include <string.h>

enum { MOST_CHOICES_SHOWN = 4 };

const char *workload_full_name(Arena *arena, const char *namespace, const char *name)
{
    return namespace ? arena_printf(arena, "%s/%s", namespace, name) : name;
}

/* Counts one more use of `name`, and gives the number of uses. */
static size_t count_use(Arena *arena, Index *uses, const char *name)
{
    size_t *count = index_find_or_add(arena, uses, name, sizeof *count);
    return ++*count;
}

/* `wanted`, or else the first of WANTED-2, WANTED-3... that is not yet taken. */
static const char *unique_name(Arena *arena, Index *taken, const char *wanted)
{
    for (size_t number; (number = count_use(arena, taken, wanted)) > 1;) {
        const char *name = arena_printf(arena, "%s-%zu", wanted, number);
        if (!index_find(taken, name)) {
            count_use(arena, taken, name);
            return name;
        }
    }
    return wanted;
}

void workloads_tell_apart(Context *ctx, WorkloadInput *workloads, size_t count)
{
    Arena *arena = &ctx->arena;
    Index uses = {0}, taken = {0};
    for (size_t i = 0; i < count; i++) {
        const WorkloadInput *workload = &workloads[i];
        count_use(arena, &uses, workload->name);
        if (workload->namespace)
            count_use(arena, &uses, workload_full_name(arena, workload->namespace, workload->name));
    }
    for (size_t i = 0; i < count; i++) {
        WorkloadInput *workload = &workloads[i];
        const char *full = workload_full_name(arena, workload->namespace, workload->name);
        const size_t *anywhere = index_find(&uses, workload->name), *here = index_find(&uses, full);
        const char *wanted = *anywhere > *here ? full : workload->name;
        workload->name = unique_name(arena, &taken, wanted);
        if (workload->name != wanted)
            assume(ctx, "another autoscaler also names %s; it is simulated apart, as %s", wanted,
                   workload->name);
    }
}

/* Besides its own name, a workload is listed with its namespace added or left off. Where that could
 * mean several, the position is past the last. */
Index workloads_index(Arena *arena, const WorkloadInput *workloads, size_t count)
{
    Index index = {0};
    size_t *positions = ARENA_ARRAY(arena, size_t, count + 1);
    for (size_t i = 0; i <= count; i++)
        positions[i] = i;
    for (size_t i = 0; i < count; i++) {
        const WorkloadInput *workload = &workloads[i];
        const char *slash = strchr(workload->name, '/');
        const char *other =
            slash ? slash + 1 : workload_full_name(arena, workload->namespace, workload->name);
        index_put(arena, &index, other, &positions[index_find(&index, other) ? count : i]);
    }
    for (size_t i = 0; i < count; i++)
        index_put(arena, &index, workloads[i].name, &positions[i]);
    return index;
}

const char *workloads_few_of(Arena *arena, Words choices)
{
    if (choices.count <= MOST_CHOICES_SHOWN)
        return text_join(arena, choices.items, choices.count, " or ");
    return arena_printf(arena, "%s or one of %zu more",
                        text_join(arena, choices.items, MOST_CHOICES_SHOWN - 1, ", "),
                        choices.count - (MOST_CHOICES_SHOWN - 1));
}

bool workloads_refuse_name(Context *ctx, Origin origin, const char *name, Words choices)
{
    return fail(ctx, origin, "the name %s fits %zu objects; write %s", name, choices.count,
                workloads_few_of(&ctx->arena, choices));
}

bool workload_is_named(const WorkloadInput *workload, const char *name)
{
    const char *own = strchr(workload->name, '/'), *slash = strchr(name, '/');
    if (own || !slash)
        return text_equal(name, workload->name) || (own && text_equal(name, own + 1));
    const char *rest = workload->namespace ? text_after(name, workload->namespace) : slash;
    return rest == slash && text_equal(slash + 1, workload->name);
}

bool inputs_find_workload(Context *ctx, const Inputs *inputs, const char *name, Origin origin,
                          size_t *index)
{
    const size_t *hint = index_find(&inputs->positions, name);
    *index = hint ? *hint : 0;
    if (hint && *index < inputs->workload_count &&
        workload_is_named(&inputs->workloads[*index], name))
        return true;

    Words fitting = {0}, names = {0};
    for (size_t i = 0; i < inputs->workload_count; i++) {
        const WorkloadInput *workload = &inputs->workloads[i];
        if (!workload_is_named(workload, name))
            continue;
        *index = i;
        if (text_equal(workload->name, name))
            return true;
        LIST_ADD(&ctx->arena, fitting, workload->name);
    }
    if (fitting.count > 0)
        return fitting.count == 1 || workloads_refuse_name(ctx, origin, name, fitting);
    for (size_t i = 0; i < inputs->workload_count; i++)
        LIST_ADD(&ctx->arena, names, inputs->workloads[i].name);
    return fail(ctx, origin, "there is no workload \"%s\"; %s", name,
                text_suggest(&ctx->arena, name, names.items, names.count));
}

bool inputs_settle_name(Context *ctx, const Inputs *inputs, const char **name, Origin origin)
{
    size_t index = 0;
    if (*name && !inputs_find_workload(ctx, inputs, *name, origin, &index))
        return false;
    *name = *name ? inputs->workloads[index].name : NULL;
    return true;
}
