#include "sim/base/zone.h"

#include "sim/base/timestamp.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ZONE_BYTES = 64 << 10, HEADER_BYTES = 44, TYPE_BYTES = 6, LAST_RULED_YEAR = 2200 };

typedef struct {
    Seconds at, offset;
} Transition;

struct Zone {
    Seconds first_offset;
    LIST(Transition) transitions;
};

/* "M3.5.0/2": on the last (fifth) Sunday of March, at two by the clock. */
typedef struct {
    long month, week, weekday;
    Seconds time;
} YearlyRule;

static int64_t read_big_endian(const unsigned char *bytes, size_t size)
{
    uint64_t value = bytes[0] & 0x80 ? UINT64_MAX : 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[i];
    return (int64_t)value;
}

/* The counts that a header holds, in its order. */
enum { UT_FLAGS, STANDARD_FLAGS, LEAPS, TIMES, TYPES, LETTERS };

static size_t header_count(const unsigned char *header, size_t which)
{
    return (uint32_t)read_big_endian(header + 20 + 4 * which, 4);
}

static size_t block_size(const unsigned char *header, size_t time_size)
{
    return HEADER_BYTES + header_count(header, TIMES) * (time_size + 1) +
           header_count(header, TYPES) * TYPE_BYTES + header_count(header, LETTERS) +
           header_count(header, LEAPS) * (time_size + 4) + header_count(header, STANDARD_FLAGS) +
           header_count(header, UT_FLAGS);
}

/* Reads "[-]h[:mm[:ss]]" and steps past it. */
static Seconds read_hours(char **cursor)
{
    bool negative = **cursor == '-';
    Seconds total = labs(strtol(*cursor, cursor, 10) % 1000) * HOUR;
    for (Seconds unit = MINUTE; **cursor == ':'; unit /= 60)
        total += strtol(*cursor + 1, cursor, 10) % 60 * unit;
    return negative ? -total : total;
}

static char *skip_abbreviation(char *text)
{
    if (*text == '<' && strchr(text, '>'))
        return strchr(text, '>') + 1;
    while (isalpha((unsigned char)*text))
        text++;
    return text;
}

static bool read_change(char **cursor, YearlyRule *change)
{
    long *fields[] = {&change->month, &change->week, &change->weekday};
    if (strncmp(*cursor, ",M", 2) != 0)
        return false;
    ++*cursor;
    for (size_t i = 0; i < LENGTH(fields); i++)
        *fields[i] = **cursor ? strtol(*cursor + 1, cursor, 10) % 100 : 0;
    change->time = (Seconds)2 * HOUR;
    if (**cursor == '/') {
        ++*cursor;
        change->time = read_hours(cursor);
    }
    return change->month >= 1 && change->month <= 12;
}

static Seconds change_wall_time(YearlyRule change, int year)
{
    enum { THURSDAY = 4 }; /* 1 January 1970 */
    Date date = {year, (int)change.month, 1};
    long first_weekday = (date_midnight(date) / DAY + THURSDAY) % 7;
    date.day += (int)((change.weekday - first_weekday + 7) % 7 + 7 * (change.week - 1));
    if (!date_is_valid(date))
        date.day -= 7;
    return date_midnight(date) + change.time;
}

static void add_transition(Arena *arena, Zone *zone, Transition transition)
{
    size_t count = zone->transitions.count;
    if (count == 0 || transition.at > zone->transitions.items[count - 1].at)
        LIST_ADD(arena, zone->transitions, transition);
}

/* The years after the last listed transition follow a rule such as "CET-1CEST,M3.5.0,M10.5.0/3". */
static void extend_by_rule(Arena *arena, Zone *zone, char *rule)
{
    rule = skip_abbreviation(rule);
    Seconds standard = -read_hours(&rule);
    rule = skip_abbreviation(rule);
    Seconds summer = *rule == ',' ? standard + HOUR : -read_hours(&rule);
    YearlyRule begins, ends;
    if (!read_change(&rule, &begins) || !read_change(&rule, &ends))
        return;
    for (int year = 1970; year <= LAST_RULED_YEAR; year++) {
        Transition spring = {change_wall_time(begins, year) - standard, summer};
        Transition autumn = {change_wall_time(ends, year) - summer, standard};
        add_transition(arena, zone, spring.at < autumn.at ? spring : autumn);
        add_transition(arena, zone, spring.at < autumn.at ? autumn : spring);
    }
}

