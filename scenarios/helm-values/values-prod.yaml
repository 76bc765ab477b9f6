# What production changes: helm upgrade web ./chart -f values-prod.yaml
autoscaling:
  enabled: true
  minReplicas: 3
  maxReplicas: 24
  targetCPUUtilizationPercentage: 60
