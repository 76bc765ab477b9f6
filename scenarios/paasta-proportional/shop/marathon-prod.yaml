_template: &service
  min_instances: 3
  max_instances: 40
  autoscaling: &scaling
    decision_policy: proportional
    metrics_provider: http
    setpoint: 0.4

current:
  <<: *service

averaged:
  <<: *service
  autoscaling:
    <<: *scaling
    forecast_policy: moving_average
