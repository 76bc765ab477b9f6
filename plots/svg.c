#include "plots/svg.h"

#include <string.h>

static bool begins(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The length of what begins at `text` and is followed by an id, or 0. */
static size_t id_opening(const char *text)
{
    static const char *const OPENINGS[] = {" id=\"", " id='", "href=\"#", "href='#", "url(#"};
    for (size_t i = 0; i < sizeof OPENINGS / sizeof *OPENINGS; i++)
        if (*text == *OPENINGS[i] && begins(text, OPENINGS[i]))
            return strlen(OPENINGS[i]);
    return 0;
}

/* No text of a user's stands within a tag. Returns the tag's end. */
static const char *copy_tag(FILE *out, const char *at, const char *id)
{
    static const char FONT[] = "font-family=\"";
    /* Without smoothing, a spike one pixel wide can vanish from a picture that is scaled down. */
    static const char JAGGED[] = "shape-rendering='crispEdges'";
    while (*at && *at != '>') {
        size_t opening = id_opening(at);
        if (opening) {
            fprintf(out, "%.*s%s-", (int)opening, at, id);
            at += opening;
        } else if (*at == *FONT && begins(at, FONT)) {
            size_t length = strlen(FONT) + strcspn(at + strlen(FONT), "\"");
            fprintf(out, "%.*s, sans-serif", (int)length, at);
            at += length;
        } else if (*at == *JAGGED && begins(at, JAGGED)) {
            at += strlen(JAGGED);
        } else {
            fputc(*at++, out);
        }
    }
    fputc('>', out);
    return at + (*at == '>');
}

/* gnuplot leaves ">" alone, though "]]>" is an error in XML, and takes "&#x" for an entity. */
static const char *copy_text(FILE *out, const char *at)
{
    for (; *at && *at != '<'; at++) {
        if (*at == '>')
            fputs("&gt;", out);
        else if (begins(at, "&#"))
            fputs("&amp;", out);
        else
            fputc(*at, out);
    }
    return at;
}

static const char *past_space(const char *at)
{
    return at + strspn(at, " \t\n");
}

/* The end of the group at `at` when it holds nothing to see, as half of gnuplot's do; or null. */
static const char *end_of_empty_group(const char *at)
{
    static const char NO_TEXT[] = "<text></text>";
    const char *inside = begins(at, "<g ") ? strchr(at, '>') : NULL;
    if (!inside)
        return NULL;
    inside = past_space(inside + 1);
    if (begins(inside, NO_TEXT))
        inside = past_space(inside + strlen(NO_TEXT));
    return begins(inside, "</g>") ? past_space(inside + strlen("</g>")) : NULL;
}

/* Where the element at `at` ends, when it is one to drop; otherwise null. */
static const char *dropped_until(const char *at)
{
    if (!begins(at, "<title>") && !begins(at, "<desc>"))
        return end_of_empty_group(at);
    const char *closing = strstr(at, "</");
    const char *last = closing ? strchr(closing, '>') : NULL;
    return last ? last + 1 : NULL;
}

bool plot_svg_mend(FILE *out, const char *svg, const char *id)
{
    const char *at = strstr(svg, "<svg");
    if (!at || !strstr(at, "</svg>"))
        return false;
    while (*at) {
        const char *end = dropped_until(at);
        at = copy_text(out, end ? end : copy_tag(out, at, id));
    }
    return true;
}
