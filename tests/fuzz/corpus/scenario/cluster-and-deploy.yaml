version: 1
workloads:
  - {name: web, manifests: [web.yaml], load: rps, capacity: 50, rollout: {pause_hpa: never}}
cluster:
  release: "1.34"
  scheduler: default
  autoscaler: {scale-down-unneeded-time: 10m}
  pools:
    - {name: general, min: 1, max: 20, nodes: 3, cpu: 3920m, memory: 14Gi, pods: 58, ready_after: 90s,
       labels: {pool: general}, priority: 10, background: {cpu: 2, memory: 6Gi}, price: 0.192}
events: [{name: release, at: 1m, deploy: {}}]
