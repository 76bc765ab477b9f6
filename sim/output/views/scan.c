#include "sim/output/views/scan.h"

#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/input/document/write.h"
#include "sim/output/csv.h"
#include "sim/output/json.h"

/* The rest of a longer list is left to the report and the JSON. */
enum { MOST_PRINTED_ROWS = 30, MOST_PRINTED_REASONS = 10 };

static const Style STYLES[FINDING_COUNT] = {
    [FINDING_CHANGE] = STYLE_GOOD, [FINDING_UNSURE] = STYLE_WARN, [FINDING_SKIPPED] = STYLE_DIM};

static const char *text_of(const Node *row, const char *key)
{
    const char *text = node_text(node_get(row, key));
    return text ? text : "";
}

static double total_of(const Node *rows, const char *key)
{
    double total = 0;
    for (size_t i = 0; i < rows->count; i++)
        total += fmax(scan_row_number(node_item(rows, i), key), 0);
    return total;
}

static size_t count_of(const Node *rows, Finding finding)
{
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++)
        count += scan_row_finding(node_item(rows, i)) == finding;
    return count;
}

static const char *money(Arena *arena, double amount)
{
    return isnan(amount) ? "" : score_format(arena, SCORE_COST, amount);
}

/* One field of each sign that the workload needs more, joined. */
static const char *needs_of(Arena *arena, const Node *row, const char *field, const char *last)
{
    const Node *needs = node_get(row, "needs_more");
    Words words = {0};
    for (size_t i = 0; i < node_count(needs); i++)
        LIST_ADD(arena, words, text_of(node_item(needs, i), field));
    return text_join(arena, words.items, words.count, last);
}

static const char *settings_of(Arena *arena, const Node *row)
{
    const Node *settings = node_get(row, "settings");
    Words words = {0};
    for (size_t i = 0; i < node_count(settings); i++)
        LIST_ADD(arena, words,
                 arena_printf(arena, "%s=%s", settings->entries[i].key,
                              node_to_flow(arena, settings->entries[i].value)));
    return text_join_by(arena, words, " ");
}

static const char *conclusion(Arena *arena, const Node *rows)
{
    size_t changes = count_of(rows, FINDING_CHANGE), needy = 0;
    for (size_t i = 0; i < rows->count; i++)
        needy += node_count(node_get(node_item(rows, i), "needs_more")) > 0;
    const char *all = format_count(arena, (double)rows->count, "workload");
    const char *text =
        changes == 0 ? arena_printf(arena, "Of %s, none has a change that can be vouched for.", all)
                     : arena_printf(arena, "Changing %zu of %s saves about %s a month, of %s.",
                                    changes, all, money(arena, total_of(rows, "monthly_saving")),
                                    money(arena, total_of(rows, "monthly_cost")));
    if (rows->count == 0)
        return "No workload falls to this shard.";
    return needy == 0 ? text
                      : arena_printf(arena, "%s %zu need%s more than %s.", text, needy,
                                     needy == 1 ? "s" : "", needy == 1 ? "it has" : "they have");
}

static Table ranking(Arena *arena, const Node *rows)
{
    static const char *const HEADINGS[] = {"workload", "verdict",    "saves a month", "may save",
                                           "costs",    "idle cores", "backtest",      "needs more"};
    Table table = table_new(arena, "llrrrrrl", HEADINGS);
    for (size_t i = 0; i < LESSER(rows->count, MOST_PRINTED_ROWS); i++) {
        const Node *row = node_item(rows, i);
        Finding finding = scan_row_finding(row);
        double saving = scan_row_number(row, "monthly_saving");
        double possible = scan_row_number(row, "possible_monthly_saving");
        double idle = scan_row_number(row, "idle_cores");
        double agreement = scan_row_number(row, "backtest.within_one_share");
        table_add(&table, text_of(row, "name"), STYLE_PLAIN);
        table_add(&table, FINDING_KEYS[finding], STYLES[finding]);
        table_add(&table, saving > 0 ? money(arena, saving) : "", STYLE_BOLD);
        table_add(&table, possible > saving ? money(arena, possible) : "", STYLE_PLAIN);
        table_add(&table, money(arena, scan_row_number(row, "monthly_cost")), STYLE_PLAIN);
        table_add(&table, isnan(idle) ? "" : format_number(arena, idle), STYLE_PLAIN);
        table_add(&table, isnan(agreement) ? "" : format_percent(arena, agreement), STYLE_PLAIN);
        table_add(&table, needs_of(arena, row, "kind", ", "), STYLE_WARN);
    }
    return table;
}

Page *scan_page(Context *ctx, const Node *rows, const ChartOptions *charts)
{
    Arena *arena = &ctx->arena;
    Page *page = page_new(
        ctx,
        arena_printf(arena, "Scan of %s", format_count(arena, (double)rows->count, "workload")),
        charts);
    page_conclusion(page, STYLE_PLAIN, conclusion(arena, rows));
    page_show(page, ON_TERMINAL);
    if (rows->count > 0) {
        page_table(page, ranking(arena, rows));
        page_note(page, "\"May save\" is what a simulation gives without a recording to vouch for "
                        "it, or with a setting that is not searched by default. \"Backtest\" is "
                        "the share of time within one replica of the cluster.");
    }
    page_note_rest(page, rows->count, MOST_PRINTED_ROWS);
    return page;
}

static const char *hint_of(Arena *arena, const Node *row)
{
    const char *needs = needs_of(arena, row, "kind", ", ");
    double possible = scan_row_number(row, "possible_monthly_saving");
    if (*needs || !(possible > scan_row_number(row, "monthly_saving")))
        return *needs ? arena_printf(arena, "needs more: %s", needs) : NULL;
    return arena_printf(arena, "may save %s", money(arena, possible));
}

