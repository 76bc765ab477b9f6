#include "sim/base/text.h"

#include "models/common/units.h"

#include <ctype.h>
#include <string.h>

enum { REPLACEMENT = 0xFFFD, LONGEST_COMPARED = 80, MOST_LISTED = 16 };

bool text_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

const char *text_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

char *text_trimmed(Arena *arena, const char *text, size_t length)
{
    for (; length && isspace((unsigned char)*text); length--)
        text++;
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return arena_text(arena, text, length);
}

char *text_as_name(Arena *arena, const char *text, char joiner)
{
    char *name = arena_text(arena, text, strlen(text));
    for (char *at = name; *at; at++)
        *at = (char)(strchr(" -_", *at) ? joiner : tolower((unsigned char)*at));
    return name;
}

Words text_split(Arena *arena, const char *text, char separator)
{
    Words pieces = {0};
    for (;;) {
        const char *end = text + strcspn(text, (const char[]){separator, 0});
        LIST_ADD(arena, pieces, text_trimmed(arena, text, (size_t)(end - text)));
        if (!*end)
            return pieces;
        text = end + 1;
    }
}

static char *join(Arena *arena, const char *const *words, size_t count, const char *separator,
                  const char *last)
{
    size_t length = strlen(last) + 1;
    for (size_t i = 0; i < count; i++)
        length += strlen(words[i]) + strlen(separator);

    char *joined = arena_alloc(arena, length, 1), *end = joined;
    for (size_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, i == 0 ? "" : i + 1 == count ? last : separator), words[i]);
    return joined;
}

char *text_join(Arena *arena, const char *const *words, size_t count, const char *last)
{
    return join(arena, words, count, ", ", last);
}

char *text_join_by(Arena *arena, Words words, const char *separator)
{
    return join(arena, words.items, words.count, separator, separator);
}

uint64_t text_hash(const char *bytes, size_t length)
{
    uint64_t hash = UINT64_C(14695981039346656037);
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * UINT64_C(1099511628211);
    return hash ^ hash >> 32;
}

int text_index(const char *word, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_equal(word, words[i]))
            return (int)i;
    return -1;
}

/* Levenshtein distance, blind to case. Both words are at most LONGEST_COMPARED long. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t row[LONGEST_COMPARED + 1], length = strlen(b);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced =
                diagonal + (tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]));
            size_t shifted = LESSER(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = LESSER(replaced, shifted);
        }
    }
    return row[length];
}

const char *text_nearest(const char *word, const char *const *known, size_t count)
{
    size_t length = strlen(word), least = GREATER(length / 3, length > 3 ? 2U : 1U) + 1;
    const char *nearest = NULL;
    for (size_t i = 0; i < count && length <= LONGEST_COMPARED; i++) {
        size_t distance =
            strlen(known[i]) <= LONGEST_COMPARED ? edit_distance(word, known[i]) : SIZE_MAX;
        if (distance < least) {
            least = distance;
            nearest = known[i];
        }
    }
    return nearest;
}

const char *text_suggest(Arena *arena, const char *word, const char *const *known, size_t count)
{
    const char *nearest = text_nearest(word, known, count);
    if (nearest)
        return arena_printf(arena, "did you mean \"%s\"?", nearest);
    if (count == 0)
        return "remove it";
    if (count <= MOST_LISTED)
        return arena_printf(arena, "use %s", text_join(arena, known, count, " or "));
    return arena_printf(arena, "use %s or one of %zu more",
                        text_join(arena, known, MOST_LISTED, ", "), count - MOST_LISTED);
}

const char *text_quoted_for_shell(Arena *arena, const char *word)
{
    static const char SAFE[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
    if (*word && !word[strspn(word, SAFE)])
        return word;
    char *quoted = arena_alloc(arena, 4 * strlen(word) + 3, 1), *end = stpcpy(quoted, "'");
    for (; *word; word++)
        end = *word == '\'' ? stpcpy(end, "'\\''") : stpncpy(end, word, 1);
    *end = '\'';
    return quoted;
}

uint32_t text_next_character(const char **cursor)
{
    static const uint32_t LEAST[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*cursor)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return REPLACEMENT;

    size_t following = bytes[0] < 0xE0 ? 1 : bytes[0] < 0xF0 ? 2 : 3;
    uint32_t character = bytes[0] & (0x3FU >> following);
    for (size_t i = 1; i <= following; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return REPLACEMENT;
        character = character << 6 | (bytes[i] & 0x3FU);
    }
    if (character < LEAST[following] || character > 0x10FFFF || (character >> 11) == 0x1B)
        return REPLACEMENT;
    *cursor += following;
    return character;
}

bool text_is_printable(uint32_t c)
{
    bool is_control = c < 0x20 || (c >= 0x7F && c < 0xA0);
    bool reorders = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return !is_control && !reorders && c != REPLACEMENT && c != 0xFFFE && c != 0xFFFF;
}

char *text_printable(Arena *arena, const char *text)
{
    char *printable = arena_alloc(arena, 3 * strlen(text) + 1, 1), *end = printable;
    while (*text) {
        const char *start = text;
        if (text_is_printable(text_next_character(&text)))
            end = stpncpy(end, start, (size_t)(text - start));
        else
            end = stpcpy(end, "\uFFFD");
    }
    return printable;
}

/* wcwidth() would tie the layout to the locale; these are the main East Asian and emoji blocks. */
static bool is_wide(uint32_t c)
{
    return (c >= 0x1100 && c <= 0x115F) || (c >= 0x2E80 && c <= 0xA4CF) ||
           (c >= 0xAC00 && c <= 0xD7A3) || (c >= 0xF900 && c <= 0xFAFF) ||
           (c >= 0xFF00 && c <= 0xFF60) || (c >= 0x1F300 && c <= 0x3FFFD);
}

size_t text_width(const char *text)
{
    size_t width = 0;
    while (*text)
        width += is_wide(text_next_character(&text)) ? 2 : 1;
    return width;
}
