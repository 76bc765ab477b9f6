/* An amendment as a `kubectl patch` line, for an object that lives in a cluster. */
#include "sim/base/process.h"
#include "sim/base/text.h"
#include "sim/input/document/write.h"
#include "sim/input/patch/amendment.h"

#include <string.h>

static bool holds_list(const Node *node)
{
    bool found = node->kind == NODE_LIST;
    for (size_t i = 0; i < node->count && !found; i++)
        found = holds_list(node_item(node, i));
    return found;
}

/* The resource is named with its version, so that the patch is read in that version's spelling. */
const char *amendment_command(Arena *arena, const Amendment *amendment)
{
    const Node *object = amendment->after;
    const char *version = node_text(node_get(object, "apiVersion"));
    const char *slash = version ? strchr(version, '/') : NULL;
    char *resource = text_as_name(arena, node_text(node_get(amendment->read, "kind")), '-');
    if (slash)
        resource =
            arena_printf(arena, "%s.%s.%.*s", resource, slash + 1, (int)(slash - version), version);

    ChangeStyle style = patch_style_of(object);
    style.merges_by_name &= catalog_is_workload(node_text(node_get(object, "kind")));
    const Node *change = node_without(arena, amended(arena, amendment, NULL, style), "apiVersion");
    const char *name = node_text(node_at(object, "metadata.name"));
    const char *namespace = node_text(node_at(object, "metadata.namespace"));
    Words command = process_command(arena, "kubectl", "patch",
                                    arena_printf(arena, "%s/%s", resource, name ? name : ""), NULL);
    if (namespace && *namespace)
        LIST_ADD(arena, command, arena_printf(arena, "--namespace=%s", namespace));
    /* A merge patch replaces a list whole. A custom resource's containers and triggers hold
     * secrets, which a scan has taken out and which no script should repeat. */
    bool is_by_value = !patch_style_of(object).merges_by_name && holds_list(change);
    LIST_ADD(arena, command,
             is_by_value            ? "--type=json"
             : style.merges_by_name ? "--type=strategic"
                                    : "--type=merge");
    LIST_ADD(arena, command, "--patch");
    LIST_ADD(
        arena, command,
        node_to_json_text(arena, is_by_value ? amendment_operations(arena, amendment) : change));
    return process_command_line(arena, command);
}
