/* Quantities, durations and cells: whatever is read is finite, and reads back from its spelling. */
#include "target.h"

#include "sim/base/duration.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/trace/cell.h"

#include <math.h>

static void try_quantity(Arena *arena, const char *text)
{
    Milli quantity, again;
    Seconds duration, duration_again;
    double number;
    if (quantity_parse(text, &quantity))
        REQUIRE(quantity_parse(quantity_format(arena, quantity), &again) && again == quantity);
    if (quantity_parse_exact(text, &number))
        REQUIRE(isfinite(number));
    if (share_parse(text, &number))
        REQUIRE(isfinite(number));
    if (duration_parse(text, &duration))
        REQUIRE(duration_parse(duration_format(arena, duration), &duration_again) &&
                duration_again == duration);
}

static void try_cell(const char *text)
{
    static const DecimalMark MARKS[] = {MARK_UNKNOWN, MARK_POINT, MARK_COMMA};
    for (size_t i = 0; i < LENGTH(MARKS); i++) {
        CellValue cell = cell_read(text, MARKS[i]);
        double plain;
        REQUIRE(cell.kind == CELL_NUMBER ? isfinite(cell.value) : isnan(cell.value));
        if (cell_read_plain(text, MARKS[i], &plain))
            REQUIRE(plain == cell.value && (MARKS[i] == MARK_COMMA || plain == strtod(text, NULL)));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Words lines = text_split(&arena, arena_text(&arena, (const char *)data, size), '\n');
    for (size_t i = 0; i < lines.count; i++) {
        char *text = exact_copy(lines.items[i]);
        try_quantity(&arena, text);
        try_cell(text);
        free(text);
    }
    arena_free(&arena);
    return 0;
}
