/* Stands in where nothing autoscales a workload: follows the trace's replica count, if it has one,
 * and writes the timeline's rows. */
#pragma once

#include "sim/engine/controller.h"

extern const ControllerType FOLLOWER_CONTROLLER;
