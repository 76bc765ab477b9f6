#include "sim/input/kubernetes/release.h"

#include "sim/base/text.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_MINOR_VERSION = 999 };

/* The major version must be that of `example`. */
static bool parse(Context *ctx, const char *product, const char *example, const char *text,
                  Origin origin, int *release)
{
    const char major[] = {*example, '.', '\0'};
    const char *minor = text ? text_after(text + (*text == 'v'), major) : NULL;
    char *end = NULL;
    long number = minor && isdigit((unsigned char)*minor) ? strtol(minor, &end, 10) : 0;
    if (number < 1 || number > MOST_MINOR_VERSION || (*end && !ispunct((unsigned char)*end)))
        return fail(ctx, origin, "\"%s\" is no %s release; write one such as %s", text ? text : "",
                    product, example);
    *release = (int)number;
    return true;
}

bool release_parse(Context *ctx, const char *text, Origin origin, int *release)
{
    return parse(ctx, "Kubernetes", "1.31", text, origin, release);
}

bool release_parse_keda(Context *ctx, const char *text, Origin origin, int *release)
{
    return parse(ctx, "KEDA", "2.18", text, origin, release);
}
