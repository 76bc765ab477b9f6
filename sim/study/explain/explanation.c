/* One run finds when each thing last happened before the moment. A second stops at those seconds
 * and writes the topics from the engine's own state. */
#include "sim/study/explain/explanation.h"

#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/scenario/autoscaler.h"
#include "sim/study/explain/levers.h"
#include "sim/study/explain/nodes.h"

#include <math.h>

typedef struct {
    Scene scene;
    const char *about;
    Seconds last_inspection;
    Seconds *last_sync; /* this and the next are by workload */
    Topic *decisions;
    Topics topics;
} Capture;

static void note_sync(void *self, const SyncRow *row)
{
    ((Capture *)self)->last_sync[row->workload] = row->at;
}

static void note_inspection(void *self, const Run *run, Seconds now)
{
    (void)run;
    ((Capture *)self)->last_inspection = now;
}

static void capture_hpa(void *self, size_t workload, const HpaState *state, const HpaView *view)
{
    Capture *capture = self;
    if (view->now == capture->last_sync[workload])
        capture->decisions[workload] = topic_of_hpa(&capture->scene, workload, state, view);
}

static void capture_paasta(void *self, const SyncRow *row)
{
    Capture *capture = self;
    if (row->legacy && row->at == capture->last_sync[row->workload])
        capture->decisions[row->workload] = topic_of_paasta(&capture->scene, row);
}

static Topic topic_without_decision(const Scene *scene, const WorkloadView *workload)
{
    Topic topic = topic_of_count(scene, TOPIC_UNSCALED, workload->index, scene->at,
                                 workload->census.replicas, workload->census.replicas);
    const char *why = "nothing autoscales it";
    if (workload->spec->followed_replicas)
        why = "its count follows the trace";
    else if (autoscaler_exists(workload->autoscaler))
        why = "its autoscaler has not run yet";
    topic.interest = INTEREST_LOW;
    topic.answer =
        arena_printf(scene->arena, "%s has %s: %s.", topic.subject,
                     format_count(scene->arena, workload->census.replicas, "replica"), why);
    return topic;
}

static void add_present(const Scene *scene, const WorkloadView *workload, Topic *topic)
{
    Arena *arena = scene->arena;
    const Workload *spec = workload->spec;
    Count needed = workload->census.needed;
    const char *load = "", *need = "";
    if (spec->load)
        load = arena_printf(arena, "%s is %s; ", spec->load_name,
                            format_number(arena, workload->census.load));
    if (needed != NO_COUNT)
        need = arena_printf(arena, "; at full capacity it takes %d", needed);
    topic_step(scene, topic, "now", "%s%d of %s Ready%s", load, workload->census.ready,
               format_count(arena, workload->census.pods, "pod"), need);
    if (workload->census.replicas != topic->replicas)
        topic_step(scene, topic, "", "since that decision, the count was set to %d",
                   workload->census.replicas);
    topic->replicas = workload->census.replicas;
    topic_fact(scene, topic, "load", workload->census.load);
    topic_fact(scene, topic, "ready", workload->census.ready);
    topic_fact(scene, topic, "needed", needed == NO_COUNT ? NAN : (double)needed);
}

static void capture_state(void *self, const Run *run, Seconds now)
{
    Capture *capture = self;
    const Scene *scene = &capture->scene;
    if (now != capture->last_inspection)
        return;
    capture->topics.count = 0;
    for (size_t i = 0; i < scene->scenario->workload_count; i++) {
        const WorkloadView view = run_workload(run, i), *workload = &view;
        if (capture->about && !text_equal(capture->about, workload->spec->name))
            continue;
        Topic topic = capture->decisions[i];
        if (!topic.answer)
            topic = topic_without_decision(scene, workload);
        topic_add_keda(scene, workload, &topic);
        add_present(scene, workload, &topic);
        LIST_ADD(scene->arena, capture->topics, topic);
        size_t first = capture->topics.count;
        topics_of_rollout(scene, workload, &capture->topics);
        topics_of_waiting_pods(scene, workload, &capture->topics);

        /* A runaway has one cure. More nodes or a shorter pause would only make room for it. */
        for (size_t j = first; topic.runaway && j < capture->topics.count; j++)
            capture->topics.items[j].remedies.count = 0;
    }
    topics_of_nodes(scene, run, capture->about, &capture->topics);
    topics_of_nodepools(scene, run, capture->about, &capture->topics);
}

