/* The parts of a file's path. Results live in the arena, or in the path that was given. */
#pragma once

#include "sim/base/arena.h"

/* "FOLDER/NAME", without a needless "./". An absolute `name` stays as it is. */
const char *path_in(Arena *arena, const char *folder, const char *name);

/* What stands before the last slash, or ".". And what stands after it. */
const char *path_folder(Arena *arena, const char *path);
const char *path_name(const char *path);

/* The absolute path with links resolved; null when it does not exist. */
const char *path_resolved(Arena *arena, const char *path);
