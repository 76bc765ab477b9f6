#include "sim/study/crew.h"

#include <omp.h>

void crew_run(const Crew *crew, size_t count, void (*task)(void *self, size_t index), void *self)
{
    int threads = crew->jobs > 0 ? crew->jobs : omp_get_max_threads();
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (threads > 1 && count > 1)
    for (size_t i = 0; i < count; i++)
        task(self, i);
}

void crew_advance(Crew *crew, size_t done)
{
#pragma omp critical(crew_progress)
    {
        crew->done += done;
        if (crew->progress)
            crew->progress(crew->self, LESSER(crew->done, crew->expected), crew->expected);
    }
}

bool crew_is_interrupted(const Crew *crew)
{
    return crew->interrupted && crew->interrupted();
}
