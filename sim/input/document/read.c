#include "sim/input/document/read.h"

#include "models/common/alloc.h"
#include "sim/base/limits.h"
#include "sim/base/text.h"
#include "sim/input/document/json.h"
#include "sim/input/document/parse.h"
#include "sim/input/document/scalar.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define BOM "\xEF\xBB\xBF"

enum { CHUNK_BYTES = 1 << 16 };

static bool refuse_size(Context *ctx, const char *name)
{
    return fail(ctx, ((Origin){name, 0}),
                "larger than %d MB, which is the limit for YAML; keep only the objects needed",
                MOST_YAML_BYTES >> 20);
}

/* The first character of a document is ASCII or a byte order mark, and either gives it away. */
static const char *wide_encoding(const char *bytes, size_t length)
{
    if (length < 2)
        return NULL;
    if (memcmp(bytes, "\xFF\xFE", 2) == 0 || (bytes[0] && !bytes[1]))
        return "UTF-16LE";
    return memcmp(bytes, "\xFE\xFF", 2) == 0 || (!bytes[0] && bytes[1]) ? "UTF-16BE" : NULL;
}

/* The bytes as terminated UTF-8, to be freed; or null when they are not text. */
static char *decode(const char *bytes, size_t length)
{
    const char *encoding = wide_encoding(bytes, length);
    size_t room = encoding ? 2 * length : length;
    char *text = alloc_zeroed(room + 1, 1), *end = text;
    if (encoding) {
        iconv_t converter = iconv_open("UTF-8", encoding);
        if ((intptr_t)converter != -1) {
            iconv(converter, (char **)&bytes, &length, &end, &room);
            iconv_close(converter);
        }
    } else if (length) {
        end = mempcpy(text, bytes, length);
        length = 0;
    }
    if (!length && strlen(text) == (size_t)(end - text))
        return text;
    free(text);
    return NULL;
}

/* Files joined with cat carry a mark at the start of each. */
static void drop_byte_order_marks(char *text)
{
    if (!strstr(text, BOM))
        return;
    char *to = text;
    for (const char *from = text; *from;) {
        if ((to == text || to[-1] == '\n') && text_after(from, BOM))
            from += strlen(BOM);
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
    char *text = decode(bytes, length);
    if (!text)
        return fail(ctx, origin, "not text in UTF-8 or UTF-16; give YAML or JSON, unpacked");
    drop_byte_order_marks(text);
    char *mended = document_json_as_yaml(text);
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
    size_t length = 0, capacity = 0;
    do {
        bytes = alloc_reserve(bytes, length + CHUNK_BYTES, &capacity, 1);
        length += fread(bytes + length, 1, CHUNK_BYTES, file);
    } while (length <= MOST_YAML_BYTES && !feof(file) && !ferror(file));

    bool done = ferror(file) ? fail(ctx, ((Origin){name, 0}), "cannot read it: %s", strerror(errno))
                             : document_read_bytes(ctx, name, bytes, length, documents);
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
