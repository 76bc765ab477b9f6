/* Estimates request latency for a workload with a service time. It only watches. */
#pragma once

#include "sim/engine/controller.h"

extern const ControllerType LATENCY_CONTROLLER;
