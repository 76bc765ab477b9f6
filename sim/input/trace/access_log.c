/* Of an access log only the times matter: each line is one request. */
#include "sim/base/limits.h"
#include "sim/input/trace/formats.h"

#include <math.h>
#include <string.h>

/* A container's log begins with what the server says as it starts. */
enum { MOST_OPENING_LINES = 100, LONGEST_TIME = 40 };

typedef struct {
    Context *ctx;
    ParsedFile *parsed;
    Series *series;

} Reader;

/* "03/Mar/2026:09:00:00 +0100", or ISO 8601. */
static bool read_time(const char *text, size_t length, double *time)
{
    char spelled[LONGEST_TIME + 1] = {0};
    if (length > LONGEST_TIME)
        return false;
    memcpy(spelled, text, length);
    if (length > 11 && spelled[2] == '/' && spelled[6] == '/' && spelled[11] == ':')
        spelled[2] = spelled[6] = spelled[11] = ' ';
    SpelledDate date;
    if (!date_read(spelled, ORDER_UNKNOWN, &date) || !date.time.zoned)
        return false;
    *time = date.time.seconds;
    return true;
}

/* The time stands in brackets before the quoted request. Whatever precedes it may vary. */
static bool find_time(const char *line, size_t length, double *time)
{
    const char *end = memmem(line, length, "] \"", 3), *start = end;
    while (start && start > line && start[-1] != '[')
        start--;
    return start && start > line && read_time(start, (size_t)(end - start), time);
}

bool access_log_matches(const TextFile *file)
{
    const char *line = file->head;
    double time;
    for (int i = 0; i < MOST_OPENING_LINES && *line; i++) {
        size_t length = strcspn(line, "\r\n");
        if (find_time(line, length, &time))
            return true;
        line += length + strspn(line + length, "\r\n");
    }
    return false;
}

static bool read_line(void *state, char *line, int number)
{
    Reader *reader = state;
    double time;
    if (!find_time(line, strlen(line), &time)) {
        parsed_file_skip_line(reader->parsed, number);
        return true;
    }
    if (reader->series->samples.count == MOST_SAMPLES)
        return parsed_file_refuse_size(reader->ctx, reader->parsed);
    int64_t milliseconds = llround(time * MILLISECONDS);
    parsed_file_note_time(reader->parsed, milliseconds, number);
    if (reader->series->kept)
        samples_add(&reader->series->samples, milliseconds, 1);
    return true;
}

bool access_log_read(Context *ctx, const TextFile *file, ParsedFile *parsed)
{
    parsed->format = "access log";
    parsed->dated = parsed->has_one_candidate = true;
    Series model = {.measure = "requests",
                    .kind = READ_AS_EVENTS,
                    .is_load = true,
                    .derivation = "is the lines of an access log, per second"};
    Reader reader = {ctx, parsed, parsed_file_add(ctx, parsed, model)};
    if (!reader.series || !text_file_each_line(ctx, file, read_line, &reader))
        return false;
    parsed_file_report_skipped(ctx, parsed, "is no request");
    return true;
}
