#include "sim/study/tune/space.h"

#include "sim/base/text.h"
#include "sim/scenario/autoscaler.h"

#include <math.h>
#include <stdlib.h>

typedef LIST(Setting) Settings;

static void put_setting(Arena *arena, Settings *settings, Setting setting)
{
    for (size_t i = 0; i < settings->count; i++) {
        if (text_equal(settings->items[i].key, setting.key)) {
            settings->items[i] = setting;
            return;
        }
    }
    LIST_ADD(arena, *settings, setting);
}

/* A key that is set in its own right is not overruled by a companion. */
static void put_companions(Arena *arena, Settings *settings, const Knob *knob, Rung rung)
{
    for (const Axis *axis = knob->companions.items;
         axis < knob->companions.items + knob->companions.count; axis++) {
        bool is_set = false;
        for (size_t i = 0; i < settings->count; i++)
            is_set |= text_equal(settings->items[i].key, axis->key);
        if (!is_set && axis->values.items[rung])
            LIST_ADD(arena, *settings, (Setting){axis->key, axis->values.items[rung]});
    }
}

bool space_group(const Space *space, size_t knob, KnobGroup *group)
{
    const Knob *knobs = space->knobs.items;
    for (size_t i = 0; i < knob; i++)
        if (knobs[i].group == knobs[knob].group)
            return false;
    group->count = 0;
    for (size_t i = knob; i < space->searched; i++)
        if (knobs[i].group == knobs[knob].group)
            group->knobs[group->count++] = i;
    return true;
}

void space_start(const Space *space, Rung *point)
{
    for (size_t i = 0; i < MOST_KNOBS; i++)
        point[i] = i < space->knobs.count ? space->knobs.items[i].start : (Rung)0;
}

bool space_allows(const Space *space, const Rung *point)
{
    const Knob *knobs = space->knobs.items;
    for (size_t i = 0; i < space->searched && space->is_cautious; i++) {
        size_t changes = 0;
        for (size_t j = i; j < space->searched && point[i] != knobs[i].home; j++)
            changes += knobs[j].group == knobs[i].group && point[j] != knobs[j].home;
        if (changes > MOST_CHANGES)
            return false;
    }
    return true;
}

bool space_keeps_headroom(const Space *space, const Rung *point, const Scenario *baseline,
                          const Scenario *scenario)
{
    const Knob *knobs = space->knobs.items;
    for (size_t i = space->searched; i < space->knobs.count; i++)
        if (knobs[i].role == KNOB_TARGET && point[i] != knobs[i].home)
            return true;
    for (size_t i = 0; i < space->knobs.count && space->is_cautious; i++) {
        if (knobs[i].role != KNOB_REQUEST || point[i] == knobs[i].home)
            continue;
        const Workload *old = &baseline->workloads[knobs[i].group];
        double least = fmin(autoscaler_headroom(old, &baseline->flags),
                            old->overload_at * 100 / CAUTIOUS_PERCENT - 1);
        if (autoscaler_headroom(&scenario->workloads[knobs[i].group], &scenario->flags) <
            least - 1e-6)
            return false;
    }
    return true;
}

bool space_is_searched(const Space *space, const Rung *point)
{
    for (size_t i = space->searched; i < space->knobs.count; i++)
        if (point[i] != space->knobs.items[i].home)
            return false;
    return true;
}

Variant space_variant(Arena *arena, const Space *space, const Inputs *inputs, const Rung *point)
{
    const Knob *knobs = space->knobs.items;
    Settings settings = {0};
    for (size_t i = 0; i < space->knobs.count; i++)
        if (point[i] != knobs[i].home)
            put_setting(arena, &settings,
                        (Setting){knobs[i].axis.key, knobs[i].axis.values.items[point[i]]});
    for (size_t i = 0; i < space->knobs.count; i++)
        put_companions(arena, &settings, &knobs[i], point[i]);
    return (Variant){inputs, .settings = settings.items, .setting_count = settings.count};
}

/* A scale-down rule is harder to review than a number that the HPA has already, and a new request
 * replaces every pod and wants a load test. What the user has named is all alike. */
static double weight_of(const Space *space, const Knob *knob)
{
    if (!space->is_cautious)
        return 1;
    return knob->role == KNOB_REQUEST ? 3 : knob->role == KNOB_OTHER ? 2 : 1;
}

double space_change(const Space *space, const Rung *point)
{
    double change = 0;
    for (size_t i = 0; i < space->knobs.count; i++) {
        const Knob *knob = &space->knobs.items[i];
        double distance = abs(point[i] - knob->start) / (double)knob->axis.values.count;
        change += point[i] == knob->home
                      ? 0
                      : weight_of(space, knob) + distance / (double)space->knobs.count;
    }
    return change;
}
