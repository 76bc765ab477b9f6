/* Handing a patch to the user: in the result folder, or with --write in their own files. */
#pragma once

#include "sim/cli/command.h"
#include "sim/input/patch/patch.h"
#include "sim/output/folder.h"
#include "sim/output/page/page.h"

#include <jansson.h>

#define WRITE_OPTION                                                                               \
    {                                                                                              \
        "write", NULL, "make the change in your own files, as tuned.patch would"                   \
    }

/* Puts tuned.patch and tuned.sh in `folder`, which may be null, where they would not be empty, and
 * obeys --write. Then says on the page and in `json`, which may be null, what is left to do. */
bool changes_deliver(Context *ctx, const Arguments *arguments, Folder *folder, const Patch *patch,
                     Page *page, json_t *json);

/* Once the answer is out, says on standard error which files changed, or how to apply the patch. */
void changes_sign_off(Arena *arena, const Arguments *arguments, const Folder *folder,
                      const Patch *patch);
