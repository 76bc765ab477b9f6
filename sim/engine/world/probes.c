#include "sim/engine/world/probes.h"

/* The kubelet waits 10 s before it restarts a container, and twice as long each time, up to 5 m. */
enum { FIRST_BACKOFF = 10, LONGEST_BACKOFF = 5 * MINUTE, MOST_DOUBLINGS = 5 };

static bool is_above(double utilization, double threshold)
{
    return threshold > 0 && utilization > threshold;
}

/* Keeps a Ready group's clock. True, with the failure, when its time is up. */
static bool probe(Serving *serving, PodLoad *carried, double even_load, int crashes,
                  Failure *failure)
{
    const PodModel *pod = &serving->spec->pod;
    double utilization = (serving->is_sticky ? carried->load : even_load) / serving->spec->capacity;
    bool would_crash = is_above(utilization, pod->crash_above);
    Seconds now = serving->now;
    if (!would_crash && !is_above(utilization, pod->unready_above)) {
        carried->overrun_since = NEVER;
        return false;
    }
    carried->overrun_since = LESSER(carried->overrun_since, now);
    Seconds fails_at = carried->overrun_since + pod->fails_after;
    if (now < fails_at) {
        pods_review_at(serving->pods, LESSER(serving->pods->review_at, fails_at));
        return false;
    }
    Seconds backoff = LESSER(FIRST_BACKOFF << LESSER(crashes, MOST_DOUBLINGS), LONGEST_BACKOFF);
    *failure = (Failure){now, now + (would_crash ? backoff : pod->recovers_after), would_crash};
    carried->overrun_since = NEVER;
    return true;
}

RARE ProbeFailures probes_run(Serving *serving)
{
    Pods *pods = serving->pods;
    ProbeFailures failed = {0};
    Failure failure;
    double even_load = serving->replay.load / GREATER(pods->all.ready, 1);
    for (Cohort *cohort = pods->cohorts; cohort < pods->cohorts + pods->cohort_count; cohort++) {
        if (cohort->phase < POD_READY ||
            !probe(serving, &cohort->carried, even_load, cohort->crashes, &failure))
            continue;
        *(failure.crashes ? &failed.crashed : &failed.unready) += cohort->count;
        pods_fail_cohort(pods, cohort, failure);
    }
    if (pods->all.settled == 0) {
        pods->carried.overrun_since = NEVER;
    } else if (probe(serving, &pods->carried, even_load, 0, &failure)) {
        *(failure.crashes ? &failed.crashed : &failed.unready) += pods->all.settled;
        pods_fail(pods, pods->all.settled, failure);
    }
    return failed;
}
