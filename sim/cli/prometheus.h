/* What the commands that read a Prometheus server share: its options, and their progress. */
#pragma once

#include "sim/cli/command.h"
#include "sim/input/fetch/usage.h"

/* The server, the login and the period. */
extern const Option PROMETHEUS_OPTIONS[];

/* Reads them. `selection` gets its labels and window, and `inputs` the files that were named.
 * With a `usual_period` the period may be left out, and a long one gets a step of a minute. */
bool prometheus_options_read(Context *ctx, const Arguments *arguments, Seconds usual_period,
                             Server *server, RangeRequest *request, Selection *selection,
                             Words *inputs);

/* Takes the line of progress off a terminal. */
void prometheus_end_progress(void);
