#include "sim/input/document/outline.h"

#include "models/common/alloc.h"
#include "sim/base/text.h"
#include "sim/input/document/scalar.h"

#include <string.h>
#include <yaml.h>

typedef struct {
    Arena *arena;
    const char *text;
    yaml_parser_t parser;
    yaml_event_t event;

    /* libyaml counts characters. This pair follows it through the bytes. */
    const char *cursor;
    size_t cursor_index;
} Outliner;

static bool advance(Outliner *o)
{
    yaml_event_delete(&o->event);
    return yaml_parser_parse(&o->parser, &o->event);
}

static size_t offset_of(Outliner *o, yaml_mark_t mark)
{
    for (; o->cursor_index < mark.index && *o->cursor; o->cursor_index++)
        text_next_character(&o->cursor);
    for (; o->cursor_index > mark.index; o->cursor_index--)
        while ((*--o->cursor & 0xC0) == 0x80)
            continue;
    return (size_t)(o->cursor - o->text);
}

static const char *copy_of(Arena *arena, const yaml_char_t *text)
{
    return text ? arena_printf(arena, "%s", (const char *)text) : NULL;
}

static void read_scalar(Outliner *o, Extent *extent)
{
    static const char STYLES[] = {
        [YAML_SINGLE_QUOTED_SCALAR_STYLE] = '\'',
        [YAML_DOUBLE_QUOTED_SCALAR_STYLE] = '"',
        [YAML_LITERAL_SCALAR_STYLE] = '|',
        [YAML_FOLDED_SCALAR_STYLE] = '|',
    };
    extent->text = copy_of(o->arena, o->event.data.scalar.value);
    extent->anchor = copy_of(o->arena, o->event.data.scalar.anchor);
    extent->style = STYLES[o->event.data.scalar.style];
    while (extent->style == '|' && strchr(" \t\r\n", o->text[extent->end - 1]))
        extent->end--;
}

static bool read_extent(Outliner *o, Extent *extent)
{
    const yaml_event_t *event = &o->event;
    *extent = (Extent){.start = offset_of(o, event->start_mark)};
    extent->end = offset_of(o, event->end_mark);
    if (event->type == YAML_ALIAS_EVENT || event->type == YAML_SCALAR_EVENT) {
        extent->kind = event->type == YAML_ALIAS_EVENT ? EXTENT_ALIAS : EXTENT_SCALAR;
        if (extent->kind == EXTENT_SCALAR)
            read_scalar(o, extent);
        return true;
    }
    bool is_map = event->type == YAML_MAPPING_START_EVENT;
    bool is_flow = is_map ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                          : event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    extent->kind = is_map ? EXTENT_MAP : EXTENT_LIST;
    extent->style = is_flow ? '[' : '\0';
    extent->anchor = copy_of(o->arena, is_map ? event->data.mapping_start.anchor
                                              : event->data.sequence_start.anchor);
    while (advance(o)) {
        if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT) {
            /* A block ends, for libyaml, where whatever follows it begins. */
            if (is_flow)
                extent->end = offset_of(o, event->end_mark);
            return true;
        }
        Extent child;
        if (!read_extent(o, &child))
            return false;
        LIST_ADD(o->arena, extent->children, child);
        extent->end = child.end;
    }
    return false;
}

static bool is_empty(const Extent *root)
{
    return root->kind == EXTENT_SCALAR && !root->style &&
           scalar_kind(root->text, &(double){0}) == NODE_NULL;
}

bool outline_read(Arena *arena, const char *text, Extents *documents)
{
    Outliner o = {arena, text, .cursor = text};
    if (!yaml_parser_initialize(&o.parser))
        alloc_failed();
    yaml_parser_set_encoding(&o.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&o.parser, (const unsigned char *)text, strlen(text));
    bool is_sound = true;
    while (is_sound && o.event.type != YAML_STREAM_END_EVENT) {
        Extent root;
        bool begins = o.event.type == YAML_DOCUMENT_START_EVENT;
        is_sound = advance(&o) && (!begins || read_extent(&o, &root));
        if (is_sound && begins && !is_empty(&root))
            LIST_ADD(arena, *documents, root);
    }
    yaml_event_delete(&o.event);
    yaml_parser_delete(&o.parser);
    return is_sound;
}
