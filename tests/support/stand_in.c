#include "tests/support/stand_in.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { LONGEST_REQUEST = 16 << 10, POLL_MICROSECONDS = 20000, MOST_POLLS = 3000 };

static int listen_anywhere(Context *ctx, const char *host, struct sockaddr_in *place,
                           StandIn *server)
{
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    socklen_t size = sizeof *place;
    *place = (struct sockaddr_in){.sin_family = AF_INET};
    assert_int_equal(inet_pton(AF_INET, host, &place->sin_addr), 1);
    assert_int_equal(bind(listener, (struct sockaddr *)place, size), 0);
    assert_int_equal(listen(listener, 16), 0);
    assert_int_equal(getsockname(listener, (struct sockaddr *)place, &size), 0);
    server->address = arena_printf(&ctx->arena, "%s:%d", host, ntohs(place->sin_port));
    return listener;
}

/* Returns true in the child. */
static bool fork_server(StandIn *server)
{
    server->process = fork();
    assert_true(server->process >= 0);
#ifdef __linux__
    if (server->process == 0)
        prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    return server->process == 0;
}

static void log_request(int connection, const char *log)
{
    char request[LONGEST_REQUEST + 1] = {0};
    for (size_t length = 0; !strstr(request, "\r\n\r\n");) {
        ssize_t count = read(connection, request + length, LONGEST_REQUEST - length);
        if (count <= 0)
            break;
        length += (size_t)count;
    }
    FILE *file = fopen(log, "a");
    if (!file)
        _exit(1);
    fputs(request, file);
    fclose(file);
}

StandIn stand_in_start(Context *ctx, const char *host, const char *log, const char *const *replies)
{
    StandIn server;
    struct sockaddr_in place;
    int listener = listen_anywhere(ctx, host, &place, &server);
    write_file(log, "");
    if (fork_server(&server)) {
        for (;; replies += replies[1] != NULL) {
            int connection = accept(listener, NULL, NULL);
            log_request(connection, log);
            if (**replies) {
                send(connection, *replies, strlen(*replies), MSG_NOSIGNAL);
                close(connection);
            }
        }
    }
    close(listener);
    return server;
}

StandIn stand_in_run(Context *ctx, const char *command)
{
    StandIn server;
    struct sockaddr_in place;
    close(listen_anywhere(ctx, "127.0.0.1", &place, &server));
    if (fork_server(&server)) {
        setenv("ADDRESS", server.address, 1);
        execl("/bin/sh", "sh", "-c", arena_printf(&ctx->arena, "exec %s", command), (char *)NULL);
        _exit(1);
    }
    for (int poll = 0; poll < MOST_POLLS && waitpid(server.process, NULL, WNOHANG) == 0; poll++) {
        int probe = socket(AF_INET, SOCK_STREAM, 0);
        bool listens = connect(probe, (struct sockaddr *)&place, sizeof place) == 0;
        close(probe);
        if (listens)
            return server;
        usleep(POLL_MICROSECONDS);
    }
    fail_msg("nothing came to listen: %s", command);
    return server;
}

void stand_in_stop(StandIn server)
{
    kill(server.process, SIGKILL);
    waitpid(server.process, NULL, 0);
}

const char *http_reply(Context *ctx, const char *status, const char *headers, const char *body)
{
    return arena_printf(&ctx->arena,
                        "HTTP/1.1 %s\r\nConnection: close\r\nContent-Length: %zu\r\n%s\r\n%s",
                        status, strlen(body), headers, body);
}
