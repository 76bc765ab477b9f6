#include "sim/input/fetch/failure.h"

#include "models/common/units.h"

#include <string.h>

static const struct {
    long status;
    bool may_pass;
    const char *remedy;
} STATUSES[] = {
    {401, false, "give a valid token with --token-file, or in HPASIM_TOKEN"},
    {403, false,
     "check the login's rights and any --header that names a tenant; Amazon needs --aws-region"},
    {404, false, "give the address under which /api/v1/query_range is served"},
    {429, true, "try again later, or allow more --retries"},
    {500, true, "try again later"},
    {502, true, "try again later"},
    {503, true, "try again later, or lighten the query with a longer --step"},
    {504, true, "try again later, or lighten the query with a longer --step"},
};

static const struct {
    CURLcode code;
    bool may_pass;
    const char *remedy;
} FAULTS[] = {
    {CURLE_COULDNT_RESOLVE_HOST, false, "check the address"},
    {CURLE_COULDNT_CONNECT, true, "check the address, and any port-forward"},
    {CURLE_OPERATION_TIMEDOUT, true, "allow a longer --timeout, or lengthen --step"},
    {CURLE_PARTIAL_FILE, true, "the reply was cut off, so try again"},
    {CURLE_GOT_NOTHING, true, "try again"},
    {CURLE_RECV_ERROR, true, "try again"},
    {CURLE_SEND_ERROR, true, "try again"},
    {CURLE_HTTP2_STREAM, true, "try again"},
    {CURLE_PEER_FAILED_VERIFICATION, false, "give the authority's certificate with --ca-file"},
};

/* How each server's source words the error for a query that passes one of its limits. */
static const char *const SIGNS_OF_A_LIMIT[] = {
    "too many samples",            /* Prometheus */
    "exceeded maximum resolution", /* Prometheus */
    "query exceeded the ",         /* Mimir */
    "exceeds the limit",           /* the length of the period, in any query frontend */
    "the query hit the ",          /* Cortex, and so Amazon */
    " violated (got ",             /* Thanos */
    "cannot select more than",     /* VictoriaMetrics */
    "not enough memory",           /* VictoriaMetrics */
    "too many points",             /* VictoriaMetrics */
};

static bool passes_a_limit(const char *body)
{
    for (size_t i = 0; i < LENGTH(SIGNS_OF_A_LIMIT); i++)
        if (strstr(body, SIGNS_OF_A_LIMIT[i]))
            return true;
    return false;
}

static Diagnosis diagnose_fault(CURLcode code)
{
    /* The client stops taking a reply that passes its own limit. */
    if (code == CURLE_WRITE_ERROR)
        return (Diagnosis){"a reply is limited to 256 MB, so narrow the query", .is_refusal = true,
                           .is_too_large = true};
    for (size_t i = 0; i < LENGTH(FAULTS); i++)
        if (FAULTS[i].code == code)
            return (Diagnosis){FAULTS[i].remedy, FAULTS[i].may_pass};
    return (Diagnosis){"check the address"};
}

Diagnosis failure_diagnose(CURLcode code, long status, const char *body)
{
    body = body ? body : "";
    if (code != CURLE_OK)
        return diagnose_fault(code);
    if (passes_a_limit(body))
        return (Diagnosis){"narrow the query, or have the server's limit raised",
                           .is_refusal = true, .is_too_large = true};
    /* Mimir and Cortex answer so when a request names no tenant. */
    if (status == 401 && strstr(body, "no org id"))
        return (Diagnosis){"name the tenant with --header 'X-Scope-OrgID: TENANT'"};
    for (size_t i = 0; i < LENGTH(STATUSES); i++)
        if (STATUSES[i].status == status)
            return (Diagnosis){STATUSES[i].remedy, STATUSES[i].may_pass};
    if (status >= 400)
        return (Diagnosis){"check the query", .is_refusal = status == 400 || status == 422};
    if (status >= 300)
        return (Diagnosis){"check the address"};
    if (!*body || *body == '{')
        return (Diagnosis){"it was cut off, so try again", .may_pass = true};
    return (Diagnosis){"check that the address is the API's, and not a login page"};
}
