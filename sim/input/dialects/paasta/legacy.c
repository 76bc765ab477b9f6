#include "sim/input/dialects/paasta/legacy.h"

#include "sim/base/text.h"

#include <math.h>

#define HORIZONS_KEY "linreg_extrapolation_seconds"

/* The position among `names` of what `key` says, 0 when it is absent, or -1 once reported. */
static int read_policy(const PaastaReview *review, const char *key, const char *const *names,
                       size_t count)
{
    const Node *value = node_get(review->config->section, key);
    int index = value ? text_index(node_text(value), names, count) : 0;
    if (index < 0 && node_text(value))
        review_report(review, FLAW_UNUSABLE, value->origin, "unknown %s \"%s\"; %s", key,
                      value->text, text_suggest(&review->ctx->arena, value->text, names, count));
    return index;
}

/* A list of numbers, or a single one. Null for anything else. */
static const double *numbers_in(Arena *arena, const Node *node, size_t *count)
{
    bool is_list = node_is(node, NODE_LIST);
    *count = is_list ? node->count : 1;
    double *numbers = ARENA_ARRAY(arena, double, *count);
    for (size_t i = 0; i < *count; i++) {
        const Node *item = is_list ? node_item(node, i) : node;
        if (!(node_is(item, NODE_INTEGER) || node_is(item, NODE_FLOAT)) || !isfinite(item->number))
            return NULL;
        numbers[i] = item->number;
    }
    return *count ? numbers : NULL;
}

static bool read_regression(const PaastaReview *review, ForecastSpec *forecast)
{
    const Node *section = review->config->section;
    Origin origin = paasta_origin(section, "forecast_policy", section->origin);
    forecast->default_slope = paasta_number(section, "linreg_default_slope", 0);
    forecast->extrapolations = numbers_in(&review->ctx->arena, node_get(section, HORIZONS_KEY),
                                          &forecast->extrapolation_count);
    if (!node_get(section, forecast->policy->window_key))
        review_report(review, FLAW_UNUSABLE, origin,
                      "linreg has no %s; add it, as the seconds of load to fit a line to",
                      forecast->policy->window_key);
    else if (!forecast->extrapolations)
        review_report(review, FLAW_UNUSABLE, paasta_origin(section, HORIZONS_KEY, origin),
                      "linreg needs " HORIZONS_KEY "; set it to the seconds to look ahead, or to "
                      "a list of them");
    else
        return true;
    return false;
}

static bool read_forecast(const PaastaReview *review, ForecastSpec *forecast)
{
    const char *names[FORECAST_POLICY_COUNT];
    for (size_t i = 0; i < FORECAST_POLICY_COUNT; i++)
        names[i] = FORECAST_POLICIES[i]->name;
    int index = read_policy(review, "forecast_policy", names, FORECAST_POLICY_COUNT);
    if (index < 0)
        return false;
    forecast->policy = FORECAST_POLICIES[index];
    const char *key = forecast->policy->window_key;
    if (key)
        forecast->window =
            count_ceil(floor(paasta_number(review->config->section, key, DEFAULT_WINDOW)));
    return forecast->policy != &FORECAST_LINREG || read_regression(review, forecast);
}

static bool read_good_enough_window(const PaastaReview *review, LegacySpec *spec)
{
    const Node *window = node_get(review->config->section, "good_enough_window");
    if (node_count(window) == 0)
        return true;
    size_t count;
    const double *ends = numbers_in(&review->ctx->arena, window, &count);
    if (!ends || count != 2) {
        review_report(review, FLAW_UNUSABLE, window->origin,
                      "good_enough_window must be two utilizations, such as [0.5, 0.7]");
        return false;
    }
    spec->has_good_enough_window = true;
    spec->good_enough_low = ends[0];
    spec->good_enough_high = ends[1];
    if (ends[0] > ends[1])
        warn(review->ctx, "paasta-ignored", window->origin,
             "good_enough_window runs from %g down to %g, so nothing is in it; swap the two",
             ends[0], ends[1]);
    return true;
}

static bool read_proportional(const PaastaReview *review, LegacySpec *spec)
{
    const Node *section = review->config->section;
    spec->offset = paasta_number(section, "offset", 0);
    if (spec->setpoint > 0 && spec->offset >= spec->setpoint)
        warn(review->ctx, "paasta-setpoint", paasta_origin(section, "offset", NOWHERE),
             "offset (%g) leaves nothing of the setpoint (%g) for load; lower it", spec->offset,
             spec->setpoint);
    return read_forecast(review, &spec->forecast) && read_good_enough_window(review, spec);
}

const LegacySpec *paasta_legacy_spec(const PaastaReview *review)
{
    const PaastaConfig *config = review->config;
    int policy = read_policy(review, "decision_policy", LEGACY_POLICY_NAMES, LEGACY_POLICY_COUNT);
    if (policy < 0)
        return NULL;
    LegacySpec *spec = ARENA_NEW(&review->ctx->arena, LegacySpec);
    *spec = (LegacySpec){
        .min_instances = config->min,
        .max_instances = config->max,
        .policy = (LegacyPolicy)policy,
        .setpoint = config->providers.items[0].setpoint,
        .reads_cpu = provider_is(&config->providers.items[0], PROVIDER_CPU),
        .forecast.policy = &FORECAST_CURRENT,
    };
    return policy != LEGACY_PROPORTIONAL || read_proportional(review, spec) ? spec : NULL;
}
