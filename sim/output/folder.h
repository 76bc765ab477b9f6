/* The folder that results go to. Files are written out of sight and moved in together, so a failure
 * leaves earlier results whole, and no input is ever overwritten. */
#pragma once

#include "sim/base/context.h"

#include <stdio.h>

typedef struct Folder Folder;

/* Makes the folder if need be, and proves that it can be written. `inputs` are the paths to
 * protect. Null on failure. End with folder_commit or folder_discard. */
Folder *folder_open(Context *ctx, const char *path, const Words *inputs);

/* A new file, which the folder closes and checks. `name` has no slash. Null on failure. */
FILE *folder_create(Folder *folder, const char *name);

/* Where `name` will be once committed, for messages. */
const char *folder_path(const Folder *folder, const char *name);

/* Moves every file in, or on failure none, and gives their names in `written`, which may be null.
 */
bool folder_commit(Folder *folder, Words *written);

/* Leaves things as they were. Does nothing for null, or after a commit. */
void folder_discard(Folder *folder);

/* For a command that writes the one file `path`: opens its folder and creates it there. */
FILE *folder_open_file(Context *ctx, const char *path, const Words *inputs, Folder **folder);
