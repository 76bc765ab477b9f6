#include "sim/output/fetched.h"

#include "sim/base/duration.h"
#include "sim/base/text.h"
#include "sim/base/timestamp.h"
#include "sim/input/trace/fetched.h"
#include "sim/output/csv.h"

/* The reader sees only the head of a file, so what it acts on goes before the long queries. */
static void write_comments(Arena *arena, FILE *file, const Usage *usage)
{
    const FetchedColumn *columns = usage->columns.items;
    for (size_t i = 0; i < usage->columns.count; i++)
        if (columns[i].query->window > 0 && !columns[i].query->split)
            fprintf(file, FETCHED_WINDOW "%s: %s\n", columns[i].name,
                    duration_format(arena, columns[i].query->window));
    for (size_t i = 0; i < usage->warnings.count; i++)
        fprintf(file, FETCHED_WARNING "%s\n", text_printable(arena, usage->warnings.items[i]));
    /* A query for a whole namespace says little of one workload, and may be very long. */
    for (size_t i = 0; i < usage->columns.count; i++)
        if (columns[i].query->promql && columns[i].query->series <= 1 &&
            !columns[i].query->may_be_refused)
            fprintf(file, "# %s: %s\n", columns[i].name,
                    text_printable(arena, columns[i].query->promql));
}

void fetched_write_csv(Arena *arena, FILE *file, const RangeRequest *request, const Usage *usage)
{
    CsvWriter csv = {file};
    write_comments(arena, file, usage);
    csv_put_word(&csv, "time");
    for (size_t i = 0; i < usage->columns.count; i++)
        csv_put_text(&csv, usage->columns.items[i].name);
    csv_end_row(&csv);
    for (size_t point = usage->first; point < usage->end; point++) {
        char time[TIMESTAMP_SIZE];
        timestamp_format(request->start + (Seconds)point * request->step, time);
        csv_put_word(&csv, time);
        for (size_t i = 0; i < usage->columns.count; i++)
            csv_put_number(&csv, fetched_value(&usage->columns.items[i], point));
        csv_end_row(&csv);
    }
}
