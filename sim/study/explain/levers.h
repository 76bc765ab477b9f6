/* Finds what would change each topic's answer, by trying it. */
#pragma once

#include "sim/study/explain/topic.h"

/* Adds the time, then the load, then the settings that work. */
void levers_find(const Scene *scene, Topic *topics, size_t count);
