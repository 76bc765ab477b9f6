#include "sim/cli/prometheus.h"

#include "sim/base/duration.h"
#include "sim/base/limits.h"
#include "sim/base/text.h"
#include "sim/base/timestamp.h"
#include "sim/output/terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LONGEST_TOKEN = 64 << 10, MOST_RETRIES = 20, MOST_PARALLEL = 32, USUAL_STEP = 30 };
enum { LONG_PERIOD = 3 * DAY };

const Option PROMETHEUS_OPTIONS[] = {
    {"prometheus", "URL", "the server, or any that speaks its API"},
    {"last", "DURATION", "the period up to now, or up to --to"},
    {"from", "TIME", "the period's start: ISO 8601 or Unix time"},
    {"to", "TIME", "its end, which is left out (default: now)"},
    {"step", "DURATION", "between samples (default 30s)"},
    {"window", "DURATION",
     "over which a workload's CPU is averaged (default: four scrapes, 2m or the step, whichever is "
     "longest)"},
    {"label", "NAME=VALUE",
     "that a workload's series must have, such as cluster=eu; may be repeated", .repeats = true},
    {"allow-partial", NULL, "take an answer that the server marks as incomplete"},
    {"token-file", "FILE", "holds a bearer token (default: the variable HPASIM_TOKEN)"},
    {"header", "'NAME: VALUE'", "one more HTTP header; may be repeated", .repeats = true},
    {"aws-region", "REGION",
     "sign for Amazon's managed Prometheus, with the key in the AWS_ variables"},
    {"ca-file", "FILE", "the certificate of the authority that signed the server's"},
    {"timeout", "DURATION", "for each request (default 2m)"},
    {"retries", "N", "after a failure that may pass (default 3)"},
    {"parallel", "N", "requests under way at once (default 4)"},
    {0},
};

static bool read_moment(Context *ctx, const Arguments *arguments, const char *name, Seconds *moment)
{
    const char *text = argument_value(arguments, name);
    double seconds;
    if (!text || text_equal(text, "now"))
        return true;
    if (!timestamp_parse(text, &seconds) &&
        (!duration_parse_exact(text, &seconds) || seconds < 1e8))
        return fail(ctx, argument_origin(&ctx->arena, name),
                    "\"%s\" is neither a date, such as 2026-01-02T03:04Z, nor a Unix time", text);
    *moment = (Seconds)floor(seconds);
    return true;
}

static bool read_period(Context *ctx, const Arguments *arguments, Seconds usual,
                        RangeRequest *request)
{
    int given = argument_given(arguments, "last") + argument_given(arguments, "from");
    if (given == 2 || (given == 0 && usual == 0))
        return fail(ctx, NOWHERE, "give the period either as --last 14d, or as --from and --to");
    Seconds last = usual, end = time(NULL);
    if (!argument_duration(ctx, arguments, "last", 1, &last) ||
        !read_moment(ctx, arguments, "to", &end))
        return false;
    request->start = end - last;
    if (!read_moment(ctx, arguments, "from", &request->start))
        return false;
    request->step = usual > 0 && end - request->start > LONG_PERIOD ? MINUTE : USUAL_STEP;
    if (!argument_duration(ctx, arguments, "step", 1, &request->step))
        return false;
    const char *to = argument_value(arguments, "to");
    Seconds past = !to || text_equal(to, "now") ? end % request->step : 0;
    end -= past;
    request->start -= argument_given(arguments, "from") ? 0 : past;
    if (request->start >= end || end - request->start > LONGEST_RUN)
        return fail(ctx, NOWHERE, "the period must begin before it ends, by at most ten years");
    request->points = (size_t)((end - request->start + request->step - 1) / request->step);
    request->sum = argument_given(arguments, "sum");
    request->allow_partial = argument_given(arguments, "allow-partial");
    return true;
}

