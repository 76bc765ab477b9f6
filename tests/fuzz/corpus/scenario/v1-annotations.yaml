apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata:
  name: web
  annotations:
    autoscaling.alpha.kubernetes.io/metrics: '[{"type":"Pods","pods":{"metricName":"rps","targetAverageValue":"50"}}]'
spec: {scaleTargetRef: {kind: Deployment, name: web}, maxReplicas: 5}
