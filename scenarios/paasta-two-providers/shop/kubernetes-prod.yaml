main:
  cpus: 2 # override-cpu-setting (see SHOP-123 for why)
  mem: 2048
  min_instances: 3
  max_instances: 15
  autoscaling:
    metrics_providers:
      - type: cpu
        setpoint: 0.8
      - type: active-requests
        desired_active_requests_per_replica: 10
