#include "sim/cli/simulate.h"

#include "sim/base/text.h"
#include "sim/cli/trace_options.h"
#include "sim/input/document/read.h"
#include "sim/input/paasta/dialect.h"

#include <string.h>

const Option SCENARIO_OPTIONS[] = {
    {"capacity", "N", "the load that one pod serves at 100% of its CPU request, or of its workers"},
    {"recorded-replicas", "COLUMN|N",
     "the load is a per-pod utilization, recorded while this many replicas ran"},
    {"recorded-as", "WHAT", "what that is a share of: request (the default), limit or core"},
    {"recorded-unit", "UNIT", "percent or fraction, where the column leaves it in doubt"},
    {"observed", "COLUMN",
     "the replicas that the real cluster ran, to check the simulation against"},
    {"set", "KEY=VALUE",
     "override a field of the autoscaler (setpoint=60%) or the scenario (pod.ready_after=90s); "
     "NAME:KEY picks a workload"},
    {"paasta", "ERA", "read PaaSTA files as legacy, 2020, 2024 or 2026 did"},
    {"workload", "NAME", "simulate only this workload"},
    {0},
};

const Option RESULT_OPTIONS[] = {
    {"output", "DIR", "write the result's files in DIR; without it nothing is written", 'o'},
    {"json", NULL, "print the result as one JSON document"},
    {0},
};

/* Options that are short for a workload's key. They come before --set, whose edits need the era. */
static const struct {
    const char *option, *key;
} SHORTHANDS[] = {
    {"paasta", "paasta"},
    {"capacity", "capacity"},
    {"observed", "observed"},
    {"recorded-replicas", "recorded_replicas"},
    {"recorded-as", "recorded_as"},
    {"recorded-unit", "recorded_unit"},
    {"observed-cpu", "observed_cpu"},
    {"observed-ready", "observed_ready"},
};

bool split_assignment(Context *ctx, const char *option, const char *text, const char **key,
                      const char **value, Origin *origin)
{
    const char *sign = strchr(text, '=');
    *origin = (Origin){.file = arena_printf(&ctx->arena, "--%s %s", option, text)};
    if (!sign || sign == text)
        return fail(ctx, *origin, "write KEY=VALUE, as in --%s maxReplicas=20", option);
    *key = arena_text(&ctx->arena, text, (size_t)(sign - text));
    *value = sign + 1;
    return true;
}

static const Node *option_node(Context *ctx, const Arguments *arguments, const char *option)
{
    const char *text = argument_value(arguments, option);
    return text ? node_string(&ctx->arena, argument_origin(&ctx->arena, option), text) : NULL;
}

static bool apply_trace_options(Context *ctx, const Arguments *arguments, Inputs *inputs)
{
    const Node *setting = node_get(inputs->scenario, "trace");
    if (!trace_options_apply(ctx, arguments, &setting))
        return false;
    if (argument_given(arguments, "column"))
        inputs_replace_load(ctx, inputs, option_node(ctx, arguments, "column"));
    return !setting || inputs_set(ctx, inputs, "trace", setting);
}

bool simulate_apply(Context *ctx, const Arguments *arguments, Inputs *inputs)
{
    for (size_t i = 0; i < LENGTH(SHORTHANDS); i++) {
        const Node *value = option_node(ctx, arguments, SHORTHANDS[i].option);
        if (value && !inputs_set(ctx, inputs, SHORTHANDS[i].key, value))
            return false;
    }
    Words assignments = argument_values(&ctx->arena, arguments, "set");
    for (size_t i = 0; i < assignments.count; i++) {
        const char *key, *text;
        Origin origin;
        if (!split_assignment(ctx, "set", assignments.items[i], &key, &text, &origin))
            return false;
        if (!*text)
            return fail(ctx, origin,
                        "the value is empty; give one, or write null to remove the key");
        const Node *value = document_read_value(ctx, text, origin);
        if (!value || !inputs_set(ctx, inputs, key, value))
            return false;
    }
    return true;
}

/* A table can be nothing but a trace, so naming one among the files is as good as --trace. */
static Words set_traces_apart(Arena *arena, const Words *files, Arguments *arguments)
{
    static const char *const ENDINGS[] = {".csv", ".CSV", ".tsv", ".jtl"};
    static const Option TRACE = {.name = "trace"};
    Words others = {0};
    arguments->given.capacity = arguments->given.count;
    for (size_t i = 0; i < files->count; i++) {
        const char *ending = strrchr(files->items[i], '.');
        if (text_index(ending, ENDINGS, LENGTH(ENDINGS)) >= 0)
            LIST_ADD(arena, arguments->given, (Argument){&TRACE, files->items[i]});
        else
            LIST_ADD(arena, others, files->items[i]);
    }
    return others;
}

bool simulate_load(Context *ctx, const Arguments *arguments, const Words *files, Inputs *inputs)
{
    Arguments with_traces = *arguments;
    Words documents = set_traces_apart(&ctx->arena, files, &with_traces);
    const Dialect *fallback = argument_given(arguments, "paasta") ? &PAASTA_DIALECT : NULL;
    const Node *only = option_node(ctx, arguments, "workload");
    return inputs_load_as(ctx, &documents, fallback, inputs) &&
           (!only || inputs_keep_only(ctx, inputs, only->text, only->origin)) &&
           apply_trace_options(ctx, &with_traces, inputs) && simulate_apply(ctx, arguments, inputs);
}
