# A worker pool of a fixed size, and the autoscaler with the flags that VMware CSE gives it.
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: workers
spec:
  clusterName: shop
  replicas: 9
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cluster-autoscaler
  namespace: kube-system
spec:
  template:
    spec:
      containers:
        - name: cluster-autoscaler
          image: example/cluster-autoscaler:v1.31.0
          command: [/cluster-autoscaler]
          args:
            - --cloud-provider=clusterapi
            - --scale-down-delay-after-add=10s
            - --scale-down-delay-after-delete=10s
            - --scale-down-delay-after-failure=10s
            - --expander=least-waste
            - --balance-similar-node-groups
            - --skip-nodes-with-system-pods=false
            - --expendable-pods-priority-cutoff=-10
