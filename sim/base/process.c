#include "sim/base/process.h"

#include "sim/base/text.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): macOS has it in no header */

/* The three streams are unnamed files rather than pipes, so neither side can block the other. */
enum { STREAM_COUNT = 3, MOST_MESSAGE_BYTES = 4096 };

/* Returns 0 or an errno. The child gets every signal, whatever its parent is putting off. */
static int start(char *const *arguments, FILE *const streams[STREAM_COUNT], pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    int error = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    for (int i = 0; i < STREAM_COUNT && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, fileno(streams[i]), i);
    if (!error)
        error = posix_spawnp(child, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static size_t size_of(FILE *stream)
{
    return (size_t)GREATER(lseek(fileno(stream), 0, SEEK_END), 0);
}

/* Up to `*length` bytes from the start, terminated. */
static const char *read_back(Arena *arena, FILE *stream, size_t *length)
{
    char *text = ARENA_ARRAY(arena, char, *length + 1);
    ssize_t got = pread(fileno(stream), text, *length, 0);
    *length = (size_t)GREATER(got, 0);
    return text;
}

static ProcessOutcome run_on(Context *ctx, Words command, FILE *const streams[STREAM_COUNT],
                             size_t most_bytes, ProcessResult *result)
{
    Arena *arena = &ctx->arena;
    char **arguments = ARENA_ARRAY(arena, char *, command.count + 1);
    memcpy(arguments, command.items, command.count * sizeof *arguments);
    pid_t child = 0;
    int status = 0, error = start(arguments, streams, &child);
    if (error == ENOENT)
        return PROCESS_NOT_INSTALLED;
    while (!error && waitpid(child, &status, 0) < 0)
        error = errno == EINTR ? 0 : errno;
    if (error) {
        fail(ctx, NOWHERE, "cannot run %s: %s", command.items[0], strerror(error));
        return PROCESS_FAILED;
    }

    result->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    result->out_length = size_of(streams[STDOUT_FILENO]);
    if (result->out_length > most_bytes) {
        fail(ctx, NOWHERE, "`%s` prints more than %zu MB, which is the limit; ask for less",
             process_command_line(arena, command), most_bytes >> 20);
        return PROCESS_FAILED;
    }
    result->out = read_back(arena, streams[STDOUT_FILENO], &result->out_length);
    size_t length = MOST_MESSAGE_BYTES;
    const char *message = read_back(arena, streams[STDERR_FILENO], &length);
    result->err = text_trimmed(arena, message, length);
    return PROCESS_ENDED;
}

ProcessOutcome process_run(Context *ctx, Words command, const char *input, size_t most_bytes,
                           ProcessResult *result)
{
    FILE *const streams[STREAM_COUNT] = {tmpfile(), tmpfile(), tmpfile()};
    ProcessOutcome outcome = PROCESS_FAILED;
    *result = (ProcessResult){.out = "", .err = ""};
    if (streams[0] && streams[1] && streams[2] && fputs(input ? input : "", streams[0]) >= 0 &&
        fflush(streams[0]) == 0 && lseek(fileno(streams[0]), 0, SEEK_SET) == 0)
        outcome = run_on(ctx, command, streams, most_bytes, result);
    else
        fail(ctx, NOWHERE, "cannot make a temporary file for %s: %s", command.items[0],
             strerror(errno));
    for (int i = 0; i < STREAM_COUNT; i++)
        if (streams[i])
            fclose(streams[i]);
    return outcome;
}

Words process_command(Arena *arena, const char *program, ...)
{
    Words command = {0};
    va_list words;
    va_start(words, program);
    for (const char *word = program; word; word = va_arg(words, const char *))
        LIST_ADD(arena, command, word);
    va_end(words);
    return command;
}

const char *process_command_line(Arena *arena, Words command)
{
    Words quoted = {0};
    for (size_t i = 0; i < command.count; i++)
        LIST_ADD(arena, quoted, text_quoted_for_shell(arena, command.items[i]));
    return text_join_by(arena, quoted, " ");
}
