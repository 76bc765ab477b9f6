/* The cost of a run with a cluster, from its files to its scores.
 *
 *     bench_cluster SIZE FOLDER [SCHEDULER [karpenter] [spread]]
 *     bench_cluster again FOLDER
 *
 * SIZE is a row of SIZES. The scenario is generated into FOLDER, where `hpasim run` can use it too.
 * `again` runs what is there, so that a count of instructions leaves the generating out.
 *
 * Load follows the day with 5% of noise each minute; a third of the workloads have a budget, and
 * one in fifty runs one pod per node. Karpenter gets a NodePool with the default settings, over
 * the common EC2 types up to the size of the other's nodes. With `spread`, every workload must keep
 * within one pod over the zones, and prefers to over the nodes. */
#include "sim/base/text.h"
#include "sim/engine/controllers/nodes/outcome.h"
#include "sim/input/inputs.h"
#include "tests/support/testing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MOST_COLUMNS = 100, PEAK_LOAD = 1000, TARGET_PERCENT = 60 };

typedef struct {
    const char *name;
    int days, workloads;
    int pods; /* of each workload at the peak, on average */
    int pools, first_nodes, node_cores;
} ClusterSize;

static const ClusterSize SIZES[] = {
    {"month", 30, 1, 350, 1, 20, 4},
    {"day", 1, 500, 62, 3, 140, 16},
    {"tenfold", 1, 5000, 62, 3, 1400, 16},
};

static FILE *create(const char *name)
{
    FILE *file = fopen(name, "w");
    if (!file) {
        perror(name);
        exit(2);
    }
    return file;
}

static void write_trace(const ClusterSize *size)
{
    FILE *file = create("load.csv");
    int columns = LESSER(size->workloads, MOST_COLUMNS);
    uint64_t seed = 1;
    fputs("seconds", file);
    for (int i = 0; i < columns; i++)
        fprintf(file, ",load%d", i);
    for (int at = 0; at < size->days * DAY; at += MINUTE) {
        fprintf(file, "\n%d", at);
        for (int i = 0; i < columns; i++) {
            double daily = 0.675 - 0.325 * cos(2 * M_PI * (at - i * MINUTE) / DAY);
            double noise = 1 + (double)random_between(&seed, -50, 50) / 1000;
            fprintf(file, ",%.0f", PEAK_LOAD * daily * noise);
        }
    }
    fputs("\n", file);
    fclose(file);
}

static void write_manifests(FILE *file, int i, int cpu, int memory, bool spread)
{
    fprintf(file,
            "---\napiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\n"
            "metadata: {name: w%d}\nspec:\n  minReplicas: 2\n  maxReplicas: 1000\n"
            "  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: w%d}\n"
            "  metrics: [{type: Resource, resource: {name: cpu,\n"
            "    target: {type: Utilization, averageUtilization: %d}}}]\n",
            i, i, TARGET_PERCENT);
    fprintf(file,
            "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {name: w%d}\n"
            "spec:\n  template:\n    metadata: {labels: {app: w%d}}\n    spec:\n"
            "      containers: [{name: app, resources: {requests: {cpu: %dm, memory: %dMi}}}]\n",
            i, i, cpu, memory);
    if (spread)
        fprintf(
            file,
            "      topologySpreadConstraints:\n"
            "      - {topologyKey: topology.kubernetes.io/zone, maxSkew: 1,\n"
            "         whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: w%d}}}\n"
            "      - {topologyKey: kubernetes.io/hostname, maxSkew: 1,\n"
            "         whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: "
            "w%d}}}\n",
            i, i);
    if (i % 50 == 49)
        fprintf(file,
                "      affinity:\n        podAntiAffinity:\n"
                "          requiredDuringSchedulingIgnoredDuringExecution:\n"
                "          - {topologyKey: kubernetes.io/hostname,\n"
                "             labelSelector: {matchLabels: {app: w%d}}}\n",
                i);
    if (i % 3 == 2)
        fprintf(file,
                "---\napiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: w%d}\n"
                "spec: {maxUnavailable: 10%%, selector: {matchLabels: {app: w%d}}}\n",
                i, i);
}

