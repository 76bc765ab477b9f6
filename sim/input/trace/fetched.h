/* The traces that `hpasim fetch` and `hpasim scan` write. Their opening comments say what the
 * columns cannot, and the CSV reader acts on them. */
#pragma once

#include "sim/input/trace/series.h"

/* Followed by "COLUMN: DURATION". It also holds for the columns COLUMN.PART. */
#define FETCHED_WINDOW "# averaged_over "

/* Followed by what the server warned of. */
#define FETCHED_WARNING "# warning: "

/* The trace of a workload begins with windows, its CPU's among them. For a file with this `head`,
 * returns what stands before the name of each column: "" or "NAMESPACE/NAME.". Null for any other
 * file. */
const char *fetched_prefix(Arena *arena, const char *head);

/* The name of a column in such a file, without the workload or container that it belongs to. Their
 * names must not be read as units: "prod/m3db.cpu" is no rate per minute. */
const char *fetched_heading(const char *prefix, const char *column);

/* Repeats the server's warnings, and gives each series the window that it was averaged over. */
void fetched_read_comments(Context *ctx, const char *file, const char *head,
                           const SeriesList *list);
