/* The parts of a file's path, and where it leads. Results live in the arena, or in the path that
 * was given. */
#pragma once

#include "sim/base/arena.h"

#include <stdbool.h>

/* "FOLDER/NAME", without a needless "./". An absolute `name` stays as it is. */
const char *path_in(Arena *arena, const char *folder, const char *name);

/* What stands before the last slash, or ".". And what stands after it. */
const char *path_folder(Arena *arena, const char *path);
const char *path_name(const char *path);

/* The absolute path with links resolved; null when it does not exist. */
const char *path_resolved(Arena *arena, const char *path);

/* The same, but a name that is no path, such as that of standard input, stands for itself. */
const char *path_resolved_or_same(Arena *arena, const char *path);

/* The names in a folder, sorted, without "." and "..". False, with errno set and no names, when it
 * cannot be listed. */
bool path_list(Arena *arena, const char *folder, Words *names);
