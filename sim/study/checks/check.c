#include "sim/study/checks/check.h"

const Check CHECKS[] = {
    {"limit-blocks-scale-up", "a limit keeps the usage within tolerance of the target",
     check_limit},
    {"missing-request", "a container lacks the request that a utilization needs", check_requests},
    {"sidecar-dilutes", "a sidecar's request hides how busy the main container is", check_sidecars},
    {"idle-blocks-scale-down", "idle usage alone keeps the count above the minimum",
     check_idle_usage},
    {"memory-target", "a memory target, with idle usage unknown", check_memory_target},
    {"small-count-rounding", "rounding up keeps two pods from becoming one", check_rounding},
    {"replicas-set", "a manifest sets the replicas that an autoscaler owns", check_replicas_set},
    {"two-autoscalers", "two autoscalers act on one workload", check_second_autoscaler,
     check_vertical_autoscaler},
    {"min-equals-max", "the bounds leave nothing to scale", check_equal_bounds},
    {"percent-policy", "a Percent policy does nothing, or far more than it says",
     check_percent_policies},
    {"slow-scale-down", "the way from maximum to minimum takes over half an hour", check_descent},
    {"behavior-changes-scale-up", "a behavior for scale-down also replaces the scale-up rules",
     check_first_behavior},
    {"api-version", "an API version or field that the cluster does not serve", check_fields_served,
     check_api_version},
    {"feature-gate", "a field that needs a feature gate", check_feature_gates},
    {"target-type", "a target's type belies the field beside it", check_target_types},
    {"max-exceeds-pools", "the pools cannot hold the maximum", check_pool_room},
    {"budget-blocks-drain", "a disruption budget lets no pod be evicted", NULL, check_budget},
};

const size_t CHECK_COUNT = LENGTH(CHECKS);
