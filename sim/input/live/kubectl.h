/* Reading a cluster's workloads and autoscalers with `kubectl get`. Nothing else is ever run. */
#pragma once

#include "sim/input/document/node.h"

/* A List of the objects in `namespaces`, or in all of them where there are none. `context` may be
 * null for kubectl's current one, and is kept as metadata.context. Null on failure. */
const Node *kubectl_objects(Context *ctx, const char *context, Words namespaces);

/* The object without what may hold secrets and no simulation reads: a container's environment and
 * arguments, most annotations, and the passwords in a KEDA trigger. What is saved beside a report
 * has passed through this, so it must never be applied, whole or as a list in a merge patch. */
const Node *object_without_secrets(Arena *arena, const Node *object);
