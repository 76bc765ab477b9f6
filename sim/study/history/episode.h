/* The worst stretches of a run, found as it goes and in constant memory. */
#pragma once

#include "sim/engine/observer.h"

typedef enum {
    EPISODE_OVERLOAD, /* fewer pods were Ready than needed */
    EPISODE_NO_NODE,  /* pods had no node */
    EPISODE_EXCESS,   /* the count stood above the autoscaler's own recommendation */
    EPISODE_KIND_COUNT,
} EpisodeKind;

/* Stretches that are at most EPISODE_GAP apart make one episode. */
enum { EPISODE_GAP = 2 * MINUTE, WORST_EPISODES = 10 };

typedef struct {
    Seconds from, until;
    Seconds seconds;     /* for which it lasted, the gaps left out */
    int64_t pod_seconds; /* short, waiting or in excess; the worse episode has more */
    Count most_pods;
    Seconds worst_at; /* when it first came to `most_pods` */
    Hold hold; /* what stood in the way for most of `seconds`; HOLD_NONE when only time did */
} Episode;

/* Those of one kind and one workload. Zeroed, it has none. */
typedef struct {
    Episode worst[WORST_EPISODES]; /* worst first; of equals, the earlier */
    size_t worst_count;
    size_t count; /* of all, with their sums: */
    Seconds seconds;
    int64_t pod_seconds;

    Episode open;
    Seconds open_held[HOLD_COUNT];
} Episodes;

/* Adds a stretch later than those before, with the seconds of it that each hold took. */
void episodes_add(Episodes *episodes, Seconds from, Seconds until, Count pods,
                  const Seconds held[HOLD_COUNT]);

/* Ends the episode that is open, if any. */
void episodes_close(Episodes *episodes);
