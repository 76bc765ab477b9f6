#include "sim/base/path.h"

#include "models/common/units.h"
#include "sim/base/text.h"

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
