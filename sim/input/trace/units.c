#include "sim/input/trace/units.h"

#include "sim/base/duration.h"
#include "sim/base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PERIODS = 86400 };

/* Each list of spellings has a space around every word. */
static const struct {
    const char *name;
    double multiple;
    const char *spellings;
    const char *doubtful; /* these are a unit only beside a word for what it measures */
} MULTIPLES[] = {
    {"cores", 1, " core cores ", ""},
    {"millicores", 1e-3, " millicore millicores millicpu mcore mcores mcpu ", " m "},
    {"microcores", 1e-6, " microcore microcores ", ""},
    {"nanocores", 1e-9, " nanocore nanocores ", " n "},
    {"bytes", 1, " byte bytes ", ""},
    {"KiB", 0x1p10, " kib kiby kibibyte kibibytes ", " ki "},
    {"MiB", 0x1p20, " mib miby mebibyte mebibytes ", " mi "},
    {"GiB", 0x1p30, " gib giby gibibyte gibibytes ", " gi "},
    {"kB", 1e3, " kby kilobyte kilobytes kbytes ", " kb "},
    {"MB", 1e6, " mby megabyte megabytes mbytes ", " mb "},
    {"GB", 1e9, " gby gigabyte gigabytes gbytes ", " gb "},
};

static const char OF_CORES[] = " cpu cpus ";
static const char OF_BYTES[] = " memory mem ram rss heap working size used usage traffic data ";

static const struct {
    Seconds seconds;
    const char *spellings; /* after "per" or a slash */
    const char *rates;
} PERIODS[] = {
    {1, " s sec secs second seconds ", " rps qps tps reqps "},
    {MINUTE, " m min mins minute minutes ", " rpm qpm tpm "},
    {HOUR, " h hr hour hours ", " rph "},
    {DAY, " d day days ", ""},
};

static bool is_listed(const char *word, const char *list)
{
    for (const char *at = list; *word && (at = strstr(at, word)); at++)
        if (at[-1] == ' ' && at[strlen(word)] == ' ')
            return true;
    return false;
}

static bool begins_word(const unsigned char *at)
{
    return !isdigit(at[-1]) != !isdigit(at[0]) ||
           (islower(at[-1]) && isupper(at[0]) && islower(at[1]));
}

/* Keyboards for other scripts give full-width brackets, and spreadsheets no-break spaces. */
static const char *with_ascii_punctuation(Arena *arena, const char *name)
{
    static const char *const SIGNS[][2] = {
        {"\uFF08", "("}, {"\uFF09", ")"}, {"\uFF0F", "/"}, {"\u00A0", " "}, {"\u3000", " "}};
    char *copy = arena_text(arena, name, strlen(name));
    for (size_t i = 0; i < LENGTH(SIGNS); i++) {
        for (char *at = copy; (at = strstr(at, SIGNS[i][0]));) {
            memset(at, ' ', strlen(SIGNS[i][0]));
            *at = *SIGNS[i][1];
        }
    }
    return copy;
}

/* Whether the text after a slash goes on as the name of a service does: "m3db", "day-planner". */
static bool goes_on_as_name(const unsigned char *at)
{
    while (isdigit(*at))
        at++;
    while (isalpha(*at))
        at++;
    return isdigit(*at) || (*at == '-' && isalnum(at[1]));
}

/* "BytesPerMin (5m/x)" gives bytes, per, min, (, 5, m, per, x. */
static Words words_of(Arena *arena, const char *name)
{
    Words words = {0};
    for (const unsigned char *at = (const unsigned char *)name, *end; *at; at = end) {
        end = at + 1;
        if (strchr("([", *at) || (*at == '/' && !goes_on_as_name(end)))
            LIST_ADD(arena, words, *at == '/' ? "per" : "(");
        if (*at < 0x80 && !isalnum(*at))
            continue;
        while ((*end >= 0x80 || isalnum(*end)) && !begins_word(end))
            end++;
        char *word = arena_text(arena, (const char *)at, (size_t)(end - at));
        for (char *c = word; *c; c++)
            *c = (char)tolower((unsigned char)*c);
        LIST_ADD(arena, words, word);
    }
    return words;
}

static const char *word_at(const Words *words, size_t index)
{
    return index < words->count ? words->items[index] : "";
}

static bool mentions(const Words *words, const char *list)
{
    for (size_t i = 0; i < words->count; i++)
        if (is_listed(words->items[i], list))
            return true;
    return false;
}

