/* The length of a simulated backlog, which the demand feeds and the Ready pods drain. */
#pragma once

#include "sim/engine/meter.h"

extern const MeterType QUEUE_METER;
