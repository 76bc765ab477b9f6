#include "sim/base/format.h"

#include "models/common/units.h"

#include <math.h>
#include <string.h>

static const char *with_thousands_marked(Arena *arena, double number)
{
    const char *digits = arena_printf(arena, "%.0f", fabs(number));
    size_t count = strlen(digits);
    char *marked = arena_alloc(arena, 2 * count + 2, 1), *end = marked;
    if (number < 0)
        *end++ = '-';
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0)
            *end++ = ',';
        *end++ = digits[i];
    }
    return marked;
}

const char *format_number(Arena *arena, double number)
{
    if (isnan(number))
        return "unknown";
    if (fabs(number) >= 100 && fabs(number) < 1e15)
        return with_thousands_marked(arena, number);
    return arena_printf(arena, "%.3g", number == 0 ? 0 : number);
}

const char *format_percent(Arena *arena, double share)
{
    if (share > 0 && share < 1e-5)
        return "<0.001%";
    return arena_printf(arena, "%s%s", format_number(arena, 100 * share), isnan(share) ? "" : "%");
}

const char *format_time_span(Arena *arena, double seconds)
{
    static const struct {
        double seconds;
        char name;
    } UNITS[] = {{DAY, 'd'}, {HOUR, 'h'}, {MINUTE, 'm'}, {1, 's'}};

    if (!isfinite(seconds))
        return "unknown";
    if (seconds < 0)
        return arena_printf(arena, "-%s", format_time_span(arena, -seconds));
    if (seconds > 0 && seconds < 1)
        return arena_printf(arena, "%sms", format_number(arena, 1000 * seconds));
    for (size_t i = 0; i + 1 < LENGTH(UNITS); i++) {
        double parts = round(seconds / UNITS[i + 1].seconds);
        double per_whole = UNITS[i].seconds / UNITS[i + 1].seconds;
        if (round(seconds) < UNITS[i].seconds)
            continue;
        const char *whole = arena_printf(arena, "%.0f%c", floor(parts / per_whole), UNITS[i].name);
        double rest = fmod(parts, per_whole);
        return rest > 0 ? arena_printf(arena, "%s %.0f%c", whole, rest, UNITS[i + 1].name) : whole;
    }
    return arena_printf(arena, "%.3gs", seconds);
}

const char *format_count(Arena *arena, double count, const char *noun)
{
    return arena_printf(arena, "%s %s%s", format_number(arena, count), noun, count == 1 ? "" : "s");
}
