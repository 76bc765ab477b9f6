/* KEDA's cron trigger: two five-field schedules that open and close a window in some time zone. */
#pragma once

#include "models/common/units.h"

typedef enum {
    CRON_MINUTE,
    CRON_HOUR,
    CRON_DAY,
    CRON_MONTH,
    CRON_WEEKDAY, /* 0 is Sunday */
    CRON_FIELD_COUNT
} CronField;

typedef struct {
    uint64_t allowed[CRON_FIELD_COUNT]; /* bit n for the value n */
    bool either_day; /* both day fields are restricted, and then one of them is enough */
} CronSchedule;

/* From the Unix time `from` on, local time is `offset` ahead of UTC. */
typedef struct {
    Seconds from, offset;
} UtcOffset;

typedef struct {
    const char *text; /* the schedules and the zone as written, for a person */
    CronSchedule start, end;
    const UtcOffset *offsets; /* at least one, in order; the first holds before its time too */
    size_t offset_count;
    Count replicas;
} Cron;

typedef struct {
    bool open;
    Seconds until; /* the Unix time at which to ask again; NEVER when it cannot change */
} CronWindow;

/* The window is open from a firing of `start`, included, to the next of `end`. A local time that
 * the clocks skip does not fire, and one that they repeat fires twice. */
CronWindow cron_window(const Cron *cron, Seconds unix_time);
