/* What the name of a column says about it. Letter case, spaces and punctuation never matter. */
#pragma once

#include "sim/scenario/trace.h"

/* "Requests/s" and "requests_s" are the same name. */
bool name_same(const char *a, const char *b);

/* Whether `name` is among `words`, which a null ends. Null `words` hold nothing. */
bool name_among(const char *name, const char *const *words);

/* For a name of a time column, the seconds in one of its units (60 for "minute"); otherwise 0. */
double name_time_unit(const char *name);

/* "value", and others that say nothing of what was measured. */
bool name_is_generic(const char *name);

bool name_counts_replicas(const char *name);

/* Whether a name holds `part`, which is in lower case. */
bool name_mentions(const char *name, const char *part);

ColumnUnit name_unit(const char *name);

/* The same for the name of a file that holds one unnamed column. */
ColumnUnit name_file_unit(const char *name);

/* Whether a name is of something that has a value at each moment, such as a queue's length. */
bool name_is_level(const char *name);

/* Whether it is of things that happen, such as requests, and so are counted over a period. */
bool name_counts_events(const char *name);

/* Whether it is spelled as running totals are: "requests_total", "latency_seconds_count". */
bool name_is_counter(const char *name);

/* Letters and digits alone, in lower case. Names that are the same have equal ones. */
const char *name_folded(Arena *arena, const char *name);
