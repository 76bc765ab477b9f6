#include "sim/input/trace/dates.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_DATE = 80 };

static const char *const MONTHS[] = {"january",   "february", "march",    "april",
                                     "may",       "june",     "july",     "august",
                                     "september", "october",  "november", "december"};
static const char *const WEEKDAYS[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday"};

/* One of a date's three parts. */
typedef struct {
    int value;
    int digits; /* 0 for the name of a month */
    char then;  /* the character after it */
} Part;

/* Steps past a name, or its first three or more letters. Returns its number from 1, or 0. */
static int read_name(const char **cursor, const char *const *names, size_t count)
{
    size_t length = 0;
    while (isalpha((unsigned char)(*cursor)[length]))
        length++;
    for (size_t i = 0; i < count && length >= 3; i++) {
        if (strncasecmp(*cursor, names[i], length) == 0) {
            *cursor += length;
            return (int)i + 1;
        }
    }
    return 0;
}

static bool read_part(const char **cursor, Part *part)
{
    *cursor += strspn(*cursor, " ,./-");
    *part = (Part){.value = read_name(cursor, MONTHS, LENGTH(MONTHS))};
    if (part->value == 0)
        for (; isdigit((unsigned char)**cursor) && part->digits < 4; part->digits++)
            part->value = 10 * part->value + *(*cursor)++ - '0';
    part->then = **cursor;
    return (part->value > 0 || part->digits > 0) && !isdigit((unsigned char)part->then);
}

/* Settles 01/02/2021. Nobody writes the month first with dots. */
static bool is_day_first(const Part parts[3], DateOrder order, SpelledDate *date)
{
    if (parts[0].digits == 0 || parts[1].digits == 0)
        return parts[1].digits == 0;
    if (parts[0].value > 12 || parts[1].value > 12)
        date->shows = parts[0].value > 12 ? ORDER_DAY_FIRST : ORDER_MONTH_FIRST;
    else
        date->ambiguous = parts[0].value != parts[1].value && parts[0].then != '.';
    return (order == ORDER_UNKNOWN ? date->shows : order) != ORDER_MONTH_FIRST;
}

static bool arrange(const Part parts[3], DateOrder order, SpelledDate *spelled, Date *date)
{
    if (parts[0].digits == 4) {
        *date = (Date){parts[0].value, parts[1].value, parts[2].value};
        return parts[2].digits > 0;
    }
    /* Numbers between spaces, or between two different marks, are no date. */
    bool numeric = parts[0].digits > 0 && parts[1].digits > 0;
    if (numeric && (parts[0].then != parts[1].then || !strchr("/-.", parts[0].then)))
        return false;
    /* 24-01-15 may as well have its year first. */
    if (numeric && parts[0].then == '-' && parts[2].digits == 2)
        return false;
    int year = parts[2].value;
    if (parts[2].digits == 2)
        year += year < 70 ? 2000 : 1900;
    bool day_first = is_day_first(parts, order, spelled);
    *date = (Date){year, parts[day_first].value, parts[!day_first].value};
    return (parts[2].digits == 2 || parts[2].digits == 4) && parts[!day_first].digits > 0;
}

static bool read_spelled(const char *text, DateOrder order, SpelledDate *spelled)
{
    if (!read_name(&text, WEEKDAYS, LENGTH(WEEKDAYS)) && !isalnum((unsigned char)*text))
        return false;
    Part parts[3];
    Date date;
    if (!read_part(&text, &parts[0]) || !read_part(&text, &parts[1]) ||
        !read_part(&text, &parts[2]) || !arrange(parts, order, spelled, &date))
        return false;
    if (!date_is_valid(date) || (parts[0].digits == 4 && parts[0].then != parts[1].then))
        return false;

    spelled->time = (WrittenTime){0};
    if (*text && !timestamp_parse_clock(text + strspn(text, " ,:@T_"), &spelled->time))
        return false;
    spelled->time.seconds += (double)date_midnight(date);
    return true;
}

/* ISO 8601's basic form, "20210128T170000Z", and the same without its T. */
static bool respell_compact(const char *text, char respelled[LONGEST_DATE])
{
    if (strspn(text, "0123456789") < 8 ||
        (strncmp(text, "19", 2) != 0 && strncmp(text, "20", 2) != 0))
        return false;
    const char *clock = text + 8 + (text[8] == 'T' || text[8] == ' ');
    size_t digits = strspn(clock, "0123456789");
    if (!text[8])
        return snprintf(respelled, LONGEST_DATE, "%.4s-%.2s-%.2s", text, text + 4, text + 6) > 0;
    if (digits != 4 && digits != 6)
        return false;
    return snprintf(respelled, LONGEST_DATE, "%.4s-%.2s-%.2s %.2s:%.2s%s%s", text, text + 4,
                    text + 6, clock, clock + 2, digits == 6 ? ":" : "", clock + 4) < LONGEST_DATE;
}

/* What date(1) prints, with the year last: "Thu Jan 28 17:00:00 UTC 2021". */
static bool respell_year_last(const char *text, char respelled[LONGEST_DATE])
{
    const char *colon = strchr(text, ':'), *year = strrchr(text, ' ');
    if (!colon || !year || colon < text + 2 || year < colon || strlen(year) != 5)
        return false;
    const char *clock = colon - 2;
    return snprintf(respelled, LONGEST_DATE, "%.*s%s %.*s", (int)(clock - text), text, year,
                    (int)(year - clock), clock) < LONGEST_DATE;
}

bool date_read(const char *text, DateOrder order, SpelledDate *date)
{
    *date = (SpelledDate){0};
    if (timestamp_parse_written(text, &date->time) || read_spelled(text, order, date))
        return true;
    char respelled[LONGEST_DATE];
    *date = (SpelledDate){0};
    return (respell_compact(text, respelled) || respell_year_last(text, respelled)) &&
           read_spelled(respelled, order, date);
}
