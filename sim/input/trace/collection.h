/* The series of all the files that a `trace` setting names, and the choice among them. */
#pragma once

#include "sim/input/trace/parsed_file.h"

typedef struct {
    TraceFiles files;
    LIST(ParsedFile) parsed_files;
    SeriesSet series; /* one that goes on in a later file stands here once */
    SeriesList owned; /* every series that may hold samples */

    /* The load as the setting names it; `name` is null when it does not. */
    ColumnRequest column;
} Collection;

/* Reads the files, keeping what `asked` may come to need, or with `every` all the primary series.
 * The caller frees the collection whatever the outcome. */
bool collection_read(Context *ctx, const Node *setting, const TraceRequest *asked, bool every,
                     Collection *collection);
void collection_free(Collection *collection);

/* The series that answer to a request. Reports when there are none, unless it is optional. */
bool collection_find(Context *ctx, const Collection *collection, const ColumnRequest *request,
                     SeriesList *found);

/* The series that may be the load where no column is named, leaving out those in use. */
SeriesList collection_loads(Arena *arena, const Collection *collection);

/* One normalized series from those `found` for `name`: the only one, or their sum where the options
 * ask for that. Null on failure. */
Series *collection_combine(Context *ctx, Collection *collection, const SeriesList *found,
                           const char *name);

/* Reports that any of `candidates` might be the load. */
bool collection_refuse_choice(Context *ctx, const SeriesList *candidates);