void scan_page_list(FleetRows *listing, const Node *row, const Tuning *tuning,
                    const Replays *replays)
{
    Arena *arena = page_arena(listing->page);
    Finding finding = scan_row_finding(row);
    const Node *notes = node_get(row, "notes"), *fitted = node_get(row, "fitted");
    const char *needs = needs_of(arena, row, "text", " and ");
    Words remarks = {0}, values = {0};
    if (*needs)
        LIST_ADD(arena, remarks, arena_printf(arena, "In the recording, %s.", needs));
    for (size_t i = 0; i < node_count(notes); i++)
        LIST_ADD(arena, remarks, node_item(notes, i)->text);
    for (size_t i = 0; i < node_count(fitted); i++)
        LIST_ADD(arena, values,
                 arena_printf(arena, "%s=%s", fitted->entries[i].key, node_item(fitted, i)->text));
    if (values.count > 0)
        LIST_ADD(arena, remarks,
                 arena_printf(arena, "Fitted to the recording: %s.",
                              text_join(arena, values.items, values.count, " and ")));
    if (node_get(row, "scenario"))
        LIST_ADD(arena, remarks,
                 arena_printf(arena, "To look closer, give %s to explain, compare or tune.",
                              text_of(row, "scenario")));
    FleetAmounts amounts = {scan_row_number(row, "monthly_cost"),
                            scan_row_number(row, "monthly_saving"),
                            scan_row_number(row, "idle_cores")};
    fleet_rows_add(listing, &(FleetRow){text_of(row, "name"),
                                        {FINDING_KEYS[finding], STYLES[finding]},
                                        hint_of(arena, row),
                                        text_of(row, "reason"),
                                        remarks,
                                        tuning,
                                        replays,
                                        finding == FINDING_CHANGE,
                                        &amounts});
}

static void add_needs(Page *page, const Node *rows)
{
    Arena *arena = page_arena(page);
    Words items = {0};
    for (size_t i = 0; i < rows->count; i++) {
        const Node *row = node_item(rows, i);
        const char *needs = needs_of(arena, row, "text", " and ");
        if (*needs)
            LIST_ADD(arena, items, arena_printf(arena, "%s: %s.", text_of(row, "name"), needs));
    }
    page_section(page, "Needs more");
    page_list(page, items);
}

/* In report.html each reason is in its workload's row. */
static void add_reasons(Page *page, const Node *rows, Finding finding, const char *heading)
{
    Arena *arena = page_arena(page);
    Words items = {0};
    for (size_t i = 0; i < rows->count; i++) {
        const Node *row = node_item(rows, i);
        if (scan_row_finding(row) == finding)
            LIST_ADD(arena, items,
                     arena_printf(arena, "%s: %s", text_of(row, "name"), text_of(row, "reason")));
    }
    page_detail_section(page, heading, ON_TERMINAL | IN_MARKDOWN);
    page_show(page, IN_MARKDOWN);
    page_list(page, items);
    page_show(page, ON_TERMINAL);
    size_t count = items.count;
    items.count = LESSER(count, MOST_PRINTED_REASONS);
    page_list(page, items);
    page_note_rest(page, count, items.count);
}

void scan_page_finish(Page *page, const Node *rows, const Patch *patch)
{
    add_reasons(page, rows, FINDING_CHANGE, "Change");
    add_needs(page, rows);
    add_reasons(page, rows, FINDING_UNSURE, "Unsure");
    add_reasons(page, rows, FINDING_SKIPPED, "Skipped");
    page_detail_section(page, "The patch", IN_REPORT);
    page_code(page, "diff", patch->diff);
    page_code(page, "sh", text_join_by(page_arena(page), patch->commands, "\n"));
}

json_t *scan_json(const Node *rows)
{
    return json_pack("{so so so so}", "monthly_saving",
                     json_of_number(total_of(rows, "monthly_saving")), "monthly_cost",
                     json_of_number(total_of(rows, "monthly_cost")), "idle_cores",
                     json_of_number(total_of(rows, "idle_cores")), "workloads", node_to_json(rows));
}

void scan_write_csv(Arena *arena, FILE *file, const Node *rows)
{
    static const char *const NUMBERS[] = {"monthly_saving", "possible_monthly_saving",
                                          "monthly_cost", "core_hours", "idle_core_hours"};
    static const char *const LAST[] = {"within_one_share", "needs_more", "settings", "reason"};
    CsvWriter csv = {.file = file};
    csv_put_word(&csv, "workload");
    csv_put_word(&csv, "verdict");
    for (size_t i = 0; i < LENGTH(NUMBERS); i++)
        csv_put_word(&csv, NUMBERS[i]);
    for (size_t i = 0; i < LENGTH(LAST); i++)
        csv_put_word(&csv, LAST[i]);
    csv_end_row(&csv);
    for (size_t i = 0; i < rows->count; i++) {
        const Node *row = node_item(rows, i);
        csv_put_text(&csv, text_of(row, "name"));
        csv_put_text(&csv, text_of(row, "verdict"));
        for (size_t j = 0; j < LENGTH(NUMBERS); j++)
            csv_put_number(&csv, scan_row_number(row, NUMBERS[j]));
        csv_put_number(&csv, scan_row_number(row, "backtest.within_one_share"));
        csv_put_text(&csv, needs_of(arena, row, "kind", ", "));
        csv_put_text(&csv, settings_of(arena, row));
        csv_put_text(&csv, text_of(row, "reason"));
        csv_end_row(&csv);
    }
}
