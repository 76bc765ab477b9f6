#include "sim/output/folder.h"

#include "sim/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAGE_PREFIX ".hpasim-"

typedef struct {
    const char *name;
    FILE *stream;
} OpenFile;

struct Folder {
    Context *ctx;
    const char *path, *stage;
    Words inputs;
    Words made; /* the directories that folder_open made, outermost first */
    LIST(OpenFile) files;
};

static const char *joined(Arena *arena, const char *directory, const char *name)
{
    return arena_printf(arena, "%s%s%s", directory, text_ends_with(directory, "/") ? "" : "/",
                        name);
}

static Words names_in(Arena *arena, const char *directory)
{
    Words names = {0};
    struct dirent **entries;
    int count = scandir(directory, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (!text_equal(entries[i]->d_name, ".") && !text_equal(entries[i]->d_name, ".."))
            LIST_ADD(arena, names, arena_printf(arena, "%s", entries[i]->d_name));
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
    return names;
}

static void remove_stage(Arena *arena, const char *stage)
{
    Words names = names_in(arena, stage);
    for (size_t i = 0; i < names.count; i++)
        remove(joined(arena, stage, names.items[i]));
    rmdir(stage);
}

/* A run that was killed leaves its stage behind, named for a process that is gone. */
static void remove_abandoned_stages(Arena *arena, const char *path)
{
    Words names = names_in(arena, path);
    for (size_t i = 0; i < names.count; i++) {
        const char *owner = text_after(names.items[i], STAGE_PREFIX);
        const char *stage = joined(arena, path, names.items[i]);
        long process = owner ? strtol(owner, NULL, 10) : 0;
        struct stat status;
        if (process > 0 && kill((pid_t)process, 0) != 0 && errno == ESRCH &&
            lstat(stage, &status) == 0 && S_ISDIR(status.st_mode))
            remove_stage(arena, stage);
    }
}

static bool make_directories(Folder *folder)
{
    Arena *arena = &folder->ctx->arena;
    for (const char *end = folder->path; *end;) {
        end = strchrnul(end + 1, '/');
        const char *directory = arena_text(arena, folder->path, (size_t)(end - folder->path));
        if (mkdir(directory, 0777) == 0)
            LIST_ADD(arena, folder->made, directory);
        else if (errno != EEXIST)
            return false;
    }
    return true;
}

Folder *folder_open(Context *ctx, const char *path, const Words *inputs)
{
    if (!*path) {
        fail(ctx, NOWHERE, "the output's name is empty; name it after -o");
        return NULL;
    }
    Folder *folder = ARENA_NEW(&ctx->arena, Folder);
    *folder = (Folder){.ctx = ctx, .path = path, .inputs = inputs ? *inputs : (Words){0}};
    char *stage = arena_printf(&ctx->arena, "%s/" STAGE_PREFIX "%ld-XXXXXX", path, (long)getpid());
    if (!make_directories(folder) || !mkdtemp(stage)) {
        fail(ctx, (Origin){.file = path},
             "cannot write results here (%s); name another folder with -o", strerror(errno));
        folder_discard(folder);
        return NULL;
    }
    folder->stage = stage;
    remove_abandoned_stages(&ctx->arena, path);
    return folder;
}

const char *folder_path(const Folder *folder, const char *name)
{
    return text_equal(folder->path, ".") ? name : joined(&folder->ctx->arena, folder->path, name);
}

static bool fail_to_write(const Folder *folder, const char *name)
{
    const char *cause = strerror(errno);
    return fail(folder->ctx, (Origin){.file = folder_path(folder, name)},
                "cannot write (%s); make room, or name another place with -o", cause);
}

static bool may_replace(const Folder *folder, const char *name)
{
    Origin origin = {.file = folder_path(folder, name)};
    struct stat old, input;
    if (stat(origin.file, &old) != 0)
        return true;
    if (!S_ISREG(old.st_mode))
        return fail(folder->ctx, origin,
                    "this is in the way of a result; move it, or name another place with -o");
    for (size_t i = 0; i < folder->inputs.count; i++)
        if (stat(folder->inputs.items[i], &input) == 0 && input.st_dev == old.st_dev &&
            input.st_ino == old.st_ino)
            return fail(folder->ctx, origin,
                        "a result would overwrite this input; name another place with -o");
    return true;
}

FILE *folder_create(Folder *folder, const char *name)
{
    if (!may_replace(folder, name))
        return NULL;
    FILE *stream = fopen(joined(&folder->ctx->arena, folder->stage, name), "we");
    if (stream)
        LIST_ADD(&folder->ctx->arena, folder->files, (OpenFile){name, stream});
    else
        fail_to_write(folder, name);
    return stream;
}

/* Returns the name of a file that could not be written in full, with errno set; or null. */
static const char *close_files(Folder *folder)
{
    const char *failed = NULL;
    int cause = 0;
    for (size_t i = 0; i < folder->files.count; i++) {
        const OpenFile *file = &folder->files.items[i];
        bool had_error = ferror(file->stream);
        errno = EIO;
        if ((fclose(file->stream) != 0 || had_error) && !failed) {
            failed = file->name;
            cause = errno;
        }
    }
    folder->files.count = 0;
    errno = cause;
    return failed;
}

bool folder_commit(Folder *folder, Words *written)
{
    Arena *arena = &folder->ctx->arena;
    const char *failed = close_files(folder);
    bool ok = !failed || fail_to_write(folder, failed);

    Words names = names_in(arena, folder->stage);
    for (size_t i = 0; ok && i < names.count; i++)
        ok = may_replace(folder, names.items[i]);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *name = names.items[i];
        ok = rename(joined(arena, folder->stage, name), folder_path(folder, name)) == 0 ||
             fail_to_write(folder, name);
    }
    if (ok && written)
        *written = names;
    if (ok)
        folder->made.count = 0;
    folder_discard(folder);
    return ok;
}

void folder_discard(Folder *folder)
{
    if (!folder)
        return;
    close_files(folder);
    if (folder->stage)
        remove_stage(&folder->ctx->arena, folder->stage);
    folder->stage = NULL;
    while (folder->made.count > 0)
        rmdir(folder->made.items[--folder->made.count]);
}

FILE *folder_open_file(Context *ctx, const char *path, const Words *inputs, Folder **folder)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    *folder = NULL;
    if (!*name) {
        fail(ctx, (Origin){.file = path}, "this names no file; add the file's name after -o");
        return NULL;
    }
    *folder = folder_open(ctx, slash ? arena_text(&ctx->arena, path, (size_t)(name - path)) : ".",
                          inputs);
    FILE *stream = *folder ? folder_create(*folder, name) : NULL;
    if (!stream)
        folder_discard(*folder);
    return stream;
}