static void write_nodepool(FILE *file, const ClusterSize *size)
{
    fprintf(file,
            "---\napiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: default}\n"
            "spec:\n  limits: {cpu: 1000000}\n  template:\n    spec:\n"
            "      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}\n"
            "      requirements:\n"
            "      - {key: karpenter.k8s.aws/instance-cpu, operator: Lte, values: ['%d']}\n",
            size->node_cores);
}

static void write_scenario(const ClusterSize *size, const char *scheduler, Words options)
{
    bool with_karpenter = text_index("karpenter", options.items, options.count) >= 0;
    bool spread = text_index("spread", options.items, options.count) >= 0;
    FILE *file = create("scenario.yaml"), *manifests = create("manifests.yaml");
    uint64_t seed = 2;
    fputs("version: 1\ntrace: load.csv\nworkloads:\n", file);
    for (int i = 0; i < size->workloads; i++) {
        bool alone = size->workloads == 1;
        int cpu = alone ? 500 : 50 * (int)random_between(&seed, 2, 19);
        int64_t pods = alone ? size->pods : random_between(&seed, 10, 2 * size->pods - 10);
        write_manifests(manifests, i, cpu, 128 * (int)random_between(&seed, 2, 14), spread);
        fprintf(file, "- {name: w%d, metrics: {cpu: {column: load%d, per_unit: %.0fu}}}\n", i,
                i % MOST_COLUMNS, (double)(pods * cpu * TARGET_PERCENT) * 10 / PEAK_LOAD);
    }
    fprintf(file, "cluster:\n  scheduler: %s\n  node_ready_after: 90s\n", scheduler);
    if (with_karpenter)
        write_nodepool(manifests, size);
    else
        fputs("  autoscaler: {balance-similar-node-groups: true}\n  pools:\n", file);
    for (int i = 0; i < size->pools && !with_karpenter; i++)
        fprintf(file,
                "  - {name: p%d, min: 1, max: 4900, nodes: %d, cpu: %dm, memory: %dGi,\n"
                "     labels: {topology.kubernetes.io/zone: z%d}}\n",
                i, size->first_nodes, size->node_cores * 1000 - 80, size->node_cores * 4, i);
    fclose(manifests);
    fclose(file);
}

static double seconds_since(clock_t began)
{
    return (double)(clock() - began) / CLOCKS_PER_SEC;
}

static int measure(Context *ctx)
{
    Words paths = {(const char *[]){"scenario.yaml", "manifests.yaml"}, 2};
    Inputs inputs;
    clock_t began = clock();
    const Scenario *scenario =
        inputs_load(ctx, &paths, &inputs) ? scenario_build(ctx, &inputs) : NULL;
    if (!scenario) {
        fputs(diagnostics_text(ctx), stderr);
        return 2;
    }
    double reading = seconds_since(began), peak_pods = 0;
    began = clock();
    RunResult result = engine_run(ctx, scenario, NULL);
    double running = seconds_since(began);
    for (size_t i = 0; i < scenario->workload_count; i++)
        peak_pods += result.workloads[i].scores.of[SCORE_PEAK_REPLICAS];
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%zu workloads; peaks of %.0f pods and %.0f nodes; %.0f evictions\n"
           "CPU time: %.2f s to read, %.2f s to run; peak memory %ld MB\n",
           scenario->workload_count, peak_pods, result.cluster.of[SCORE_PEAK_NODES],
           result.cluster.of[SCORE_EVICTIONS], reading, running, usage.ru_maxrss / 1024);
    return result.stopped ? 2 : 0;
}

int main(int argc, char **argv)
{
    const ClusterSize *size = NULL;
    for (size_t i = 0; argc > 2 && i < LENGTH(SIZES); i++)
        size = text_equal(argv[1], SIZES[i].name) ? &SIZES[i] : size;
    if (!size && (argc != 3 || !text_equal(argv[1], "again"))) {
        fputs("usage: bench_cluster month|day|tenfold FOLDER [SCHEDULER [karpenter] [spread]]\n"
              "       bench_cluster again FOLDER\n",
              stderr);
        return 2;
    }
    mkdir(argv[2], 0777);
    if (chdir(argv[2]) != 0) {
        perror(argv[2]);
        return 2;
    }
    if (size) {
        write_trace(size);
        write_scenario(size, argc > 3 ? argv[3] : "default",
                       (Words){(const char **)argv, (size_t)argc});
    }
    Context ctx = {0};
    int status = measure(&ctx);
    context_free(&ctx);
    return status;
}
