#include "tests/support/clusters.h"

/* Node 2 is ordered at 110 and joins at 170. It is a quarter full and cannot be drained until the
 * load falls at 1370, when its recheck is due too. Its timer ends at 1980 and it is gone
 * at 1985. */
static const ClusterCase UP_AND_DOWN = {"0:4 100:5 1370:4",
                                        "{name: a, min: 1, max: 10, price: 0.36}"};

static void scores_and_reasons_add_up_to_the_life_of_each_node(void **state)
{
    static const struct {
        const char *path;
        double value;
    } EXPECTED[] = {
        {"node_hours", (3600 + 1875) / 3600.0},
        {"cost", 0.5475},
        {"peak_nodes", 2},
        {"pending_pod_seconds", 70},
        {"waits.pods", 1},
        {"waits.longest_seconds", 70},
        {"waits.pod_seconds_by_reason.awaiting_scan", 10},
        {"waits.pod_seconds_by_reason.node_starting", 60},
        {"node_hours_by_reason.starting", 60 / 3600.0},
        {"node_hours_by_reason.no_place_to_move_pods", 1200 / 3600.0},
        {"node_hours_by_reason.not_unneeded_long_enough", 610 / 3600.0},
        {"node_hours_by_reason.being_deleted", 5 / 3600.0},
        {"pools.0.nodes_removed", 1},
    };
    Context *ctx = *state;
    const char *json = cluster_case_json(ctx, UP_AND_DOWN);
    for (size_t i = 0; i < LENGTH(EXPECTED); i++)
        assert_near(json_number_in(json, arena_printf(&ctx->arena, "cluster.%s", EXPECTED[i].path)),
                    EXPECTED[i].value, 1e-9);

    Outcome outcome = shell(ctx, "hpasim run scenario.yaml");
    assert_contains(outcome.out, "1 pod waited for a node");
    assert_contains(outcome.out, "their pods fitted nowhere else");
}

static void the_warm_up_is_left_out(void **state)
{
    Context *ctx = *state;
    ClusterCase test = UP_AND_DOWN;
    test.options = "--set warmup=150s";
    const char *json = cluster_case_json(ctx, test);
    assert_near(json_number_in(json, "cluster.node_hours"), (3450 + 1835) / 3600.0, 1e-9);
    assert_near(json_number_in(json, "cluster.pending_pod_seconds"), 20, 0);

    json_t *root = parse_json(json), *hours;
    const char *reason;
    double sum = 0;
    json_object_foreach(json_at(root, "cluster.node_hours_by_reason"), reason, hours) sum +=
        json_number_value(hours);
    json_decref(root);
    assert_near(sum, (3450 + 1835) / 3600.0, 1e-9);
}

static void a_pod_that_fits_no_pool_is_reported_with_what_is_short(void **state)
{
    Context *ctx = *state;
    Outcome outcome = cluster_case_run(ctx, (ClusterCase){.requests = "cpu: 1, memory: 20Gi"});
    assert_status(outcome, 0);
    assert_contains(outcome.err,
                    "a is short of memory (a pod requests 20Gi, a node has 16Gi free)");
    assert_near(json_number_in(outcome.out, "cluster.waits.pod_seconds_by_reason.fits_no_pool"),
                3600, 0);
    assert_steps(ctx, "nodes", "0:1");
    assert_contains(shell(ctx, "hpasim run scenario.yaml").out, "A pod of web fits no pool");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(scores_and_reasons_add_up_to_the_life_of_each_node),
        TEST(the_warm_up_is_left_out),
        TEST(a_pod_that_fits_no_pool_is_reported_with_what_is_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
