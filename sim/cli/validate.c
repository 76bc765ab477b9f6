#include "sim/cli/commands.h"

#include "sim/base/text.h"
#include "sim/cli/ci_options.h"
#include "sim/cli/destination.h"
#include "sim/cli/print.h"
#include "sim/cli/simulate.h"
#include "sim/input/dialects/paasta/vocabulary.h"
#include "sim/input/kubernetes/release.h"
#include "sim/output/json.h"
#include "sim/output/views/validate.h"
#include "sim/study/checks/check.h"

static const Option OPTIONS[] = {
    {"strict", NULL, "exit 1 on a warning too"},
    {"ignore", "CHECK", "silence this warning; may be repeated, or a list with commas",
     .repeats = true},
    {"kubernetes", "VERSION", "the cluster's release, such as 1.31, for what it serves"},
    {"paasta", "ERA", "judge PaaSTA files as legacy, 2020, 2024 or 2026 did"},
    {"set", "KEY=VALUE", "override a field first, as `run` does", .repeats = true},
    {"list-checks", NULL, "print the name of each check and what it looks for"},
    {"json", NULL, "print the findings as one JSON document"},
    FORCE_OPTION,
    {0},
};

static bool read_release(Context *ctx, const Arguments *arguments, int *release)
{
    const char *text = argument_value(arguments, "kubernetes");
    return !text || release_parse(ctx, text, argument_origin(&ctx->arena, "kubernetes"), release);
}

/* The readers have warnings of their own, so only a near miss is surely a slip. */
static bool check_ignored(Context *ctx, const Words *lists)
{
    Words known = {0};
    for (size_t i = 0; i < CHECK_COUNT; i++)
        LIST_ADD(&ctx->arena, known, CHECKS[i].name);
    for (size_t i = 0; i < lists->count; i++) {
        Words names = text_split(&ctx->arena, lists->items[i], ',');
        for (size_t j = 0; j < names.count; j++) {
            const char *nearest = text_nearest(names.items[j], known.items, known.count);
            if (nearest && text_index(names.items[j], known.items, known.count) < 0)
                return fail(ctx, argument_origin(&ctx->arena, "ignore"),
                            "there is no check \"%s\"; did you mean \"%s\"?", names.items[j],
                            nearest);
        }
    }
    return true;
}

static bool read_options(Context *ctx, const Arguments *arguments, Validation *validation)
{
    const char *era = argument_value(arguments, "paasta");
    Origin origin = argument_origin(&ctx->arena, "paasta");
    if (era && text_index(era, ERA_NAMES, ERA_COUNT) < 0)
        return fail(ctx, origin, "there is no era \"%s\"; %s", era,
                    text_suggest(&ctx->arena, era, ERA_NAMES, ERA_COUNT));
    validation->era = era ? node_string(&ctx->arena, origin, era) : NULL;
    validation->ignored = argument_values(&ctx->arena, arguments, "ignore");
    if (arguments->files.count == 0)
        return fail(ctx, NOWHERE, "no file is named; give one, as in: hpasim validate web.yaml");
    return check_ignored(ctx, &validation->ignored) &&
           read_release(ctx, arguments, &validation->kubernetes);
}

static bool apply_overrides(Context *ctx, const Arguments *arguments, Validation *validation)
{
    if (validation->inputs.workload_count > 0)
        return simulate_apply(ctx, arguments, &validation->inputs);
    return !argument_given(arguments, "set") || validation->findings.count > 0 ||
           fail(ctx, argument_origin(&ctx->arena, "set"),
                "the files hold no workload to set anything on; add its manifest");
}

/* The findings are the result, but that a file cannot be read is a message, as from any command. */
static void print_result(const Validation *validation, bool as_json)
{
    Arena *arena = &validation->ctx->arena;
    Terminal out = terminal_on(arena, stdout), err = terminal_on(arena, stderr);
    for (size_t i = 0; i < validation->findings.count; i++) {
        const Diagnostic *finding = &validation->findings.items[i];
        if (text_equal(finding->check, CHECK_UNREADABLE))
            terminal_diagnostic(&err, finding, true);
        else if (!as_json)
            terminal_diagnostic(&out, finding, true);
    }
    if (as_json) {
        json_write(stdout, json_enveloped(validation->ctx, findings_json(validation)));
    } else if (!validation->is_unreadable) {
        page_print(findings_page(validation), &out);
    }
}

static Words files_read(const Validation *validation, const Words *named)
{
    const Words *lists[] = {named, &validation->inputs.files, &validation->consulted};
    Words files = {0};
    for (size_t i = 0; i < LENGTH(lists); i++)
        for (size_t j = 0; j < lists[i]->count; j++)
            LIST_ADD(&validation->ctx->arena, files, lists[i]->items[j]);
    return files;
}

static ExitStatus validate(Context *ctx, const Arguments *arguments)
{
    if (argument_given(arguments, "list-checks")) {
        Terminal terminal = terminal_on(&ctx->arena, stdout);
        page_print(checks_page(ctx), &terminal);
        return EXIT_DONE;
    }
    Validation validation = {.ctx = ctx};
    if (!read_options(ctx, arguments, &validation))
        return EXIT_ERROR;
    validation_load(&validation, &arguments->files);
    if (!apply_overrides(ctx, arguments, &validation))
        return EXIT_ERROR;
    validation_check(&validation);
    print_result(&validation, argument_given(arguments, "json"));

    bool is_strict = argument_given(arguments, "strict");
    Cases cases = cases_of_validation(&ctx->arena, &validation, is_strict);
    Words inputs = files_read(&validation, &arguments->files);
    if (!ci_report(ctx, arguments, &inputs, "hpasim validate", &cases) || validation.is_unreadable)
        return EXIT_ERROR;
    return validation.errors > 0 || (is_strict && validation.warnings > 0) ? EXIT_NO : EXIT_DONE;
}

const Command VALIDATE_COMMAND = {
    .name = "validate",
    .usage = "FILE... [--strict] [--kubernetes VERSION] [--ignore CHECK]...",
    .summary = "find what the real system would refuse, and what will surprise",
    .description = "Checks manifests, Helm values, PaaSTA configs, node pools or a scenario, with "
                   "no need of a trace. An error is what the real system would refuse; a warning "
                   "is legal, but unlikely to do what was meant. Exits 0 without errors, 1 with "
                   "any, and 2 when a file cannot be read.",
    .examples = "# Everything in a folder, for the release that the cluster runs\n"
                "hpasim validate k8s/*.yaml --kubernetes 1.31\n"
                "# A chart as it renders\n"
                "helm template web ./chart | hpasim validate -\n"
                "# In CI, where a warning fails the build\n"
                "hpasim validate k8s/*.yaml --strict --github --junit validate.xml\n",
    .options = {OPTIONS, CI_OPTIONS},
    .run = validate,
};
