#include "sim/study/values.h"

#include "sim/base/duration.h"
#include "sim/base/format.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/document/read.h"
#include "sim/input/document/scalar.h"
#include "sim/input/document/write.h"

#include <math.h>
#include <string.h>

enum { FIRST, LAST, STEP, PART_COUNT };

typedef struct {
    double parts[PART_COUNT];
    enum { IN_ONE_UNIT, IN_SECONDS, IN_MILLI } scale;
    const char *unit; /* for IN_ONE_UNIT: "%", "m", "" */
} Range;

static const char DIGITS[] = "0123456789.";

/* Where all parts share a unit, it need not be understood: "5m" may be minutes or millicores. */
static bool read_in_one_unit(Arena *arena, const char *const *texts, Range *range)
{
    *range = (Range){.parts[STEP] = 1, .unit = texts[LAST] + strspn(texts[LAST], DIGITS)};
    if (strpbrk(range->unit, DIGITS))
        return false;
    for (int i = 0; i < PART_COUNT && texts[i]; i++) {
        size_t length = strspn(texts[i], DIGITS);
        if (!number_parse(arena_text(arena, texts[i], length), &range->parts[i]) ||
            !(text_equal(texts[i] + length, range->unit) || text_equal(texts[i], "0")))
            return false;
    }
    return true;
}

static bool read_in_mixed_units(const char *const *texts, Range *range)
{
    int64_t parts[PART_COUNT] = {0};
    bool are_durations = texts[STEP] != NULL, are_quantities = are_durations;
    for (int i = 0; i < PART_COUNT && are_durations; i++)
        are_durations = strpbrk(texts[i], "dhms") || text_equal(texts[i], "0")
                            ? duration_parse(texts[i], &parts[i])
                            : false;
    for (int i = 0; i < PART_COUNT && !are_durations && are_quantities; i++)
        are_quantities = quantity_parse(texts[i], &parts[i]) && fabs((double)parts[i]) < 1e18;
    *range = (Range){.parts = {(double)parts[FIRST], (double)parts[LAST], (double)parts[STEP]},
                     .scale = are_durations ? IN_SECONDS : IN_MILLI};
    return are_durations || are_quantities;
}

static const char *spell(Arena *arena, const Range *range, double value)
{
    if (range->scale == IN_ONE_UNIT)
        return arena_printf(arena, "%.12g%s", value, range->unit);
    return range->scale == IN_SECONDS ? duration_format(arena, (Seconds)value)
                                      : quantity_format(arena, (Milli)value);
}

static bool add_range(Context *ctx, const char *text, Axis *axis)
{
    Arena *arena = &ctx->arena;
    const char *dots = strstr(text, ".."), *colon = strchr(dots, ':');
    const char *texts[PART_COUNT] = {
        text_trimmed(arena, text, (size_t)(dots - text)),
        text_trimmed(arena, dots + 2, strcspn(dots + 2, ":")),
        colon ? text_trimmed(arena, colon + 1, strlen(colon + 1)) : NULL,
    };
    Range range;
    if (!read_in_one_unit(arena, texts, &range) && !read_in_mixed_units(texts, &range))
        return fail(ctx, axis->origin,
                    "\"%s\" is no range; write FIRST..LAST:STEP in one kind of unit, as in "
                    "40%%..80%%:5%% or 30s..5m:30s",
                    text);

    double length = range.parts[LAST] - range.parts[FIRST], step = range.parts[STEP];
    if (step <= 0 || length < 0)
        return fail(
            ctx, axis->origin,
            "the range %s leads nowhere; put the lower end first, and make the step above 0", text);
    if (length > 0 && step > length)
        return fail(ctx, axis->origin,
                    "the range %s is shorter than its step; give a smaller one after a colon",
                    text);
    double count = floor(length / step + 1e-9) + 1;
    if (count + (double)axis->values.count > MOST_VARIANTS)
        return fail(ctx, axis->origin, "this makes %s, past the limit of %s; take larger steps",
                    format_count(arena, count + (double)axis->values.count, "variant"),
                    format_number(arena, MOST_VARIANTS));
    for (size_t i = 0; i < (size_t)count; i++) {
        const char *value = spell(arena, &range, range.parts[FIRST] + (double)i * step);
        LIST_ADD(arena, axis->values, scalar_plain(arena, axis->origin, value));
    }
    return true;
}

/* Up to the first comma outside brackets and quotes. */
static size_t item_length(const char *text)
{
    size_t length = 0;
    char quote = 0;
    for (int depth = 0; text[length] && (text[length] != ',' || depth > 0 || quote); length++) {
        char letter = text[length];
        if (quote)
            quote = letter == quote ? 0 : quote;
        else if (letter == '"' || letter == '\'')
            quote = letter;
        else
            depth += (letter == '[' || letter == '{') - (letter == ']' || letter == '}');
    }
    return length;
}

static bool add_item(Context *ctx, const char *item, Axis *axis)
{
    if (!*item)
        return fail(ctx, axis->origin,
                    "a value is empty; write KEY=A,B,C, with null to leave the key out");
    if (*item >= '0' && *item <= '9' && strstr(item, ".."))
        return add_range(ctx, item, axis);
    const Node *value = document_read_value(ctx, item, axis->origin);
    if (value)
        LIST_ADD(&ctx->arena, axis->values, value);
    return value != NULL;
}

bool axis_read(Context *ctx, const char *text, Axis *axis)
{
    for (;;) {
        size_t length = item_length(text);
        if (!add_item(ctx, text_trimmed(&ctx->arena, text, length), axis))
            return false;
        if (!text[length])
            return true;
        text += length + 1;
    }
}

const char *value_text(Arena *arena, const Node *value)
{
    return node_text(value) ? value->text : node_to_flow(arena, value);
}
