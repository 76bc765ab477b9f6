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

/* A day of the Gregorian calendar. January is month 1. */
typedef struct {
    int year, month, day;
} Date;

bool date_is_valid(Date date);

/* The Unix time at which the day begins in UTC, and the day on which a Unix time falls. */
Seconds date_midnight(Date date);
Date date_at(Seconds unix_time);

/* A time as it was written. Unless `zoned`, it is what a clock on some wall showed. */
typedef struct {
    double seconds;
    bool zoned;
} WrittenTime;

/* As timestamp_parse, for a caller that knows where the wall was. */
bool timestamp_parse_written(const char *text, WrittenTime *time);

/* Reads a time of day ("03:04", "3:04:05.6 PM", "03:04:05 +0100") as seconds from midnight, less
 * any offset. */
bool timestamp_parse_clock(const char *text, WrittenTime *time);
