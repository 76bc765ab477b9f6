#include "sim/input/fetch/client.h"

#include "models/common/alloc.h"
#include "sim/base/format.h"
#include "sim/base/limits.h"
#include "sim/base/text.h"
#include "sim/input/fetch/address.h"
#include "sim/input/fetch/credentials.h"
#include "sim/input/fetch/failure.h"

#include <curl/curl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MOST_REDIRECTS = 5,
    FIRST_PAUSE_MS = 500,
    LONGEST_PAUSE_MS = 60000,
    LONGEST_CONNECT = 10,
    LONGEST_FORM_IN_URL = 2000, /* proxies refuse long addresses, so more is posted */
};

typedef struct {
    const char *form; /* the parameters, encoded */
    void *tag;
} Call;

/* One connection, and the call that it is busy with. */
typedef struct {
    CURL *curl;
    Call call;  /* without a form when it is free */
    double due; /* when to try again; 0 while a request is under way */
    int retries, hops;
    const char *elsewhere; /* the other origin that it was redirected to, or null */

    CURLcode code;
    long status;
    json_t *answer;
    char *body;
    size_t length, capacity;
    char error[CURL_ERROR_SIZE];
} Transfer;

struct Client {
    Context *ctx;
    Server server;
    Address address;
    Credentials credentials;
    struct curl_slist *headers;
    CURLM *multi;
    Transfer *transfers; /* server.parallel of them */
    LIST(Call) waiting;
};

Client *client_open(Context *ctx, const Server *server, Origin origin)
{
    Client *client = ARENA_NEW(&ctx->arena, Client);
    *client = (Client){ctx, *server};
    if (!address_parse(&ctx->arena, server->url, &client->address)) {
        fail(ctx, origin, "that is no HTTP address; write one such as http://localhost:9090");
        return NULL;
    }
    if (!credentials_gather(ctx, server, &client->address, &client->credentials))
        return NULL;
    if ((server->token || server->aws.session_token) && client->address.is_exposed)
        warn(ctx, "token-in-clear", origin, "the token travels unencrypted; use an https address");

    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK || !(client->multi = curl_multi_init()))
        alloc_failed();
    const Words *headers = &client->credentials.headers;
    for (size_t i = 0; i < headers->count; i++)
        if (!(client->headers = curl_slist_append(client->headers, headers->items[i])))
            alloc_failed();
    client->transfers = ARENA_ARRAY(&ctx->arena, Transfer, (size_t)server->parallel);
    return client;
}

static void stop(const Client *client, Transfer *transfer)
{
    if (transfer->curl)
        curl_multi_remove_handle(client->multi, transfer->curl);
    curl_easy_cleanup(transfer->curl);
    json_decref(transfer->answer);
    free(transfer->body);
    transfer->curl = NULL;
    transfer->answer = NULL;
    transfer->body = NULL;
    transfer->length = transfer->capacity = 0;
}

void client_cancel(Client *client)
{
    for (int i = 0; i < client->server.parallel; i++) {
        stop(client, &client->transfers[i]);
        client->transfers[i].call.form = NULL;
    }
    client->waiting.count = 0;
}

void client_close(Client *client)
{
    client_cancel(client);
    curl_multi_cleanup(client->multi);
    curl_slist_free_all(client->headers);
    curl_global_cleanup();
}

const char *client_address(const Client *client)
{
    return client->address.shown;
}

const char *client_masked(const Client *client, const char *text)
{
    return credentials_masked(&client->ctx->arena, &client->credentials, text);
}

void client_ask(Client *client, const char *const *parameters, size_t count, void *tag)
{
    Arena *arena = &client->ctx->arena;
    const char *form = "";
    for (size_t i = 0; i + 1 < count; i += 2) {
        char *escaped = curl_easy_escape(NULL, parameters[i + 1], 0);
        if (!escaped)
            alloc_failed();
        form = arena_printf(arena, "%s%s%s=%s", form, i > 0 ? "&" : "", parameters[i], escaped);
        curl_free(escaped);
    }
    LIST_ADD(arena, client->waiting, (Call){form, tag});
}

