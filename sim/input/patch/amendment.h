/* What the parts of patch.c share: the changes to make, and the files opened to make them in. */
#pragma once

#include "sim/base/index.h"
#include "sim/input/document/edit.h"
#include "sim/input/patch/patch.h"

/* The files that a document is made of: its own, the layers of its values, or all that a chart or
 * an overlay reads. */
typedef struct {
    const char *name;           /* the same for the same files, however they were named */
    const Rendering *rendering; /* or null */
    const WorkloadInput *user;  /* the first that is made of them */
} FileSet;

/* The change to one document of one workload. */
typedef struct {
    const WorkloadInput *workload;
    const Node *read;           /* as it is in its file or rendering */
    const Node *before, *after; /* what differs between these is to be changed in it */
    const char *identity;       /* of the autoscaler or object, in its document */
    const FileSet *made_of;
    const char *obstacle; /* set by whoever finds that it cannot be written */
} Amendment;

typedef LIST(Amendment *) Amendments;

/* `onto` with the amendment's change. */
const Node *amended(Arena *arena, const Amendment *amendment, const Node *onto, ChangeStyle style);

/* The amendment's change as the operations of a JSON patch (RFC 6902). Unlike a merge patch, that
 * can change the API version, or one value in a list. */
const Node *amendment_operations(Arena *arena, const Amendment *amendment);

/* The same change as a `kubectl patch` line, quoted for a shell. */
const char *amendment_command(Arena *arena, const Amendment *amendment);

/* How a patch of this object is merged: containers by name, but for a custom resource. */
ChangeStyle patch_style_of(const Node *object);

/* "KIND/NAMESPACE/NAME". */
const char *object_identity(Arena *arena, const Node *object);

/* A document of an open file, or an item of a List in it. */
typedef struct {
    const Node *read;
    const Node **wanted; /* to be changed */
} Slot;

typedef struct {
    const char *path, *text;
    Documents wanted;
    LIST(Slot *) slots;
    Index by_place;
} OpenFile;

/* A zeroed one is empty. */
typedef struct {
    LIST(OpenFile *) files;
    Index by_path;
} OpenFiles;

/* Null, with nothing reported, unless it is a regular file of plain UTF-8 that reads as YAML. */
OpenFile *open_file(Context *ctx, OpenFiles *files, const char *path);

/* The slot that `document` was read from, or null. */
Slot *open_file_slot(Arena *arena, const OpenFile *file, const Node *document);

/* Appends the file's new text, if it has changed. False when it cannot be rewritten. */
bool open_file_finish(Context *ctx, const OpenFile *file, FileEdits *edits);

/* Each appends the edits that make the rendering give the amended objects, having seen that it
 * does. Otherwise it sets the obstacle of one or more amendments. */
void overlay_amend(Context *ctx, const Rendering *rendering, Amendments amendments,
                   FileEdits *edits);
void chart_amend(Context *ctx, const Rendering *rendering, Amendments amendments, FileEdits *edits);

/* The rendering's documents with the amendments made. */
Documents amended_documents(Arena *arena, const Rendering *rendering, Amendments amendments);

/* Sets the `diff` and `folder` of a patch that has its files. */
bool patch_write_diff(Context *ctx, Patch *patch);
