#include "sim/input/cluster/other_flags.h"

#include "models/common/units.h"
#include "sim/base/text.h"

static const char *const IDLE[] = {
    "v",
    "vmodule",
    "stderrthreshold",
    "logtostderr",
    "alsologtostderr",
    "logging-format",
    "log-file",
    "log-dir",
    "log-flush-frequency",
    "address",
    "profiling",
    "kubeconfig",
    "kubernetes",
    "namespace",
    "cluster-name",
    "cloud-provider",
    "cloud-config",
    "node-group-auto-discovery",
    "user-agent",
    "regional",
    "write-status-configmap",
    "status-config-map-name",
    "emit-per-nodegroup-metrics",
    "debugging-snapshot-enabled",
    "record-duplicated-events",
    "max-inactivity",
    "max-failing-time",
    "max-startup-time",
    "aws-use-static-instance-list",
    "clusterapi-cloud-config-authoritative",
    "gce-concurrent-refreshes",
    "gce-mig-instances-min-refresh-wait-time",
    "estimator",
    "scale-down-unready-time",
    "scale-down-unready-enabled",
    "ok-total-unready-count",
    "max-total-unready-percentage",
    "ignore-mirror-pods-utilization",
    "skip-nodes-with-custom-controller-pods",
    "cordon-node-before-terminating",
    "daemonset-eviction-for-empty-nodes",
    "daemonset-eviction-for-occupied-nodes",
    "node-deletion-delay-timeout",
    "node-info-cache-expire-time",
    "max-nodegroup-binpacking-duration",
    "max-binpacking-time",
    "scale-down-simulation-timeout",
    "max-bulk-soft-taint-time",
    "parallel-scale-up",
    "bypassed-scheduler-names",
    "enable-provisioning-requests",
};

static const char *const UNMODELLED[] = {
    "scale-up-from-zero",
    "balancing-label",
    "balancing-ignore-label",
    "memory-difference-ratio",
    "max-allocatable-difference-ratio",
    "max-free-difference-ratio",
    "gpu-total",
    "ignore-taint",
    "startup-taint",
    "status-taint",
    "scale-down-non-empty-candidates-count",
    "scale-down-candidates-pool-ratio",
    "scale-down-candidates-pool-min-count",
    "node-deletion-batcher-interval",
    "parallel-drain",
    "drain-priority-config",
    "dynamic-node-delete-delay-after-taint-enabled",
    "force-ds",
    "force-delete-unregistered-nodes",
    "force-delete-failed-nodes",
    "node-autoprovisioning-enabled",
    "max-autoprovisioned-node-group-count",
    "async-node-groups",
    "enable-proactive-scaleup",
    "pod-injection-limit",
    "enable-dynamic-resource-allocation",
    "scheduler-config-file",
    "grpc-expander-url",
    "grpc-expander-cert",
    "feature-gates",
    "nodes",
};

bool flag_is_idle(const char *name)
{
    return text_index(name, IDLE, LENGTH(IDLE)) >= 0 || text_after(name, "leader-elect") ||
           text_after(name, "kube-client-") || text_after(name, "kube-api-");
}

bool flag_is_unmodelled(const char *name)
{
    return text_index(name, UNMODELLED, LENGTH(UNMODELLED)) >= 0;
}
