/* A comparison under way, and its parts; serves difference.c. */
#pragma once

#include "sim/input/equivalence/difference.h"

typedef struct {
    Context *ctx;
    Arena *arena;
    const Config *a, *b;
    Differences found;
} Contrast;

/* What it does to lower and to raise a setting. */
typedef struct {
    const char *lower, *higher;
} Effects;

/* Each adds a difference unless the two sides are equal. */
void compare_text(Contrast *c, const char *field, const char *a, const char *b, const char *effect);
void compare_count(Contrast *c, const char *field, Count a, Count b, Effects effects);
void compare_seconds(Contrast *c, const char *field, Seconds a, Seconds b, Effects effects);
void compare_quantity(Contrast *c, const char *field, Milli a, Milli b, Effects effects);

/* These need an HPA on both sides. */
void compare_metrics(Contrast *c);
void compare_behavior(Contrast *c);

/* What KEDA adds to the HPA, on either side or both; and to a pair of its metrics. */
void compare_keda(Contrast *c);
void compare_keda_trigger(Contrast *c, size_t metric_a, size_t metric_b);

/* What PaaSTA sets up beside an HPA or in its place, on either side or both. */
void compare_paasta(Contrast *c);

/* Whether PaaSTA wrote both sides. */
bool contrast_is_within_paasta(const Contrast *c);
