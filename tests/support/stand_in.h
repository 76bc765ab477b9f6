/* Servers on loopback for a test: a stand-in that plays back HTTP replies, and any
 * other program. */
#pragma once

#include "tests/support/testing.h"

#include <sys/types.h>

typedef struct {
    const char *address; /* "127.0.0.1:40123" */
    pid_t process;
} StandIn;

/* Answers the nth request with the nth of `replies`, which a null ends, and any further ones with
 * the last. An empty reply stalls. Requests are appended to the file `log`. */
StandIn stand_in_start(Context *ctx, const char *host, const char *log, const char *const *replies);

/* Runs a line of shell in which $ADDRESS is free to listen on, and waits until something does. */
StandIn stand_in_run(Context *ctx, const char *command);

/* Ends the server. On Linux it also ends with the test program, should a test fail first. */
void stand_in_stop(StandIn server);

/* A whole reply with this status line ("200 OK"), further header lines and body. */
const char *http_reply(Context *ctx, const char *status, const char *headers, const char *body);
