/* The recorded configs with one value after another replaced by something odd. */
#include "sim/input/dialects/paasta/dialect.h"
#include "sim/input/dialects/paasta/migrate.h"
#include "sim/input/dialects/paasta/traits.h"
#include "sim/input/document/read.h"
#include "tests/support/paasta.h"

static const char *const ODD_VALUES[] = {
    "null", "[]", "{}",       "0",           "-1",    "1e300",   ".nan",   "true",
    "''",   "x",  "[x, [1]]", "{x: {y: 1}}", "uwsgi", "bespoke", "linreg", "active-requests"};
static const char *const ERAS[] = {NULL, "legacy", "2020", "2024", "2026"};
static const char *const KEYS[] = {"setpoint",
                                   "maxReplicas",
                                   "offset",
                                   "forecast_policy",
                                   "behavior.scaleDown.policies[0].value",
                                   "metrics_providers[0]"};

#define PICK(seed, array) (array)[random_between(seed, 0, LENGTH(array) - 1)]

static const Node *odd_value(Context *ctx, uint64_t *seed)
{
    return document_read_value(ctx, PICK(seed, ODD_VALUES), (Origin){"odd"});
}

static const Node *damaged(Context *ctx, const Node *node, uint64_t *seed)
{
    if (node_count(node) == 0)
        return odd_value(ctx, seed);
    size_t chosen = (size_t)random_between(seed, 0, (int64_t)node->count - 1);
    Node *copy = node_is(node, NODE_MAP) ? node_new_map(&ctx->arena, node->origin)
                                         : node_new_list(&ctx->arena, node->origin);
    for (size_t i = 0; i < node->count; i++) {
        const Node *value = node->entries[i].value;
        if (i == chosen)
            value = random_between(seed, 0, 3) ? damaged(ctx, value, seed) : odd_value(ctx, seed);
        if (node_is(node, NODE_MAP))
            node_put(&ctx->arena, copy, node->entries[i].key, value);
        else
            node_append(&ctx->arena, copy, value);
    }
    return copy;
}

/* Each fails exactly when it reports an error. */
static void check_contracts(Context *ctx, Source *source, uint64_t *seed)
{
    const Node *settings = era_settings(ctx, PICK(seed, ERAS));
    size_t errors = ctx->errors;
    if (random_between(seed, 0, 1)) {
        EditResult result =
            PAASTA_DIALECT.edit(ctx, source, settings, PICK(seed, KEYS), odd_value(ctx, seed));
        assert_int_equal(result == EDIT_FAILED, ctx->errors > errors);
    }
    errors = ctx->errors;
    bool passes = PAASTA_DIALECT.check(ctx, source, settings);
    assert_int_equal(passes, ctx->errors == errors);

    errors = ctx->errors;
    Translation translation;
    bool runs = PAASTA_DIALECT.translate(ctx, source, settings, &translation);
    assert_int_equal(runs, ctx->errors == errors);
    if (runs)
        paasta_traits(&ctx->arena, &translation);

    errors = ctx->errors;
    bool migrates = paasta_to_list(ctx, source, settings);
    assert_int_equal(migrates, ctx->errors == errors);
    assert_true(PAASTA_DIALECT.keys(ctx, source).count > 0);
}

static void damage_gives_a_result_or_an_error(void **state)
{
    Words paths = recorded_folders(*state, "*/*/config.yaml");
    for (uint64_t round = 0; round < 6000; round++) {
        Context ctx = {0};
        uint64_t seed = round;
        Documents documents = {0};
        Sources sources = {0};
        assert_true(
            document_read_file(&ctx, paths.items[round % paths.count], NOWHERE, &documents));
        assert_true(PAASTA_DIALECT.find(&ctx, damaged(&ctx, documents.items[0], &seed), &sources));
        for (size_t i = 0; i < sources.count; i++)
            check_contracts(&ctx, &sources.items[i], &seed);
        context_free(&ctx);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(damage_gives_a_result_or_an_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
