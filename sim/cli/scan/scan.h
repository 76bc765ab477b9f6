/* `hpasim scan`, and what its stages share.
 *
 * Workloads are fetched and examined a few namespaces at a time, and with -o each such part is
 * saved as a small result of its own. The report is then merged from the parts, exactly as it is
 * from shards. That is also how an interrupted scan resumes. */
#pragma once

#include "sim/base/index.h"
#include "sim/cli/prometheus.h"
#include "sim/cli/study.h"
#include "sim/input/live/model.h"

#define SCAN_SUMMARY "summary.json"
#define SCAN_OBJECTS "cluster.yaml"

typedef struct {
    const ScanTarget *target;
    const Node *row;    /* null until it is examined */
    const char *folder; /* the part or shard that holds its files; null without -o */
} ScanEntry;

typedef struct {
    Study study;
    Prices prices;
    bool sizes_pods;
    Words inputs;        /* the files that were read */
    const char *objects; /* what kubectl gave, as YAML; null where the user named files */
    const char *context; /* that kubectl was asked in; or null */
    ScanEntry *entries;  /* in order of namespace */
    size_t count;
    Index by_name;
} Scan;

/* Examines each entry that an unfinished scan with the same -o has not. */
bool scan_examine(Scan *scan);

/* Removes what scan_examine kept for resuming. */
void scan_forget_parts(const Scan *scan);

/* Gives the entries their rows from a list of them, whose files are in `folder`. */
bool scan_take_rows(Scan *scan, const Node *rows, const char *folder);

/* Writes the model's scenario and manifest. */
bool scan_write_model(const Scan *scan, Folder *folder, Modelled workload);

/* Ranks the entries, which all have rows, and prints and saves the result. */
bool scan_answer(Scan *scan);
