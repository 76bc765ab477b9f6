#include "sim/input/trace/names.h"

#include "sim/base/text.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_TIME_NAME = 40 };

static const char *const TIME_WORDS[] = {
    "timestamp", "datetime", "unixtime", "elapsedtime", "time", "date", "epoch",
    "unix",      "period",   "offset",   "ts",          "ds",   "t",    "",
};

static const struct {
    const char *name;
    double seconds;
} TIME_UNITS[] = {
    {"seconds", 1},
    {"second", 1},
    {"secs", 1},
    {"sec", 1},
    {"ms", 1e-3},
    {"milliseconds", 1e-3},
    {"minutes", MINUTE},
    {"minute", MINUTE},
    {"hours", HOUR},
    {"hour", HOUR},
    {"days", DAY},
    {"day", DAY},
    /* These mean time only after a word for it: alone, "min" is a minimum. */
    {"", 1},
    {"s", 1},
    {"utc", 1},
    {"local", 1},
    {"min", MINUTE},
    {"h", HOUR},
};
enum { UNITS_THAT_STAND_ALONE = 12 };

/* Bytes beyond ASCII count as letters. */
static const char *skip_punctuation(const char *text)
{
    while (*text && (unsigned char)*text < 0x80 && !isalnum((unsigned char)*text))
        text++;
    return text;
}

bool name_same(const char *a, const char *b)
{
    if (!*skip_punctuation(a))
        return strcmp(a, b) == 0;
    for (;; a++, b++) {
        a = skip_punctuation(a);
        b = skip_punctuation(b);
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return !*a && !*b;
    }
}

bool name_among(const char *name, const char *const *words)
{
    for (; words && *words; words++)
        if (name_same(name, *words))
            return true;
    return false;
}

double name_time_unit(const char *name)
{
    char folded[LONGEST_TIME_NAME + 1] = {0};
    for (size_t length = 0; *(name = skip_punctuation(name)); name++) {
        if (length == LONGEST_TIME_NAME)
            return 0;
        folded[length++] = (char)tolower((unsigned char)*name);
    }
    for (size_t i = 0; i < LENGTH(TIME_WORDS); i++) {
        const char *rest = text_after(folded, TIME_WORDS[i]);
        size_t units = *TIME_WORDS[i] ? LENGTH(TIME_UNITS) : UNITS_THAT_STAND_ALONE;
        for (size_t j = 0; rest && j < units; j++)
            if (strcmp(rest, TIME_UNITS[j].name) == 0)
                return TIME_UNITS[j].seconds;
    }
    return 0;
}

bool name_is_generic(const char *name)
{
    static const char *const GENERIC[] = {"value", "values", "metric value", "column 2", NULL};
    return name_among(name, GENERIC);
}

bool name_mentions(const char *name, const char *part)
{
    return strcasestr(name, part) != NULL;
}

/* One "replica" is rather a copy of a database, as in "read_replica_qps". */
bool name_counts_replicas(const char *name)
{
    static const char *const COUNTS[] = {
        "pods",           "pod count",   "ready pods",  "num pods", "running pods", "instances",
        "instance count", "hpa current", "hpa desired", "ready",    "replica",      NULL,
    };
    for (const char *at = name; (at = strcasestr(at, "replica"));) {
        at += strlen("replica");
        bool is_plural = tolower((unsigned char)*at) == 's' && strncasecmp(at, "set", 3) != 0;
        if (is_plural || strncasecmp(skip_punctuation(at), "count", 5) == 0)
            return true;
    }
    return name_among(name, COUNTS);
}

ColumnUnit name_unit(const char *name)
{
    /* A name such as "95%" is a percentile of something else. */
    bool percentile = name_mentions(name, "percentile") || !name[strspn(name, "0123456789. %")];
    if (!percentile &&
        (strchr(name, '%') || name_mentions(name, "percent") || name_mentions(name, "pct")))
        return COLUMN_PERCENT;
    for (const char *found = name; (found = strcasestr(found, "util")); found++)
        if (!isalpha((unsigned char)found[4]) || strcasestr(found, "utiliz") == found ||
            strcasestr(found, "utilis") == found)
            return COLUMN_UTILIZATION;
    return COLUMN_PLAIN;
}

ColumnUnit name_file_unit(const char *name)
{
    /* EC2 reports the CPU of an instance only in percent, or in credits. */
    if (name_mentions(name, "ec2") && name_mentions(name, "cpu") && !name_mentions(name, "credit"))
        return COLUMN_PERCENT;
    return name_unit(name);
}

static bool mentions_any(const char *name, const char *const *parts)
{
    while (*parts && !name_mentions(name, *parts))
        parts++;
    return *parts != NULL;
}

bool name_is_level(const char *name)
{
    static const char *const LEVELS[] = {
        "cpu",     "core",     "mem",     "heap",    "load",        "user",        "replica",
        "pod",     "queue",    "lag",     "backlog", "approximate", "depth",       "length",
        "size",    "active",   "current", "pending", "flight",      "concurren",   "healthy",
        "running", "capacity", "rate",    "latency", "duration",    "time",        "util",
        "percent", "demand",   "session", "usage",   "connections", "provisioned", "avg",
        "average", NULL,
    };
    /* CPU time is the one level's name that is also a counter's. */
    return mentions_any(name, LEVELS) &&
           !(name_mentions(name, "cpu") && name_mentions(name, "seconds"));
}

bool name_counts_events(const char *name)
{
    static const char *const EVENTS[] = {
        "request",  "invocation",     "transaction", "hits",      "calls",      "numberofmessages",
        "incoming", "processedbytes", "httpcode",    "networkin", "networkout", NULL,
    };
    return (mentions_any(name, EVENTS) || name_same(name, "count")) && !name_is_level(name);
}

bool name_is_counter(const char *name)
{
    return text_ends_with(name, "_total") || text_ends_with(name, "_count") ||
           text_ends_with(name, "_sum") || text_ends_with(name, "_bucket") ||
           name_mentions(name, "cumulative") || name_mentions(name, "counter");
}

const char *name_folded(Arena *arena, const char *name)
{
    char *folded = arena_alloc(arena, strlen(name) + 1, 1), *end = folded;
    for (const char *at = name; *(at = skip_punctuation(at)); at++)
        *end++ = (char)tolower((unsigned char)*at);
    return folded;
}
