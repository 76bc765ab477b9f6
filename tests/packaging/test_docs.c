/* The manual stays true: its commands run, its links lead somewhere, and nothing is left out. */
#include "sim/base/path.h"
#include "sim/base/text.h"
#include "sim/scenario/score.h"
#include "tests/support/program.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

static Words pages(Context *ctx)
{
    Words paths = paths_matching(ctx, source_path(ctx, "docs/*.md"));
    LIST_ADD(&ctx->arena, paths, source_path(ctx, "README.md"));
    return paths;
}

/* The blocks fenced as sh. Those fenced as console need the reader's own files, or a server. */
static Words shell_blocks(Arena *arena, const char *text)
{
    Words blocks = {0};
    for (const char *block; (block = strstr(text, "```sh\n"));) {
        block += strlen("```sh\n");
        text = strstr(block, "```");
        assert_non_null(text);
        LIST_ADD(arena, blocks, arena_text(arena, block, (size_t)(text - block)));
    }
    return blocks;
}

static void every_command_in_the_docs_succeeds(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "gnuplot");
    Words paths = pages(ctx);
    size_t count = 0;
    for (size_t i = 0; i < paths.count; i++) {
        Words blocks = shell_blocks(&ctx->arena, read_file(ctx, paths.items[i]));
        assert_status(
            shell(ctx, "mkdir %zu && cp -r '%s' %zu", i, source_path(ctx, "scenarios"), i), 0);
        for (size_t j = 0; j < blocks.count; j++, count++) {
            /* These would reach whatever cluster or server this machine has. */
            assert_lacks(blocks.items[j], "kubectl ");
            assert_lacks(blocks.items[j], "--prometheus");
            assert_lacks(blocks.items[j], "hpasim scan");
            write_file("block.sh", blocks.items[j]);
            Outcome outcome = shell(ctx, "cd %zu && bash -eo pipefail ../block.sh", i);
            if (outcome.status != 0)
                fail_msg("%s:\n%s%s", paths.items[i], blocks.items[j], outcome.err);
        }
    }
    assert_true(count >= 10);
}

/* GitHub makes a heading's anchor from its letters and digits, with a dash for each space. */
static bool has_heading(Context *ctx, const char *page, const char *anchor)
{
    Words lines = text_split(&ctx->arena, read_file(ctx, page), '\n');
    for (size_t i = 0; i < lines.count; i++) {
        if (lines.items[i][0] != '#')
            continue;
        char *made = arena_printf(&ctx->arena, "%s", lines.items[i] + strspn(lines.items[i], "# "));
        char *end = made;
        for (const char *c = made; *c; c++)
            if (isalnum((unsigned char)*c) || strchr(" -_", *c))
                *end++ = (char)(*c == ' ' ? '-' : tolower((unsigned char)*c));
        *end = '\0';
        if (text_equal(made, anchor))
            return true;
    }
    return false;
}

static void check_link(Context *ctx, const char *page, const char *link)
{
    Arena *arena = &ctx->arena;
    Words parts = text_split(arena, link, '#');
    const char *target =
        *parts.items[0] ? path_in(arena, path_folder(arena, page), parts.items[0]) : page;
    if (access(target, F_OK) != 0 || (parts.count > 1 && !has_heading(ctx, target, parts.items[1])))
        fail_msg("%s links to %s", page, link);
}

static void every_link_leads_to_a_file_or_its_heading(void **state)
{
    Context *ctx = *state;
    Words paths = pages(ctx);
    LIST_ADD(&ctx->arena, paths, source_path(ctx, "CHANGELOG.md"));
    for (size_t i = 0; i < paths.count; i++) {
        for (const char *link = read_file(ctx, paths.items[i]); (link = strstr(link, "]("));) {
            link += strlen("](");
            if (!text_after(link, "http"))
                check_link(ctx, paths.items[i], arena_text(&ctx->arena, link, strcspn(link, ")")));
        }
    }
}

static void the_readme_lists_every_page(void **state)
{
    Context *ctx = *state;
    Words paths = paths_matching(ctx, source_path(ctx, "docs/*.md"));
    for (size_t i = 0; i < paths.count; i++)
        assert_contains(read_file(ctx, source_path(ctx, "README.md")),
                        strrchr(paths.items[i], '/'));
}

static void every_score_is_documented(void **state)
{
    Context *ctx = *state;
    const char *page = read_file(ctx, source_path(ctx, "docs/outputs.md"));
    for (int score = 0; score < SCORE_COUNT; score++)
        assert_contains(page, arena_printf(&ctx->arena, "`%s`", SCORES[score].name));
}

static void the_page_of_commands_is_as_the_program_has_them(void **state)
{
    Context *ctx = *state;
    assert_status(shell(ctx, "'%s/packaging/hpasim-generate' markdown | diff - '%s'",
                        HPASIM_BINARY_DIR, source_path(ctx, "docs/commands.md")),
                  0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_command_in_the_docs_succeeds),
        TEST(every_link_leads_to_a_file_or_its_heading),
        TEST(the_readme_lists_every_page),
        TEST(every_score_is_documented),
        TEST(the_page_of_commands_is_as_the_program_has_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
