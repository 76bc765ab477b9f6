#include "plots/axis.h"

#include "sim/base/duration.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { WEEK = 7 * DAY, MONTH = 30 * DAY };
enum {
    FIRST_MONDAY = 4 * DAY,
    PIXELS_PER_TICK = 86,
    PIXELS_PER_TICK_WHEN_NARROW = 66,
    NARROW = 400
};

/* Ticks are round in multiples of `factor`, which is chosen once the axis reaches `from`. */
typedef struct {
    PlotUnit unit;
    double from, factor;
    const char *suffix;
} Magnitude;

static const Magnitude MAGNITUDES[] = {
    {PLOT_NUMBER, 1e12, 1e12, "T"},       {PLOT_NUMBER, 1e9, 1e9, "G"},
    {PLOT_NUMBER, 1e6, 1e6, "M"},         {PLOT_NUMBER, 1e4, 1e3, "k"},
    {PLOT_SHARE, 0, 0.01, "%"},           {PLOT_SECONDS, 4 * DAY, DAY, " d"},
    {PLOT_SECONDS, 3 * HOUR, HOUR, " h"}, {PLOT_SECONDS, 3 * MINUTE, MINUTE, " min"},
    {PLOT_SECONDS, 0, 1, " s"},           {PLOT_BYTES, 0x2p40, 0x1p40, " Ti"},
    {PLOT_BYTES, 0x2p30, 0x1p30, " Gi"},  {PLOT_BYTES, 0x2p20, 0x1p20, " Mi"},
    {PLOT_BYTES, 0x2p10, 0x1p10, " Ki"},
};

static Magnitude magnitude_of(PlotUnit unit, double largest)
{
    PlotUnit written_as = unit == PLOT_WHOLE ? PLOT_NUMBER : unit;
    for (size_t i = 0; i < LENGTH(MAGNITUDES); i++)
        if (MAGNITUDES[i].unit == written_as && largest >= MAGNITUDES[i].from)
            return MAGNITUDES[i];
    return (Magnitude){unit, 0, 1, ""};
}

/* The least of 1, 2 and 5 times a power of ten that reaches `least`. */
static double round_step(double least)
{
    double power = pow(10, floor(log10(least)));
    double digit = least / power;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

PlotAxis plot_value_axis(double low, double high, PlotUnit unit, double intervals)
{
    if (!(high - low > 1e-9 * fabs(high)))
        high = low + fmax(1, fabs(low) / 10);
    PlotAxis axis = {.low = low, .high = high};
    Magnitude magnitude = magnitude_of(unit, fmax(fabs(low), fabs(high)));
    double step = round_step((high - low) / magnitude.factor / fmax(intervals, 1));
    if (unit == PLOT_WHOLE)
        step = fmax(step, 1 / magnitude.factor);

    double first = ceil(low / magnitude.factor / step - 1e-9);
    for (; axis.tick_count < PLOT_MOST_TICKS; axis.tick_count++) {
        double shown = (first + (double)axis.tick_count) * step + 0.0;
        if (shown * magnitude.factor > high + (high - low) * 1e-9)
            break;
        PlotTick *tick = &axis.ticks[axis.tick_count];
        tick->at = shown * magnitude.factor;
        snprintf(tick->label, sizeof tick->label, "%.9g%s", shown,
                 shown == 0 && unit != PLOT_SHARE ? "" : magnitude.suffix);
    }
    return axis;
}

static struct tm calendar(double unix_time)
{
    struct tm date = {0};
    gmtime_r(&(time_t){(time_t)floor(unix_time)}, &date);
    return date;
}

static void label_date(PlotTick *tick, double unix_time, long step, bool narrow)
{
    struct tm date = calendar(unix_time);
    bool midnight = date.tm_hour == 0 && date.tm_min == 0 && date.tm_sec == 0;
    char month[8];
    char weekday[8];
    strftime(month, sizeof month, "%b", &date);
    strftime(weekday, sizeof weekday, "%a", &date);

    char *label = tick->label;
    if (step >= MONTH)
        snprintf(label, PLOT_TICK_SIZE, "%s %d", month, date.tm_year + 1900);
    else if (step == DAY && !narrow)
        snprintf(label, PLOT_TICK_SIZE, "%s %d %s", weekday, date.tm_mday, month);
    else if (midnight)
        snprintf(label, PLOT_TICK_SIZE, "%d %s", date.tm_mday, month);
    else if (step >= MINUTE)
        strftime(label, PLOT_TICK_SIZE, "%H:%M", &date);
    else
        strftime(label, PLOT_TICK_SIZE, "%H:%M:%S", &date);
}

/* "1d6h", as a user would write the moment. */
static void label_elapsed(PlotTick *tick)
{
    Arena arena = {0};
    Seconds moment = llround(tick->at);
    snprintf(tick->label, PLOT_TICK_SIZE, "%s", moment ? duration_format(&arena, moment) : "0");
    arena_free(&arena);
}

static long time_step(double least)
{
    static const long STEPS[] = {
        1,          2,           5,           10,           15,           30,
        MINUTE,     2L * MINUTE, 5L * MINUTE, 10L * MINUTE, 15L * MINUTE, 30L * MINUTE,
        HOUR,       2L * HOUR,   3L * HOUR,   6L * HOUR,    12L * HOUR,   DAY,
        2L * DAY,   4L * DAY,    WEEK,        2L * WEEK,    MONTH,        2L * MONTH,
        3L * MONTH, 6L * MONTH,  12L * MONTH};
    for (size_t i = 0; i < LENGTH(STEPS); i++)
        if ((double)STEPS[i] >= least)
            return STEPS[i];
    return (long)round_step(least / (12.0 * MONTH)) * 12 * MONTH;
}

/* The first tick at or after `moment`. Weeks begin on Monday, and months on the first. */
static double tick_from(const PlotPeriod *period, double moment, long step)
{
    if (!period->dated || step < MONTH) {
        double origin = period->dated ? (step >= WEEK ? FIRST_MONDAY : 0) - period->start : 0;
        return origin + ceil((moment - origin) / (double)step) * (double)step;
    }
    struct tm before = calendar(period->start + moment - 1);
    int stride = (int)(step / MONTH);
    int month = (((before.tm_year + 1900) * 12 + before.tm_mon) / stride + 1) * stride;
    struct tm first = {.tm_year = month / 12 - 1900, .tm_mon = month % 12, .tm_mday = 1};
    return (double)timegm(&first) - period->start;
}

PlotAxis plot_time_axis(const PlotPeriod *period, double pixels)
{
    PlotAxis axis = {.low = period->from, .high = period->to};
    bool narrow = pixels < NARROW;
    double spacing = narrow ? PIXELS_PER_TICK_WHEN_NARROW : PIXELS_PER_TICK;
    long step = time_step((period->to - period->from) * spacing / pixels);
    double at = tick_from(period, period->from, step);
    while (at <= period->to && axis.tick_count < PLOT_MOST_TICKS) {
        PlotTick *tick = &axis.ticks[axis.tick_count++];
        tick->at = at;
        if (period->dated)
            label_date(tick, period->start + at, step, narrow);
        else
            label_elapsed(tick);
        at = tick_from(period, at + 1, step);
    }
    return axis;
}

void plot_time_caption(const PlotPeriod *period, char *text, size_t size)
{
    if (!period->dated) {
        snprintf(text, size, "Time from the start");
        return;
    }
    struct tm first = calendar(period->start + period->from);
    char month[8];
    strftime(month, sizeof month, "%b", &first);
    snprintf(text, size, "Time (UTC), from %d %s %d", first.tm_mday, month, first.tm_year + 1900);
}
