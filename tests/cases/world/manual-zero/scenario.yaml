trace: {file: ../four-cores.csv, step: 15s}
workloads: [{name: web, manifests: [hpa.yaml]}]
events: [{at: 10m, replicas: 0}]
