# Four services under the same generated week of load, each configured in its own way.
#
#   hpasim tune scenario.yaml --each
#
# job.yaml spreads the same work over a cluster.
version: 1
trace: ../first-week/load.csv

workloads:
  - {name: search, manifests: [hpas.yaml], capacity: 40}
  - {name: cart, manifests: [hpas.yaml], capacity: 150}
  - {name: images, manifests: [hpas.yaml], capacity: 100}
  - {name: login, manifests: [hpas.yaml], capacity: 2000}

expect:
  # The week averages about 900 requests a second. At 40% of 40, a pod of search takes 16.
  - search:mean_replicas > 50
  - search:mean_replicas < 66
  # Four pods of login take 4,800 at their target, which even the spikes stay under.
  - login:peak_replicas == 4
  - login:overloaded_seconds == 0
