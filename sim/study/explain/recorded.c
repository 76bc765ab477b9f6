#include "sim/study/explain/recorded.h"

#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/input/trace/names.h"
#include "sim/scenario/autoscaler.h"

#include <stdlib.h>

/* A difference counts from this share of the recorded replicas, and then only if it lasts. */
static const double NOTABLE_SHARE = 0.1;
enum { LEAST_LENGTH = 3 * MINUTE, MOST_RECORDINGS_TOLD = 2 * MOST_DETAILED_TOPICS };

typedef enum {
    GAP_UNREADY,   /* pods that were not Ready */
    GAP_SHORT,     /* too few pods for the load, though they were Ready */
    GAP_SIMULATED, /* the simulation differs */
} GapKind;

typedef struct {
    Arena *arena;
    const Scenario *scenario;
    const WorkloadHistory *workload;
} Recording;

/* One row of the recording, and the simulation at that time. Without a column of Ready pods, both
 * `ready` are NO_COUNT. */
typedef struct {
    Count replicas, ready, simulated_replicas, simulated_ready;
    Count missing; /* of those that the load needed; 0 where that is unknown */
} Counts;

/* An unbroken stretch of one GapKind. */
typedef struct {
    Seconds from, until;
    size_t worst_row;
    int64_t pod_seconds;
} Gap;

typedef LIST(Gap) Gaps;

static Counts counts_at(const Recording *recording, size_t row)
{
    const Workload *spec = recording->workload->spec;
    const Track *tracks = recording->workload->tracks;
    Seconds at = recording->scenario->trace->seconds[row];
    const double *ready = spec->observed.ready;
    Counts counts = {
        count_ceil(spec->observed_replicas[row] - 0.5),
        ready ? count_ceil(ready[row] - 0.5) : NO_COUNT,
        count_ceil(track_at(&tracks[TRACK_REPLICAS], at)),
        ready ? count_ceil(track_at(&tracks[TRACK_READY], at)) : NO_COUNT,
    };
    Count needed = spec->load ? pods_needed(spec, spec->load[row]) : NO_COUNT;
    counts.missing = GREATER(needed - (ready ? counts.ready : counts.replicas), 0);
    return counts;
}

/* In pods. Two counts that are one apart are as near as a simulation gets. */
static Count gap_width(Counts counts, GapKind kind)
{
    Count width = counts.ready == NO_COUNT ? 0 : counts.replicas - counts.ready;
    if (kind == GAP_SHORT)
        width = gap_width(counts, GAP_UNREADY) > 0 ? 0 : counts.missing;
    if (kind == GAP_SIMULATED)
        width = GREATER(abs(counts.simulated_replicas - counts.replicas),
                        abs(counts.simulated_ready - counts.ready));
    return width > (kind == GAP_SIMULATED) && width >= NOTABLE_SHARE * counts.replicas ? width : 0;
}

/* In order of time. One that a pod's start or a sample's timing could explain is left out. */
static Gaps find_gaps(const Recording *recording, GapKind kind)
{
    const Scenario *scenario = recording->scenario;
    const Trace *trace = scenario->trace;
    Seconds shortest =
        GREATER(LEAST_LENGTH, 2 * trace->step + recording->workload->spec->pod.ready_after);
    Gaps gaps = {0};
    Gap open = {0};
    Count widest = 0;
    for (size_t row = 0; row <= trace->rows; row++) {
        bool is_past = row == trace->rows || trace->seconds[row] >= scenario->duration;
        Count width = is_past ? 0 : gap_width(counts_at(recording, row), kind);
        if (width == 0) {
            if (open.until - open.from >= shortest)
                LIST_ADD(recording->arena, gaps, open);
            open = (Gap){0};
            widest = 0;
            continue;
        }
        open.from = widest == 0 ? trace->seconds[row] : open.from;
        open.until =
            LESSER(row + 1 < trace->rows ? trace->seconds[row + 1] : NEVER, scenario->duration);
        open.pod_seconds += width * (open.until - trace->seconds[row]);
        open.worst_row =
            width > widest || (width == widest && kind == GAP_SIMULATED) ? row : open.worst_row;
        widest = GREATER(widest, width);
    }
    return gaps;
}

static const char *word_counts(Arena *arena, Count replicas, Count ready)
{
    return ready == NO_COUNT
               ? format_count(arena, replicas, "replica")
               : arena_printf(arena, "%d of %s Ready", ready, format_count(arena, replicas, "pod"));
}

static const char *word_length(Arena *arena, const Gap *gap)
{
    return format_time_span(arena, (double)(gap->until - gap->from));
}

/* The last that begins by `at`; or null. */
static const Gap *gap_by(Gaps gaps, Seconds at)
{
    while (gaps.count > 0 && gaps.items[gaps.count - 1].from > at)
        gaps.count--;
    return gaps.count > 0 ? &gaps.items[gaps.count - 1] : NULL;
}

