# Makes the files that the manual of 0.1.0 (commit 012cd39) leaves to the reader. The load in them
# is made up, and short.
cp scenarios/first-week/web.yaml scenarios/helm-values/values*.yaml .
cp scenarios/paasta-legacy-or-hpa/shop/kubernetes-prod.yaml .
mkdir k8s before after
for copy in k8s/web before/web after/web hpa old new; do cp web.yaml $copy.yaml; done
sed 's/Utilization: 60/Utilization: 70/' web.yaml | tee proposed.yaml >proposed-hpa.yaml

table() {
    echo "time,$1"
    for row in $(seq 0 71); do
        rps=$((300 + 10 * (row < 36 ? row : 72 - row))) && pods=$((rps / 72 + 1))
        eval echo "$((1767744000 + 300 * row)),$2"
    done
}
table rps '$rps' | tee load.csv TRACE >web-busy-week.csv
table rps,messages '$rps,$rps' >both.csv
table 'CPU %,pods' '$((rps * 100 / 120 / pods)),$pods' >cpu.csv
table cpu,replicas,rps,pods '$((rps * 500 / 120))e-3,$pods,$rps,$pods' >web.csv
table web-a,web-b '$rps,$rps' | tee export.csv >requests.csv
table _value,deployment '$pods,web' | sed '1s/^time/_time/; s/^/,_result,0,/; 1s/_result,0/result,table/' \
    >influx-export.csv
sed -i 's/--capacity N /--capacity 120 /; s/HOLDOUT_FROM/2h/' docs/tune.md

workload() {
    printf 'version: 1\ntrace: %s\nworkloads:\n  - name: %s\n    manifests: [%s]\n' "$@"
}
plain() {
    workload load.csv web web.yaml
    echo "    capacity: 120"
}
{
    plain
    echo "cluster: {pools: [{name: general, min: 4, max: 8, cpu: 2, memory: 8Gi}]}"
} >scenario.yaml
sed 's|\.\./first-week/||; s|hpas|scenarios/fleet/hpas|' scenarios/fleet/scenario.yaml >fleet.yaml

cat >scaledobject.yaml <<'END'
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 3
  triggers: [{type: cpu, metricType: Utilization, metadata: {value: "70"}}]
END
cat >eks.yaml <<'END'
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: shop, region: eu-west-1}
managedNodeGroups: [{name: ng-1, instanceType: m5.large, minSize: 2, maxSize: 20}]
END

# Neither may reach a cluster.
printf '#!/bin/sh\ncat web.yaml\n' | tee bin/kubectl >bin/helm
chmod +x bin/kubectl bin/helm

# The scenarios that the pages show, whole or in part.
cp docs/scenario-1.yaml shown-scenario.yaml
sed 's|\.\./k8s|k8s|' docs/ci-1.yaml >shown-ci.yaml
{ plain && cat docs/cluster-1.yaml; } >shown-cluster.yaml
{ cat shown-cluster.yaml && tail -n +2 docs/cluster-2.yaml; } >shown-headroom.yaml
{
    plain
    echo "duration: 7d"
    echo "cluster: {pools: [{name: workers, nodes: 4, cpu: 4, memory: 16Gi}]}"
    cat docs/cluster-3.yaml
} >shown-events.yaml
{
    printf 'version: 1\ntrace: load.csv\nduration: 10h\n'
    sed 's/^    rollout:/    capacity: 120\n&/' docs/deploys-1.yaml
} >shown-deploys.yaml
{
    workload both.csv worker scenarios/queue-workers/worker.yaml
    sed 's/^/    /' docs/queues-1.yaml
} >shown-queues.yaml
{
    workload both.csv worker scenarios/keda-queue/worker.yaml
    sed '/prometheus/d; s/^/    /' docs/keda-1.yaml
} >shown-keda.yaml
{ plain | grep -v '^trace' && cat docs/traces-1.yaml; } >shown-traces.yaml
