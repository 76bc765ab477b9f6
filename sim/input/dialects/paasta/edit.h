/* Overrides on a PaaSTA instance, written as its own generation spells them. */
#pragma once

#include "sim/input/dialects/dialect.h"

/* Dialect.edit. Instances that share an anchor with this one stay as they are. Besides the common
 * keys it takes the instance's own, those under `autoscaling` with or without that prefix, and
 * `PROVIDER.KEY`. */
EditResult paasta_edit(Context *ctx, Source *source, const Node *settings, const char *key,
                       const Node *value);

/* Dialect.keys. */
Words paasta_edit_keys(Context *ctx, const Source *source);
