#include "sim/input/trace/exports.h"

#include "sim/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_KEY = 31 };

const char EXPORT_SERVICES[] =
    "Prometheus, CloudWatch, Datadog, Azure Monitor or Google Cloud Monitoring";

json_t *export_at(json_t *value, const char *path)
{
    while (value && path && *path) {
        size_t length = strcspn(path, ".");
        char key[LONGEST_KEY + 1] = {0};
        memcpy(key, path, LESSER(length, LONGEST_KEY));
        value = json_is_array(value) && *key >= '0' && *key <= '9'
                    ? json_array_get(value, strtoul(key, NULL, 10))
                    : json_object_get(value, key);
        path += length + (path[length] == '.');
    }
    return path && !json_is_null(value) ? value : NULL;
}

static const char *text_at(json_t *value, const char *path)
{
    return json_string_value(export_at(value, path));
}

static Words prometheus_warnings(Arena *arena, json_t *root)
{
    json_t *list = export_at(root, "warnings");
    Words warnings = {0};
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_is_string(json_array_get(list, i)))
            LIST_ADD(arena, warnings, json_string_value(json_array_get(list, i)));
    return warnings;
}

bool export_check_prometheus_status(Context *ctx, Origin origin, json_t *root)
{
    if (text_equal(text_at(root, "status"), "error"))
        return fail(ctx, origin, "Prometheus answered with an error: %.500s",
                    text_at(root, "error") ? text_at(root, "error") : "it gave no reason");
    Words warnings = prometheus_warnings(&ctx->arena, root);
    for (size_t i = 0; i < warnings.count; i++)
        warn(ctx, "server-warning", origin, "Prometheus warned: %.500s", warnings.items[i]);
    return true;
}

static bool check_prometheus(Context *ctx, Origin origin, json_t *root)
{
    if (!export_check_prometheus_status(ctx, origin, root))
        return false;
    /* Warnings are not shown beside an error, and here they may be its cause. */
    Words warnings = prometheus_warnings(&ctx->arena, root);
    if (json_array_size(export_at(root, "data.result")) == 0)
        return fail(ctx, origin,
                    "the query's result is empty, so there is no sample; check its labels and "
                    "its period%s%.500s",
                    warnings.count ? ". Prometheus warned: " : "",
                    text_join(&ctx->arena, warnings.items, warnings.count, ", "));
    if (!export_at(root, "data.result.0.values"))
        return fail(ctx, origin,
                    "this is the result of an instant query, with one value for each series; a "
                    "trace needs /api/v1/query_range, which hpasim fetch asks");
    return true;
}

static bool check_datadog(Context *ctx, Origin origin, json_t *root)
{
    const char *error = text_at(root, "error");
    return !error || fail(ctx, origin, "Datadog answered with an error: %.500s", error);
}

static const Export EXPORTS[] = {
    {
        "Prometheus JSON",
        .marker = "data.resultType",
        .metrics = "data.result",
        .points = "values",
        .time = "0",
        .values = {"1"},
        .measure = "metric.__name__",
        .labels = {"metric"},
        .counter_path = "metric.__name__",
        .counter_ending = "_total",
        .check = check_prometheus,
    },
    {"Prometheus JSON", .marker = "errorType", .check = check_prometheus},
    {
        "CloudWatch get-metric-statistics JSON",
        .marker = "Datapoints",
        .points = "Datapoints",
        .time = "Timestamp",
        .values = {"Average", "Sum", "Maximum", "Minimum", "SampleCount"},
        .statistics = true,
        .measure = "Label",
        .unit = "Datapoints.0.Unit",
    },
    {
        "CloudWatch get-metric-data JSON",
        .marker = "MetricDataResults",
        .metrics = "MetricDataResults",
        .points = "Values",
        .times = "Timestamps",
        .values = {""},
        .measure = "Label",
        .labels = {"Id"},
        .next_page = "NextToken",
    },
    {
        "Datadog JSON",
        .marker = "series",
        .metrics = "series",
        .points = "pointlist",
        .time = "0",
        .values = {"1"},
        .measure = "metric",
        .unit = "unit.0.name",
        .labels = {"scope"},
        .check = check_datadog,
    },
    {
        "Azure Monitor JSON",
        .marker = "value.0.timeseries",
        .metrics = "value",
        .series = "timeseries",
        .points = "data",
        .time = "timeStamp",
        .values = {"average", "total", "maximum", "minimum", "count"},
        .statistics = true,
        .measure = "name.value",
        .unit = "unit",
        .labels = {"metadatavalues"},
    },
    {
        "Google Cloud Monitoring JSON",
        .marker = "timeSeries",
        .metrics = "timeSeries",
        .points = "points",
        .time = "interval.endTime",
        .values = {"value.doubleValue", "value.int64Value"},
        .measure = "metric.type",
        .labels = {"metric.labels", "resource.labels"},
        .counter_path = "metricKind",
        .counter_ending = "CUMULATIVE",
        .next_page = "nextPageToken",
    },
};

const Export *export_recognise(json_t *root)
{
    for (size_t i = 0; i < LENGTH(EXPORTS); i++)
        if (export_at(root, EXPORTS[i].marker))
            return &EXPORTS[i];
    return NULL;
}
