/* PodDisruptionBudget manifests. */
#pragma once

#include "models/cluster/spec.h"
#include "sim/input/catalog.h"

bool budget_read(Context *ctx, const Object *object, BudgetSpec *budget);

/* Whether it selects pods with these labels. `namespace` is null when not stated. */
bool budget_selects(const Object *object, const char *namespace, const Node *labels);
