#include "sim/output/csv.h"

#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/base/timestamp.h"

#include <csv.h>
#include <math.h>
#include <string.h>

enum { LONGEST_NUMBER = 40 };

static void flush(CsvWriter *csv)
{
    fwrite(csv->buffer, 1, csv->length, csv->file);
    csv->length = 0;
}

/* Begins a cell, with room for a number. */
static char *begin_cell(CsvWriter *csv)
{
    if (csv->length + LONGEST_NUMBER + 2 > sizeof csv->buffer)
        flush(csv);
    if (csv->in_row)
        csv->buffer[csv->length++] = ',';
    csv->in_row = true;
    return csv->buffer + csv->length;
}

void csv_put_word(CsvWriter *csv, const char *word)
{
    char *cell = begin_cell(csv);
    size_t length = word ? strlen(word) : 0;
    if (length > LONGEST_NUMBER) {
        flush(csv);
        fputs(word, csv->file);
    } else if (length > 0) {
        memcpy(cell, word, length + 1);
        csv->length += length;
    }
}

static bool is_plain(const char *text)
{
    if (*text && strchr("=+-@ ", *text))
        return false;
    for (; *text; text++)
        if (*text < ' ' || *text > '~' || *text == ',' || *text == '"' || *text == ';')
            return false;
    return true;
}

void csv_put_text(CsvWriter *csv, const char *text)
{
    if (!text || is_plain(text)) {
        csv_put_word(csv, text);
        return;
    }
    Arena arena = {0};
    double number;
    char first = text[strspn(text, " ")];
    bool is_formula = first && strchr("=+-@", first) && !share_parse(text, &number);
    text = arena_printf(&arena, "%s%s", is_formula ? "'" : "", text_printable(&arena, text));
    begin_cell(csv);
    flush(csv);
    csv_fwrite(csv->file, text, strlen(text));
    arena_free(&arena);
}

/* Writes at least `width` digits, and returns their end. */
static char *write_digits(char *to, uint64_t value, int width)
{
    char digits[20], *first = digits + sizeof digits;
    for (; width > 0 || value > 0; width--, value /= 10)
        *--first = (char)('0' + value % 10);
    size_t count = (size_t)(digits + sizeof digits - first);
    return (char *)memcpy(to, first, count) + count;
}

void csv_put_integer(CsvWriter *csv, int64_t value)
{
    char *end = begin_cell(csv);
    if (value < 0)
        *end++ = '-';
    end = write_digits(end, value < 0 ? -(uint64_t)value : (uint64_t)value, 1);
    csv->length = (size_t)(end - csv->buffer);
}

void csv_put_count(CsvWriter *csv, Count count)
{
    if (count == NO_COUNT)
        begin_cell(csv);
    else
        csv_put_integer(csv, count);
}

/* printf would take most of a run's time, so it gets only the rare magnitudes. */
void csv_put_number(CsvWriter *csv, double value)
{
    char *end = begin_cell(csv);
    if (isnan(value))
        return;
    if (value != 0 && !(value >= 0.001 && value < 1e12)) {
        csv->length += (size_t)snprintf(end, LONGEST_NUMBER, "%.15g", value);
        return;
    }
    int decimals = value < 0.1 ? 8 : 6;
    uint64_t unit = value < 0.1 ? 100000000 : 1000000;
    uint64_t scaled = (uint64_t)llround(value * (double)unit), fraction = scaled % unit;
    end = write_digits(end, scaled / unit, 1);
    if (fraction > 0) {
        for (; fraction % 10 == 0; fraction /= 10)
            decimals--;
        *end++ = '.';
        end = write_digits(end, fraction, decimals);
    }
    csv->length = (size_t)(end - csv->buffer);
}

void csv_put_moment(CsvWriter *csv, const Trace *trace, Seconds moment)
{
    csv_put_integer(csv, moment);
    char *cell = begin_cell(csv);
    if (trace->dated) {
        timestamp_format(trace->start + moment, cell);
        csv->length += TIMESTAMP_SIZE - 1;
    }
}

void csv_end_row(CsvWriter *csv)
{
    csv->buffer[csv->length++] = '\n';
    csv->in_row = false;
    flush(csv);
}
