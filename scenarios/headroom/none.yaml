# scenario.yaml without its headroom: the surge must wait for nodes.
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
    - {name: general, min: 3, max: 12, nodes: 3, cpu: 3920m, memory: 14Gi, ready_after: 5m, price: 0.192}

expect:
  # Three nodes hold 21 pods. The load passes them after 3 minutes, and a boot takes 5.
  - overloaded_seconds > 2m
  - node_hours < 20
