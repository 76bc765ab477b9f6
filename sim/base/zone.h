/* Named time zones, read from the system's database (TZif, RFC 8536).
 *
 * The C library converts only in the zone of the whole process, which threads cannot share. */
#pragma once

#include "sim/base/context.h"

typedef struct Zone Zone;

/* "Europe/Berlin", "UTC" or a fixed offset such as "+05:30". Null on failure. */
const Zone *zone_load(Context *ctx, const char *name, Origin origin);

/* The seconds by which the zone's clocks are ahead of UTC at a moment. */
Seconds zone_offset(const Zone *zone, Seconds unix_time);

/* The first moment after `unix_time` at which the offset may change, or NEVER. */
Seconds zone_next_change(const Zone *zone, Seconds unix_time);

/* The Unix times at which the zone's clocks showed `wall`, earliest first. Returns how many there
 * are: none in the hour that spring skips, two in the hour that autumn repeats. */
int zone_instants(const Zone *zone, Seconds wall, Seconds instants[2]);
