# Should this cluster move to Karpenter, and with what consolidateAfter? The scenario is the cluster
# as it runs today, under the cluster autoscaler, over a generated day.
#
#   hpasim compare scenario.yaml --vs nodepool.yaml
#   hpasim compare after.yaml --vary consolidateAfter=0s,5m,30m,2h
version: 1
trace: load.csv

workloads:
  - name: web
    manifests: [web.yaml] # a Deployment, its HPA and its disruption budget
    capacity: 100         # requests a second for one pod at 100%
    pod: {pending_for: 5s, ready_after: 30s}

cluster:
  karpenter: {release: "1.14"}
  node_ready_after: 90s
  pools:
    - name: general
      instance_type: m6i.xlarge # gives the size and, from `prices`, the price
      min: 2
      max: 12
      daemonsets: {cpu: 200m, memory: 512Mi, pods: 3}

expect:
  # At noon 3,200 requests a second call for 54 pods, and a node has room for 7.
  - peak_nodes >= 7
  - peak_nodes <= 9
  - overloaded_seconds == 0
