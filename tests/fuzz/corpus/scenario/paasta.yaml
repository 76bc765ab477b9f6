main:
  min_instances: 2
  max_instances: 10
  cpus: 0.5
  autoscaling:
    metrics_providers: [{type: cpu, setpoint: 0.7}]
---
version: 1
trace: {file: load.csv, column: rps}
