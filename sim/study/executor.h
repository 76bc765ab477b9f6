/* The threads that a study runs on, and how it tells of its progress and hears of Ctrl-C. */
#pragma once

#include "models/common/units.h"

/* A zeroed Executor uses every core, reports nothing and is never interrupted. */
typedef struct {
    int jobs;

    /* Either may be null. `interrupted` is called from any thread, `progress` from one at
     * a time. */
    bool (*interrupted)(void);
    void (*progress)(void *self, size_t done, size_t expected);
    void *self;

    size_t done, expected;
} Executor;

/* Calls `task` once for each index below `count`, in any order and on any thread. A task writes
 * only to what belongs to its index, so the outcome does not depend on the number of threads. */
void executor_run(const Executor *executor, size_t count, void (*task)(void *self, size_t index),
                  void *self);

/* Counts work towards `expected`. Tasks may call it. */
void executor_advance(Executor *executor, size_t done);

bool executor_is_interrupted(const Executor *executor);
