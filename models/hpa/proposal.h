/* The replica count that one metric asks for, with the working. */
#pragma once

#include "models/hpa/spec.h"
#include "models/hpa/view.h"

typedef enum {
    HPA_FOLLOWS_RATIO,
    HPA_WITHIN_TOLERANCE,
    HPA_DOUBTFUL,   /* with missing and unready pods filled in, the change no longer follows */
    HPA_NO_READING, /* this and the next make the metric fail */
    HPA_NO_REQUEST,
} HpaOutcome;

typedef struct {
    HpaOutcome outcome;
    Count replicas;
    int64_t value; /* as the HPA's status shows it, in the unit of the target */
    double ratio;
    Count counted, unready, missing; /* for a per-pod metric */

    /* Where missing or unready pods were filled in: how many, and the ratio with them. */
    Count filled_in;
    double second_ratio;
} HpaProposal;

/* The ratios that change nothing, both ends included. */
typedef struct {
    double low, high;
} HpaBand;

HpaBand hpa_band(const HpaSpec *spec, const HpaFlags *flags);

void hpa_propose(const HpaMetric *metric, const HpaReading *reading, const HpaView *view,
                 const HpaFlags *flags, HpaBand band, HpaProposal *proposal);

/* What a per-pod metric proposes for `pods` that are all Ready and each report `usage`. */
Count hpa_count_for_usage(const HpaMetric *metric, Milli request, HpaBand band, Count pods,
                          Milli usage);

/* Readings of one metric, both ends included: a pod's usage, or the total. */
typedef struct {
    Milli least, most;
} HpaRange;

#define HPA_ANY_READING ((HpaRange){0, INT64_MAX})
#define HPA_NO_READINGS ((HpaRange){INT64_MAX, -1})

static inline bool hpa_range_holds(HpaRange range, Milli reading)
{
    return range.least <= reading && reading <= range.most;
}

/* Just this reading; for a per-pod metric, that of the first group. Empty where there is none. */
HpaRange hpa_same_reading(const HpaMetric *metric, const HpaReading *reading);

/* The readings for which `pods`, all Ready and reporting alike, would get a count of at most
 * `most`. The range may leave some out, but never holds one that proposes more. */
HpaRange hpa_readings_up_to(const HpaMetric *metric, Milli request, HpaBand band, Count pods,
                            Count most);

/* Likewise, those for which they would keep their count. */
HpaRange hpa_readings_that_keep(const HpaMetric *metric, Milli request, HpaBand band, Count pods);

/* The readings of a per-pod metric for which `pods` keep their count where only `counted` of them
 * have a usable sample. `keep` is the range for all of them. */
HpaRange hpa_readings_that_wait(const HpaMetric *metric, Milli request, HpaRange keep,
                                Count counted, Count pods);

static inline bool hpa_proposal_failed(const HpaProposal *proposal)
{
    return proposal->outcome >= HPA_NO_READING;
}
