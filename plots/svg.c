#include "plots/svg.h"

#include "models/common/units.h"
#include "sim/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *past_space(const char *at)
{
    return at + strspn(at, " \t\n");
}

/* Writes tenths of a pixel as briefly as SVG allows. */
static void put_step(FILE *out, char before, long tenths)
{
    fprintf(out, "%c%s%ld", before, tenths < 0 ? "-" : "", labs(tenths) / 10);
    if (tenths % 10 != 0)
        fprintf(out, ".%ld", labs(tenths) % 10);
}

/* Rewrites "M1.00,2.00 L1.00,5.00", or a polygon's bare points, as relative steps: "m1,2v3". That
 * takes a third of the room. Returns the end of the points. */
static const char *copy_points(FILE *out, const char *at)
{
    long x = 0;
    long y = 0;
    for (bool first = true;; first = false) {
        at = past_space(at);
        bool moves = first || *at == 'M';
        char *end = NULL;
        long dx = lround(10 * strtod(at + (*at == 'M' || *at == 'L'), &end)) - x;
        if (*end != ',')
            return at;
        long dy = lround(10 * strtod(end + 1, &end)) - y;
        if (moves || (dx != 0 && dy != 0)) {
            put_step(out, moves ? 'm' : 'l', dx);
            put_step(out, ',', dy);
        } else if (dx != 0 || dy != 0) {
            put_step(out, dx ? 'h' : 'v', dx + dy);
        }
        x += dx;
        y += dy;
        at = end;
    }
}

typedef enum { THEN_NOTHING, THEN_ID, THEN_FONT, THEN_POINTS } Sequel;

static const struct {
    const char *found, *written;
    Sequel sequel;
} EDITS[] = {
    {" id=\"", " id=\"", THEN_ID},
    {" id='", " id='", THEN_ID},
    {"href='#", "href='#", THEN_ID},
    {"url(#", "url(#", THEN_ID},
    {"font-family=\"", "font-family=\"", THEN_FONT},
    {" d='", " d='", THEN_POINTS},
    {"<polygon ", "<path ", THEN_NOTHING},
    {" points = '", " d='", THEN_POINTS},

    /* Without smoothing, a spike one pixel wide can vanish from a picture that is scaled down. */
    {" shape-rendering='crispEdges'", "", THEN_NOTHING},
};

/* Copies one character, or makes the edit that begins there. Returns where to go on. */
static const char *copy_part(FILE *out, const char *at, const char *id)
{
    for (size_t i = 0; i < LENGTH(EDITS); i++) {
        if (*at != *EDITS[i].found || !text_after(at, EDITS[i].found))
            continue;
        fputs(EDITS[i].written, out);
        at += strlen(EDITS[i].found);
        if (EDITS[i].sequel == THEN_POINTS)
            return copy_points(out, at);
        size_t name = EDITS[i].sequel == THEN_FONT ? strcspn(at, "\"") : 0;
        if (name > 0)
            fprintf(out, "%.*s, sans-serif", (int)name, at);
        if (EDITS[i].sequel == THEN_ID)
            fprintf(out, "%s-", id);
        return at + name;
    }
    fputc(*at, out);
    return at + 1;
}

/* No text of a user's stands within a tag. Returns the tag's end. */
static const char *copy_tag(FILE *out, const char *at, const char *id)
{
    while (*at && *at != '>')
        at = copy_part(out, at, id);
    fputc('>', out);
    return at + (*at == '>');
}

/* gnuplot leaves ">" alone, though "]]>" is an error in XML, and takes "&#x" for an entity. */
static const char *copy_text(FILE *out, const char *at)
{
    for (; *at && *at != '<'; at++) {
        if (*at == '>')
            fputs("&gt;", out);
        else if (text_after(at, "&#"))
            fputs("&amp;", out);
        else
            fputc(*at, out);
    }
    return at;
}

/* The end of the group at `at` when it holds nothing to see, as half of gnuplot's do; or null. */
static const char *end_of_empty_group(const char *at)
{
    static const char NO_TEXT[] = "<text></text>";
    const char *inside = text_after(at, "<g ") ? strchr(at, '>') : NULL;
    if (!inside)
        return NULL;
    inside = past_space(inside + 1);
    if (text_after(inside, NO_TEXT))
        inside = past_space(inside + strlen(NO_TEXT));
    return text_after(inside, "</g>") ? past_space(inside + strlen("</g>")) : NULL;
}

/* Where the element at `at` ends, when it is one to drop; otherwise null. */
static const char *dropped_until(const char *at)
{
    if (!text_after(at, "<title>") && !text_after(at, "<desc>"))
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
