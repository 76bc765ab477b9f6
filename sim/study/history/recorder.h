/* The observer that fills a History. Only history.c has need of this header. */
#pragma once

#include "sim/study/history/history.h"

/* It lives in the history's arena. */
Recorder *recorder_new(History *history);

/* Before the run: keeps tracks for these workloads alone, whatever room they take. */
void recorder_keep_only(History *history, const size_t *wanted, size_t count);

/* Releases a workload's tracks, and returns how many points they held. */
size_t recorder_drop_tracks(WorkloadHistory *workload);
