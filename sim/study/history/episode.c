#include "sim/study/history/episode.h"

#include <string.h>

static void rank(Episodes *episodes, const Episode *episode)
{
    size_t place = episodes->worst_count;
    while (place > 0 && episodes->worst[place - 1].pod_seconds < episode->pod_seconds)
        place--;
    if (place == WORST_EPISODES)
        return;
    episodes->worst_count = LESSER(episodes->worst_count + 1, WORST_EPISODES);
    memmove(&episodes->worst[place + 1], &episodes->worst[place],
            (episodes->worst_count - 1 - place) * sizeof *episode);
    episodes->worst[place] = *episode;
}

void episodes_close(Episodes *episodes)
{
    Episode *open = &episodes->open;
    if (open->seconds == 0)
        return;
    for (Hold hold = HOLD_NONE; hold < HOLD_COUNT; hold++)
        if (episodes->open_held[hold] > episodes->open_held[open->hold])
            open->hold = hold;
    episodes->count++;
    episodes->seconds += open->seconds;
    episodes->pod_seconds += open->pod_seconds;
    rank(episodes, open);
    *open = (Episode){0};
    memset(episodes->open_held, 0, sizeof episodes->open_held);
}

void episodes_add(Episodes *episodes, Seconds from, Seconds until, Count pods,
                  const Seconds held[HOLD_COUNT])
{
    Episode *open = &episodes->open;
    if (from - open->until > EPISODE_GAP)
        episodes_close(episodes);
    if (open->seconds == 0)
        open->from = from;
    open->until = until;
    open->seconds += until - from;
    open->pod_seconds += pods * (until - from);
    if (pods > open->most_pods) {
        open->most_pods = pods;
        open->worst_at = from;
    }
    for (Hold hold = HOLD_NONE; hold < HOLD_COUNT; hold++)
        episodes->open_held[hold] += held[hold];
}
