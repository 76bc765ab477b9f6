apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: worker
spec:
  scaleTargetRef:
    name: worker
  minReplicaCount: 0
  maxReplicaCount: 20
  pollingInterval: 30
  cooldownPeriod: 300
  triggers:
    - name: orders
      type: aws-sqs-queue
      metadata:
        queueURL: https://sqs.example.com/orders
        queueLength: "100"
    - name: office-hours
      type: cron
      metadata:
        timezone: Europe/Berlin
        start: 0 8 * * mon-fri
        end: 0 18 * * mon-fri
        desiredReplicas: "2"
