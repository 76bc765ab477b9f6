/* What the controller remembers of one HPA between syncs. */
#pragma once

#include "models/hpa/proposal.h"
#include "models/hpa/rate.h"
#include "models/hpa/window.h"

/* It borrows `spec` and `flags`, and owns the rest until hpa_state_free. */
typedef struct {
    const HpaSpec *spec;
    const HpaFlags *flags;
    HpaBand band;
    HpaPace paces[2]; /* by HpaDirection, within the longer of the two windows */
    bool has_synced;
    bool scaled_to_zero; /* the condition of that name, which is stored with the object */
    HpaWindow up, down;
    HpaScaleEvents events;
    HpaProposal *proposals; /* of the last sync that reached the metrics */

    /* The controller's own list of recommendations. The windows keep too little of it to serve
     * other lengths, so it is kept as well, at a cost per entry, while an edit is to come. */
    bool expects_edit;
    HpaRecommendation *slots;
    size_t slot_count, slot_capacity;
} HpaState;

HpaState hpa_state_new(const HpaSpec *spec, const HpaFlags *flags, bool expects_edit);
HpaState hpa_state_copy(const HpaState *state);
void hpa_state_free(HpaState *state);

/* Takes a new spec and keeps the history. Without `expects_edit` beforehand, a window that grows
 * knows only what the shorter one knew. */
void hpa_state_edit(HpaState *state, const HpaSpec *spec, bool expects_another);

/* Records a recommendation in both windows. */
void hpa_state_record(HpaState *state, HpaRecommendation recommendation);
