/* Judgements that can be settled without a trial.
 *
 * Consolidation judges every node in turn, and each trial also places all the pods that are pending
 * or leaving, so a pass would grow with the square of the cluster. But most nodes hold a pod that
 * no Ready node has room for, and such a pod's fate is worked out once for all nodes. */
#pragma once

#include "models/karpenter/hosts.h"

enum { NO_OBJECTION = -1 };

/* What any trial would do with a pod of a judged node. */
typedef enum {
    FATE_OPEN,
    FATE_STRANDED,  /* no Ready node has room, so it needs the one claim */
    FATE_IN_FLIGHT, /* nor does it get that far, as a node in flight is sure to take it */
} Fate;

/* Kinds of pod that have the same fate, as they request the same and may use the same nodes. */
typedef struct {
    size_t kind; /* one of them */
    Resources requests;
    int64_t revision; /* of the cluster, for which `fate` holds */
    Fate fate;
} FateClass;

/* Pods of one group that every trial has to place. */
typedef struct {
    size_t kind;
    Count count;
} Backlog;

typedef struct {
    Hosts *hosts;
    VECTOR(FateClass) classes;
    Indexes kind_classes, group_classes; /* positions in `classes` */
    VECTOR(Backlog) backlog;
    int64_t backlog_revision;
} Shortcuts;

void shortcuts_open(Shortcuts *shortcuts, Hosts *hosts);
void shortcuts_close(Shortcuts *shortcuts);

/* Why the nodes cannot make way for at most one claim below `price_ceiling`. NO_OBJECTION means
 * only that it takes a trial to tell. The hosts must have been surveyed. */
StayReason shortcuts_judge(Shortcuts *shortcuts, const NodeRef *nodes, size_t count,
                           double price_ceiling);
