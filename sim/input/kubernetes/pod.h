/* What a pod template says of a pod's size and of how soon it can be Ready. */
#pragma once

#include "sim/input/document/node.h"
#include "sim/scenario/scenario.h"

typedef struct {
    const Container *containers; /* as in PodModel */
    size_t container_count;
    bool has_probes;     /* a startup or readiness probe on any container */
    Seconds probe_delay; /* from running until the probes can first have passed */

    /* What the scheduler reserves: init steps and overhead included, 0 for what is not asked. */
    Milli scheduled_cpu, scheduled_memory;
} PodTemplate;

/* `template` has `metadata` and `spec`. */
bool pod_template_read(Context *ctx, const Node *template, PodTemplate *pod);
