/* Range queries over HTTP, a few at a time, with bounded retries. A server's secrets go only
 * to it. */
#pragma once

#include "sim/base/context.h"

#include <jansson.h>

/* For Amazon's Signature Version 4. The session token may be null. */
typedef struct {
    const char *region, *key_id, *secret, *session_token;
} AwsLogin;

typedef struct {
    const char *url;
    const char *token;   /* a bearer token, or null */
    Words headers;       /* "Name: value" */
    AwsLogin aws;        /* zeroed for no signing */
    const char *ca_file; /* null for the system's authorities */
    Seconds timeout;     /* of one attempt */
    int retries;
    int parallel; /* requests under way at once; at least 1 */
} Server;

typedef struct Client Client;

/* Null on failure. `origin` is where the address was given. The client allocates from `ctx`. */
Client *client_open(Context *ctx, const Server *server, Origin origin);
void client_close(Client *client);

/* The server's address with no password, for messages. */
const char *client_address(const Client *client);

/* A server's words without the credentials that it was sent. */
const char *client_masked(const Client *client, const char *text);

/* Adds a request to /api/v1/query_range. Of those that wait, the one added last is sent first.
 * `parameters` are names and values in turn, and `tag` comes back with the reply. Credentials
 * follow a redirect only on the same scheme, host and port. */
void client_ask(Client *client, const char *const *parameters, size_t count, void *tag);

typedef struct {
    void *tag;
    json_t *answer;    /* a new reference, with "error" and "warnings" masked; null on failure */
    const char *error; /* then what went wrong, and the remedy */
    bool is_refusal;   /* the server is well, and it is this query that it will not run */
    bool is_too_large; /* a shorter period might pass */
} Reply;

/* Waits for any request to end. False when none is left. */
bool client_next(Client *client, Reply *reply);

/* Drops every request that is waiting or under way. */
void client_cancel(Client *client);
