#include "sim/input/files/subcharts.h"

#include "sim/base/text.h"
#include "sim/input/files/render.h"

#include <ctype.h>
#include <string.h>

/* An archive is called NAME-VERSION.tgz, and a version begins as in "1." or "v1.". */
static const char *name_in(Arena *arena, const char *file)
{
    if (!text_ends_with(file, ".tgz"))
        return file;
    for (const char *dash = file; (dash = strchr(dash, '-')); dash++) {
        const char *version = dash + 1 + (dash[1] == 'v');
        if (isdigit((unsigned char)*version) && version[strspn(version, "0123456789")] == '.')
            return arena_text(arena, file, (size_t)(dash - file));
    }
    return file;
}

static void add_subchart(Arena *arena, Subcharts *subcharts, const Node *dependencies,
                         const char *path)
{
    const char *name = name_in(arena, path_name(path));
    size_t before = subcharts->count;
    for (size_t i = 0; i < node_count(dependencies); i++) {
        const char *alias = node_text(node_get(node_item(dependencies, i), "alias"));
        if (text_equal(node_text(node_get(node_item(dependencies, i), "name")), name))
            LIST_ADD(arena, *subcharts, (Subchart){alias ? alias : name, path});
    }
    if (subcharts->count == before)
        LIST_ADD(arena, *subcharts, (Subchart){name, path});
}

Subcharts subcharts_of(Context *ctx, const char *folder)
{
    Arena *arena = &ctx->arena;
    const Node *dependencies = node_get(render_chart_description(ctx, folder), "dependencies");
    const char *inner = path_in(arena, folder, "charts");
    Subcharts subcharts = {0};
    Words names;
    path_list(arena, inner, &names);
    for (size_t i = 0; i < names.count; i++)
        if (*names.items[i] != '.')
            add_subchart(arena, &subcharts, dependencies, path_in(arena, inner, names.items[i]));
    return subcharts;
}
