#include "sim/output/json.h"

#include "sim/base/text.h"

#include <math.h>

json_t *json_of_text(const char *text)
{
    json_t *string = text ? json_string(text) : json_null();
    if (string || !text)
        return string;
    Arena arena = {0};
    string = json_string(text_printable(&arena, text));
    arena_free(&arena);
    return string;
}

json_t *json_of_number(double value)
{
    if (!isfinite(value))
        return json_null();
    bool is_whole = value == trunc(value) && fabs(value) < 9e15;
    return is_whole ? json_integer((json_int_t)value) : json_real(value);
}

static json_t *with_scores(json_t *object, const Scores *scores, int first, int end)
{
    for (int score = first; score < end; score++)
        if (!SCORES[score].optional || !isnan(scores->of[score]))
            json_object_set_new(object, SCORES[score].name, json_of_number(scores->of[score]));
    return object;
}

json_t *json_of_result(const Scenario *scenario, const RunResult *result)
{
    json_t *workloads = json_array();
    for (size_t i = 0; i < scenario->workload_count; i++) {
        json_t *workload = json_pack("{so}", "name", json_of_text(scenario->workloads[i].name));
        json_array_append_new(
            workloads, with_scores(workload, &result->workloads[i].scores, 0, FIRST_CLUSTER_SCORE));
    }
    json_t *document = json_pack("{so}", "workloads", workloads);
    if (scenario->cluster)
        json_object_set_new(
            document, "cluster",
            with_scores(json_object(), &result->cluster, FIRST_CLUSTER_SCORE, SCORE_COUNT));
    return document;
}

json_t *json_of_diagnostics(const Context *ctx, Severity severity)
{
    json_t *messages = json_array();
    for (size_t i = 0; i < ctx->diagnostics.count; i++)
        if (ctx->diagnostics.items[i].severity == severity)
            json_array_append_new(messages, json_of_text(ctx->diagnostics.items[i].message));
    return messages;
}

void json_write(FILE *file, json_t *document)
{
    json_dumpf(document, file, JSON_INDENT(2) | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    fputc('\n', file);
    json_decref(document);
}
