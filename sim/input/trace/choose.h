/* Finding the series that a name means.
 *
 * A name is tried, in this order, as a series' full name, its measure, its measure in another
 * spelling, the value of one of its labels, the name of a file whose column is just "value", and a
 * shell pattern. The first way that finds anything is the one that counts. */
#pragma once

#include "sim/input/trace/series.h"

/* Whether the name could come to mean this series, judged before its file is fully read. */
bool series_may_answer(const Series *series, const char *name);

/* The series that the name means; secondary ones only when there are no others. */
SeriesList series_answering(Arena *arena, const SeriesList *all, const char *name);

/* Their names, with the file's where two would be alike. */
Words series_names(Arena *arena, const SeriesList *list);

/* "a, b and c", or the first few "and 20 more". */
const char *names_listed(Arena *arena, const Words *names);
