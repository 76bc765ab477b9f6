#include "sim/base/quantity.h"

#include "sim/base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 Wide;

/* ±digits × 10^exponent × 2^shift, and a little more when `inexact`. */
typedef struct {
    bool negative, inexact;
    uint64_t digits;
    long exponent;
    int shift;
} Decimal;

static const struct {
    const char *name;
    int exponent, shift;
} SUFFIXES[] = {
    {"Ei", 0, 60}, {"Pi", 0, 50}, {"Ti", 0, 40}, {"Gi", 0, 30}, {"Mi", 0, 20}, {"Ki", 0, 10},
    {"E", 18, 0},  {"P", 15, 0},  {"T", 12, 0},  {"G", 9, 0},   {"M", 6, 0},   {"k", 3, 0},
    {"", 0, 0},    {"m", -3, 0},  {"u", -6, 0},  {"n", -9, 0},
};

/* Returns where the digits end, or null when there are none. */
static const char *read_digits(const char *text, Decimal *decimal)
{
    bool seen_point = false, seen_digit = false;
    for (; isdigit((unsigned char)*text) || (*text == '.' && !seen_point); text++) {
        if (*text == '.') {
            seen_point = true;
            continue;
        }
        seen_digit = true;
        if (decimal->digits < UINT64_MAX / 10 - 1) {
            decimal->digits = decimal->digits * 10 + (uint64_t)(*text - '0');
            decimal->exponent -= seen_point;
        } else {
            decimal->inexact |= *text != '0';
            decimal->exponent += !seen_point;
        }
    }
    return seen_digit ? text : NULL;
}

static bool read_suffix(const char *text, Decimal *decimal)
{
    for (size_t i = 0; i < LENGTH(SUFFIXES); i++) {
        if (text_equal(text, SUFFIXES[i].name)) {
            decimal->exponent += SUFFIXES[i].exponent;
            decimal->shift = SUFFIXES[i].shift;
            return true;
        }
    }
    if ((*text != 'e' && *text != 'E') || isspace((unsigned char)text[1]))
        return false;
    char *end;
    long exponent = strtol(text + 1, &end, 10);
    if (end == text + 1 || *end || exponent < INT32_MIN || exponent > INT32_MAX)
        return false;
    decimal->exponent += exponent;
    return true;
}

static bool read_decimal(const char *text, Decimal *decimal)
{
    *decimal = (Decimal){.negative = *text == '-'};
    text = read_digits(text + (*text == '-' || *text == '+'), decimal);
    return text && read_suffix(text, decimal);
}

bool quantity_parse(const char *text, Milli *quantity)
{
    Decimal decimal;
    if (!read_decimal(text, &decimal))
        return false;

    Wide value = (Wide)decimal.digits << decimal.shift;
    long exponent = decimal.exponent + 3;
    for (; exponent > 0 && value && value <= INT64_MAX; exponent--)
        value *= 10;
    for (; exponent < 0 && value; exponent++) {
        decimal.inexact |= value % 10 != 0;
        value /= 10;
    }
    value += decimal.inexact;

    Milli magnitude = value > INT64_MAX ? INT64_MAX : (Milli)value;
    *quantity = decimal.negative ? -magnitude : magnitude;
    return true;
}

bool quantity_parse_exact(const char *text, double *units)
{
    Decimal decimal;
    if (!read_decimal(text, &decimal))
        return false;
    double value = ldexp((double)decimal.digits, decimal.shift);
    double scale = pow(10, (double)labs(decimal.exponent));
    value = decimal.exponent < 0 ? value / scale : value * scale;
    *units = decimal.negative ? -value : value;
    return isfinite(value);
}

const char *quantity_format(Arena *arena, Milli quantity)
{
    if (quantity % 1000 != 0)
        return arena_printf(arena, "%" PRId64 "m", quantity);
    int64_t units = quantity / 1000;
    /* Not Ki: a count such as 1024 is more likely meant as a number. */
    for (size_t i = 0; SUFFIXES[i].shift >= 20 && units % 1000000 != 0; i++) {
        int64_t multiple = INT64_C(1) << SUFFIXES[i].shift;
        if (units % multiple == 0)
            return arena_printf(arena, "%" PRId64 "%s", units / multiple, SUFFIXES[i].name);
    }
    return arena_printf(arena, "%" PRId64, units);
}

/* Returns what follows the number, or null. strtod() alone would take "inf" and hexadecimal. */
static const char *read_number(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    bool is_decimal = end > text && strspn(text, "0123456789+-.eE") >= (size_t)(end - text);
    return is_decimal && isfinite(*number) ? end : NULL;
}

bool number_parse(const char *text, double *number)
{
    return text_equal(read_number(text, number), "");
}

bool share_parse(const char *text, double *share)
{
    const char *rest = read_number(text, share);
    if (!text_equal(rest, "%") && !text_equal(rest, " %"))
        return text_equal(rest, "");
    *share /= 100;
    return true;
}
