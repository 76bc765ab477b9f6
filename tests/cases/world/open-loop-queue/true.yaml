trace: load.csv
workloads: [{name: w, manifests: [w.yaml], metrics: {backlog: {arrivals: rps, drain_per_pod: 120}}}]
