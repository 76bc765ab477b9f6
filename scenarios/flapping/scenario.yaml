# Flapping: with no scale-down window, the count chases every wobble of a level load.
#
# A pod is removed on one low sample, and its replacement takes 30 seconds to be of use.
#
#   hpasim explain scenario.yaml
#   hpasim compare scenario.yaml --vary behavior.scaleDown.stabilizationWindowSeconds=0,120,300
#
# The trace is generated: 900 requests a second, each minute off by 20% or so.
version: 1
trace: load.csv
workloads:
  - name: search
    manifests: [search.yaml]
    capacity: 100
expect:
  # Two samples differ by about 28%, so some two in three leave the tolerance of 10%, and most such
  # moves go against the one before: a hundred reversals or more in 240 minutes.
  - reversals >= 80
  # All that for a load that 15 pods would have served at 60%.
  - mean_replicas >= 13
  - mean_replicas <= 18
