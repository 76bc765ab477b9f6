/* The names of workloads, which may have a namespace before them or a number after them. inputs.h
 * declares how a name that the user gives is looked up. */
#pragma once

#include "sim/input/inputs.h"

/* "NAMESPACE/NAME", or with a null namespace the name alone. */
const char *workload_full_name(Arena *arena, const char *namespace, const char *name);

/* Renames namesakes: those in different namespaces to NAMESPACE/NAME, and those in one
 * to NAME-N. */
void workloads_tell_apart(Context *ctx, WorkloadInput *workloads, size_t count);

/* The `positions` of Inputs. */
Index workloads_index(Arena *arena, const WorkloadInput *workloads, size_t count);

/* "a, b or c", or the first few of many. */
const char *workloads_few_of(Arena *arena, Words choices);

/* Reports that `name` fits each of `choices`. */
bool workloads_refuse_name(Context *ctx, Origin origin, const char *name, Words choices);
