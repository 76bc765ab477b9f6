#include "sim/base/path.h"

#include "models/common/units.h"
#include "sim/base/text.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

const char *path_in(Arena *arena, const char *folder, const char *name)
{
    if (text_equal(folder, ".") || *name == '/')
        return name;
    return arena_printf(arena, "%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", name);
}

const char *path_folder(Arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? arena_text(arena, path, (size_t)GREATER(slash - path, 1)) : ".";
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_resolved(Arena *arena, const char *path)
{
    char *resolved = realpath(path, NULL);
    return resolved ? arena_adopt(arena, resolved) : NULL;
}

const char *path_resolved_or_same(Arena *arena, const char *path)
{
    const char *resolved = path_resolved(arena, path);
    return resolved ? resolved : path;
}

bool path_list(Arena *arena, const char *folder, Words *names)
{
    *names = (Words){0};
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return false;
    for (int i = 0; i < count; i++) {
        if (!text_equal(entries[i]->d_name, ".") && !text_equal(entries[i]->d_name, ".."))
            LIST_ADD(arena, *names, arena_printf(arena, "%s", entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return true;
}
