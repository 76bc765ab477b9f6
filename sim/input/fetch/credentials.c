#include "sim/input/fetch/credentials.h"

#include "models/common/units.h"
#include "sim/base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    SHORTEST_SECRET = 4, /* masking anything shorter would only garble the message */
    SHORTEST_BEGINNING =
        10, /* that is masked, as servers often cut a token short when they quote it */
    LONGEST_MESSAGE = 4096,
};

static const char BASE64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* The Base64 digits that depend on `text` alone, when `shift` other bytes stand before it. */
static const char *base64_of(Arena *arena, const char *text, size_t shift)
{
    size_t bits = 8 * strlen(text), count = 0;
    char *digits = arena_alloc(arena, bits / 6 + 2, 1);
    for (size_t at = (6 - 8 * shift % 6) % 6; at + 6 <= bits; at += 6) {
        unsigned pair = 256U * (unsigned char)text[at / 8] + (unsigned char)text[at / 8 + 1];
        digits[count++] = BASE64[pair >> (10 - at % 8) & 63U];
    }
    return digits;
}

static const char *base64_decoded(Arena *arena, const char *digits)
{
    char *text = arena_alloc(arena, strlen(digits) + 1, 1), *end = text;
    unsigned held = 0, bits = 0;
    for (const char *digit; *digits && (digit = strchr(BASE64, *digits)); digits++) {
        held = (held << 6U | (unsigned)(digit - BASE64)) & 0xFFFFU;
        if ((bits += 6) >= 8)
            *end++ = (char)(held >> (bits -= 8));
    }
    return text;
}

static void add_with_base64(Arena *arena, Words *secrets, const char *secret)
{
    if (strlen(secret) < SHORTEST_SECRET)
        return;
    LIST_ADD(arena, *secrets, secret);
    for (size_t shift = 0; shift < 3; shift++)
        LIST_ADD(arena, *secrets, base64_of(arena, secret, shift));
}

/* Adds a credential and its parts, as in "Basic d2Vi" or "a=b; c=d". */
static void add_secret(Arena *arena, Words *secrets, const char *credential)
{
    static const char *const SCHEMES[] = {"Basic", "Bearer", "Token", "ApiKey"};
    credential += strspn(credential, " \t");
    if (text_after(credential, "Basic ")) {
        const char *login = base64_decoded(arena, text_after(credential, "Basic "));
        add_with_base64(arena, secrets, strchr(login, ':') ? strchr(login, ':') + 1 : login);
    }
    for (const char *part = credential; *(part += strspn(part, " ;,"));) {
        const char *word = arena_text(arena, part, strcspn(part, " ;,"));
        if (text_index(word, SCHEMES, LENGTH(SCHEMES)) < 0)
            add_with_base64(arena, secrets, word);
        if (strchr(word, '='))
            add_with_base64(arena, secrets, strchr(word, '=') + 1);
        part += strlen(word);
    }
    if (strpbrk(credential, " ;,"))
        add_with_base64(arena, secrets, credential);
}

static bool is_header(const char *text)
{
    const char *colon = strchr(text, ':');
    return colon && colon > text && !strpbrk(text, "\r\n") && colon == text + strcspn(text, ": \t");
}

static bool add_header(Arena *arena, Credentials *credentials, const char *header)
{
    if (!is_header(header))
        return false;
    LIST_ADD(arena, credentials->headers, header);
    add_secret(arena, &credentials->secrets, strchr(header, ':') + 1);
    return true;
}

bool credentials_gather(Context *ctx, const Server *server, const Address *address,
                        Credentials *credentials)
{
    Arena *arena = &ctx->arena;
    *credentials = (Credentials){0};
    for (size_t i = 0; i < address->credentials.count; i++)
        add_secret(arena, &credentials->secrets, address->credentials.items[i]);
    if (server->aws.secret)
        add_secret(arena, &credentials->secrets, server->aws.secret);
    for (size_t i = 0; i < server->headers.count; i++)
        if (!add_header(arena, credentials, server->headers.items[i]))
            return fail(ctx, NOWHERE, "a --header must be one line, \"Name: value\"");

    const char *session = server->aws.session_token;
    if (!session && !server->token)
        return true;
    const char *header = session ? arena_printf(arena, "X-Amz-Security-Token: %s", session)
                                 : arena_printf(arena, "Authorization: Bearer %s", server->token);
    return add_header(arena, credentials, header) ||
           fail(ctx, NOWHERE, "the token must be one line");
}

/* Steps past the first character of both, if `*text` begins with a spelling of the secret's. */
static bool match_character(const char **text, const char **secret)
{
    static const char *const OTHER_SPELLINGS[][2] = {
        {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&apos;"},
        {" ", "+"},     {"+", " "},    {"+", "-"},    {"/", "_"},
    };
    const char *after = *secret;
    unsigned byte = (unsigned char)**secret, character = text_next_character(&after);
    char spellings[7][16];
    snprintf(spellings[0], sizeof *spellings, "\\u%04x", character);
    snprintf(spellings[1], sizeof *spellings, "&#%u;", character);
    snprintf(spellings[2], sizeof *spellings, "&#x%x;", character);
    enum { FIRST_OF_A_BYTE = 3 };
    snprintf(spellings[3], sizeof *spellings, "%%25%02x", byte);
    snprintf(spellings[4], sizeof *spellings, "%%%02x", byte);
    snprintf(spellings[5], sizeof *spellings, "\\x%02x", byte);
    snprintf(spellings[6], sizeof *spellings, "\\%c", byte);
    for (size_t i = 0; i < LENGTH(spellings); i++) {
        if (strncasecmp(*text, spellings[i], strlen(spellings[i])) == 0) {
            *text += strlen(spellings[i]);
            *secret = i < FIRST_OF_A_BYTE ? after : *secret + 1;
            return true;
        }
    }
    size_t length = tolower((unsigned char)**text) == tolower((int)byte);
    for (size_t i = 0; i < LENGTH(OTHER_SPELLINGS); i++)
        if (*OTHER_SPELLINGS[i][0] == **secret && text_after(*text, OTHER_SPELLINGS[i][1]))
            length = strlen(OTHER_SPELLINGS[i][1]);
    *text += length;
    *secret += length > 0;
    return length > 0;
}

/* The length of the secret's spelling at the start of `text`, or 0. */
static size_t match_secret(const char *text, const char *secret)
{
    const char *end = text, *rest = secret;
    while (*rest && match_character(&end, &rest))
        continue;
    return !*rest || rest - secret >= SHORTEST_BEGINNING ? (size_t)(end - text) : 0;
}

const char *credentials_masked(Arena *arena, const Credentials *credentials, const char *text)
{
    const Words *secrets = &credentials->secrets;
    char *masked = arena_alloc(arena, LONGEST_MESSAGE + sizeof "***", 1), *end = masked;
    while (*text && end < masked + LONGEST_MESSAGE) {
        size_t longest = 0;
        for (size_t i = 0; i < secrets->count; i++) {
            size_t length = match_secret(text, secrets->items[i]);
            longest = GREATER(longest, length);
        }
        if (longest > 0)
            end = stpcpy(end, "***");
        else
            *end++ = *text;
        text += GREATER(longest, 1);
    }
    return masked;
}
