# A proxy that runs one pod per node, under a generated surge. Every new pod needs a new machine,
# so the time to scale is the node's boot, not the pod's start.
#
#   hpasim run scenario.yaml -o out
version: 1
trace: load.csv

workloads:
  - name: edge
    manifests: [edge.yaml] # with required anti-affinity on the hostname
    capacity: 1000
    replicas: 4
    pod: {pending_for: 5s, ready_after: 20s}

cluster:
  release: "1.34"
  pools:
    - {name: edge, min: 3, max: 20, nodes: 4, cpu: 3920m, memory: 7Gi, ready_after: 4m, price: 0.17}

expect:
  # The surge of 6,000 requests a second calls for 10 pods. Two nodes would hold their requests.
  - peak_replicas >= 9
  - peak_nodes >= 9
  # Four pods are short within a minute of its start, and relief takes the 4 minutes of a boot.
  - overloaded_seconds > 3m
  - overloaded_seconds < 8m
