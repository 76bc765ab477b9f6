#include "sim/cli/commands.h"

#include "sim/base/text.h"
#include "sim/cli/ci_options.h"
#include "sim/cli/help.h"
#include "sim/cli/parse.h"
#include "sim/cli/print.h"

#include <errno.h>
#include <gsl/gsl_errno.h>
#include <signal.h>
#include <string.h>

const Command *const COMMANDS[] = {
    &SCAN_COMMAND, &RUN_COMMAND,      &EXPLAIN_COMMAND,  &COMPARE_COMMAND,
    &TUNE_COMMAND, &BACKTEST_COMMAND, &VALIDATE_COMMAND, &CONVERT_COMMAND,
    &INIT_COMMAND, &TRACE_COMMAND,    &FETCH_COMMAND,    NULL,
};

static const Command *find_command(Context *ctx, const char *name)
{
    Words names = {0};
    for (const Command *const *command = COMMANDS; *command; command++) {
        if (text_equal(name, (*command)->name))
            return *command;
        LIST_ADD(&ctx->arena, names, (*command)->name);
    }
    fail(ctx, NOWHERE, "unknown command \"%s\"; %s", name,
         text_suggest(&ctx->arena, name, names.items, names.count));
    return NULL;
}

static ExitStatus dispatch(Context *ctx, int count, char **words)
{
    static const char *const ASKS_FOR_HELP[] = {"--help", "-h", "help"};
    Terminal terminal = terminal_on(&ctx->arena, count > 0 ? stdout : stderr);
    bool wants_help = count > 0 && text_index(words[0], ASKS_FOR_HELP, LENGTH(ASKS_FOR_HELP)) >= 0;
    if (count <= 0 || (wants_help && count == 1)) {
        help_print_overview(&terminal, COMMANDS);
        return wants_help ? EXIT_DONE : EXIT_ERROR;
    }
    if (text_equal(words[0], "--version")) {
        puts("hpasim " HPASIM_VERSION);
        return EXIT_DONE;
    }

    Arguments arguments;
    const Command *command = find_command(ctx, words[wants_help]);
    if (!command)
        return EXIT_ERROR;
    bool is_parsed = wants_help || arguments_parse(ctx, command, count, words, &arguments);
    if (wants_help || (is_parsed && argument_given(&arguments, "help"))) {
        help_print_command(&terminal, command);
        return EXIT_DONE;
    }
    ExitStatus status = is_parsed && ci_report_begin(ctx, &arguments, command->name)
                            ? command->run(ctx, &arguments)
                            : EXIT_ERROR;
    if (status == EXIT_ERROR)
        ci_report_errors(ctx, &arguments, command->name);
    return status;
}

ExitStatus hpasim_main(int count, char **words)
{
    /* Both would end the process where an error can be reported instead. */
    gsl_set_error_handler_off();
    signal(SIGXFSZ, SIG_IGN);

    Context ctx = {0};
    ExitStatus status = dispatch(&ctx, count - 1, words + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fail(&ctx, NOWHERE, "cannot write to standard output (%s)", strerror(errno));
        status = EXIT_ERROR;
    }
    print_diagnostics(&ctx);
    context_free(&ctx);
    return status;
}
