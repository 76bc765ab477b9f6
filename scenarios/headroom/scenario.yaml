# Placeholder pods keep two nodes' worth of room free. When a generated surge doubles the load, new
# pods take their places at once, and it is the placeholders that wait for nodes. none.yaml is the
# same without them.
#
#   hpasim run scenario.yaml
#   hpasim run none.yaml
version: 1
trace: load.csv

workloads:
  - name: web
    manifests: [web.yaml]
    capacity: 100
    replicas: 20
    pod: {pending_for: 5s, ready_after: 30s}

cluster:
  release: "1.34"
  pools:
    # A node holds 7 pods of web.
    - {name: general, min: 3, max: 12, nodes: 5, cpu: 3920m, memory: 14Gi, ready_after: 5m, price: 0.192}
  headroom: {pods: 14, cpu: 500m, memory: 1Gi}

expect:
  # The surge needs 24 pods, and there is room for 35 before any node boots.
  - overloaded_seconds == 0
  # The price is two more nodes for the whole 4 hours.
  - node_hours >= 20
