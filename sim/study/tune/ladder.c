#include "sim/study/tune/ladder.h"

#include "sim/input/document/read.h"

static const Origin SEARCH = {.file = "--search"};

void ladder_add_step(LadderMaker *maker, double height, const char *text, StepScope scope)
{
    LadderStep step = {height, text, scope};
    LIST_ADD(&maker->ctx->arena, maker->steps, step);
    LadderStep *steps = maker->steps.items;
    for (size_t i = maker->steps.count - 1; i > 0 && steps[i - 1].height > height; i--) {
        steps[i] = steps[i - 1];
        steps[i - 1] = step;
    }
}

void ladder_mark_steps(LadderMaker *maker, double least, double most, StepScope scope)
{
    for (LadderStep *step = maker->steps.items; step < maker->steps.items + maker->steps.count;
         step++)
        if (step->height >= least && step->height <= most)
            step->scope = scope;
}

void ladder_add_value(LadderMaker *maker, Axis *axis, const char *text)
{
    const Node *value = text ? document_read_value(maker->ctx, text, SEARCH) : NULL;
    LIST_ADD(&maker->ctx->arena, axis->values, value);
}

static void add_rung(LadderMaker *maker, Knob *knob, const char *text)
{
    if (!text)
        knob->home = knob->start = (Rung)knob->axis.values.count;
    ladder_add_value(maker, &knob->axis, text);
}

Ladder *ladder_finish(LadderMaker *maker, const char *key, double home, Order order, KnobRole role)
{
    Knob empty = {.axis = {key, SEARCH}, .group = maker->index, .order = order, .role = role};
    Ladder ladder = {empty, empty, empty, .is_usual = true};
    ladder_add_step(maker, home, NULL, STEP_CAUTIOUS);
    add_rung(maker, &ladder.beyond, NULL);
    const LadderStep *steps = maker->steps.items;
    for (size_t i = 0; i < maker->steps.count; i++) {
        add_rung(maker, &ladder.whole, steps[i].text);
        if (steps[i].scope == STEP_CAUTIOUS)
            add_rung(maker, &ladder.cautious, steps[i].text);
        if (steps[i].scope == STEP_BEYOND && steps[i].height > home)
            add_rung(maker, &ladder.beyond, steps[i].text);
    }
    for (size_t i = maker->steps.count; i-- > 0;)
        if (steps[i].scope == STEP_BEYOND && steps[i].height < home)
            add_rung(maker, &ladder.beyond, steps[i].text);
    maker->steps.count = 0;
    LIST_ADD(&maker->ctx->arena, maker->ladders, ladder);
    return &maker->ladders.items[maker->ladders.count - 1];
}

void ladder_add_listed(LadderMaker *maker, const double *values, size_t count, double home)
{
    for (size_t i = 0; i < count; i++)
        if (!ladder_is_same(values[i], home))
            ladder_add_step(maker, values[i], arena_printf(&maker->ctx->arena, "%g", values[i]),
                            STEP_NAMED);
}

double ladder_shortest_time(const LadderMaker *maker)
{
    const Trace *trace = maker->baseline->scenario->trace;
    return trace->rows > 1 ? (double)trace->step : INFINITY;
}
