apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: worker}
spec:
  scaleTargetRef: {name: worker}
  minReplicaCount: 0
  fallback: {failureThreshold: 3, replicas: 2}
  triggers:
    - {type: prometheus, name: messages, metadata: {threshold: "10", activationThreshold: "1"}}
    - {type: cron, metadata: {timezone: Europe/Berlin, start: 0 8 * * 1-5, end: 0 18 * * *, desiredReplicas: "4"}}
---
version: 1
trace: {file: load.csv, column: messages}
