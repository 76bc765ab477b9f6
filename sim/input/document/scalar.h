/* The type of a scalar that is written without quotes. */
#pragma once

#include "sim/input/document/node.h"

/* What kubectl's YAML 1.1 parser makes of `text`: `no` is a bool, `010` is eight, and `1e3` is a
 * float. Sets `*number` as Node has it. */
NodeKind scalar_kind(const char *text, double *number);

/* The node that `text` stands for when it is written without quotes. */
Node *scalar_plain(Arena *arena, Origin origin, const char *text);
