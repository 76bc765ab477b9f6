# A scale-down policy from a common Helm chart: wait five minutes, then remove one pod a minute.
# The generated load is flat but for half an hour at six times as much.
#
# Compare it with the default policy, which removes all the spare pods at once:
#   hpasim compare scenario.yaml --vary 'behavior.scaleDown.policies[0].value=1,5,100'
version: 1
trace: load.csv

workloads:
  - name: gateway
    manifests: [gateway.yaml]
    capacity: 120

expect:
  # 2,160 requests a second at 72 a pod are 30 pods, and 360 are 5. The way back takes 25 steps,
  # less any that the tolerance forgives.
  - peak_replicas >= 28
  - scale_downs >= 23
  - reversals == 1