static bool run_until_moment(Context *ctx, const Scene *scene, Observer observer)
{
    Scenario cut = *scene->scenario;
    cut.duration = scene->at + 1;
    cut.warmup = 0;

    /* Its warnings would be about the cut, such as a deploy that had no time to end. */
    Checkpoint mark = context_mark(ctx);
    bool ok = !engine_run(ctx, &cut, &(RunOptions){&observer, 1}).stopped;
    Diagnostics reported = context_rewind(ctx, mark);
    for (size_t i = 0; i < reported.count; i++)
        if (reported.items[i].severity != SEVERITY_WARNING)
            report_again(ctx, &reported.items[i]);
    return ok;
}

static bool refuse_subject(Context *ctx, const Scenario *scenario, const Node *about)
{
    Words names = pool_names(&ctx->arena, scenario);
    for (size_t i = 0; i < scenario->workload_count; i++)
        LIST_ADD(&ctx->arena, names, scenario->workloads[i].name);
    if (text_index(about->text, names.items, names.count) >= 0)
        return fail(ctx, about->origin, "the pool %s has no node at that moment", about->text);
    return fail(ctx, about->origin, "at that moment there is no workload, pool or node \"%s\"; %s",
                about->text, text_suggest(&ctx->arena, about->text, names.items, names.count));
}

static bool repeats(const Topic *topic, const Explanation *explanation)
{
    for (size_t i = 0; i < explanation->topics.count; i++)
        if (explanation->topics.items[i].kind == topic->kind &&
            text_equal(explanation->topics.items[i].reason, topic->reason))
            return true;
    return false;
}

/* Puts the topics in order, and returns how many of them get their working. Where not all can, one
 * that tells the same story as an earlier gives way. */
static size_t rank_topics(Arena *arena, const Topics *topics, bool were_asked_for,
                          Explanation *explanation)
{
    Topics brief = {0};
    for (int interest = INTEREST_WAITING; interest >= INTEREST_LOW; interest--) {
        for (const Topic *topic = topics->items; topic < topics->items + topics->count; topic++) {
            size_t detailed = explanation->topics.count;
            if (topic->interest != (Interest)interest)
                continue;
            if (detailed == MOST_DETAILED_TOPICS ||
                (interest == INTEREST_LOW && detailed > 0 && !were_asked_for) ||
                (topics->count > MOST_DETAILED_TOPICS && repeats(topic, explanation)))
                LIST_ADD(arena, brief, *topic);
            else
                LIST_ADD(arena, explanation->topics, *topic);
        }
    }
    size_t detailed = explanation->topics.count;
    for (size_t i = 0; i < brief.count; i++)
        LIST_ADD(arena, explanation->topics, brief.items[i]);
    return detailed;
}

bool explain_moment(Context *ctx, const Inputs *inputs, const Scenario *scenario, Seconds at,
                    const Node *about, Explanation *explanation)
{
    Arena *arena = &ctx->arena;
    Capture capture = {
        .scene = {ctx, arena, inputs, scenario, at},
        .about = node_text(about),
        .last_sync = ARENA_ARRAY(arena, Seconds, scenario->workload_count),
        .decisions = ARENA_ARRAY(arena, Topic, scenario->workload_count),
    };
    Observer finding = {&capture, .sync = note_sync, .inspect = note_inspection};
    Observer writing = {&capture, .sync = capture_paasta, .deciding = capture_hpa,
                        .inspect = capture_state};
    if (!run_until_moment(ctx, &capture.scene, finding) ||
        !run_until_moment(ctx, &capture.scene, writing))
        return false;
    if (about && capture.topics.count == 0)
        return refuse_subject(ctx, scenario, about);

    *explanation = (Explanation){.at = at};
    size_t detailed = rank_topics(arena, &capture.topics, about != NULL, explanation);
    levers_find(&capture.scene, explanation->topics.items, detailed);
    return true;
}
