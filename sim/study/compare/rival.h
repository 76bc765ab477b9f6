/* The other side of `--vs`: the baseline's files with some of them exchanged. */
#pragma once

#include "sim/input/inputs.h"

/* Loads `paths` in the place of their counterparts among the files of `baseline`. An autoscaler
 * takes the place of the one with its name, or of the only one, in whatever dialect; the scenario
 * and other objects carry over. Where `paths` hold a scenario, nothing carries over. */
bool rival_load(Context *ctx, const Inputs *baseline, const Words *paths, Inputs *rival);
