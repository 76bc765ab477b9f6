# The values of a chart in the style of `helm create`, cut down to what bears on scaling.
replicaCount: 2

resources:
  requests: {cpu: 500m, memory: 512Mi}

readinessProbe:
  httpGet: {path: /ready, port: http}
  initialDelaySeconds: 20

autoscaling:
  enabled: false
  minReplicas: 1
  maxReplicas: 100
  targetCPUUtilizationPercentage: 80
