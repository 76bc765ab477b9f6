#include "sim/input/document/json.h"

#include "models/common/alloc.h"
#include "sim/base/text.h"
#include "sim/input/document/scalar.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"
#define BETWEEN_STRINGS BLANKS "{}[]:,+-.0123456789Eaeflnrstu"

/* One byte can become a \uXXXX. YAML looks for a key's colon on its line, and not far. */
enum { MOST_GROWTH = 6, LONGEST_SIMPLE_KEY = 1000, REPLACEMENT_CHARACTER = 0xFFFD };

static bool looks_like_json(const char *text)
{
    text += strspn(text, BLANKS "[");
    return *text == '{' && text[1 + strspn(text + 1, BLANKS)] == '"';
}

/* The UTF-16 unit of a \uXXXX escape, or 0. */
static unsigned long escaped_unit(const char *at)
{
    char digits[5] = {0};
    if (!text_after(at, "\\u") || strnlen(at + 2, 4) < 4)
        return 0;
    return strtoul(memcpy(digits, at + 2, 4), NULL, 16);
}

/* Copies one character or escape of a string. YAML spells a surrogate pair as a single escape. */
static char *copy_character(const char **from, char *to)
{
    const char *start = *from;
    unsigned long high = escaped_unit(start),
                  low = high >> 10 == 0x36 ? escaped_unit(start + 6) : 0;
    if (low >> 10 == 0x37) {
        *from += 12;
        return to + sprintf(to, "\\U%08lX", 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF)));
    }
    uint32_t character = text_next_character(from);
    if (character == '\\' && **from)
        text_next_character(from);
    /* Bytes that are not UTF-8, and line breaks, are left for the parser to judge. */
    if (character >= ' ' && character != REPLACEMENT_CHARACTER && scalar_needs_escape(character))
        return to + sprintf(to, "\\u%04X", (unsigned)character);
    return mempcpy(to, start, (size_t)(*from - start));
}

static char *copy_string(const char **from, char *to)
{
    char *start = to;
    *to++ = *(*from)++;
    while (**from && **from != '"')
        to = copy_character(from, to);
    if (**from)
        *to++ = *(*from)++;

    size_t gap = strspn(*from, BLANKS), length = (size_t)(to - start);
    if ((*from)[gap] != ':' || (length + gap <= LONGEST_SIMPLE_KEY && !memchr(*from, '\n', gap)))
        return to;
    memmove(start + 2, start, length);
    start[0] = '?';
    start[1] = ' ';
    return to + 2;
}

char *document_json_as_yaml(const char *text)
{
    if (!looks_like_json(text))
        return NULL;
    char *yaml = alloc_zeroed(MOST_GROWTH * strlen(text) + 1, 1), *to = yaml;
    long depth = 0;
    bool closed = false;
    for (const char *from = text; *from;) {
        if (closed && *from == '{' && from[-1] == '\n')
            to = stpcpy(to, "--- ");
        if (!strchr(BLANKS, *from))
            closed = *from == '}' && depth == 1;
        if (*from == '"') {
            to = copy_string(&from, to);
            continue;
        }
        if (!strchr(BETWEEN_STRINGS, *from)) {
            free(yaml);
            return NULL;
        }
        depth += (*from == '{' || *from == '[') - (*from == '}' || *from == ']');
        *to++ = *from == '\t' ? ' ' : *from;
        from++;
    }
    return yaml;
}
