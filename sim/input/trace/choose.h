/* Finding the series that a name means.
 *
 * A name is tried, in this order, as a series' full name, its measure, its measure in another
 * spelling or without its unit, the value of one of its labels, the name of a file whose column is
 * just "value", and a shell pattern. The first way that finds anything is the one that counts. */
#pragma once

#include "sim/input/trace/series.h"

/* The names that were asked for. A zeroed one is empty. */
typedef struct {
    Index by_key;
    Words patterns;
} WantedNames;

void wanted_add(Arena *arena, WantedNames *wanted, const char *name);

/* Whether any of them could come to mean this series, judged before its file is fully read. */
bool wanted_may_mean(Arena *arena, const WantedNames *wanted, const Series *series);

/* Series that can be looked up by name. A zeroed one is empty. */
typedef struct {
    SeriesList all;
    Index by_key;
} SeriesSet;

void series_set_add(Arena *arena, SeriesSet *set, Series *series);

/* A short list from the index, which holds at least every series that the name could mean. */
SeriesList series_set_near(Arena *arena, const SeriesSet *set, const char *name);

/* The series that the name means; secondary ones only when there are no others. */
SeriesList series_matching(Arena *arena, const SeriesSet *set, const char *name);

/* Their names, with the file's where two would be alike. */
Words series_names(Arena *arena, const SeriesList *list);

/* "a, b and c", or the first few "and 20 more". */
const char *names_listed(Arena *arena, const Words *names);
