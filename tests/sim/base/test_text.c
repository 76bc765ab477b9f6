#include "sim/base/text.h"
#include "tests/support/testing.h"

static void a_slip_suggests_the_nearest_word(void **state)
{
    static const char *const KNOWN[] = {"behavior", "metrics", "min"};
    Arena *arena = &((Context *)*state)->arena;
    assert_string_equal(text_suggest(arena, "behaviour", KNOWN, 3), "did you mean \"behavior\"?");
    assert_string_equal(text_suggest(arena, "METRICS", KNOWN, 3), "did you mean \"metrics\"?");
    assert_string_equal(text_suggest(arena, "max", KNOWN, 3), "use behavior, metrics or min");
}

static void printable_text_has_no_controls_and_is_utf8(void **state)
{
    Arena *arena = &((Context *)*state)->arena;
    assert_string_equal(text_printable(arena, "a\033[2J\n日本"), "a\uFFFD[2J\uFFFD日本");
    assert_string_equal(text_printable(arena, "\xC2\x9B|\xC0\xAF|\xE6\x97"),
                        "\uFFFD|\uFFFD\uFFFD|\uFFFD\uFFFD");
    assert_int_equal(text_width("a日本"), 5);
}

static void a_repeated_diagnostic_is_reported_once(void **state)
{
    Context *ctx = *state;
    for (int i = 0; i < 2; i++) {
        warn(ctx, "name", (Origin){"a.yaml", 3}, "odd");
        assume(ctx, "so");
    }
    assert_string_equal(diagnostics_text(ctx), "a.yaml:3: warning: odd\n:0: assumption: so\n");
    context_retract(ctx, NULL);
    assert_int_equal(ctx->diagnostics.count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_slip_suggests_the_nearest_word),
        TEST(printable_text_has_no_controls_and_is_utf8),
        TEST(a_repeated_diagnostic_is_reported_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
