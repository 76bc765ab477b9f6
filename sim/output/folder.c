#include "sim/output/folder.h"

#include "sim/base/path.h"
#include "sim/base/text.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAGE_PREFIX ".hpasim-"

typedef struct {
    const char *name;
    const char *staged; /* its path until the commit */
    FILE *stream;       /* null once closed */
} File;

/* A file or directory to remove unless the folder is committed. The newest comes first. */
typedef struct Temporary {
    const char *path;
    struct Temporary *next;
} Temporary;

struct Folder {
    Context *ctx;
    const char *path, *stage;
    FolderRules rules;
    Words inputs; /* a copy, since the caller's need not last */
    LIST(File) files;
    Temporary *_Atomic temporaries;
    Folder *_Atomic next_open;
};

/* A signal handler takes no arguments, so the open folders are listed here. */
static Folder *_Atomic open_folders;
static pthread_t main_thread;

static const int FATAL_SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU};

static void remove_temporaries(const Folder *folder)
{
    for (const Temporary *each = folder->temporaries; each; each = each->next)
        if (unlink(each->path) != 0)
            rmdir(each->path);
}

static void remove_all_temporaries(void)
{
    for (const Folder *folder = open_folders; folder; folder = folder->next_open)
        remove_temporaries(folder);
}

/* The main thread alone acts on a signal, so that blocking it there protects a commit. */
static void on_fatal_signal(int number)
{
    if (!pthread_equal(pthread_self(), main_thread)) {
        pthread_kill(main_thread, number);
        return;
    }
    remove_all_temporaries();
    signal(number, SIG_DFL);
    raise(number);
}

