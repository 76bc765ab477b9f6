#include "plots/text.h"

#include "sim/base/text.h"

#include <string.h>

#define REPLACEMENT "\xEF\xBF\xBD"
#define ELLIPSIS "\xE2\x80\xA6"

typedef struct {
    size_t length; /* in bytes */
    uint32_t code; /* 0 for one that cannot be shown */
} Character;

static Character character_at(const char *text)
{
    const char *end = text;
    uint32_t code = text_next_character(&end);
    return (Character){(size_t)(end - text), text_is_printable(code) ? code : 0};
}

/* In ems, after DejaVu Sans. */
static double character_width(uint32_t code)
{
    if (code == 0 || code >= 0x2000)
        return 1;
    if (code >= 0x80)
        return 0.68;
    if (strchr(" ijlI.,:;'|", (int)code))
        return 0.31;
    if (strchr("frt()[]-/!", (int)code))
        return 0.39;
    if (strchr("mwMW%@#<>=+&", (int)code))
        return 0.92;
    return code >= 'A' && code <= 'Z' ? 0.7 : 0.62;
}

/* How many of the first `length` bytes fit in `ems`, in whole characters. */
static size_t bytes_within(const char *text, size_t length, double ems)
{
    size_t at = 0;
    while (at < length) {
        Character character = character_at(text + at);
        ems -= character_width(character.code);
        if (ems < -1e-6)
            break;
        at += character.length;
    }
    return at;
}

static double ems_of(const char *text, size_t length)
{
    double ems = 0;
    for (size_t at = 0; at < length;) {
        Character character = character_at(text + at);
        ems += character_width(character.code);
        at += character.length;
    }
    return ems;
}

double plot_text_width(const char *text, double size)
{
    return ems_of(text, strlen(text)) * size;
}

size_t plot_text_line(const char *text, double size, double room)
{
    size_t fitting = bytes_within(text, strlen(text), room / size);
    if (!text[fitting])
        return fitting;
    for (size_t at = fitting; at > fitting / 2; at--)
        if (text[at] == ' ')
            return at;
    return fitting;
}

/* In a gnuplot string a backquote runs a command, so only bytes known to be harmless stand for
 * themselves. gnuplot 5 would take a digit after an escape as part of it, and gnuplot 6 would not,
 * so such a digit is escaped too. */
static void write_bytes(FILE *out, const char *bytes, size_t length, bool *escaped)
{
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        bool letter = (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
        bool digit = byte >= '0' && byte <= '9';
        *escaped = digit ? *escaped : !letter && !strchr(" .,:-()/", byte);
        fprintf(out, *escaped ? "\\%03o" : "%c", byte);
    }
}

static void write_characters(FILE *out, const char *text, size_t length, bool *escaped)
{
    for (size_t at = 0; at < length;) {
        Character character = character_at(text + at);
        if (character.code)
            write_bytes(out, text + at, character.length, escaped);
        else
            write_bytes(out, REPLACEMENT, strlen(REPLACEMENT), escaped);
        at += character.length;
    }
}

void plot_text_quote(FILE *out, const char *text, size_t length, double size, double room)
{
    double ems = room / size;
    bool escaped = false;
    fputc('"', out);
    if (bytes_within(text, length, ems) == length) {
        write_characters(out, text, length, &escaped);
    } else {
        /* More of the end is kept, where names such as "a.key=60" and "a.key=300" differ. */
        size_t head = bytes_within(text, length, (ems - 1) / 3);
        size_t tail = bytes_within(text, length, ems_of(text, length) - (ems - 1) * 2 / 3);
        tail += tail < length ? character_at(text + tail).length : 0;
        write_characters(out, text, head, &escaped);
        write_characters(out, ELLIPSIS, strlen(ELLIPSIS), &escaped);
        write_characters(out, text + tail, length - tail, &escaped);
    }
    fputc('"', out);
}
