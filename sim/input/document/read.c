#include "sim/input/document/read.h"

#include "models/common/alloc.h"
#include "sim/base/limits.h"
#include "sim/base/text.h"
#include "sim/input/document/decode.h"
#include "sim/input/document/parse.h"
#include "sim/input/document/scalar.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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
    return (char *)memcpy(to, start, (size_t)(*from - start)) + (*from - start);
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

/* Mends the few places where JSON is not YAML, so that one parser reads both. Null unless `text`
 * looks like JSON objects, which may follow one another as jq prints them. Otherwise the same data
 * as YAML, with every line where it was, for the caller to free. */
static char *json_as_yaml(const char *text)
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

static bool refuse_size(Context *ctx, const char *name)
{
    return fail(ctx, ((Origin){name, 0}),
                "larger than %d MB, which is the limit for YAML; keep only the objects needed",
                MOST_YAML_BYTES >> 20);
}

/* Files that were joined with cat carry a byte order mark at the start of each. */
static void drop_byte_order_marks(char *text)
{
    if (!strstr(text, BYTE_ORDER_MARK))
        return;
    char *to = text;
    for (const char *from = text; *from;) {
        if ((to == text || to[-1] == '\n') && text_after(from, BYTE_ORDER_MARK))
            from += strlen(BYTE_ORDER_MARK);
        else
            *to++ = *from++;
    }
    *to = '\0';
}

bool document_read_bytes(Context *ctx, const char *name, const char *bytes, size_t length,
                         Documents *documents)
{
    if (length > MOST_YAML_BYTES)
        return refuse_size(ctx, name);
    Origin origin = {arena_text(&ctx->arena, name, strlen(name)), 0};
    if (length > 0 && memchr(bytes, '\0', length))
        return fail(ctx, origin, "this is not text in UTF-8 or UTF-16; give YAML or JSON");
    char *text = alloc_zeroed(length + 1, 1);
    if (length > 0)
        memcpy(text, bytes, length);
    drop_byte_order_marks(text);
    char *mended = json_as_yaml(text);
    bool done = document_parse(ctx, mended ? mended : text, origin, true, documents);
    free(mended);
    free(text);
    return done;
}

static bool read_open_file(Context *ctx, const char *name, FILE *file, Documents *documents)
{
    struct stat status;
    if (fstat(fileno(file), &status) == 0) {
        if (S_ISDIR(status.st_mode))
            return fail(ctx, ((Origin){name, 0}), "this is a folder; name the files in it");
        if (status.st_size > MOST_YAML_BYTES)
            return refuse_size(ctx, name);
    }
    char *bytes = NULL;
    size_t length = 0;
    FILE *text = open_memstream(&bytes, &length);
    if (!text)
        alloc_failed();
    DecodeResult result = decode_file(ctx, name, fileno(file), MOST_YAML_BYTES, text);
    fclose(text);
    bool done = result == DECODE_TOO_LARGE
                    ? refuse_size(ctx, name)
                    : result == DECODED && document_read_bytes(ctx, name, bytes, length, documents);
    free(bytes);
    return done;
}

bool document_read_file(Context *ctx, const char *path, Origin asked, Documents *documents)
{
    if (text_equal(path, "-"))
        return read_open_file(ctx, STANDARD_INPUT_NAME, stdin, documents);
    FILE *file = fopen(path, "rb");
    if (!file)
        return fail(ctx, asked, "cannot open %s: %s", path, strerror(errno));
    bool done = read_open_file(ctx, path, file, documents);
    fclose(file);
    return done;
}

const Node *document_read_value(Context *ctx, const char *text, Origin origin)
{
    /* Anything but a bracket or a quote opens a scalar, even "*" or "@", which YAML reserves. */
    text = text_trimmed(&ctx->arena, text, strlen(text));
    if (!*text || !strchr("{[\"'", *text))
        return scalar_plain(&ctx->arena, origin, text);

    Documents values = {0};
    if (!document_parse(ctx, text, origin, false, &values))
        return NULL;
    if (values.count == 1)
        return values.items[0];
    fail(ctx, origin, "this is %zu YAML documents; give one value", values.count);
    return NULL;
}
