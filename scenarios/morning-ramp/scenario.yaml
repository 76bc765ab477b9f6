# An HPA and the cluster autoscaler over a generated day. Pods follow the load, nodes follow the
# pods, and in the evening the nodes are drained one by one.
#
#   hpasim run scenario.yaml -o out
version: 1
trace: load.csv

workloads:
  - name: web
    manifests: [web.yaml] # a Deployment, its HPA and its disruption budget
    capacity: 100         # requests a second for one pod at 100%
    pod: {pending_for: 5s, ready_after: 30s}

cluster:
  release: "1.34"
  pools:
    - name: general
      min: 2
      max: 12
      nodes: 2 # at the start
      cpu: 3920m
      memory: 14Gi
      daemonsets: {cpu: 200m, memory: 512Mi, pods: 3} # which leaves room for 7 pods of web
      ready_after: 2m
      price: 0.192

expect:
  # At noon 3,200 requests a second call for 54 pods, give or take the tolerance and the noise.
  - peak_nodes >= 7
  - peak_nodes <= 9
  # The day's mean of 33 pods takes 5 nodes. Holding the peak's 8 would take 192 node-hours.
  - node_hours > 110
  - node_hours < 170
  # A node is ordered only once a pod waits, but the ramp is slow and the HPA keeps 40% in hand.
  - pending_pod_seconds > 0
  - overloaded_seconds == 0
  - evictions > 0
