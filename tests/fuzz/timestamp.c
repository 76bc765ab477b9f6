/* Dates in every spelling: whatever is read lies in the calendar, and reads back from ISO 8601. */
#include "target.h"

#include "sim/base/text.h"
#include "sim/input/trace/dates.h"

#include <math.h>

static void check_moment(double seconds)
{
    Seconds first = date_midnight((Date){0, 1, 1}), end = date_midnight((Date){9999, 12, 31}) + DAY;
    REQUIRE(seconds > (double)(first - DAY) && seconds < (double)(end + DAY + HOUR));
    Seconds whole = (Seconds)floor(seconds);
    char text[TIMESTAMP_SIZE];
    double again;
    timestamp_format(whole, text);
    REQUIRE(whole < first || whole >= end ||
            (timestamp_parse(text, &again) && again == (double)whole));
}

static void try_date(const char *text)
{
    double seconds;
    if (timestamp_parse(text, &seconds))
        check_moment(seconds);
    for (DateOrder order = ORDER_UNKNOWN; order <= ORDER_MONTH_FIRST; order++) {
        SpelledDate date;
        if (date_read(text, order, &date))
            check_moment(date.time.seconds);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Words lines = text_split(&arena, arena_text(&arena, (const char *)data, size), '\n');
    for (size_t i = 0; i < lines.count; i++) {
        char *text = exact_copy(lines.items[i]);
        try_date(text);
        free(text);
    }
    arena_free(&arena);
    return 0;
}
