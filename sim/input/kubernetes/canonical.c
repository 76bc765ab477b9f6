#include "sim/input/kubernetes/canonical.h"

#include "sim/base/quantity.h"
#include "sim/base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FINEST_EXPONENT = -9, EXACT_DIGITS = 15 };

static const char *const DECIMAL_SUFFIXES[] = {"n", "u", "m", "", "k", "M", "G", "T", "P", "E"};
static const char *const BINARY_SUFFIXES[] = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};

static const char *spell_binary(Arena *arena, int64_t units)
{
    size_t power = 0;
    for (; units % 1024 == 0; power++)
        units /= 1024;
    return arena_printf(arena, "%" PRId64 "%s", units, BINARY_SUFFIXES[power]);
}

/* Whole digits and an exponent that is a multiple of three, rounded up to a billionth. */
static const char *spell_decimal(Arena *arena, double units, bool with_exponent)
{
    char text[32];
    snprintf(text, sizeof text, "%.*e", EXACT_DIGITS - 1, fabs(units));
    text[1] = text[0]; /* over the point */
    char *end = NULL;
    int64_t digits = strtoll(text + 1, &end, 10);
    long exponent = strtol(end + 1, NULL, 10) - (EXACT_DIGITS - 1);

    for (; exponent < FINEST_EXPONENT; exponent++)
        digits = (digits + 9) / 10;
    for (; digits % 10 == 0; exponent++)
        digits /= 10;
    for (; exponent % 3 != 0; exponent--)
        digits *= 10;
    digits = units < 0 ? -digits : digits;

    size_t suffix = (size_t)(exponent - FINEST_EXPONENT) / 3;
    if ((with_exponent && exponent) || suffix >= LENGTH(DECIMAL_SUFFIXES))
        return arena_printf(arena, "%" PRId64 "e%ld", digits, exponent);
    return arena_printf(arena, "%" PRId64 "%s", digits, DECIMAL_SUFFIXES[suffix]);
}

const char *canonical_quantity(Arena *arena, const Node *node)
{
    if (!node_text(node) || node->kind == NODE_BOOL)
        return NULL;
    const char *text = text_trimmed(arena, node->text, strlen(node->text));
    double units = node->number;
    if (node->kind == NODE_STRING ? !quantity_parse_exact(text, &units) : !isfinite(units))
        return NULL;
    if (units == 0)
        return "0";
    if (text_ends_with(text, "i") && units == floor(units) && fabs(units) < 0x1p63)
        return spell_binary(arena, (int64_t)units);

    /* A double would round these. */
    size_t digits = strspn(text, "0123456789");
    if (digits > EXACT_DIGITS && !text[digits])
        return text;
    const char *letter = strpbrk(text, "eE");
    return spell_decimal(arena, units, letter && letter[1] && letter[1] != 'i');
}

double canonical_approximate(const char *stored)
{
    char *suffix = NULL;
    double digits = (double)strtoll(stored, &suffix, 10), exact = 0;
    int position = text_index(suffix, DECIMAL_SUFFIXES, LENGTH(DECIMAL_SUFFIXES));
    long exponent = position >= 0    ? FINEST_EXPONENT + 3 * position
                    : *suffix == 'e' ? strtol(suffix + 1, NULL, 10)
                                     : 0;
    if (exponent < 0)
        return digits * (1 / pow(10, (double)-exponent));
    return quantity_parse_exact(stored, &exact) ? exact : digits;
}
