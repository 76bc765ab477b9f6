loop: &service
  min_instances: 3
  max_instances: 40
  autoscaling:
    metrics_provider: uwsgi
    setpoint: 0.5

hpa: *service
