#include "sim/input/trace/source.h"

#include "sim/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK_BYTES = 64 << 10, MOST_PIPED_BYTES = 1 << 30 };

static const struct {
    const char *magic, *remedy;
} PACKED[] = {
    {"\x1F\x8B", "it is compressed with gzip; pipe it in: zcat FILE | hpasim ... --trace -"},
    {"\x28\xB5\x2F\xFD",
     "it is compressed with zstd; pipe it in: zstdcat FILE | hpasim ... --trace -"},
    {"PK\x03\x04", "it is a workbook or a zip archive; save the sheet as CSV"},
    {"PAR1", "it is Parquet; export it as CSV"},
};

size_t source_read(const Source *source, size_t *offset, char *buffer, size_t size)
{
    ssize_t count = pread(source->descriptor, buffer, size, (off_t)*offset);
    if (count < 0)
        return SIZE_MAX;
    *offset += (size_t)count;
    return (size_t)count;
}

static bool fail_to_copy(Context *ctx, const Source *source)
{
    return fail(ctx, (Origin){source->name}, "cannot copy the trace to a temporary file: %s",
                strerror(errno));
}

static bool copy_stream(Context *ctx, const Source *source, FILE *copy)
{
    char chunk[CHUNK_BYTES];
    size_t total = 0;
    for (ssize_t count; (count = read(source->descriptor, chunk, sizeof chunk)) != 0;) {
        if (count < 0 || fwrite(chunk, 1, (size_t)count, copy) != (size_t)count)
            return fail_to_copy(ctx, source);
        /* No text has four zero bytes in a row, so the rest need not be waited for. */
        if (total == 0 && memmem(chunk, (size_t)count, "\0\0\0", 4))
            break;
        total += (size_t)count;
        if (total > MOST_PIPED_BYTES)
            return fail(ctx, (Origin){source->name},
                        "a piped trace is limited to 1 GB; save it to a file and name that");
    }
    return true;
}

static bool copy_utf16(Context *ctx, const Source *source, FILE *copy)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return fail_to_copy(ctx, source);
    char raw[CHUNK_BYTES / 2], text[CHUNK_BYTES];
    size_t offset = 0, count;
    bool whole = true;
    while (whole && (count = source_read(source, &offset, raw, sizeof raw)) != 0) {
        char *from = raw, *to = text;
        size_t left = count, room = sizeof text;
        if (count != SIZE_MAX)
            iconv(converter, &from, &left, &to, &room);
        /* A character that the chunk cut in two is read again with the next. */
        whole = left < count;
        offset -= left;
        fwrite(text, 1, sizeof text - room, copy);
    }
    iconv_close(converter);
    return whole || fail(ctx, (Origin){source->name},
                         "the file begins as UTF-16 but does not go on so; save it as UTF-8");
}

/* Puts a temporary file, which `fill` writes, in the place of the source's own. */
static bool replace_with_copy(Context *ctx, Source *source,
                              bool (*fill)(Context *, const Source *, FILE *))
{
    FILE *copy = tmpfile();
    if (!copy)
        return fail_to_copy(ctx, source);
    bool done = fill(ctx, source, copy);
    if (done && (fflush(copy) != 0 || ferror(copy) || dup2(fileno(copy), source->descriptor) < 0))
        done = fail_to_copy(ctx, source);
    fclose(copy);
    return done;
}

static bool read_head(Context *ctx, Source *source, size_t *length)
{
    struct stat status;
    char *head = arena_alloc(&ctx->arena, CHUNK_BYTES + 1, 1);
    size_t offset = 0;
    *length = source_read(source, &offset, head, CHUNK_BYTES);
    if (*length == SIZE_MAX || fstat(source->descriptor, &status) != 0)
        return fail(ctx, (Origin){source->name}, "cannot read the trace: %s", strerror(errno));
    source->size = (size_t)status.st_size;
    source->start = text_after(head, "\uFEFF") ? strlen("\uFEFF") : 0;
    source->head = head + source->start;
    *length -= source->start;
    return true;
}

static bool check_is_text(Context *ctx, const Source *source, size_t length)
{
    Origin origin = {source->name};
    for (size_t i = 0; i < LENGTH(PACKED); i++)
        if (text_after(source->head, PACKED[i].magic))
            return fail(ctx, origin, "the trace is not text: %s", PACKED[i].remedy);
    /* Fixed-width exports leave a zero byte here and there, but never in the first line. */
    size_t line = strcspn(source->head, "\r\n");
    if (line < length && !source->head[line])
        return fail(ctx, origin, "the trace is not text; save it as CSV or JSON, in UTF-8");
    if (strspn(source->head, " \t\r\n") + source->start >= source->size)
        return fail(ctx, origin, "the trace is empty; it needs rows of a time and a load");
    return true;
}

static bool prepare(Context *ctx, Source *source, bool is_standard_input)
{
    struct stat status;
    if (fstat(source->descriptor, &status) == 0 && S_ISDIR(status.st_mode))
        return fail(ctx, (Origin){source->name}, "the trace is a folder; name a file in it");
    if (lseek(source->descriptor, 0, SEEK_CUR) < 0 || !S_ISREG(status.st_mode)) {
        if (!replace_with_copy(ctx, source, copy_stream))
            return false;
        /* A study may read the trace again for other columns, and a pipe gives its bytes once. */
        if (is_standard_input)
            dup2(source->descriptor, STDIN_FILENO);
    }
    size_t length;
    if (!read_head(ctx, source, &length))
        return false;
    if ((text_after(source->head, "\xFF\xFE") || text_after(source->head, "\xFE\xFF")) &&
        !(replace_with_copy(ctx, source, copy_utf16) && read_head(ctx, source, &length)))
        return false;
    return check_is_text(ctx, source, length);
}

bool source_open(Context *ctx, const char *path, Origin asked, Source *source)
{
    bool is_standard_input = text_equal(path, "-");
    *source = (Source){
        .name = is_standard_input ? "standard input" : path,
        .descriptor = is_standard_input ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC),
    };
    if (source->descriptor < 0)
        return fail(ctx, asked, "cannot open the trace \"%s\": %s", path, strerror(errno));
    if (prepare(ctx, source, is_standard_input))
        return true;
    source_close(source);
    return false;
}

void source_close(Source *source)
{
    close(source->descriptor);
    source->descriptor = -1;
}

size_t source_count_lines(const Source *source, size_t most)
{
    char chunk[CHUNK_BYTES];
    size_t lines = 0, offset = source->start, count;
    while (lines <= most && (count = source_read(source, &offset, chunk, sizeof chunk)) != 0 &&
           count != SIZE_MAX)
        for (size_t i = 0; i < count; i++)
            lines += chunk[i] == '\n';
    return lines;
}
