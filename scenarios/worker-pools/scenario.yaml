# A Cluster API worker pool, sized by hand for the peak, is switched to autoscaling after the first
# of two equal generated days.
#
#   hpasim run scenario.yaml -o out
version: 1
trace: load.csv

workloads:
  - name: api
    manifests: [api.yaml]
    capacity: 100
    pod: {pending_for: 5s, ready_after: 30s}

cluster:
  manifests: [cluster.yaml]
  pools:
    # What the MachineDeployment does not say. A node holds 3 pods of api.
    - {name: workers, cpu: 3800m, memory: 15Gi, ready_after: 5m, price: 0.2}

events:
  - {name: autoscale, at: 1d, pool: workers, min: 2, max: 12}

expect:
  # The first day takes 9 × 24 = 216 node-hours. The second's mean of 15 pods takes 5 nodes, or 120,
  # and more while nodes wait to fall below half full.
  - node_hours > 330
  - node_hours < 390
  # The load rises slowly enough for a boot of 5 minutes. But api has no disruption budget, so the
  # drains after the switch, 10 s apart, may take pods faster than they restart.
  - evictions > 0
  - overloaded_seconds < 1m