static size_t receive(char *bytes, size_t size, size_t count, void *state)
{
    Transfer *transfer = state;
    size_t length = transfer->length + size * count;
    if (length > MOST_JSON_BYTES)
        return 0;
    transfer->body = alloc_reserve(transfer->body, length + 1, &transfer->capacity, 1);
    memcpy(transfer->body + transfer->length, bytes, size * count);
    transfer->body[length] = '\0';
    transfer->length = length;
    return size * count;
}

/* Older releases of libcurl sign an address's parameters unsorted, which Amazon refuses. */
static bool is_posted(const Client *client, const Transfer *transfer)
{
    return client->server.aws.region || strlen(transfer->call.form) > LONGEST_FORM_IN_URL;
}

static void set_credentials(const Client *client, CURL *curl)
{
    const AwsLogin *aws = &client->server.aws;
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, client->headers);
    if (!aws->region)
        return;
    curl_easy_setopt(curl, CURLOPT_AWS_SIGV4,
                     arena_printf(&client->ctx->arena, "aws:amz:%s:aps", aws->region));
    curl_easy_setopt(curl, CURLOPT_USERNAME, aws->key_id);
    curl_easy_setopt(curl, CURLOPT_PASSWORD, aws->secret);
}

static void send_to(const Client *client, Transfer *transfer, const char *url)
{
    stop(client, transfer);
    CURL *curl = transfer->curl = curl_easy_init();
    if (!curl)
        alloc_failed();
    long timeout = (long)client->server.timeout;
    transfer->due = 0;
    *transfer->error = '\0';
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "hpasim/" HPASIM_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, timeout);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, LESSER(timeout, (long)LONGEST_CONNECT));
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, transfer->error);
    if (client->server.ca_file)
        curl_easy_setopt(curl, CURLOPT_CAINFO, client->server.ca_file);
    if (is_posted(client, transfer))
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, transfer->call.form);
    if (!transfer->elsewhere)
        set_credentials(client, curl);
    curl_multi_add_handle(client->multi, curl);
}

static void begin_attempt(const Client *client, Transfer *transfer)
{
    const char *own = client->address.query;
    const char *form = is_posted(client, transfer) ? NULL : transfer->call.form;
    transfer->hops = 0;
    transfer->elsewhere = NULL;
    send_to(client, transfer,
            arena_printf(&client->ctx->arena, "%s/api/v1/query_range%s%s%s%s", client->address.base,
                         own || form ? "?" : "", own ? own : "", own && form ? "&" : "",
                         form ? form : ""));
}

/* libcurl would follow redirects itself, but it sends custom headers on to any host. */
static bool follow_redirect(const Client *client, Transfer *transfer)
{
    Arena *arena = &client->ctx->arena;
    const char *next = NULL;
    Address address;
    curl_easy_getinfo(transfer->curl, CURLINFO_REDIRECT_URL, &next);
    if (transfer->code != CURLE_OK || !next || transfer->hops++ == MOST_REDIRECTS ||
        !address_parse(arena, next, &address))
        return false;
    if (transfer->elsewhere || !text_equal(address.origin, client->address.origin))
        transfer->elsewhere = address.origin;
    send_to(client, transfer, arena_text(arena, next, strlen(next)));
    return true;
}

static void mask_text(const Client *client, json_t *text)
{
    if (json_is_string(text))
        json_string_set_nocheck(text, client_masked(client, json_string_value(text)));
}

