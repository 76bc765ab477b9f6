/* The result of `tune`, as a page and as JSON. */
#pragma once

#include "sim/output/views/review.h"
#include "sim/study/tune/export.h"
#include "sim/study/tune/tuning.h"

/* The recommendation, or that there is none, in a sentence or two. */
const char *tune_conclusion(Arena *arena, const Tuning *tuning);

/* Each limit that the measurement breaks under the condition, with its figures. */
Words tune_breaches(Arena *arena, const Tuning *tuning, const Measurement *measurement,
                    Condition condition);

/* A broken limit as a clause, with its condition: "with 20% more load, reversals is
 * 9, above...". */
const char *tune_breach(Arena *arena, const Tuning *tuning, Breach breach);

/* As clauses, the requirements that the choice misses under a stress, as the baseline does. */
Words tune_eased_requirements(Arena *arena, const Tuning *tuning, Condition condition);

/* Whether any workload reverses more often than is always allowed. */
bool tune_flaps(const Tuning *tuning, const Measurement *measurement);

/* Whether the choice is overloaded for so much of the time that no saving is the first concern. */
bool tune_starves(const Tuning *tuning);

/* "cheapest", or "best" where the aim is another; "calmer"; "safer". */
const char *tune_answer_name(const Tuning *tuning, AnswerKind answer);

/* What one setting buys, and what one bound costs. */
const char *tune_contribution(Arena *arena, const Tuning *tuning, const Contribution *contribution);
const char *tune_bound(Arena *arena, const Tuning *tuning, const Bound *bound);

/* The sudden rise that each workload absorbs, before and after. */
Words tune_headroom(Arena *arena, const Tuning *tuning);

/* Reasons for care: edges of the search, expectations no longer met, a capacity to restate. */
Words tune_cautions(Arena *arena, const Tuning *tuning);

/* How the answer was found. */
Words tune_notes(Arena *arena, const Tuning *tuning);

/* What `validate` will newly warn of once the change is made, as a sentence or two; or null. */
const char *tune_validation(Arena *arena, const Tuning *tuning);

/* What the patch cannot hold, as a sentence; or null. */
const char *tune_unpatched(Arena *arena, const Export *export);

/* What must be set beside tuned.yaml, as a sentence; or null. */
const char *tune_elsewhere(Arena *arena, const Export *export);

/* A section with the diff, if there is one. `is_saved` says that tuned.yaml is written. */
void section_change(Page *page, const Export *export, Media media, bool is_saved);

Review tune_review(const Tuning *tuning, const Replays *replays);

/* Sections on what each setting buys, the checks, the other answers, the limits and
 * the cautions. */
void tune_add_evidence(Page *page, const Tuning *tuning);

/* Sections with the what-if control and the pictures, for the report. */
void tune_add_frontier(Page *page, const Tuning *tuning, const Replays *replays);

/* `replays` are needed only for the report. */
Page *tune_page(Context *ctx, const Tuning *tuning, const Export *export, const Replays *replays,
                const ChartOptions *charts);

/* A new reference. */
json_t *tune_json(const Tuning *tuning);
