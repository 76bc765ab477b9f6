/* PaaSTA's max-instances check, each minute: the events `alert_fires` and `alert_clears`, and the
 * score `alert_seconds`. */
#pragma once

#include "sim/engine/controller.h"

extern const ControllerType ALERT_CONTROLLER;
