/* Runs a workload's HPA: shows it the pods and the meters at each sync, and does what it decides.
 */
#pragma once

#include "sim/engine/controller.h"

extern const ControllerType HPA_CONTROLLER;
