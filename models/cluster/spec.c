#include "models/cluster/spec.h"

ReleaseRules release_rules(int release, int patch)
{
    return (ReleaseRules){
        .failed_machine_ends_loop = release < 31,
        .system_pods_expire = release >= 33,
        .scale_up_ends_loop = release < 34,
        .threshold_is_low = release >= 35 || (release == 34 && patch >= 5),
        .late_orders_withdrawn = release >= 36,
    };
}

ClusterFlags cluster_default_flags(int release)
{
    return (ClusterFlags){
        .scan_interval = 10,
        .frequent_loops = release >= 35,
        .expanders = {{release >= 33 ? EXPANDER_LEAST_WASTE : EXPANDER_RANDOM}, 1},
        .max_nodes_per_scale_up = 1000,
        .cores_total = {0, 320000},
        .memory_total = {0, 6400000},
        .expendable_cutoff = -10,
        .initial_backoff = (Seconds)5 * MINUTE,
        .max_backoff = (Seconds)30 * MINUTE,
        .backoff_reset = (Seconds)3 * HOUR,
        .scale_down_enabled = true,
        .delay_after_add = (Seconds)10 * MINUTE,
        .delay_after_failure = (Seconds)3 * MINUTE,
        .recheck_timeout = (Seconds)5 * MINUTE,
        .max_deletions = 10,
        .max_drains = 1,
        .max_soft_taints = 10,
        .delete_delay_after_taint = 5,
        .max_eviction_time = (Seconds)2 * MINUTE,
        .max_graceful_termination = 600,
        .skip_system_pods = true,
        .skip_local_storage = true,
        .system_pod_timeout = HOUR,
        .pool = {.utilization_threshold = 0.5,
                 .gpu_utilization_threshold = 0.5,
                 .unneeded_time = (Seconds)10 * MINUTE,
                 .provision_time = (Seconds)15 * MINUTE},
    };
}

Count budget_wanted(const BudgetSpec *budget, Count replicas)
{
    Count amount = budget->amount;
    if (budget->percent)
        amount = (Count)(((int64_t)amount * replicas + 99) / 100);
    return budget->max_unavailable ? GREATER(replicas - amount, 0) : amount;
}

bool kind_repels(const PodKind *kind, size_t other)
{
    for (size_t i = 0; i < kind->repelled_count; i++)
        if (kind->repelled[i] == other)
            return true;
    return false;
}

Count cluster_pods_per_node(const ClusterSpec *spec, size_t kind, size_t pool)
{
    const PodKind *pod = &spec->kinds[kind];
    if (pod->access[pool].admission != ADMITTED)
        return 0;
    Resources room = pool_room(&spec->pools[pool]);
    Count most = kind_repels(pod, kind) ? 1 : (Count)room.of[RESOURCE_PODS];
    return resources_times(&pod->requests, &room, most);
}

Resource cluster_short_resource(const PodKind *kind, const PoolSpec *pool)
{
    Resources room = pool_room(pool);
    Resource resource = RESOURCE_CPU;
    while (resource < RESOURCE_COUNT && kind->requests.of[resource] <= room.of[resource])
        resource++;
    return resource;
}
