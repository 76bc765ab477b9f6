/* What a fuzz target offers to libFuzzer, and how it says that a promise was broken. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Unlike assert(), this holds in an optimized build too. */
#define REQUIRE(condition)                                                                         \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (fprintf(stderr, "%s:%d: broken: %s\n", __FILE__, __LINE__, #condition), abort()))

/* A copy with no room after it, so that the sanitizer sees a read past its end. Free it. */
static inline char *exact_copy(const char *text)
{
    char *copy = strdup(text);
    REQUIRE(copy);
    return copy;
}