static void add_need(const Scene *scene, const Workload *spec, size_t row, Counts counts,
                     Topic *topic)
{
    Count needed = spec->load ? pods_needed(spec, spec->load[row]) : NO_COUNT;
    if (needed != NO_COUNT)
        topic_step(scene, topic, "load", "%s is %s; at full capacity it takes %d%s",
                   spec->load_name, format_number(scene->arena, spec->load[row]), needed,
                   counts.missing > 0
                       ? arena_printf(scene->arena, ", so it was %d short", counts.missing)
                       : "");
}

static void add_parting(const Scene *scene, const Recording *recording, Counts counts, Topic *topic)
{
    Arena *arena = scene->arena;
    const Gap *gap = gap_by(find_gaps(recording, GAP_SIMULATED), scene->at);
    const char *simulated = word_counts(arena, counts.simulated_replicas, counts.simulated_ready);
    if (!gap || gap->until <= scene->at) {
        topic_step(scene, topic, "simulated", "%s, which follows the recording%s", simulated,
                   gap ? arena_printf(arena, " since %s", scene_when(scene, gap->until)) : "");
        return;
    }
    topic_step(scene, topic, "simulated", "parts from the recording at %s, for %s",
               scene_when(scene, gap->from), word_length(arena, gap));
    bool same_count =
        abs(counts.simulated_replicas - counts.replicas) < gap_width(counts, GAP_SIMULATED);
    topic_step(scene, topic, "", "%s",
               same_count && counts.simulated_ready > counts.ready
                   ? "the autoscaler asked for about as many, so look at what kept the pods from "
                     "being Ready: no node, a slow start or a failing probe"
                   : "the real autoscaler chose otherwise, so its settings or its metrics were not "
                     "those simulated; `hpasim backtest` says more");
    topic_fact(scene, topic, "parted_at", (double)gap->from);
    topic->reason = "parted";
}

static Topic topic_of_recording(const Scene *scene, const WorkloadHistory *workload)
{
    Arena *arena = scene->arena;
    Recording recording = {arena, scene->scenario, workload};
    size_t row = trace_row_at(scene->scenario->trace, scene->at);
    Counts counts = counts_at(&recording, row);
    Topic topic = {.kind = TOPIC_RECORDING,
                   .subject = workload->spec->name,
                   .at = scene->at,
                   .reason = "none",
                   .is_detailed = true};
    topic_fact(scene, &topic, "replicas", counts.replicas);
    topic_fact(scene, &topic, "ready", counts.ready == NO_COUNT ? NAN : (double)counts.ready);
    add_need(scene, workload->spec, row, counts, &topic);
    add_parting(scene, &recording, counts, &topic);

    const char *lasting = "";
    for (GapKind kind = GAP_UNREADY; kind <= GAP_SHORT; kind++) {
        const Gap *gap = gap_by(find_gaps(&recording, kind), scene->at);
        if (!gap || gap->until <= scene->at)
            continue;
        topic.reason = kind == GAP_UNREADY ? "pods_not_ready" : "too_few_pods";
        lasting = arena_printf(arena, ", and %s for %s, from %s to %s",
                               kind == GAP_UNREADY ? "lacked Ready pods" : "was short of pods",
                               word_length(arena, gap), scene_moment(scene, gap->from),
                               scene_moment(scene, gap->until));
    }
    topic.answer = arena_printf(arena, "In the recording, %s had %s%s.", topic.subject,
                                word_counts(arena, counts.replicas, counts.ready), lasting);
    return topic;
}

static bool is_wanted(const Workload *workload, size_t row, const Explanation *explanation)
{
    for (size_t i = 0; i < explanation->topics.count; i++)
        if (explanation->topics.items[i].is_detailed &&
            text_equal(explanation->topics.items[i].subject, workload->name))
            return true;
    return workload->observed.ready &&
           workload->observed.ready[row] <= (1 - NOTABLE_SHARE) * workload->observed_replicas[row];
}

void warn_of_unread_counts(Context *ctx, const Scenario *scenario)
{
    const Workload *workload = scenario->workloads;
    const Trace *trace = scenario->trace;
    if (scenario->workload_count != 1 || workload->followed_replicas || workload->observed.ready)
        return;
    Words names = {0};
    for (size_t i = 0; i < trace->unread_counts.count; i++) {
        const char *name = trace->unread_counts.items[i];
        if (!workload->observed_replicas || name_mentions(name, "ready"))
            LIST_ADD(&ctx->arena, names, arena_printf(&ctx->arena, "\"%s\"", name));
    }
    if (names.count > 0)
        warn(ctx, "unread-counts", NOWHERE,
             "the answer leaves out the trace's %s; to start from what really ran, name the "
             "replicas with --observed and the Ready pods with --observed-ready",
             text_join(&ctx->arena, names.items, names.count, " and "));
}