static void parse_answer(const Client *client, Transfer *transfer)
{
    if (transfer->code == CURLE_OK && transfer->length > 0)
        transfer->answer =
            json_loadb(transfer->body, transfer->length, JSON_DECODE_INT_AS_REAL, NULL);
    mask_text(client, json_object_get(transfer->answer, "error"));
    json_t *warnings = json_object_get(transfer->answer, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        mask_text(client, json_array_get(warnings, i));
}

/* What went wrong, in the server's words where it has any. */
static const char *describe(const Client *client, const Transfer *transfer)
{
    Arena *arena = &client->ctx->arena;
    if (transfer->code != CURLE_OK)
        return *transfer->error ? client_masked(client, transfer->error)
                                : curl_easy_strerror(transfer->code);
    if (transfer->status == 200)
        return "the reply is not whole JSON";
    const char *said = json_string_value(json_object_get(transfer->answer, "error"));
    if (!said && transfer->length > 0 && *transfer->body != '<')
        said = client_masked(client, text_trimmed(arena, transfer->body, transfer->length));
    return arena_printf(arena, "HTTP %ld%s%.500s", transfer->status, said ? ": " : "",
                        said ? said : "");
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* The pause doubles with each retry, unless the server says how long to wait. */
static void retry_later(const Client *client, Transfer *transfer)
{
    curl_off_t asked = 0;
    curl_easy_getinfo(transfer->curl, CURLINFO_RETRY_AFTER, &asked);
    int64_t pause =
        asked > 0 ? 1000 * LESSER(asked, HOUR) : FIRST_PAUSE_MS << LESSER(transfer->retries, 10);
    transfer->retries++;
    transfer->due = now() + (double)LESSER(pause, LONGEST_PAUSE_MS) / 1000;
    stop(client, transfer);
}

static const char *explain_failure(const Client *client, const Transfer *transfer,
                                   const char *remedy)
{
    Arena *arena = &client->ctx->arena;
    if (transfer->elsewhere)
        remedy = arena_printf(arena,
                              "it was redirected to %s, which is given no token or header, so "
                              "name that address if you trust it",
                              client_masked(client, transfer->elsewhere));
    const char *tries =
        transfer->retries > 0
            ? arena_printf(arena, " (%s)", format_count(arena, transfer->retries + 1, "attempt"))
            : "";
    return arena_printf(arena, "%s%s; %s", describe(client, transfer), tries, remedy);
}

/* Acts on a request that has ended. True when its call has ended too. */
static bool conclude(const Client *client, Transfer *transfer, Reply *reply)
{
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &transfer->status);
    if (follow_redirect(client, transfer))
        return false;
    parse_answer(client, transfer);
    *reply = (Reply){transfer->call.tag};
    if (transfer->status == 200 && transfer->answer) {
        reply->answer = json_incref(transfer->answer);
    } else {
        Diagnosis found = failure_diagnose(transfer->code, transfer->status, transfer->body);
        if (found.may_pass && transfer->retries < client->server.retries) {
            retry_later(client, transfer);
            return false;
        }
        reply->error = explain_failure(client, transfer, found.remedy);
        reply->is_refusal = found.is_refusal;
        reply->is_too_large = found.is_too_large;
    }
    stop(client, transfer);
    transfer->call.form = NULL;
    return true;
}

/* Starts what can start. Returns the seconds until a retry is due, or NaN when all is done. */
static double start_calls(Client *client)
{
    double wait = NAN;
    for (int i = 0; i < client->server.parallel; i++) {
        Transfer *transfer = &client->transfers[i];
        if (!transfer->call.form && client->waiting.count > 0)
            *transfer =
                (Transfer){.call = client->waiting.items[--client->waiting.count], .due = now()};
        if (!transfer->call.form)
            continue;
        if (transfer->due > 0 && transfer->due <= now())
            begin_attempt(client, transfer);
        wait = fmin(wait, transfer->due > 0 ? fmax(transfer->due - now(), 0) : 1);
    }
    return wait;
}

bool client_next(Client *client, Reply *reply)
{
    for (double wait; !isnan(wait = start_calls(client));) {
        int count;
        curl_multi_perform(client->multi, &count);
        const CURLMsg *message = curl_multi_info_read(client->multi, &count);
        if (!message) {
            curl_multi_poll(client->multi, NULL, 0, (int)ceil(1000 * wait), NULL);
            continue;
        }
        Transfer *transfer = client->transfers;
        while (transfer->curl != message->easy_handle)
            transfer++;
        transfer->code = message->data.result;
        if (conclude(client, transfer, reply))
            return true;
    }
    return false;
}