/* `bytes` is followed by a terminator. The first block, of 32-bit times, is passed over. */
static bool read_database(Arena *arena, unsigned char *bytes, size_t size, Zone *zone)
{
    if (size < HEADER_BYTES || memcmp(bytes, "TZif", 4) != 0)
        return false;
    size_t skipped = block_size(bytes, 4);
    if (skipped + HEADER_BYTES > size || skipped + block_size(bytes + skipped, 8) >= size)
        return false;

    unsigned char *header = bytes + skipped, *times = header + HEADER_BYTES;
    size_t count = header_count(header, TIMES), type_count = header_count(header, TYPES);
    const unsigned char *indexes = times + 8 * count, *types = indexes + count;
    if (type_count == 0)
        return false;
    zone->first_offset = read_big_endian(types, 4);
    for (size_t i = 0; i < count; i++) {
        if (indexes[i] >= type_count)
            return false;
        Seconds offset = read_big_endian(types + (size_t)indexes[i] * TYPE_BYTES, 4);
        add_transition(arena, zone, (Transition){read_big_endian(times + 8 * i, 8), offset});
    }
    extend_by_rule(arena, zone, (char *)header + block_size(header, 8) + 1);
    return true;
}

static bool read_named(Arena *arena, const char *name, Zone *zone)
{
    const char *folder = getenv("TZDIR");
    if (strchr(name, '.'))
        return false;
    FILE *file =
        fopen(arena_printf(arena, "%s/%s", folder ? folder : "/usr/share/zoneinfo", name), "rb");
    if (!file)
        return false;
    unsigned char *bytes = arena_alloc(arena, MOST_ZONE_BYTES + 1, 1);
    size_t size = fread(bytes, 1, MOST_ZONE_BYTES, file);
    fclose(file);
    return read_database(arena, bytes, size, zone);
}

const Zone *zone_load(Context *ctx, const char *name, Origin origin)
{
    Zone *zone = ARENA_NEW(&ctx->arena, Zone);
    WrittenTime midnight;
    if (!isdigit((unsigned char)*name) &&
        timestamp_parse_clock(arena_printf(&ctx->arena, "00:00%s", name), &midnight) &&
        midnight.zoned) {
        zone->first_offset = -(Seconds)midnight.seconds;
        return zone;
    }
    if (read_named(&ctx->arena, name, zone))
        return zone;
    fail(ctx, origin,
         "unknown time zone \"%s\"; use a name from the tzdata package, such as Europe/Berlin, or "
         "an offset, such as +05:30",
         name);
    return NULL;
}

static size_t transitions_passed(const Zone *zone, Seconds unix_time)
{
    size_t passed = 0, end = zone->transitions.count;
    while (passed < end) {
        size_t middle = passed + (end - passed) / 2;
        if (zone->transitions.items[middle].at <= unix_time)
            passed = middle + 1;
        else
            end = middle;
    }
    return passed;
}

Seconds zone_offset(const Zone *zone, Seconds unix_time)
{
    size_t passed = transitions_passed(zone, unix_time);
    return passed ? zone->transitions.items[passed - 1].offset : zone->first_offset;
}

Seconds zone_next_change(const Zone *zone, Seconds unix_time)
{
    size_t passed = transitions_passed(zone, unix_time);
    return passed < zone->transitions.count ? zone->transitions.items[passed].at : NEVER;
}

int zone_instants(const Zone *zone, Seconds wall, Seconds instants[2])
{
    Seconds before = zone_offset(zone, wall - DAY), after = zone_offset(zone, wall + DAY);
    int count = 0;
    if (before == after || zone_offset(zone, wall - before) == before)
        instants[count++] = wall - before;
    if (before != after && zone_offset(zone, wall - after) == after)
        instants[count++] = wall - after;
    return count;
}
