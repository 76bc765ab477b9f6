#include "sim/cli/study.h"

#include "sim/base/format.h"
#include "sim/cli/chart_options.h"
#include "sim/cli/destination.h"
#include "sim/cli/print.h"
#include "sim/cli/simulate.h"

#include <math.h>
#include <omp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_JOBS = 256, BAR_WIDTH = 24 };

/* In seconds. Work that is over sooner than the first shows no bar at all. */
static const double FIRST_DRAWING = 0.3, BETWEEN_DRAWINGS = 0.1;

const Option STUDY_OPTIONS[] = {
    {"jobs", "N", "use this many threads (default: every core); the result is the same", 'j'},
    {0},
};

/* The signal is blocked and left pending, so that no handler needs a global to set. */
static bool is_interrupted(void)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGINT) == 1;
}

static sigset_t interrupt_alone(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    return set;
}

static void draw_progress(void *self, size_t done, size_t expected)
{
    Study *study = self;
    double now = omp_get_wtime(), spent = now - study->began;
    if (done == 0 || spent < FIRST_DRAWING || now - study->drawn < BETWEEN_DRAWINGS)
        return;
    study->drawn = now;
    double share = (double)done / (double)expected;
    char bar[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < share * BAR_WIDTH ? '#' : '.';
    Arena arena = {0};
    fprintf(stderr, "\r[%s] %3.0f%%  %-7s left", bar, floor(100 * share),
            format_time_span(&arena, ceil(spent / share - spent)));
    arena_free(&arena);
}

bool study_open(Study *study, const Scenario *scenario, const Words *inputs)
{
    Context *ctx = study->ctx;
    const char *path = argument_value(study->arguments, "output");
    int64_t jobs = 0;
    if (!argument_integer(ctx, study->arguments, "jobs", 1, MOST_JOBS, &jobs) ||
        !chart_options_read(ctx, study->arguments, scenario, &study->charts))
        return false;
    study->folder = path ? destination_folder(ctx, study->arguments, inputs) : NULL;
    if (path && !study->folder)
        return false;

    study->executor =
        (Executor){(int)jobs, is_interrupted, isatty(STDERR_FILENO) ? draw_progress : NULL, study};
    study->began = omp_get_wtime();
    return true;
}

void study_begin_work(void)
{
    sigset_t interrupt = interrupt_alone();
    pthread_sigmask(SIG_BLOCK, &interrupt, NULL);
}

bool study_start(Study *study, const Scenario *scenario, const Words *inputs)
{
    bool is_open = study_open(study, scenario, inputs);
    if (is_open)
        study_begin_work();
    return is_open;
}

void study_stop(Study *study)
{
    if (study->drawn > 0)
        fprintf(stderr, "\r%*s\r", 2 * BAR_WIDTH, "");
    sigset_t interrupt = interrupt_alone();
    for (int taken; is_interrupted();)
        sigwait(&interrupt, &taken);
    pthread_sigmask(SIG_UNBLOCK, &interrupt, NULL);
}

const ChartOptions *study_charts(const Study *study)
{
    return study->folder ? &study->charts : NULL;
}

bool study_draws(const Study *study)
{
    return study->folder && chart_options_draw(&study->charts);
}

bool study_answer(const Study *study, Page *page, json_t *json)
{
    return print_answer(study->ctx, study->arguments,
                        (Answer){page, json, study->folder, "summary.json", true});
}

bool study_read_axis(Context *ctx, const char *option, const char *text, Axis *axis)
{
    const char *values;
    *axis = (Axis){0};
    return split_assignment(ctx, option, text, &axis->key, &values, &axis->origin) &&
           axis_read(ctx, values, axis);
}

bool study_read_shard(Context *ctx, const Arguments *arguments, Shard *shard)
{
    static const char DIGITS[] = "0123456789";
    const char *text = argument_value(arguments, "shard");
    *shard = (Shard){0, 1};
    if (!text)
        return true;
    size_t length = strspn(text, DIGITS);
    const char *count = length > 0 && text[length] == '/' ? text + length + 1 : "";
    *shard = (Shard){strtoul(text, NULL, 10), strtoul(count, NULL, 10)};
    return (!count[strspn(count, DIGITS)] && shard->count > 0 && shard->index <= shard->count) ||
           fail(ctx, argument_origin(&ctx->arena, "shard"),
                "\"%s\" is no shard; write I/N, with I from 1 to N or from 0 to N-1, as in 2/8",
                text);
}