void explain_recording(Context *ctx, const Scenario *scenario, const char *about,
                       Explanation *explanation)
{
    size_t wanted[MOST_RECORDINGS_TOLD], count = 0;
    size_t row = trace_row_at(scenario->trace, explanation->at);
    for (size_t i = 0; i < scenario->workload_count && count < LENGTH(wanted); i++) {
        const Workload *workload = &scenario->workloads[i];
        if (is_recorded(workload) && (!about || text_equal(about, workload->name)) &&
            is_wanted(workload, row, explanation))
            wanted[count++] = i;
    }
    if (count == 0)
        return;
    Checkpoint mark = context_mark(ctx);
    History *history = history_record(ctx, scenario, wanted, count, NULL);
    context_rewind(ctx, mark);
    Scene scene = {ctx, &ctx->arena, NULL, scenario, explanation->at};
    for (size_t i = 0; i < count; i++)
        LIST_ADD(&ctx->arena, explanation->recorded,
                 topic_of_recording(&scene, &history->workloads[wanted[i]]));
    history_free(history);
}

static int by_pod_seconds(const void *left, const void *right)
{
    const Gap *a = left, *b = right;
    if (a->pod_seconds != b->pod_seconds)
        return a->pod_seconds < b->pod_seconds ? 1 : -1;
    return (a->from > b->from) - (a->from < b->from);
}

static const char *word_gap(const Recording *recording, GapKind kind, const Gap *gap)
{
    Arena *arena = recording->arena;
    Counts counts = counts_at(recording, gap->worst_row);
    const char *ran = word_counts(arena, counts.replicas, counts.ready);
    if (kind == GAP_UNREADY)
        return arena_printf(arena, "%s for %s", ran, word_length(arena, gap));
    if (kind == GAP_SHORT)
        return arena_printf(arena, "up to %s short for %s",
                            format_count(arena, counts.missing, "pod"), word_length(arena, gap));
    return arena_printf(arena, "for %s, with %s where the recording has %s",
                        word_length(arena, gap),
                        word_counts(arena, counts.simulated_replicas, counts.simulated_ready), ran);
}

/* Returns a sentence on the worst, or "" when there is none. */
static const char *add_gaps(const Recording *recording, GapKind kind, WorkloadStory *own)
{
    static const char *const KEYS[] = {[GAP_UNREADY] = "recorded_unready",
                                       [GAP_SHORT] = "recorded_short",
                                       [GAP_SIMULATED] = "parted"};
    Arena *arena = recording->arena;
    const Trace *trace = recording->scenario->trace;
    Gaps gaps = find_gaps(recording, kind);
    if (gaps.count == 0)
        return "";
    qsort(gaps.items, gaps.count, sizeof *gaps.items, by_pod_seconds);
    own->episodes += gaps.count;
    const char *label =
        kind == GAP_SIMULATED ? "the simulation parts from the recording" : "recorded:";
    for (size_t rank = 0; rank < LESSER(gaps.count, WORST_EPISODES); rank++) {
        const Gap *gap = &gaps.items[rank];
        LIST_ADD(arena, own->incidents,
                 (Incident){KEYS[kind], "none", gap->from, gap->until,
                            trace->seconds[gap->worst_row], gap->pod_seconds, rank,
                            arena_printf(arena, "%s %s", label, word_gap(recording, kind, gap))});
    }
    const char *worst = word_gap(recording, kind, gaps.items);
    const char *from = trace_format_moment(arena, trace, gaps.items[0].from);
    const char *of =
        gaps.count > 1 ? arena_printf(arena, " (the worst of %zu times)", gaps.count) : "";
    if (kind == GAP_SIMULATED)
        return arena_printf(arena, "The simulation parts from the recording at %s %s%s. ", from,
                            worst, of);
    return arena_printf(arena, "In the recording, %s %s %s, from %s%s. ", own->name,
                        kind == GAP_UNREADY ? "had as few as" : "was", worst, from, of);
}

void story_add_recording(Arena *arena, const Scenario *scenario, const WorkloadHistory *workload,
                         WorkloadStory *own)
{
    Recording recording = {arena, scenario, workload};
    const char *unready = add_gaps(&recording, GAP_UNREADY, own);
    const char *too_few = add_gaps(&recording, GAP_SHORT, own);
    const char *parted = add_gaps(&recording, GAP_SIMULATED, own);
    own->summary = arena_printf(
        arena, "%s%s%sIn the simulation, %s", unready, too_few,
        *parted ? parted : "The simulation follows the recording throughout. ", own->summary);
}