static bool read_token(Context *ctx, const Arguments *arguments, const char **token)
{
    const char *path = argument_value(arguments, "token-file"), *text = getenv("HPASIM_TOKEN");
    Origin origin = argument_origin(&ctx->arena, "token-file");
    if (path) {
        /* The path is not repeated, since a slip here would be the token itself. */
        FILE *file = fopen(path, "r");
        if (!file)
            return fail(ctx, origin, "cannot open the token's file: %s", strerror(errno));
        char *bytes = arena_alloc(&ctx->arena, LONGEST_TOKEN + 1, 1);
        bytes[fread(bytes, 1, LONGEST_TOKEN, file)] = '\0';
        fclose(file);
        text = text_after(bytes, "\uFEFF") ? text_after(bytes, "\uFEFF") : bytes;
    }
    text = text ? text_trimmed(&ctx->arena, text, strlen(text)) : "";
    text = text_after(text, "Bearer ") ? text_after(text, "Bearer ") : text;
    *token = *text ? text : NULL;
    return *token || !path || fail(ctx, origin, "the file holds no token");
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* The key comes from the environment alone: no profile is read, and no metadata service asked. */
static bool read_aws_login(Context *ctx, const Arguments *arguments, AwsLogin *aws)
{
    Origin origin = argument_origin(&ctx->arena, "aws-region");
    *aws = (AwsLogin){argument_value(arguments, "aws-region"), variable("AWS_ACCESS_KEY_ID"),
                      variable("AWS_SECRET_ACCESS_KEY"), variable("AWS_SESSION_TOKEN")};
    if (!*aws->region || aws->region[strspn(aws->region, "abcdefghijklmnopqrstuvwxyz0123456789-")])
        return fail(ctx, origin, "that is no region; write one such as eu-west-1");
    if (argument_given(arguments, "token-file"))
        return fail(ctx, origin, "a signed request carries no bearer token; drop --token-file");
    return (aws->key_id && aws->secret) ||
           fail(ctx, origin,
                "signing needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY; set them, as with "
                "eval \"$(aws configure export-credentials --format env)\"");
}

static bool read_server(Context *ctx, const Arguments *arguments, Server *server)
{
    int64_t retries = 3, parallel = 4;
    *server = (Server){
        .url = argument_value(arguments, "prometheus"),
        .headers = argument_values(&ctx->arena, arguments, "header"),
        .ca_file = argument_value(arguments, "ca-file"),
        .timeout = (Seconds)2 * MINUTE,
    };
    if (!server->url)
        return fail(ctx, NOWHERE, "name the server with --prometheus URL");
    bool valid =
        argument_duration(ctx, arguments, "timeout", 1, &server->timeout) &&
        argument_integer(ctx, arguments, "retries", 0, MOST_RETRIES, &retries) &&
        argument_integer(ctx, arguments, "parallel", 1, MOST_PARALLEL, &parallel) &&
        (argument_given(arguments, "aws-region") ? read_aws_login(ctx, arguments, &server->aws)
                                                 : read_token(ctx, arguments, &server->token));
    server->retries = (int)retries;
    server->parallel = (int)parallel;
    return valid;
}

static bool read_labels(Context *ctx, const Arguments *arguments, Words *labels)
{
    *labels = argument_values(&ctx->arena, arguments, "label");
    for (size_t i = 0; i < labels->count; i++) {
        const char *label = labels->items[i];
        size_t length =
            strspn(label, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
        if (length == 0 || label[length] != '=')
            return fail(ctx, argument_origin(&ctx->arena, "label"),
                        "\"%s\" is not NAME=VALUE, such as cluster=eu", label);
    }
    return true;
}

/* On a terminal each line takes the place of the last. */
static void show_progress(void *state, const char *column, size_t done, size_t total)
{
    prometheus_end_progress();
    terminal_print(state, STYLE_DIM, "Fetching %s (request %zu of %zu)", column, done, total);
    fputc(isatty(STDERR_FILENO) ? '\r' : '\n', stderr);
}

void prometheus_end_progress(void)
{
    fputs(isatty(STDERR_FILENO) ? "\033[K" : "", stderr);
}

bool prometheus_options_read(Context *ctx, const Arguments *arguments, Seconds usual_period,
                             Server *server, RangeRequest *request, Selection *selection,
                             Words *inputs)
{
    Terminal *terminal = ARENA_NEW(&ctx->arena, Terminal);
    *terminal = terminal_on(&ctx->arena, stderr);
    *request = (RangeRequest){.progress = show_progress, .state = terminal};
    *selection = (Selection){0};
    *inputs = argument_values(&ctx->arena, arguments, "token-file");
    if (argument_given(arguments, "ca-file"))
        LIST_ADD(&ctx->arena, *inputs, argument_value(arguments, "ca-file"));
    return read_server(ctx, arguments, server) &&
           read_period(ctx, arguments, usual_period, request) &&
           read_labels(ctx, arguments, &selection->labels) &&
           argument_duration(ctx, arguments, "window", 1, &selection->window);
}
