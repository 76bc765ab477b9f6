apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: w}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: w}
  maxReplicas: 40
  metrics: [{type: External, external: {metric: {name: backlog}, target: {type: AverageValue, averageValue: "2000"}}}]
