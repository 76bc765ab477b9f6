/* Dates and times of day, to and from Unix time. */
#pragma once

#include "models/common/units.h"

enum { TIMESTAMP_SIZE = sizeof "2026-01-02T03:04:05Z" };

/* Reads ISO 8601: "2026-01-02", "2026-01-02 03:04", "2026-01-02T03:04:05.6+01:00". A time with no
 * zone is UTC. False when the text is anything else. */
bool timestamp_parse(const char *text, double *unix_time);

/* Writes "2026-01-02T03:04:05Z" and its terminator, for the years 0 to 9999. Fast enough to call
 * for every row of a timeline. */
void timestamp_format(Seconds unix_time, char text[TIMESTAMP_SIZE]);
