#include "models/paasta/bounce.h"

#include <math.h>

const char *const BOUNCE_METHOD_NAMES[BOUNCE_METHOD_COUNT] = {"crossover", "brutal", "downthenup"};

BounceStrategy bounce_strategy(BounceMethod method, double margin_factor,
                               double overprovision_factor)
{
    if (method == BOUNCE_DOWNTHENUP)
        return (BounceStrategy){.recreate = true};
    if (method == BOUNCE_BRUTAL)
        return (BounceStrategy){.max_surge_percent = 100, .max_unavailable_percent = 100};

    /* Only the surge is rounded before it is cut, so a margin of 0.9 gives 9% and not 10%. */
    return (BounceStrategy){
        .max_surge_percent = (int)(rint(overprovision_factor * 100 * 100) / 100),
        .max_unavailable_percent = (int)((1 - margin_factor) * 100),
    };
}
