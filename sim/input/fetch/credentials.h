/* What a server is sent as proof of who is asking, and keeping that out of messages. A server may
 * repeat what it was sent, in any encoding. */
#pragma once

#include "sim/input/fetch/address.h"
#include "sim/input/fetch/client.h"

typedef struct {
    Words headers; /* "Name: value": the user's own, and the one that carries the token */
    Words secrets; /* each credential, with its parts and its Base64 forms */
} Credentials;

/* Fails on a header or a token that is not one line. */
bool credentials_gather(Context *ctx, const Server *server, const Address *address,
                        Credentials *credentials);

/* The text with "***" for each secret, or for a long beginning of one, whether it stands plainly or
 * is escaped for a URL, JSON or HTML. */
const char *credentials_masked(Arena *arena, const Credentials *credentials, const char *text);
