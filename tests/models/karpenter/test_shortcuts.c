/* Karpenter settles most judgements of a node without a trial. */
#include "models/karpenter/trial.h"
#include "tests/support/random_clusters.h"

enum { WORLDS = 60, RUN = 20 * MINUTE };

/* Makes the next judgement run its trial. */
static void bar_shortcuts(KarpenterTrial *trial)
{
    for (size_t i = 0; i < trial->shortcuts.classes.count; i++) {
        trial->shortcuts.classes.items[i].fate = FATE_OPEN;
        trial->shortcuts.classes.items[i].revision = trial->karpenter->cluster->revision;
    }
}

/* Returns how many nodes a shortcut settled. */
static int judge_both_ways(KarpenterTrial *quick, KarpenterTrial *thorough)
{
    Karpenter *karpenter = quick->karpenter;
    const NodeIds *nodes = &karpenter->cluster->by_age;
    int settled = 0;
    karpenter_observe(karpenter);
    hosts_survey(&quick->hosts);
    bar_shortcuts(thorough);
    for (size_t i = 0; i < nodes->count; i++) {
        NodeRef node = node_ref(karpenter, nodes->items[i]);
        double price = shape_of(karpenter, node.id)->price;
        if (ref_phase(karpenter, node) != NODE_READY ||
            shortcuts_judge(&quick->shortcuts, &node, 1, price) == NO_OBJECTION)
            continue;
        trial_judge(thorough, &node, 1, price);
        assert_int_not_equal(thorough->objection, NO_OBJECTION);
        settled++;
    }
    return settled;
}

static void a_shortcut_keeps_only_nodes_that_a_trial_would(void **state)
{
    const AutoscalerUnderTest *subject = &AUTOSCALERS_UNDER_TEST[1];
    int settled = 0;
    for (uint64_t seed = 0; seed < WORLDS; seed++) {
        RandomCluster random =
            random_cluster_open(random_cluster_spec(*state, subject, seed), subject, seed);

        /* Karpenter's state begins with a Karpenter. */
        Karpenter *karpenter = random.autoscalers.selves[1];
        KarpenterTrial quick, thorough;
        trial_open(&quick, karpenter);
        trial_open(&thorough, karpenter);
        for (Seconds now = 0; now < RUN; now++) {
            random_cluster_play(&random, now, NULL, NULL);
            if (now % 7 == 0)
                settled += judge_both_ways(&quick, &thorough);
        }
        trial_close(&quick);
        trial_close(&thorough);
        random_cluster_close(&random);
    }
    assert_true(settled > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(a_shortcut_keeps_only_nodes_that_a_trial_would)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
