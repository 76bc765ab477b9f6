version: 1
trace: {file: load.csv, gaps: zero, scale: 2}
sampling: {delay: 15s, cpu_window: 15s}
controller: {sync-period: 15s, tolerance: 0.1}
workloads:
  - name: web
    manifests: [web.yaml]
    replicas: 6
    pod: {pending_for: 5s, ready_after: 50s}
    load: rps
    capacity: 120
    metrics:
      cpu: {column: rps, per_unit: 4m, idle: 10m, starting: 500m, average_over: 15s}
    overload_at: 100%
    pod_price: 0.04
    service_time: 80ms
events:
  - {at: 20s, replicas: 2}
  - {at: 30s, apply: web.yaml}
  - {at: 40s, for: 5s, metric_outage: cpu}
duration: 3m
warmup: 10s
expect: [overloaded_seconds <= 60, reversals < 20]
