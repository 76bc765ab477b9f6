/* The real autoscaler's flags that set nothing in the simulation. */
#pragma once

#include <stdbool.h>

/* It changes no decision here: it is about logs, credentials or the provider, or about things
 * that the simulated cluster never has, such as nodes that stop being Ready. */
bool flag_is_idle(const char *name);

/* It could change a decision, in a way that is not simulated. */
bool flag_is_unmodelled(const char *name);
