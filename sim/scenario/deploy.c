#include "sim/scenario/deploy.h"

const char *const PAUSE_WHEN_NAMES[] = {"never", "analysis", "rollout"};
