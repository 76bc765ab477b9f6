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
    bool has_one_spare; /* at most one measure of numbers is not wanted by name */
    SeriesList series;  /* but for those that the `series` option rules out */
    size_t series_met;
    Words ruled_out; /* the first few labels that it did rule out */
    bool filter_met; /* whether any series had the labels that it asks for */
    bool is_synthetic;
    const char *incomplete; /* why the server calls its answer a part, or null */
    bool has_next_page;

    /* Where the earliest and the latest times stand, for the message about a stray one. */
    int64_t first_time, last_time;
    int first_line, last_line;
} Recording;

/* Recognises the format by content and reads the file. Whatever the outcome, the caller frees the
 * samples of each series. */
bool recording_read(Context *ctx, Recording *recording);

/* For readers: adds a series like `model`, and decides whether it is `kept`. Null on failure. */
Series *recording_add(Context *ctx, Recording *recording, Series model);

/* Whether a column is wanted by name. */
bool recording_wants(Arena *arena, const Recording *recording, const char *measure);

static inline void recording_note_time(Recording *recording, int64_t time, int line)
{
    if (time < recording->first_time || !recording->first_line) {
        recording->first_time = time;
        recording->first_line = line;
    }
    if (time > recording->last_time || !recording->last_line) {
        recording->last_time = time;
        recording->last_line = line;
    }
}

/* Reports that the file holds more than MOST_SAMPLES. */
bool recording_refuse_size(Context *ctx, const Recording *recording);
