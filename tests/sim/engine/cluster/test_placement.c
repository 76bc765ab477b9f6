/* The scheduler and the ReplicaSet against what the real ones did. Both draw lots in a tie, so each
 * row is checked by itself, from the state that it gives. */
#include "models/cluster/cluster.h"
#include "models/cluster/ranking.h"
#include "models/cluster/scoring.h"
#include "sim/base/text.h"
#include "sim/input/inputs.h"
#include "sim/scenario/cluster.h"
#include "tests/support/program.h"
#include "tests/support/table.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* What the scheduler's log adds to every node's total for having no taint. */
enum { UNTAINTED = 300 };

typedef struct {
    Context *ctx;
    const Scenario *scenario;
    ClusterSpec spec;
    Table table;
    size_t row;
    Cluster *cluster;
    size_t group; /* of the row's workload */
} Row;

static Words words_of(const Row *row, const char *column)
{
    const char *cell = table_cell(&row->table, row->row, column);
    Words words = text_split(&row->ctx->arena, cell, ' ');
    words.count = *cell ? words.count : 0;
    return words;
}

static Count count_of(const char *text)
{
    return (Count)strtol(text, NULL, 10);
}

static NodeId node_named(const Row *row, const char *name)
{
    for (size_t i = 0; i < row->cluster->by_age.count; i++) {
        const ClusterNode *node = cluster_node(row->cluster, row->cluster->by_age.items[i]);
        if (text_equal(name, arena_printf(&row->ctx->arena, "%s-%d",
                                          row->spec.pools[node->pool].name, node->number)))
            return row->cluster->by_age.items[i];
    }
    fail_msg("there is no node %s", name);
    return NO_NODE;
}

static void add_pod(Cluster *cluster, size_t group, NodeId node)
{
    cluster_scale(cluster, group, cluster_group(cluster, group)->replicas + 1);
    if (node != NO_NODE)
        pod_bind(cluster, group, node, cluster->now);
}

static void load_case(Row *row, const char *path)
{
    Arena *arena = &row->ctx->arena;
    const char *scenario =
        arena_printf(arena, "%.*s/scenario.yaml", (int)(strrchr(path, '/') - path), path);
    Inputs inputs;
    assert_true(inputs_load(row->ctx, &(Words){&scenario, 1}, &inputs));
    row->scenario = scenario_build(row->ctx, &inputs);
    assert_non_null(row->scenario);
    row->spec = row->scenario->cluster->spec;
    PodKind *kinds = arena_copy(arena, row->spec.kinds, row->spec.kind_count, sizeof *kinds);
    for (size_t i = 0; i < row->scenario->workload_count; i++) {
        const PodModel *pod = &row->scenario->workloads[i].pod;
        kinds[i].ages = (PodAges){{0, pod->pending_for, pod->ready_after, NEVER, NEVER}};
    }
    row->spec.kinds = kinds;
    row->table = table_read(row->ctx, path, ',');
}

/* Returns how many rows there were. */
static size_t check_each_row(Context *ctx, const char *file, void (*check)(Row *row))
{
    Words paths = paths_matching(
        ctx, source_path(ctx, arena_printf(&ctx->arena, "tests/recordings/placement/*/%s", file)));
    size_t rows = 0;
    for (size_t i = 0; i < paths.count; i++) {
        Row row = {ctx};
        load_case(&row, paths.items[i]);
        for (; row.row < row.table.rows; row.row++, rows++) {
            row.cluster = cluster_new(&row.spec);
            for (size_t kind = 0; kind < row.spec.kind_count; kind++) {
                cluster_add_group(row.cluster, kind);
                if (text_equal(row.spec.kinds[kind].name,
                               table_cell(&row.table, row.row, "workload")))
                    row.group = kind;
            }
            check(&row);
            cluster_free(row.cluster);
        }
    }
    return rows;
}

static void expect(const Row *row, bool holds, const char *what)
{
    if (!holds)
        fail_msg("%s:%zu: %s", row->table.path, row->row + 2, what);
}

