/* Finding one's way among the subjects and objects, at a cost that does not grow with the fleet. */
#include "sim/base/text.h"
#include "sim/study/checks/check.h"

Origin subject_origin(const Subject *subject, const char *path)
{
    const Node *field = node_at(node_get(subject->resolved.translation.hpa, "spec"), path);
    return (field && field->origin.file ? field : subject->input.source.document)->origin;
}

bool subject_has_own_manifest(const Subject *subject)
{
    return subject->resolved.manifest && !subject->resolved.translation.target;
}

const char *target_key(Arena *arena, const char *namespace, const char *kind, const char *name)
{
    return arena_printf(arena, "%s/%s/%s", namespace ? namespace : "", kind ? kind : "",
                        name ? name : "");
}

const Subject *subject_on(const Inspection *inspection, const char *namespace, const char *kind,
                          const char *name)
{
    const Survey *survey = inspection->survey;
    const Node *position = node_get(survey->first_on_target,
                                    target_key(&inspection->ctx->arena, namespace, kind, name));
    return position ? &survey->subjects.items[(size_t)position->number] : NULL;
}

const char *label_key(Arena *arena, const Entry *label)
{
    const char *value = label ? node_text(label->value) : NULL;
    return value && label->key ? arena_printf(arena, "%s=%s", label->key, value) : "";
}

static const Node *index_targets(Arena *arena, const Survey *survey)
{
    Node *first = node_new_map(arena, NOWHERE);
    for (size_t i = survey->subjects.count; i-- > 0;) {
        const Subject *subject = &survey->subjects.items[i];
        const Translation *own = &subject->resolved.translation;
        if (subject->hpa && !own->target)
            node_put(arena, first,
                     target_key(arena, own->target_namespace, own->target_kind, own->target_name),
                     node_integer(arena, NOWHERE, (int64_t)i));
    }
    return first;
}

static void add_position(Arena *arena, Node *index, const char *key, size_t position)
{
    Node *positions = (Node *)node_get(index, key);
    if (!positions) {
        positions = node_new_list(arena, NOWHERE);
        node_put(arena, index, key, positions);
    }
    node_append(arena, positions, node_integer(arena, NOWHERE, (int64_t)position));
}

static const Node *index_labels(Arena *arena, const Survey *survey)
{
    Node *index = node_new_map(arena, NOWHERE), *seen = node_new_map(arena, NOWHERE);
    for (size_t i = 0; i < survey->objects.count; i++) {
        const Object *object = survey->objects.items[i];
        const char *identity = target_key(arena, object->namespace, object->kind, object->name);
        if (!catalog_is_workload(object->kind) || node_get(seen, identity))
            continue;
        node_put(arena, seen, identity, object->root);
        add_position(arena, index, label_key(arena, NULL), i);
        const Node *labels = node_at(object->root, "spec.template.metadata.labels");
        for (size_t j = 0; j < node_count(labels); j++)
            if (*label_key(arena, &labels->entries[j]))
                add_position(arena, index, label_key(arena, &labels->entries[j]), i);
    }
    return index;
}

void survey_index(Arena *arena, Survey *survey)
{
    survey->first_on_target = index_targets(arena, survey);
    survey->by_label = index_labels(arena, survey);
    for (size_t i = 0; i < survey->objects.count; i++)
        survey->has_limit_range |= text_equal(survey->objects.items[i]->kind, "LimitRange");
}
