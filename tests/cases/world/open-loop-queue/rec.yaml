trace: rec.csv
workloads: [{name: w, manifests: [w.yaml], load: rps, capacity: 120, metrics: {backlog: {column: backlog}}}]
