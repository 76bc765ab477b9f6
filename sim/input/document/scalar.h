/* How YAML spells scalars: the type of one without quotes, and what quotes cannot hold. */
#pragma once

#include "sim/input/document/node.h"

/* What kubectl's YAML 1.1 parser makes of `text`: `no` is a bool, `010` is eight, and `1e3` is a
 * float. Sets `*number` as Node has it. */
NodeKind scalar_kind(const char *text, double *number);

/* The node that `text` stands for when it is written without quotes. */
Node *scalar_plain(Arena *arena, Origin origin, const char *text);

/* Whether YAML forbids the character, takes it for a line break, or would let it pass unseen. */
bool scalar_needs_escape(uint32_t character);

/* The parts of a text such as "${CPU:=500}m". */
typedef struct {
    const char *value; /* where the default begins */
    const char *rest;  /* what follows its brace */
} Placeholder;

/* Whether `text` is one word that begins with a placeholder with a default, as envsubst in Flux
 * reads them: ${VAR:=default}, ${VAR:-default}, or either without the colon. */
bool placeholder_with_default(const char *text, Placeholder *placeholder);

/* Whether `text` holds what another tool is to fill in: ${VAR}, $(VAR), $VAR, {{ x }},
 * __VAR__ and the like. */
bool placeholder_is_in(const char *text);