/* Signals that are ignored, as under nohup, stay ignored. Running out of memory calls exit(). */
static void watch_for_the_end(void)
{
    main_thread = pthread_self();
    for (size_t i = 0; i < LENGTH(FATAL_SIGNALS); i++) {
        struct sigaction old, new = {.sa_handler = on_fatal_signal, .sa_flags = SA_RESTART};
        if (sigaction(FATAL_SIGNALS[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(FATAL_SIGNALS[i], &new, NULL);
    }
    atexit(remove_all_temporaries);
}

/* Returns the mask to restore. */
static sigset_t hold_signals(void)
{
    sigset_t fatal, before;
    sigemptyset(&fatal);
    for (size_t i = 0; i < LENGTH(FATAL_SIGNALS); i++)
        sigaddset(&fatal, FATAL_SIGNALS[i]);
    pthread_sigmask(SIG_BLOCK, &fatal, &before);
    return before;
}

static void add_temporary(Folder *folder, const char *path)
{
    Temporary *temporary = ARENA_NEW(&folder->ctx->arena, Temporary);
    *temporary = (Temporary){path, folder->temporaries};
    folder->temporaries = temporary;
}

static Words names_in(Arena *arena, const char *directory)
{
    Words names;
    path_list(arena, directory, &names);
    return names;
}

static void remove_stage(Arena *arena, const char *stage)
{
    Words names = names_in(arena, stage);
    for (size_t i = 0; i < names.count; i++)
        remove(path_in(arena, stage, names.items[i]));
    rmdir(stage);
}

/* A run that was killed leaves its stage behind, named for a process that is gone. */
static void remove_abandoned_stages(Arena *arena, const char *path)
{
    Words names = names_in(arena, path);
    for (size_t i = 0; i < names.count; i++) {
        const char *owner = text_after(names.items[i], STAGE_PREFIX);
        const char *stage = path_in(arena, path, names.items[i]);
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
        end += 1 + strcspn(end + 1, "/");
        const char *directory = arena_text(arena, folder->path, (size_t)(end - folder->path));
        if (mkdir(directory, 0777) == 0)
            add_temporary(folder, directory);
        else if (errno != EEXIST)
            return false;
    }
    char *stage =
        arena_printf(arena, "%s/" STAGE_PREFIX "%ld-XXXXXX", folder->path, (long)getpid());
    folder->stage = mkdtemp(stage);
    if (folder->stage)
        add_temporary(folder, stage);
    return folder->stage != NULL;
}

Folder *folder_new(Context *ctx, const char *path, FolderRules rules)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!*path) {
        fail(ctx, NOWHERE, "the output's name is empty; name it after -o");
        return NULL;
    }
    pthread_once(&once, watch_for_the_end);
    Folder *folder = ARENA_NEW(&ctx->arena, Folder);
    *folder = (Folder){.ctx = ctx, .path = path, .rules = rules, .next_open = open_folders};
    for (size_t i = 0; rules.inputs && i < rules.inputs->count; i++)
        LIST_ADD(&ctx->arena, folder->inputs, rules.inputs->items[i]);
    open_folders = folder;

    sigset_t mask = hold_signals();
    bool is_made = make_directories(folder);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (!is_made) {
        fail(ctx, (Origin){.file = path},
             "cannot write results here (%s); name another folder with -o", strerror(errno));
        folder_discard(folder);
        return NULL;
    }
    remove_abandoned_stages(&ctx->arena, path);
    return folder;
}

const char *folder_path(const Folder *folder, const char *name)
{
    return path_in(&folder->ctx->arena, folder->path, name);
}

static bool fail_to_write(const Folder *folder, const char *name)
{
    const char *cause = strerror(errno);
    return fail(folder->ctx, (Origin){.file = folder_path(folder, name)},
                "cannot write (%s); make room, or name another place with -o", cause);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_input(const Folder *folder, const struct stat *file)
{
    const Words *inputs = &folder->inputs;
    struct stat input;
    for (size_t i = 0; i < inputs->count; i++)
        if (stat(inputs->items[i], &input) == 0 && is_same_file(&input, file))
            return true;
    return fstat(STDIN_FILENO, &input) == 0 && is_same_file(&input, file);
}

/* The refusals that --force does not lift. */
static bool has_room_for(const Folder *folder, const char *name)
{
    Origin origin = {.file = folder_path(folder, name)};
    struct stat old;
    if (stat(origin.file, &old) != 0)
        return true;
    if (!S_ISREG(old.st_mode))
        return fail(
            folder->ctx, origin,
            "this is in the way of a result; move it, or name another place for the output");
    return folder->rules.kind == OUTPUT_EDITED_SOURCE || !is_input(folder, &old) ||
           fail(folder->ctx, origin,
                "a result would overwrite this input; name another place for the output");
}

static Author author_of(const Folder *folder, const char *name)
{
    return provenance_author(&folder->ctx->arena, folder->path, folder->rules.kind, name);
}

bool folder_may_write(const Folder *folder, const char *name)
{
    Origin origin = {.file = folder_path(folder, name)};
    struct stat old;
    if (!has_room_for(folder, name))
        return false;
    if (folder->rules.force || folder->rules.kind == OUTPUT_EDITED_SOURCE ||
        lstat(origin.file, &old) != 0 || old.st_size == 0)
        return true;
    Author author = author_of(folder, name);
    return author == AUTHOR_HPASIM ||
           fail(folder->ctx, origin,
                "%s, and would be lost; name another place for the output, or add --force",
                author == AUTHOR_USER ? "this file is not an earlier output of this command"
                                      : "this file was edited after hpasim wrote it");
}

bool folder_may_commit(const Folder *folder)
{
    for (size_t i = 0; i < folder->files.count; i++)
        if (!folder_may_write(folder, folder->files.items[i].name))
            return false;
    return true;
}

FILE *folder_create(Folder *folder, const char *name)
{
    Arena *arena = &folder->ctx->arena;
    if (!has_room_for(folder, name))
        return NULL;
    const char *staged = arena_printf(arena, "%s/%zu", folder->stage, folder->files.count);
    add_temporary(folder, staged);
    FILE *stream = fopen(staged, "we");
    if (stream)
        LIST_ADD(arena, folder->files, (File){arena_printf(arena, "%s", name), staged, stream});
    else
        fail_to_write(folder, name);
    return stream;
}

static bool close_file(const Folder *folder, File *file)
{
    FILE *stream = file->stream;
    file->stream = NULL;
    if (!stream)
        return true;
    bool had_error = ferror(stream);
    errno = EIO;
    return (fclose(stream) == 0 && !had_error) || fail_to_write(folder, file->name);
}

bool folder_close(Folder *folder, FILE *stream)
{
    size_t i = folder->files.count - 1;
    while (folder->files.items[i].stream != stream)
        i--;
    return close_file(folder, &folder->files.items[i]);
}

const char *folder_staged_path(const Folder *folder, const char *name)
{
    for (size_t i = folder->files.count; i-- > 0;)
        if (text_equal(folder->files.items[i].name, name))
            return folder->files.items[i].staged;
    return NULL;
}

static bool make_subfolder(Folder *folder, const char *name)
{
    const char *subfolder = arena_text(&folder->ctx->arena, name, strcspn(name, "/"));
    const char *path = folder_path(folder, subfolder);
    if (mkdir(path, 0777) != 0)
        return errno == EEXIST || fail_to_write(folder, subfolder);
    add_temporary(folder, path);
    provenance_record(path, folder->rules.kind, subfolder);
    return true;
}

/* Does all that may fail, so that the renames which follow are as good as certain. */
static bool prepare(Folder *folder, File *file)
{
    const char *path = folder_path(folder, file->name);
    if (!close_file(folder, file) ||
        (!provenance_same_bytes(file->staged, path) && !folder_may_write(folder, file->name)) ||
        (strchr(file->name, '/') && !make_subfolder(folder, file->name)))
        return false;
    provenance_record(file->staged, folder->rules.kind, file->name);
    struct stat old;
    if (stat(path, &old) != 0)
        return true;
    /* Only root may give a file away, but anyone may keep a group that they belong to. */
    if (chown(file->staged, old.st_uid, old.st_gid) != 0 &&
        chown(file->staged, (uid_t)-1, old.st_gid) != 0)
        errno = 0;
    return chmod(file->staged, old.st_mode & 07777) == 0 || fail_to_write(folder, file->name);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The paths of earlier results that are not among `kept`, which is sorted. Each subfolder follows
 * its files. */
static Words earlier_results(const Folder *folder, const Words *kept)
{
    Arena *arena = &folder->ctx->arena;
    Words names = {0}, stale = {0}, top = names_in(arena, folder->path);
    for (size_t i = 0; i < top.count; i++) {
        Words inner = author_of(folder, top.items[i]) == AUTHOR_HPASIM
                          ? names_in(arena, folder_path(folder, top.items[i]))
                          : (Words){0};
        for (size_t j = 0; j < inner.count; j++)
            LIST_ADD(arena, names, path_in(arena, top.items[i], inner.items[j]));
        LIST_ADD(arena, names, top.items[i]);
    }
    for (size_t i = 0; i < names.count; i++) {
        if (kept->count &&
            bsearch(&names.items[i], kept->items, kept->count, sizeof(char *), by_text))
            continue;
        const char *path = folder_path(folder, names.items[i]);
        Author author = author_of(folder, names.items[i]);
        struct stat status;
        if (author == AUTHOR_USER || stat(path, &status) != 0 || is_input(folder, &status))
            continue;
        if (author == AUTHOR_HPASIM)
            LIST_ADD(arena, stale, path);
        else
            warn(folder->ctx, "earlier-result", (Origin){.file = path},
                 "this is left from an earlier run, and was kept because it has been edited");
    }
    return stale;
}

bool folder_commit(Folder *folder, Words *written)
{
    Words names = {0}, stale = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < folder->files.count; i++) {
        ok = prepare(folder, &folder->files.items[i]);
        LIST_ADD(&folder->ctx->arena, names, folder->files.items[i].name);
    }
    if (names.count > 0)
        qsort(names.items, names.count, sizeof *names.items, by_text);
    if (ok && folder->rules.kind == OUTPUT_RESULT && !folder->rules.keeps_earlier)
        stale = earlier_results(folder, &names);

    sigset_t mask = hold_signals();
    for (size_t i = 0; ok && i < folder->files.count; i++) {
        const File *file = &folder->files.items[i];
        ok = rename(file->staged, folder_path(folder, file->name)) == 0 ||
             fail_to_write(folder, file->name);
    }
    for (size_t i = 0; ok && i < stale.count; i++)
        remove(stale.items[i]);
    if (ok && written)
        *written = names;
    /* This takes away the stage. The directories that were made now hold files, and so stay. */
    folder_discard(folder);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return ok;
}

void folder_discard(Folder *folder)
{
    if (!folder)
        return;
    for (size_t i = 0; i < folder->files.count; i++)
        if (folder->files.items[i].stream)
            fclose(folder->files.items[i].stream);
    folder->files.count = 0;
    remove_temporaries(folder);
    folder->temporaries = NULL;
    for (Folder *_Atomic *link = &open_folders; *link; link = &(*link)->next_open) {
        if (*link == folder) {
            *link = folder->next_open;
            break;
        }
    }
}

FILE *folder_new_file(Context *ctx, const char *path, FolderRules rules, Folder **folder)
{
    struct stat link, target;
    if (lstat(path, &link) == 0 && S_ISLNK(link.st_mode) && stat(path, &target) == 0 &&
        S_ISREG(target.st_mode) && path_resolved(&ctx->arena, path))
        path = path_resolved(&ctx->arena, path);
    const char *name = path_name(path);
    *folder = NULL;
    if (!*name) {
        fail(ctx, (Origin){.file = path}, "this names no file; add the file's name after -o");
        return NULL;
    }
    rules.keeps_earlier = true;
    *folder = folder_new(ctx, path_folder(&ctx->arena, path), rules);
    FILE *stream = *folder ? folder_create(*folder, name) : NULL;
    if (!stream)
        folder_discard(*folder);
    return stream;
}
