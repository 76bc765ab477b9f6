/* An Object or External metric that is replayed as recorded, whatever the pods do. */
#pragma once

#include "sim/engine/meter.h"

extern const MeterType TOTAL_METER;