static void check_placement(Row *row)
{
    Cluster *cluster = row->cluster;
    for (size_t kind = 0; kind < row->scenario->workload_count; kind++) {
        Words counts =
            words_of(row, arena_printf(&row->ctx->arena, "pods.%s", row->spec.kinds[kind].name));
        for (size_t node = 0; node < counts.count; node++)
            for (Count left = count_of(counts.items[node]); left > 0; left--)
                add_pod(cluster, kind, cluster->by_age.items[node]);
    }
    scoring_begin_turn(cluster, row->group);
    NodeId chosen = scoring_choose(cluster, row->group);
    Words feasible = words_of(row, "feasible"), totals = words_of(row, "total"),
          best = words_of(row, "best");
    expect(row, cluster->scheduler->candidates.count == feasible.count,
           "the feasible nodes differ");
    for (size_t i = 0; i < feasible.count; i++) {
        const FeasibleNode *candidate = &cluster->scheduler->candidates.items[i];
        expect(row, candidate->node == node_named(row, feasible.items[i]),
               "the feasible nodes differ");
        expect(row, totals.count == 0 || candidate->score + UNTAINTED == count_of(totals.items[i]),
               "a total differs");
    }
    bool is_best = feasible.count < 2;
    for (size_t i = 0; i < best.count; i++)
        is_best |= chosen == node_named(row, best.items[i]);
    expect(row, is_best && (chosen == NO_NODE) == (feasible.count == 0), "the choice differs");
}

static void each_pod_has_the_real_feasible_nodes_and_scores(void **state)
{
    assert_true(check_each_row(*state, "placements.csv", check_placement) > 600);
}

static int by_creation(const void *left, const void *right)
{
    return count_of(strchr(*(const char *const *)left, '@') + 1) -
           count_of(strchr(*(const char *const *)right, '@') + 1);
}

/* No pod that stayed may rank below one that went, chance aside. */
static void check_removal(Row *row)
{
    Cluster *cluster = row->cluster;
    Words pods = words_of(row, "pods"), removed = words_of(row, "removed");
    qsort(pods.items, pods.count, sizeof *pods.items, by_creation);
    for (size_t i = 0; i < pods.count; i++) {
        Words parts = text_split(&row->ctx->arena, pods.items[i], '@');
        cluster_advance(cluster, count_of(parts.items[1]));
        add_pod(cluster, row->group, node_named(row, parts.items[0]));
    }
    cluster_scale(cluster, row->group, (Count)table_number(&row->table, row->row, "from"));
    cluster_advance(cluster, (Seconds)table_number(&row->table, row->row, "seconds"));
    const PodGroup *group = cluster_group(cluster, row->group);
    size_t expected = pods.count - removed.count;
    ranking_cutoff(cluster, group, 1);
    unsigned long last_gone = 0, first_kept = ULONG_MAX;
    for (size_t i = 0; i < pods.count; i++) {
        unsigned long rank = cluster->ranks.items[i] >> RANK_CHANCE_BITS;
        int at = text_index(pods.items[i], removed.items, removed.count);
        if (at < 0) {
            first_kept = LESSER(first_kept, rank);
            continue;
        }
        removed.items[at] = "";
        last_gone = GREATER(last_gone, rank);
    }
    expect(row, last_gone <= first_kept, "other pods would go");
    cluster_scale(cluster, row->group, (Count)table_number(&row->table, row->row, "to"));
    expect(row, group->bound == expected, "the pods without a node did not go first");
}

static void each_scale_in_removes_pods_that_rank_lowest(void **state)
{
    assert_true(check_each_row(*state, "removals.csv", check_removal) > 50);
}

static void as_many_pods_wait_as_really_did(void **state)
{
    Context *ctx = *state;
    Words paths =
        paths_matching(ctx, source_path(ctx, "tests/recordings/placement/*/expected.csv"));
    assert_true(paths.count >= 4);
    for (size_t i = 0; i < paths.count; i++) {
        assert_status(shell(ctx, "hpasim run \"$(dirname '%s')/scenario.yaml\" --no-charts -o out",
                            paths.items[i]),
                      0);
        Table actual = table_read(ctx, "out/nodes.csv", ','),
              expected = table_read(ctx, paths.items[i], ',');
        for (size_t row = 0; row < expected.rows; row++) {
            size_t at = (size_t)table_number(&expected, row, "seconds") / 10;
            assert_string_equal(table_cell(&actual, at, "pending"),
                                table_cell(&expected, row, "pending"));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_pod_has_the_real_feasible_nodes_and_scores),
        TEST(each_scale_in_removes_pods_that_rank_lowest),
        TEST(as_many_pods_wait_as_really_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
