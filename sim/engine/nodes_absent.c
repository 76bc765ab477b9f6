/* Links the engine until sim/engine/cluster/ does; no scenario can have a cluster before then. */
#include "sim/engine/nodes.h"

#if !__has_include("sim/engine/cluster/outcome.h")
#include <stdlib.h>
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN
Nodes *nodes_start(Run *run)
{
    abort();
}
void nodes_resize_set(Nodes *nodes, WorkloadRun *workload, size_t set, Count change, Seconds now)
{
    abort();
}
void nodes_arrive(Nodes *nodes, Seconds now)
{
    abort();
}
bool nodes_schedule(Nodes *nodes, Seconds now)
{
    abort();
}
void nodes_scan(Nodes *nodes, Seconds now)
{
    abort();
}
void nodes_evict(Nodes *nodes, Seconds now)
{
    abort();
}
Seconds nodes_due(const Nodes *nodes)
{
    abort();
}
void nodes_score(Nodes *nodes, Seconds now, Scores *scores)
{
    abort();
}
void nodes_finish(Nodes *nodes, Seconds end, RunResult *result)
{
    abort();
}
// NOLINTEND
#endif
