# A web service over a generated week: daily waves, a quiet weekend, and two sudden spikes.
#
#   hpasim run scenario.yaml -o out
version: 1
trace: load.csv

workloads:
  - name: web
    manifests: [web.yaml] # a Deployment and its HPA, as they are deployed
    capacity: 120         # requests a second that one pod serves at 100% of its CPU request
    pod_price: 0.04       # per pod-hour

expect:
  # At 60%, a pod takes 72 requests a second, and the week averages about 900.
  - mean_replicas > 11
  - mean_replicas < 15
  # The 40% of headroom absorbs the daily waves. Only a spike can outrun a new pod.
  - overloaded_seconds < 5m
  - unserved_share < 0.01%
