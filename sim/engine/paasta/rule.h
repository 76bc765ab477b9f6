/* A metric that one of PaaSTA's queries computes from the demand and the pods. */
#pragma once

#include "sim/engine/meter.h"

extern const MeterType RULE_METER;
