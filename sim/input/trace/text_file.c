#include "sim/input/trace/text_file.h"

#include "models/common/alloc.h"
#include "sim/base/text.h"
#include "sim/input/document/decode.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK_BYTES = 64 << 10, MOST_COPIED_BYTES = 1 << 30 };

size_t text_file_read(const TextFile *file, size_t *offset, char *buffer, size_t size)
{
    ssize_t count = pread(file->descriptor, buffer, size, (off_t)*offset);
    if (count < 0)
        return SIZE_MAX;
    *offset += (size_t)count;
    return (size_t)count;
}

/* Puts a temporary file of plain UTF-8 in the place of the one that was named. */
static bool replace_with_copy(Context *ctx, TextFile *file)
{
    Origin origin = {file->name};
    FILE *copy = tmpfile();
    if (!copy)
        return fail(ctx, origin, "cannot make a temporary copy: %s", strerror(errno));
    DecodeResult result = decode_file(ctx, file->name, file->descriptor, MOST_COPIED_BYTES, copy);
    dup2(fileno(copy), file->descriptor);
    fclose(copy);
    if (result == DECODE_TOO_LARGE)
        fail(ctx, origin,
             "a trace that is piped, compressed or in UTF-16 is limited to 1 GB; save it as a "
             "plain UTF-8 file, and name that");
    return result == DECODED;
}

static bool read_head(Context *ctx, TextFile *file, size_t *length)
{
    struct stat status;
    char *head = arena_alloc(&ctx->arena, CHUNK_BYTES + 1, 1);
    size_t offset = 0;
    *length = text_file_read(file, &offset, head, CHUNK_BYTES);
    if (*length == SIZE_MAX || fstat(file->descriptor, &status) != 0)
        return fail(ctx, (Origin){file->name}, "cannot read the trace: %s", strerror(errno));
    file->size = (size_t)status.st_size;
    file->start = text_after(head, "\uFEFF") ? strlen("\uFEFF") : 0;
    file->head = head + file->start;
    *length -= file->start;
    return true;
}

static bool check_is_text(Context *ctx, const TextFile *file, size_t length)
{
    Origin origin = {file->name};
    if (text_after(file->head, "PAR1"))
        return fail(ctx, origin, "the trace is not text: it is Parquet; export it as CSV");
    /* Fixed-width exports leave a zero byte here and there, but never in the first line. */
    size_t line = strcspn(file->head, "\r\n");
    if (line < length && !file->head[line])
        return fail(ctx, origin, "the trace is not text; save it as CSV or JSON, in UTF-8");
    if (strspn(file->head, " \t\r\n") + file->start >= file->size)
        return fail(ctx, origin, "the trace is empty; it needs rows of a time and a load");
    return true;
}

/* The open descriptor that a path stands for, as a shell's <(command) does; or -1. */
static int descriptor_named(const char *path)
{
    if (text_equal(path, "-") || text_equal(path, "/dev/stdin"))
        return STDIN_FILENO;
    const char *number = text_after(path, "/dev/fd/");
    number = number ? number : text_after(path, "/proc/self/fd/");
    return number ? (int)strtol(number, NULL, 10) : -1;
}

static bool prepare(Context *ctx, TextFile *file, int inherited)
{
    struct stat status = {0};
    if (fstat(file->descriptor, &status) == 0 && S_ISDIR(status.st_mode))
        return fail(ctx, (Origin){file->name}, "the trace is a folder; name a file in it");
    bool is_regular = S_ISREG(status.st_mode);
    if (!(is_regular && decode_is_needless(file->descriptor)) && !replace_with_copy(ctx, file))
        return false;
    /* A study may read the trace again for other columns, and a pipe gives its bytes once. The copy
     * therefore takes its place. */
    if (inherited >= 0 && !is_regular)
        dup2(file->descriptor, inherited);
    size_t length;
    return read_head(ctx, file, &length) && check_is_text(ctx, file, length);
}

bool text_file_open(Context *ctx, const char *path, Origin asked, TextFile *file)
{
    bool is_standard_input = text_equal(path, "-");
    *file = (TextFile){
        .name = is_standard_input ? "standard input" : path,
        .descriptor = is_standard_input ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC),
    };
    if (file->descriptor < 0)
        return fail(ctx, asked, "cannot open the trace \"%s\": %s", path, strerror(errno));
    if (prepare(ctx, file, descriptor_named(path)))
        return true;
    text_file_close(file);
    return false;
}

void text_file_close(TextFile *file)
{
    close(file->descriptor);
    file->descriptor = -1;
}

bool text_file_each_line(Context *ctx, const TextFile *file,
                         bool (*visit)(void *state, char *line, int number), void *state)
{
    FILE *stream = fdopen(dup(file->descriptor), "r");
    if (!stream || fseek(stream, (long)file->start, SEEK_SET) != 0)
        alloc_failed();
    char *line = NULL;
    size_t capacity = 0;
    bool goes_on = true;
    char line_end = strchr(file->head, '\n') ? '\n' : '\r';
    for (int number = 1; goes_on && getdelim(&line, &capacity, line_end, stream) > 0;
         number += number < INT_MAX) {
        line[strcspn(line, "\r\n")] = '\0';
        goes_on = !line[strspn(line, " \t\r")] || visit(state, line, number);
    }
    if (goes_on && !feof(stream))
        goes_on = fail(ctx, (Origin){file->name}, "cannot read the trace: %s", strerror(errno));
    free(line);
    fclose(stream);
    return goes_on;
}

size_t text_file_count(const TextFile *file, const char *these, size_t most)
{
    bool counts[UCHAR_MAX + 1] = {0};
    for (; *these; these++)
        counts[(unsigned char)*these] = true;
    char chunk[CHUNK_BYTES];
    size_t found = 0, offset = file->start, count;
    while (found <= most && (count = text_file_read(file, &offset, chunk, sizeof chunk)) != 0 &&
           count != SIZE_MAX)
        for (size_t i = 0; i < count; i++)
            found += counts[(unsigned char)chunk[i]];
    return found;
}
