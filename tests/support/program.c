#include "tests/support/program.h"

#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

static bool tells_of_a_crash(const char *text)
{
    static const char *const SIGNS[] = {"ERROR: AddressSanitizer", "ERROR: LeakSanitizer",
                                        ": runtime error: ", "Segmentation fault"};
    for (size_t i = 0; i < LENGTH(SIGNS); i++)
        if (strstr(text, SIGNS[i]))
            return true;
    return false;
}

static Outcome run_line(Context *ctx, const char *line)
{
    /* The sanitizers' own exit status is 1, which would pass for "the answer is no". */
    int status = system(arena_printf(
        &ctx->arena,
        "export PATH='%s':\"$PATH\" ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99\n"
        "(%s\n) </dev/null >.stdout 2>.stderr",
        dirname(arena_printf(&ctx->arena, "%s", HPASIM_PROGRAM)), line));
    Outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(ctx, ".stdout"),
                       read_file(ctx, ".stderr")};
    remove(".stdout");
    remove(".stderr");
    if (outcome.status == 128 + SIGSEGV || outcome.status == 128 + SIGABRT ||
        tells_of_a_crash(outcome.err) || tells_of_a_crash(outcome.out))
        fail_msg("a crash in: %s\n%s%s", line, outcome.out, outcome.err);
    return outcome;
}

Outcome shell(Context *ctx, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = arena_vprintf(&ctx->arena, format, arguments);
    va_end(arguments);
    return run_line(ctx, line);
}

Outcome shell_ok(Context *ctx, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = arena_vprintf(&ctx->arena, format, arguments);
    va_end(arguments);
    Outcome outcome = run_line(ctx, line);
    if (outcome.status != 0)
        fail_msg("exit status %d from: %s\n%s%s", outcome.status, line, outcome.out, outcome.err);
    return outcome;
}

double score_of_run(Context *ctx, const char *score, const char *arguments)
{
    return json_number_in(shell_ok(ctx, "hpasim run %s --json", arguments).out,
                          arena_printf(&ctx->arena, "workloads.0.%s", score));
}

void check_status(Outcome outcome, int expected, const char *file, int line)
{
    if (outcome.status == expected)
        return;
    fprintf(stderr, "exit status %d, not %d\n%s%s", outcome.status, expected, outcome.out,
            outcome.err);
    _fail(file, line);
}

json_t *parse_json(const char *text)
{
    json_error_t error;
    json_t *root = json_loads(text, 0, &error);
    if (!root)
        fail_msg("not JSON (%s):\n%s", error.text, text);
    return root;
}

json_t *json_at(json_t *root, const char *path)
{
    while (root && *path) {
        size_t length = strcspn(path, ".");
        root = json_is_array(root) ? json_array_get(root, strtoul(path, NULL, 10))
                                   : json_object_getn(root, path, length);
        path += length + (path[length] == '.');
    }
    return root;
}

double json_number_in(const char *text, const char *path)
{
    json_t *root = parse_json(text);
    bool is_number = json_is_number(json_at(root, path));
    double number = json_number_value(json_at(root, path));
    json_decref(root);
    if (!is_number)
        fail_msg("no number at %s in:\n%s", path, text);
    return number;
}
