#include "sim/scenario/expectation.h"

#include "sim/base/duration.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"

#include <math.h>
#include <string.h>

/* Longer signs first, so that "<=" is not taken for "<". */
static const struct {
    const char *sign;
    Comparison comparison;
} SIGNS[] = {{"<=", AT_MOST}, {">=", AT_LEAST}, {"==", EQUAL_TO}, {"!=", OTHER_THAN},
             {"<", BELOW},    {">", ABOVE},     {"=", EQUAL_TO}};

static bool read_bound(Context *ctx, const char *text, Expectation *expectation)
{
    ScoreUnit unit = SCORES[expectation->score].unit;
    double *bound = &expectation->bound;
    if (number_parse(text, bound) || (unit == UNIT_SHARE && share_parse(text, bound)) ||
        (unit == UNIT_SECONDS && duration_parse_exact(text, bound)))
        return true;
    return fail(ctx, expectation->origin, "\"%s\" is no bound for %s; write a number%s", text,
                SCORES[expectation->score].name,
                unit == UNIT_SHARE     ? " or a percentage"
                : unit == UNIT_SECONDS ? " of seconds or a duration such as 5m"
                                       : "");
}

/* A share is a fraction, so a percentage without its sign is a bound that anything meets. */
static void warn_of_missing_percent(Context *ctx, const Expectation *expectation)
{
    Score score = expectation->score;
    bool is_utilization = score == SCORE_PEAK_UTILIZATION || score == SCORE_P99_UTILIZATION;
    if (SCORES[score].unit == UNIT_SHARE && !strchr(expectation->text, '%') &&
        expectation->bound > (is_utilization ? 10 : 1))
        warn(ctx, "share-without-percent", expectation->origin,
             "%s is a fraction, so %g means %g%%; write %g%% if that is what you meant",
             SCORES[score].name, expectation->bound, 100 * expectation->bound, expectation->bound);
}

static bool read_subject(Context *ctx, const char *text, bool has_cluster, Expectation *expectation)
{
    const char *colon = strrchr(text, ':');
    if (colon) {
        expectation->workload = text_trimmed(&ctx->arena, text, (size_t)(colon - text));
        text = text_trimmed(&ctx->arena, colon + 1, strlen(colon + 1));
    }
    if (!score_find(ctx, text, has_cluster && !colon, expectation->origin, &expectation->score))
        return false;
    if (score_is_clusters(expectation->score) && !has_cluster)
        return fail(
            ctx, expectation->origin,
            "%s is a score of the cluster, and there is none; add `cluster` to the scenario", text);
    if (score_is_clusters(expectation->score) && colon)
        return fail(ctx, expectation->origin, "%s is a score of the cluster; remove \"%s:\"", text,
                    expectation->workload);
    return true;
}

bool expectation_parse(Context *ctx, const char *text, Origin origin, bool has_cluster,
                       Expectation *expectation)
{
    Arena *arena = &ctx->arena;
    *expectation = (Expectation){.text = text, .origin = origin};
    size_t length = strcspn(text, "<>=!");
    for (size_t i = 0; i < LENGTH(SIGNS); i++) {
        const char *bound = text_after(text + length, SIGNS[i].sign);
        if (!bound)
            continue;
        expectation->comparison = SIGNS[i].comparison;
        if (!read_subject(ctx, text_trimmed(arena, text, length), has_cluster, expectation) ||
            !read_bound(ctx, text_trimmed(arena, bound, strlen(bound)), expectation))
            return false;
        warn_of_missing_percent(ctx, expectation);
        return true;
    }
    return fail(ctx, origin,
                "\"%s\" compares nothing; write a score, a sign and a bound, as in "
                "'overloaded_seconds <= 60'",
                text);
}

bool expectation_holds(const Expectation *expectation, double value)
{
    double bound = expectation->bound;
    const bool holds[] = {
        [AT_MOST] = value <= bound,    [AT_LEAST] = value >= bound, [EQUAL_TO] = value == bound,
        [OTHER_THAN] = value != bound, [BELOW] = (value < bound),   [ABOVE] = (value > bound),
    };
    return !isnan(value) && holds[expectation->comparison];
}
