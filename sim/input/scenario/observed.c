#include "sim/input/scenario/observed.h"

#include "sim/input/scenario/recorded.h"

const ObservedColumn OBSERVED_COLUMNS[OBSERVED_COLUMN_COUNT] = {
    [OBSERVED_READY] = {"observed_ready", "ready", .counts_pods = true},
    [OBSERVED_CPU] = {"observed_cpu", "cpu"},
    [OBSERVED_BUSIEST_CPU] = {"observed_busiest_cpu", "busiest_pod_cpu"},
};

/* Among several workloads, a column of the usual name could be any one's. */
static const Column *observed_column(const Draft *draft, size_t which)
{
    const Node *name = node_get(draft->input->settings, OBSERVED_COLUMNS[which].key);
    if (name || draft->inputs->workload_count > 1)
        return draft_column(draft, name);
    return trace_column(draft->scenario->trace, OBSERVED_COLUMNS[which].usual);
}

/* A percentage is of the request, for each of `pods`, or for one pod where that is null. */
static const double *in_cores(const Draft *draft, const Column *cpu, const double *pods)
{
    Milli request = pod_request(&draft->deployed, NEED_CPU, NULL);
    if (!cpu || cpu->unit != COLUMN_PERCENT || request <= 0)
        return cpu && cpu->unit == COLUMN_PLAIN ? cpu->values : NULL;
    size_t rows = draft->scenario->trace->rows;
    double *cores = ARENA_ARRAY(&draft->ctx->arena, double, rows);
    for (size_t row = 0; row < rows; row++)
        cores[row] = cpu->values[row] / 100 * (pods ? pods[row] : 1) * (double)request / 1000;
    return cores;
}

/* Without a record of them, the Ready pods are those that have had the time to start. */
static const double *serving_pods(const Draft *draft, const Observed *observed)
{
    Arena *arena = &draft->ctx->arena;
    const Trace *trace = draft->scenario->trace;
    const double *replicas = draft->workload->observed_replicas;
    if (observed->ready)
        return trailing_mean(arena, trace, observed->ready, observed->averaged_over);
    const double *all = trailing_mean(arena, trace, replicas, observed->averaged_over);
    const double *starting = pods_aged(arena, trace, replicas, 0, draft->workload->pod.ready_after,
                                       observed->averaged_over);
    double *serving = ARENA_ARRAY(arena, double, trace->rows);
    for (size_t row = 0; row < trace->rows; row++)
        serving[row] = GREATER(all[row] - starting[row], 0);
    return serving;
}

/* With no capacity or cost to turn it into CPU, the load of a CPU metric is in cores. */
static bool load_is_cpu(const Draft *draft, const Column *cpu)
{
    if (!draft->load || !draft->primary || draft->primary->kind != NEED_CPU)
        return false;
    const Entry *entry = draft_metric_entry(draft->input->settings, draft->primary);
    return draft->is_recorded || (cpu && cpu->values == draft->load->values) ||
           (!cpu && draft->workload->capacity == 0 &&
            !(entry && node_get(entry->value, "per_unit")));
}

void observed_read(Draft *draft)
{
    Workload *workload = draft->workload;
    Observed *observed = &workload->observed;
    if (!workload->observed_replicas)
        return;
    const Column *ready = observed_column(draft, OBSERVED_READY);
    const Column *cpu = observed_column(draft, OBSERVED_CPU);
    observed->ready = ready ? ready->values : NULL;
    const Column *averaged = cpu ? cpu : draft->load;
    observed->averaged_over = averaged ? averaged->averaged_over : 0;
    observed->serving = serving_pods(draft, observed);
    if (load_is_cpu(draft, cpu)) {
        cpu = draft->load;
        observed->cpu = workload->load;
        if (!draft->is_recorded)
            recorded_warn_of_throttling(draft);
    } else {
        observed->load = workload->load;
        observed->cpu = in_cores(draft, cpu, ready ? ready->values : workload->observed_replicas);
    }
    observed->busiest_cpu = in_cores(draft, observed_column(draft, OBSERVED_BUSIEST_CPU), NULL);
    observed->cpu_limit = (double)GREATER(pod_limit(&draft->deployed, NEED_CPU, NULL), 0) / 1000 *
                          (cpu ? growth_of(cpu) : 1);
}

const double *pods_warming(Arena *arena, const Trace *trace, const Workload *workload,
                           Seconds warm_for)
{
    Seconds runs = workload->pod.pending_for;
    return pods_aged(arena, trace, workload->observed_replicas, runs, runs + warm_for,
                     workload->observed.averaged_over);
}
