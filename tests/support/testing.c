#include "tests/support/testing.h"

#include "sim/base/text.h"

#include <ftw.h>
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Context ctx; /* first, so that a test takes its state for a Context */
    char *folder;
} Fixture;

int test_begin(void **state)
{
    Fixture *fixture = calloc(1, sizeof *fixture);
    *state = fixture;
    if (!fixture)
        return -1;
    const char *parent = getenv("TMPDIR");
    fixture->folder =
        arena_printf(&fixture->ctx.arena, "%s/hpasim-test-XXXXXX", parent ? parent : "/tmp");
    return mkdtemp(fixture->folder) ? chdir(fixture->folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int test_end(void **state)
{
    Fixture *fixture = *state;
    int status = chdir("/") | nftw(fixture->folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    context_free(&fixture->ctx);
    free(fixture);
    return status;
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line)
{
    if (text && (strstr(text, part) != NULL) == wanted)
        return;
    fprintf(stderr, "%s \"%s\" in:\n%s\n", wanted ? "no" : "unwanted", part,
            text ? text : "(null)");
    _fail(file, line);
}

void check_near(double actual, double expected, double margin, const char *file, int line)
{
    if (fabs(actual - expected) <= margin)
        return;
    fprintf(stderr, "%.17g is not within %g of %.17g\n", actual, margin, expected);
    _fail(file, line);
}

const char *diagnostics_text(Context *ctx)
{
    static const char *const SEVERITIES[] = {"assumption", "warning", "error"};
    const char *text = "";
    for (size_t i = 0; i < ctx->diagnostics.count; i++) {
        const Diagnostic *found = &ctx->diagnostics.items[i];
        text = arena_printf(&ctx->arena, "%s%s:%d: %s: %s\n", text,
                            found->origin.file ? found->origin.file : "", found->origin.line,
                            SEVERITIES[found->severity], found->message);
    }
    return text;
}

const char *source_path(Context *ctx, const char *relative)
{
    return arena_printf(&ctx->arena, "%s/%s", HPASIM_SOURCE_DIR, relative);
}

const char *data_path(Context *ctx, const char *relative)
{
    const char *folder = getenv("HPASIM_DATA");
    if (folder && *folder)
        return arena_printf(&ctx->arena, "%s/%s", folder, relative);
    print_message("notice: no real data; configure with -DHPASIM_DATA=FOLDER to run this test\n");
    skip();
    return "";
}

void require_program(Context *ctx, const char *program)
{
    const char *path = getenv("PATH");
    if (*program == '/' && access(program, X_OK) == 0)
        return;
    Words folders = text_split(&ctx->arena, path ? path : "", ':');
    for (size_t i = 0; i < folders.count; i++)
        if (access(arena_printf(&ctx->arena, "%s/%s", folders.items[i], program), X_OK) == 0)
            return;
    if (getenv("HPASIM_NO_SKIPS"))
        fail_msg("%s is not installed", program);
    print_message("notice: %s is not installed, so this test is skipped\n", program);
    skip();
}

Words paths_matching(Context *ctx, const char *pattern)
{
    Words paths = {0};
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        LIST_ADD(&ctx->arena, paths, arena_printf(&ctx->arena, "%s", found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

const char *read_file(Context *ctx, const char *path)
{
    struct stat status;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &status) != 0) {
        fail_msg("cannot read %s", path);
        return "";
    }
    char *text = arena_alloc(&ctx->arena, (size_t)status.st_size + 1, 1);
    assert_int_equal(fread(text, 1, (size_t)status.st_size, file), status.st_size);
    fclose(file);
    return text;
}

void write_file(const char *path, const char *text)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char *folder = strndup(path, (size_t)(slash - path));
        mkdir(folder, 0777);
        free(folder);
    }
    FILE *file = fopen(path, "wb");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        fail_msg("cannot write %s", path);
}

int64_t random_between(uint64_t *seed, int64_t least, int64_t most)
{
    uint64_t mixed = *seed += UINT64_C(0x9E3779B97F4A7C15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94D049BB133111EB);
    return least + (int64_t)((mixed ^ mixed >> 31) % (uint64_t)(most - least + 1));
}
