/* A pass over one instance for mistakes. What is an error depends on what the pass is for. */
#pragma once

#include "sim/input/dialects/paasta/config.h"

typedef struct {
    Context *ctx;
    const PaastaConfig *config;
    bool for_verdict; /* that of `paasta validate`; otherwise for a simulation or a conversion */
} PaastaReview;

typedef enum {
    FLAW_REFUSED,   /* by PaaSTA: always an error */
    FLAW_TOLERATED, /* refused by PaaSTA, but the meaning is plain: an error only for the verdict */
    FLAW_UNUSABLE,  /* accepted by PaaSTA, but it cannot work: a warning only for the verdict */
} Flaw;

void review_report(const PaastaReview *review, Flaw flaw, Origin origin, const char *format, ...)
    FORMAT_AT(4);

/* The keys and values that the era takes, and then the rules among them, which need
 * sound values. */
void review_schema(const PaastaReview *review);
void review_rules(const PaastaReview *review);

/* Runs those two, and then warns of likely mistakes. It stops, false, at the first to find an
 * error. */
bool paasta_review(const PaastaReview *review);
