/* What a request that failed says of the server, and what can be done about it. */
#pragma once

#include <curl/curl.h>
#include <stdbool.h>

typedef struct {
    const char *remedy;
    bool may_pass;     /* the same request may succeed later */
    bool is_refusal;   /* the server is well, and it is this query that it will not run */
    bool is_too_large; /* a shorter period might pass */
} Diagnosis;

/* For a request that ended with libcurl's `code` and gave no usable answer. `body` may be null. */
Diagnosis failure_diagnose(CURLcode code, long status, const char *body);
