#include "sim/study/tune/fleet.h"

#include "models/common/sort.h"
#include "sim/base/text.h"
#include "sim/scenario/autoscaler.h"

#include <string.h>

/* The NAME of "NAME:KEY", or null. */
static const char *owner_of(Arena *arena, const char *key)
{
    const char *colon = strchr(key, ':');
    return colon && !memchr(key, '"', (size_t)(colon - key))
               ? arena_text(arena, key, (size_t)(colon - key))
               : NULL;
}

static TuneRequest request_for(Arena *arena, const TuneRequest *whole, const char *name)
{
    TuneRequest request = {.aim = whole->aim,
                           .answer = whole->answer,
                           .budget = whole->budget,
                           .seed = whole->seed,
                           .is_for_fleet = true};
    for (size_t i = 0; i < whole->requirements.count; i++) {
        const Expectation *requirement = &whole->requirements.items[i];
        if (!requirement->workload || text_equal(requirement->workload, name))
            LIST_ADD(arena, request.requirements, *requirement);
    }
    for (size_t i = 0; i < whole->searched.count; i++) {
        const char *owner = owner_of(arena, whole->searched.items[i].key);
        if (!owner || text_equal(owner, name))
            LIST_ADD(arena, request.searched, whole->searched.items[i]);
    }
    return request;
}

static bool check_owners(Context *ctx, const Inputs *inputs, const TuneRequest *request)
{
    for (size_t i = 0; i < request->searched.count; i++) {
        const Axis *axis = &request->searched.items[i];
        const char *owner = owner_of(&ctx->arena, axis->key);
        size_t index;
        if (owner && !inputs_find_workload(ctx, inputs, owner, axis->origin, &index))
            return false;
    }
    return true;
}

/* The whole scenario has told its assumptions already, with the workloads' names. */
static bool plan_member(Context *ctx, Member *member)
{
    Checkpoint mark = context_mark(ctx);
    const Scenario *scenario = inputs_keep_only(ctx, &member->inputs, member->name, NOWHERE)
                                   ? scenario_build(ctx, &member->inputs)
                                   : NULL;
    if (!scenario)
        return false;
    context_rewind(ctx, mark);
    return tuning_plan(ctx, &member->inputs, scenario, &member->request, &member->tuning);
}

bool fleet_plan(Context *ctx, const Inputs *inputs, const Scenario *scenario,
                const TuneRequest *request, Shard shard, Fleet *fleet)
{
    *fleet = (Fleet){ARENA_ARRAY(&ctx->arena, Member *, scenario->workload_count)};
    if (!check_owners(ctx, inputs, request))
        return false;
    size_t turn = 0;
    for (size_t i = 0; i < scenario->workload_count; i++) {
        const Workload *workload = &scenario->workloads[i];
        TuneRequest own = request_for(&ctx->arena, request, workload->name);
        if (!autoscaler_exists(&workload->autoscaler))
            continue;
        if ((request->searched.count > 0 && own.searched.count == 0) ||
            ++turn % shard.count != shard.index % shard.count)
            continue;
        Member *member = ARENA_NEW(&ctx->arena, Member);
        *member = (Member){workload->name, *inputs, own};
        if (!plan_member(ctx, member))
            return false;
        fleet->members[fleet->planned++] = member;
    }

    /* From the whole scenario, so that every shard ranks alike. */
    fleet->ranked_by = request->aim == SCORE_COUNT ? totals_pod_cost_score(scenario) : request->aim;
    return turn > 0 || fail(ctx, NOWHERE, "no workload has an autoscaler to tune; add its file");
}

static int by_saving(const void *left, const void *right, void *score)
{
    const Member *a = *(Member *const *)left, *b = *(Member *const *)right;
    double gap =
        tuning_saving(&b->tuning, *(Score *)score) - tuning_saving(&a->tuning, *(Score *)score);
    if (gap != 0)
        return gap > 0 ? 1 : -1;
    return strcmp(a->name, b->name);
}

typedef struct {
    Executor *executor;
    Fleet *fleet;
} FleetRun;

static void tune_member(void *self, size_t index)
{
    const FleetRun *run = self;
    Member *member = run->fleet->members[index];
    member->is_done = !executor_is_interrupted(run->executor) &&
                      tuning_run(&member->ctx, run->executor, &member->request, &member->tuning);
}

bool fleet_run(Context *ctx, Executor *executor, Fleet *fleet)
{
    for (size_t i = 0; i < fleet->planned; i++)
        executor->expected += fleet->members[i]->tuning.budget;

    /* The default search takes one trial at a time, so the threads share out the members. Any other
     * keeps them busy by itself. */
    bool is_serial = fleet->planned > 0 && tuning_eliminates(&fleet->members[0]->tuning);
    FleetRun run = {executor, fleet};
    if (is_serial)
        executor_run(executor, fleet->planned, tune_member, &run);
    for (size_t i = 0; i < fleet->planned && !is_serial; i++)
        tune_member(&run, i);

    bool ok = true;
    for (size_t i = 0; i < fleet->planned; i++) {
        Member *member = fleet->members[i];
        context_absorb(ctx, &member->ctx, SEVERITY_WARNING);
        ok &= member->ctx.errors == 0;
        if (member->is_done) {
            fleet->members[i] = fleet->members[fleet->count];
            fleet->members[fleet->count++] = member;
        }
    }
    fleet->interrupted = executor_is_interrupted(executor);
    sort_with(fleet->members, fleet->count, sizeof *fleet->members, by_saving, &fleet->ranked_by);
    return ok;
}

void fleet_free(Fleet *fleet)
{
    for (size_t i = 0; i < fleet->planned; i++)
        context_free(&fleet->members[i]->ctx);
}