/* Each of these returns the number of words that the unit takes up from `at` on, or 0. */
static size_t read_period(const Words *words, size_t at, Unit *unit)
{
    long count = strtol(word_at(words, at + 1), NULL, 10);
    size_t period = at + 1 + (count > 0);
    for (size_t i = 0; i < LENGTH(PERIODS); i++) {
        if (is_listed(words->items[at], PERIODS[i].rates))
            unit->per = PERIODS[i].seconds;
        if (text_equal(words->items[at], "per") && count <= MOST_PERIODS &&
            is_listed(word_at(words, period), PERIODS[i].spellings)) {
            unit->per = GREATER(count, 1) * PERIODS[i].seconds;
            return period + 1 - at;
        }
    }
    return 0;
}

static size_t read_multiple(Arena *arena, const Words *words, size_t at, bool is_unit, Unit *unit)
{
    const char *word = words->items[at], *next = word_at(words, at + 1);
    const char *pair = *next ? arena_printf(arena, "%s%s", word, next) : "";
    /* The "5m" of "cpu_5m" is a window, and the "gb" of "shop-gb" a country. */
    bool may_be_unit = (!*next || text_equal(next, "per")) &&
                       !(at > 0 && isdigit((unsigned char)*words->items[at - 1]));
    bool is_bracketed = at > 0 && text_equal(words->items[at - 1], "(");
    for (size_t i = 0; i < LENGTH(MULTIPLES); i++) {
        bool is_of_cores = MULTIPLES[i].multiple < 1;
        bool fits = is_unit || (is_bracketed && !is_of_cores) ||
                    mentions(words, is_of_cores ? OF_CORES : OF_BYTES);
        size_t length = is_listed(pair, MULTIPLES[i].spellings)
                            ? 2
                            : is_listed(word, MULTIPLES[i].spellings) ||
                                  (may_be_unit && fits && is_listed(word, MULTIPLES[i].doubtful));
        if (length > 0 && unit->multiple == 0) {
            unit->multiple = MULTIPLES[i].multiple;
            unit->multiple_name = MULTIPLES[i].name;
            return length;
        }
    }
    return 0;
}

static Unit read_unit(Arena *arena, const char *text, bool is_unit, const char **quantity)
{
    Arena scratch = {0};
    Words words = words_of(&scratch, with_ascii_punctuation(&scratch, text)), rest = {0};
    Unit unit = {0};
    for (size_t at = 0; at < words.count;) {
        size_t length = read_period(&words, at, &unit);
        length = length ? length : read_multiple(&scratch, &words, at, is_unit, &unit);
        if (length == 0 && !text_equal(words.items[at], "("))
            LIST_ADD(&scratch, rest, words.items[at]);
        at += GREATER(length, 1);
    }
    if (quantity)
        *quantity = rest.count == 0 || (unit.multiple == 0 && unit.per == 0)
                        ? text
                        : text_join(arena, rest.items, rest.count, ", ");
    arena_free(&scratch);
    return unit;
}

Unit unit_in_name(Arena *arena, const char *name, const char **quantity)
{
    return read_unit(arena, name, false, quantity);
}

Unit unit_in_text(Arena *arena, const char *text)
{
    return text ? read_unit(arena, text, true, NULL) : (Unit){0};
}

Unit unit_or(Unit unit, Unit other)
{
    Unit merged = unit.multiple > 0 ? unit : other;
    merged.per = unit.per ? unit.per : other.per;
    return merged;
}

double unit_applied(Unit unit, double value)
{
    /* Dividing keeps 2,000,000,000 nanocores exactly 2 cores. */
    if (unit.multiple > 0)
        value = unit.multiple < 1 ? value / round(1 / unit.multiple) : value * unit.multiple;
    return unit.per > 1 ? value / (double)unit.per : value;
}

FileUnit unit_described(Arena *arena, Unit unit)
{
    FileUnit described = {unit_applied(unit, 1), unit.per};
    if (described.factor == 1)
        return (FileUnit){.per = unit.per};
    const char *period = unit.per <= 1        ? "second"
                         : unit.per == MINUTE ? "minute"
                                              : duration_format(arena, unit.per);
    const char *base = unit.multiple < 1 ? "cores" : "bytes";
    described.name = unit.multiple == 0 ? arena_printf(arena, "per %s", period)
                     : unit.per == 0
                         ? arena_printf(arena, "in %s", unit.multiple_name)
                         : arena_printf(arena, "in %s per %s", unit.multiple_name, period);
    described.replayed = unit.multiple == 0 || unit.multiple == 1
                             ? "per second"
                             : arena_printf(arena, "in %s%s", base, unit.per ? " per second" : "");
    return described;
}
