#include "models/paasta/alert.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "tests/support/paasta.h"

#include <string.h>

static const char *const STATUS_NAMES[] = {"OK", "CRITICAL", "UNKNOWN", "error"};

static int64_t recorded_amount(const char *cell, bool is_percentage)
{
    Milli amount;
    if (!quantity_parse(cell, &amount))
        return NO_QUANTITY;
    return is_percentage ? amount / 1000 : amount;
}

static const char *numbered(Arena *arena, const char *column, size_t index)
{
    return arena_printf(arena, "%s%zu", column, index + 1);
}

static AlertStatus check_row(Arena *arena, const Table *table, size_t row)
{
    AlertLimit limits[2];
    AlertReading readings[2];
    AlertSpec spec = {.is_canary = strstr(table_cell(table, row, "instance"), "canary") != NULL,
                      .shared_threshold = recorded_count(table, row, "era") == 2024,
                      .limits = limits,
                      .limit_count = *table_cell(table, row, "type2") ? 2 : 1};
    for (size_t i = 0; i < spec.limit_count; i++) {
        double setpoint = recorded_or(table, row, numbered(arena, "setpoint", i), 0.8);
        double threshold = spec.shared_threshold
                               ? recorded_or(table, row, "threshold1", 0.8)
                               : recorded_or(table, row, numbered(arena, "threshold", i), setpoint);
        limits[i] = (AlertLimit){setpoint, threshold};

        const char *type = table_cell(table, row, numbered(arena, "type", i));
        bool percent = text_equal(type, "cpu") || text_equal(type, "memory");
        readings[i] = (AlertReading){
            recorded_amount(table_cell(table, row, numbered(arena, "current", i)), percent),
            recorded_amount(table_cell(table, row, numbered(arena, "target", i)), percent),
            percent};
    }
    AlertView view = {recorded_count(table, row, "min"), recorded_count(table, row, "max"),
                      recorded_count(table, row, "desired"), readings};
    return alert_check(&spec, &view).status;
}

static void gives_every_recorded_status(void **state)
{
    Context *ctx = *state;
    Table table = recorded_table(ctx, "alerts.csv");
    for (size_t row = 0; row < table.rows; row++) {
        const char *status = STATUS_NAMES[check_row(&ctx->arena, &table, row)];
        if (!text_equal(status, table_cell(&table, row, "status")))
            fail_msg("line %zu: %s", row + 2, status);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(gives_every_recorded_status)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
