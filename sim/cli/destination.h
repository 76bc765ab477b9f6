/* Where a command that makes one file sends it: to the path after -o, or to standard output. */
#pragma once

#include "sim/cli/command.h"
#include "sim/output/folder.h"

typedef struct {
    FILE *file;
    const char *path; /* null for standard output */
    Folder *folder;
} Destination;

bool destination_open(Context *ctx, const Arguments *arguments, const Words *inputs,
                      Destination *destination);

/* Puts the file in its place if `done`, and otherwise leaves things as they were. */
bool destination_close(Context *ctx, Destination *destination, bool done);
