#include "sim/base/timestamp.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* The calendar repeats every 400 years. Counting from March puts the leap day last. */
enum { DAYS_PER_ERA = 146097, DAYS_FROM_MARCH_0000_TO_1970 = 719468 };

static int64_t floor_divide(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

bool date_is_valid(Date date)
{
    static const int LENGTHS[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (date.year < 0 || date.year > 9999 || date.month < 1 || date.month > 12 || date.day < 1)
        return false;
    if (date.month == 2 && date.day == 29)
        return date.year % 4 == 0 && (date.year % 100 != 0 || date.year % 400 == 0);
    return date.day <= LENGTHS[date.month - 1];
}

Seconds date_midnight(Date date)
{
    /* One era is added, so that the divisions see nothing negative. */
    unsigned year = (unsigned)(date.year + 400 - (date.month <= 2));
    unsigned month = (unsigned)(date.month + (date.month <= 2 ? 9 : -3));
    int64_t days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5;
    return (days + date.day - 1 - DAYS_PER_ERA - DAYS_FROM_MARCH_0000_TO_1970) * DAY;
}

Date date_at(Seconds unix_time)
{
    int64_t days = floor_divide(unix_time, DAY) + DAYS_FROM_MARCH_0000_TO_1970;
    int64_t era = floor_divide(days, DAYS_PER_ERA);
    int day = (int)(days - era * DAYS_PER_ERA);
    int year = (day - day / 1460 + day / 36524 - day / (DAYS_PER_ERA - 1)) / 365;
    day -= 365 * year + year / 4 - year / 100;
    int month = (5 * day + 2) / 153;
    return (Date){(int)(era * 400) + year + (month >= 10), month + (month < 10 ? 3 : -9),
                  day - (153 * month + 2) / 5 + 1};
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Two digits as a number, or -1. */
static int read_pair(const char *text)
{
    return is_digit(text[0]) && is_digit(text[1]) ? 10 * (text[0] - '0') + text[1] - '0' : -1;
}

/* Returns what follows the fraction of a second, if there is one. */
static const char *read_fraction(const char *text, double *seconds)
{
    if ((*text != '.' && *text != ',') || !is_digit(text[1]))
        return text;
    double digits = 0, scale = 1;
    for (text++; is_digit(*text); text++) {
        if (scale < 1e9) {
            digits = 10 * digits + (*text - '0');
            scale *= 10;
        }
    }
    *seconds += digits / scale;
    return text;
}

static bool read_offset(const char *text, WrittenTime *time)
{
    int hours = read_pair(text + 1), minutes = 0;
    if (hours < 0 || hours > 23)
        return false;
    const char *rest = text + 3;
    if (*rest == ':' || is_digit(*rest)) {
        rest += *rest == ':';
        minutes = read_pair(rest);
        if (minutes < 0 || minutes > 59)
            return false;
        rest += 2;
    }
    time->seconds -= (*text == '-' ? -1 : 1) * (hours * HOUR + minutes * MINUTE);
    /* Go and JavaScript name the zone after its offset: "+0100 CET". */
    return !*rest || (rest[0] == ' ' && (isupper((unsigned char)rest[1]) || rest[1] == '('));
}

static bool read_zone(const char *text, WrittenTime *time)
{
    time->zoned = *text != '\0';
    if (!*text || ((*text == 'Z' || *text == 'z') && !text[1]))
        return true;
    text += *text == ' ';
    if (*text != '+' && *text != '-') {
        if (strncasecmp(text, "UTC", 3) != 0 && strncasecmp(text, "GMT", 3) != 0)
            return false;
        text += 3;
    }
    return !*text || ((*text == '+' || *text == '-') && read_offset(text, time));
}

/* Returns what follows any "AM" or "PM", or null when the hour cannot have one. */
static const char *read_half_day(const char *text, int *hour)
{
    static const char NARROW_SPACE[] = "\u202F";
    const char *word = text + (*text == ' ');
    if (*text == NARROW_SPACE[0] && strncmp(text, NARROW_SPACE, strlen(NARROW_SPACE)) == 0)
        word += strlen(NARROW_SPACE);
    bool morning = *word == 'A' || *word == 'a', afternoon = *word == 'P' || *word == 'p';
    if (!(morning || afternoon) || (word[1] != 'M' && word[1] != 'm'))
        return text;
    if (*hour < 1 || *hour > 12)
        return NULL;
    *hour = *hour % 12 + (afternoon ? 12 : 0);
    return word + 2;
}

bool timestamp_parse_clock(const char *text, WrittenTime *time)
{
    if (!is_digit(*text))
        return false;
    int hour = *text++ - '0';
    if (is_digit(*text))
        hour = 10 * hour + *text++ - '0';
    int minute = *text == ':' ? read_pair(text + 1) : -1;
    if (minute < 0 || minute > 59)
        return false;
    text += 3;

    double seconds = 0;
    if (*text == ':') {
        seconds = read_pair(text + 1);
        if (seconds < 0 || seconds > 60)
            return false;
        text = read_fraction(text + 3, &seconds);
    }
    text = read_half_day(text, &hour);
    time->seconds = hour * HOUR + minute * MINUTE + seconds;
    return text && (hour < 24 || time->seconds == DAY) && read_zone(text, time);
}

bool timestamp_parse_written(const char *text, WrittenTime *time)
{
    int century = read_pair(text), year = century < 0 ? -1 : read_pair(text + 2);
    int month = year < 0 || text[4] != '-' ? -1 : read_pair(text + 5);
    int day = month < 0 || text[7] != '-' ? -1 : read_pair(text + 8);
    Date date = {100 * century + year, month, day};
    if (day < 0 || !date_is_valid(date))
        return false;

    *time = (WrittenTime){0};
    bool joined = text[10] == 'T' || text[10] == 't' || text[10] == ' ';
    if (text[10] && !(joined && timestamp_parse_clock(text + 11, time)))
        return false;
    time->seconds += (double)date_midnight(date);
    return true;
}

bool timestamp_parse(const char *text, double *unix_time)
{
    WrittenTime time;
    if (!timestamp_parse_written(text, &time))
        return false;
    *unix_time = time.seconds;
    return true;
}

static void write_pair(char *text, int number)
{
    text[0] = (char)('0' + number / 10);
    text[1] = (char)('0' + number % 10);
}

void timestamp_format(Seconds unix_time, char text[TIMESTAMP_SIZE])
{
    Date date = date_at(unix_time);
    int second = (int)(unix_time - floor_divide(unix_time, DAY) * DAY);
    int year = GREATER(0, LESSER(date.year, 9999));
    memcpy(text, "0000-00-00T00:00:00Z", TIMESTAMP_SIZE);
    write_pair(text, year / 100);
    write_pair(text + 2, year % 100);
    write_pair(text + 5, date.month);
    write_pair(text + 8, date.day);
    write_pair(text + 11, second / HOUR);
    write_pair(text + 14, second / MINUTE % 60);
    write_pair(text + 17, second % MINUTE);
}
