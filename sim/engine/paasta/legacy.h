/* PaaSTA's own loop, run once in each of the scenario's `legacy_period`. */
#pragma once

#include "sim/engine/controller.h"

extern const ControllerType LEGACY_CONTROLLER;
