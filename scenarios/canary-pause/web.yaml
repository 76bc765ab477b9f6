apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: example.com/web:1
          resources:
            requests: {cpu: 3, memory: 8Gi}     # one pod fills a node
  strategy:
    canary:
      maxSurge: 0                               # so the rollout itself needs no new node
      maxUnavailable: 2
      steps:
        - setWeight: 20
        - analysis:
            templates:
              - templateName: error-rate
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata:
  name: error-rate
spec:
  metrics:
    - name: error-rate
      interval: 1m
      count: 16                                 # the first at once, the last after 15 minutes
      successCondition: result[0] < 0.01
      provider:
        prometheus:
          address: http://prometheus.example.com:9090
          query: sum(rate(errors_total[1m])) / sum(rate(requests_total[1m]))
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: web}
  minReplicas: 4
  maxReplicas: 30
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
