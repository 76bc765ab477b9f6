#include "models/keda/cron.h"

#include <time.h>

/* KEDA's cron library gives up on a schedule after five years, as for the 30th of February. */
enum { HORIZON = 5 * 366 * DAY };

static bool allows(const CronSchedule *schedule, CronField field, int value)
{
    return schedule->allowed[field] >> value & 1;
}

static bool allows_date(const CronSchedule *schedule, const struct tm *date)
{
    bool day = allows(schedule, CRON_DAY, date->tm_mday);
    bool weekday = allows(schedule, CRON_WEEKDAY, date->tm_wday);
    return allows(schedule, CRON_MONTH, date->tm_mon + 1) &&
           (schedule->either_day ? day || weekday : day && weekday);
}

/* The first firing from `from` up to `until`, both on the local clock; `until` or later for none.
 */
static Seconds next_local_firing(const CronSchedule *schedule, Seconds from, Seconds until)
{
    time_t moment = from;
    struct tm date;
    while (moment < until && gmtime_r(&moment, &date)) {
        int into_hour = date.tm_min * MINUTE + date.tm_sec;
        if (!allows_date(schedule, &date))
            moment += DAY - date.tm_hour * HOUR - into_hour;
        else if (!allows(schedule, CRON_HOUR, date.tm_hour))
            moment += HOUR - into_hour;
        else if (date.tm_sec > 0 || !allows(schedule, CRON_MINUTE, date.tm_min))
            moment += MINUTE - date.tm_sec;
        else
            return moment;
    }
    return until;
}

static Seconds next_firing(const Cron *cron, const CronSchedule *schedule, Seconds after)
{
    Seconds from = after + 1, horizon = after + HORIZON;
    for (size_t i = 0; i < cron->offset_count && from < horizon; i++) {
        Seconds offset = cron->offsets[i].offset;
        Seconds until = i + 1 < cron->offset_count ? cron->offsets[i + 1].from : NEVER;
        until = LESSER(until, horizon);
        if (until <= from)
            continue;
        Seconds firing = next_local_firing(schedule, from + offset, until + offset) - offset;
        if (firing < until)
            return firing;
        from = until;
    }
    return NEVER;
}

CronWindow cron_window(const Cron *cron, Seconds unix_time)
{
    Seconds start = next_firing(cron, &cron->start, unix_time);
    Seconds end = next_firing(cron, &cron->end, unix_time);
    return (CronWindow){.open = end != NEVER && start >= end, .until = LESSER(start, end)};
}
