#include "sim/base/duration.h"

#include "sim/base/quantity.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_DURATION (100.0 * 365 * DAY)

static const struct {
    const char *name;
    double seconds;
} UNITS[] = {
    {"w", 7 * DAY}, {"d", DAY},   {"h", HOUR},  {"m", MINUTE},   {"s", 1},
    {"ms", 1e-3},   {"us", 1e-6}, {"ns", 1e-9}, {"min", MINUTE},
};

/* Adds one number and its unit to `total`. Returns what follows, or null. */
static const char *read_term(const char *text, double *total)
{
    char *unit;
    double amount = strtod(text, &unit);
    if (unit == text || unit != text + strspn(text, "0123456789."))
        return NULL;
    unit += *unit == ' ';
    size_t length = strcspn(unit, "0123456789. ");
    for (size_t i = 0; i < LENGTH(UNITS); i++) {
        if (strlen(UNITS[i].name) == length && strncmp(unit, UNITS[i].name, length) == 0) {
            *total += amount * UNITS[i].seconds;
            return unit + length + (unit[length] == ' ');
        }
    }
    return NULL;
}

bool duration_parse_exact(const char *text, double *seconds)
{
    if (!number_parse(text, seconds)) {
        *seconds = 0;
        do
            text = read_term(text, seconds);
        while (text && *text);
    }
    return text && *seconds >= 0 && *seconds <= LONGEST_DURATION;
}

bool duration_parse(const char *text, Seconds *seconds)
{
    double exact;
    if (!duration_parse_exact(text, &exact) || fabs(exact - round(exact)) > 1e-6)
        return false;
    *seconds = llround(exact);
    return true;
}

const char *duration_format(Arena *arena, Seconds seconds)
{
    const char *text = seconds < 0 ? "-" : seconds == 0 ? "0s" : "";
    Seconds left = llabs(seconds);
    for (size_t i = 1; left > 0; i++) {
        Seconds unit = (Seconds)UNITS[i].seconds;
        if (left >= unit)
            text = arena_printf(arena, "%s%" PRId64 "%s", text, left / unit, UNITS[i].name);
        left %= unit;
    }
    return text;
}
