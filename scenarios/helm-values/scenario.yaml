# An HPA that exists only as Helm values, in two files that are layered as Helm layers them.
# The generated load is flat but for half an hour at six times as much.
#
# See the HPA that the values come to:
#   hpasim convert scenario.yaml
version: 1
trace: ../one-pod-per-minute/load.csv

workloads:
  - name: web
    manifests: [values.yaml, values-prod.yaml]
    capacity: 120

expect:
  # The peak of 2,160 requests a second calls for 30 pods at 72 each, so production's maximum of 24
  # holds for most of that half hour. They can serve 2,880: only the way up is overloaded.
  - peak_replicas == 24
  - at_max_seconds >= 1500
  - overloaded_seconds <= 180
