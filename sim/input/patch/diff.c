/* Edited files as one unified diff, made by `diff` and headed as git heads its own. */
#include "sim/base/limits.h"
#include "sim/base/process.h"
#include "sim/base/text.h"
#include "sim/input/patch/amendment.h"

#include <string.h>
#include <unistd.h>

/* A new file has only its folder so far. */
static const char *absolute_path(Arena *arena, const char *path)
{
    const char *resolved = path_resolved(arena, path), *slash = strrchr(path, '/');
    const char *folder = resolved ? NULL : path_resolved(arena, path_folder(arena, path));
    return folder ? path_in(arena, folder, slash ? slash + 1 : path) : resolved ? resolved : path;
}

static const char *below(Arena *arena, const char *folder, const char *path)
{
    return text_after(path, path_in(arena, folder, ""));
}

/* git reads a patch's paths from the top of the repository, wherever in it the command is given. */
static const char *root_of(Arena *arena, Words paths)
{
    const char *root = path_folder(arena, paths.items[0]);
    for (size_t i = 1; i < paths.count; i++)
        while (!below(arena, root, paths.items[i]) && strlen(root) > 1)
            root = path_folder(arena, root);
    for (const char *folder = root; strlen(folder) > 1; folder = path_folder(arena, folder))
        if (access(path_in(arena, folder, ".git"), F_OK) == 0)
            return folder;
    const char *here = path_resolved(arena, ".");
    return here && below(arena, here, path_in(arena, root, "")) ? here : root;
}

/* git quotes an unusual name as C does. */
static const char *label_of(Arena *arena, char side, const char *path)
{
    char *quoted = ARENA_ARRAY(arena, char, 4 * strlen(path) + 1), *to = quoted;
    for (const char *at = path; *at; at++) {
        if ((unsigned char)*at < ' ' || *at == '"' || *at == '\\')
            to = stpcpy(to, arena_printf(arena, "\\%03o", (unsigned)*at));
        else
            *to++ = *at;
    }
    const char *quote = strpbrk(quoted, "\\ ") ? "\"" : "";
    return arena_printf(arena, "%s%c/%s%s", quote, side, quoted, quote);
}

static const char *diff_of(Context *ctx, const FileEdit *edit, const char *path, const char *name)
{
    Arena *arena = &ctx->arena;
    const char *old = label_of(arena, 'a', name), *new = label_of(arena, 'b', name);
    Words command =
        process_command(arena, "diff", "-a", "-u", "-L", edit->before ? old : "/dev/null", "-L",
                        new, edit->before ? path : "/dev/null", "-", NULL);
    ProcessResult result;
    ProcessOutcome outcome =
        process_run(ctx, command, edit->after, (size_t)3 * MOST_YAML_BYTES, &result);
    if (outcome == PROCESS_NOT_INSTALLED)
        fail(ctx, NOWHERE,
             "a patch is made by `diff`, which is not on the PATH; install diffutils");
    else if (outcome == PROCESS_ENDED && result.status != 1)
        fail(ctx, ((Origin){edit->path, 0}), "`diff` fails on this file: %s", result.err);
    else if (outcome == PROCESS_ENDED)
        return arena_printf(arena, "diff --git %s %s\n%s%s", old, new,
                            edit->before ? "" : "new file mode 100644\n", result.out);
    return NULL;
}

bool patch_write_diff(Context *ctx, Patch *patch)
{
    Arena *arena = &ctx->arena;
    Words paths = {0}, diffs = {0};
    for (size_t i = 0; i < patch->files.count; i++)
        LIST_ADD(arena, paths, absolute_path(arena, patch->files.items[i].path));
    if (paths.count == 0)
        return true;
    patch->folder = root_of(arena, paths);
    for (size_t i = 0; i < paths.count; i++) {
        const char *name = below(arena, patch->folder, paths.items[i]);
        const char *diff =
            diff_of(ctx, &patch->files.items[i], paths.items[i], name ? name : paths.items[i]);
        if (!diff)
            return false;
        LIST_ADD(arena, diffs, diff);
    }
    patch->diff = text_join_by(arena, diffs, "");
    return true;
}
