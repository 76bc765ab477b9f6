autoscaling: {enabled: true, minReplicas: 1, maxReplicas: 9, targetCPUUtilizationPercentage: 80}
resources: {requests: {cpu: 100m}}
---
version: 1
trace: {file: load.csv, column: rps}
