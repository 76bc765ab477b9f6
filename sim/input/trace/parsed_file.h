/* What a format's reader makes of one file: its series, with samples for those that are wanted. */
#pragma once

#include "sim/input/trace/choose.h"
#include "sim/input/trace/load.h"
#include "sim/input/trace/text_file.h"

enum { MOST_SERIES = 20000 };

typedef struct {
    const TraceOptions *options;
    const char *file;

    /* What to keep. */
    WantedNames wanted;
    bool wants_load;  /* and whichever series may turn out to be the load */
    bool wants_every; /* or all of them */

    /* What the reader found. */
    const char *format;
    Words remarks; /* on how the file was understood: "separated by semicolons" */
    bool dated;
    bool has_one_candidate; /* for the load: at most one column of numbers is not wanted by name */
    SeriesList series;      /* all but those that the `series` option rules out */
    size_t lines_skipped;   /* of a log */
    int first_skipped;
    size_t series_met; /* with those */
    Words ruled_out;   /* the first few labels that it did rule out */
    bool filter_met;   /* whether any series had the labels that it asks for */
    bool is_synthetic;
    const char *incomplete; /* why the server calls its answer a part, or null */
    bool has_next_page;

    /* Where the earliest and the latest times stand, for the message about a stray one. */
    int64_t first_time, last_time;
    int first_line, last_line;
} ParsedFile;

/* Recognises the format by content and reads the file. Whatever the outcome, the caller frees the
 * samples of each series. */
bool parsed_file_read(Context *ctx, ParsedFile *parsed);

/* For readers: adds a series like `model`, and decides whether it is `kept`. Null on failure. */
Series *parsed_file_add(Context *ctx, ParsedFile *parsed, Series model);

/* Whether a column is wanted by name. */
bool parsed_file_wants(Arena *arena, const ParsedFile *parsed, const char *measure);

static inline void parsed_file_note_time(ParsedFile *parsed, int64_t time, int line)
{
    if (time < parsed->first_time || !parsed->first_line) {
        parsed->first_time = time;
        parsed->first_line = line;
    }
    if (time > parsed->last_time || !parsed->last_line) {
        parsed->last_time = time;
        parsed->last_line = line;
    }
}

/* Reports that the file holds more than MOST_SAMPLES. */
bool parsed_file_refuse_size(Context *ctx, const ParsedFile *parsed);

/* For readers of logs: counts a line that is left out, and at the end warns once of them all.
 * `reason` completes "this line". */
void parsed_file_skip_line(ParsedFile *parsed, int line);
void parsed_file_report_skipped(Context *ctx, const ParsedFile *parsed, const char *reason);
