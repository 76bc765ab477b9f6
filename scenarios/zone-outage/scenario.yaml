# One of three zones is out for an hour, under a generated, even load. The lost nodes still count as
# a zone with no pods, so the DoNotSchedule spread of web.yaml keeps every replacement Pending, and the
# other zones never grow. With soft spread, the other zones grow and take over.
#
#   hpasim run scenario.yaml
#   hpasim compare scenario.yaml \
#       --vary 'template.spec.topologySpreadConstraints[0].whenUnsatisfiable=DoNotSchedule,ScheduleAnyway'
version: 1
trace: load.csv

workloads:
  - name: web
    manifests: [web.yaml]
    capacity: 100
    replicas: 30
    pod: {pending_for: 5s, ready_after: 30s}

cluster:
  release: "1.34.5"
  autoscaler: {balance-similar-node-groups: true}
  # A node holds 7 pods of web.
  pool_defaults: {min: 2, max: 6, cpu: 3920m, memory: 14Gi, ready_after: 2m, price: 0.192}
  pools:
    - {name: general-a, zones: [a]}
    - {name: general-b, zones: [b]}
    - {name: general-c, zones: [c]}

events:
  - {at: 1h, for: 1h, zone_outage: c}

expect:
  # Ten pods are lost, and none is replaced for the whole hour.
  - pending_pod_seconds >= 36000
  # The 20 pods that are left cannot serve the load.
  - overloaded_seconds >= 3600
