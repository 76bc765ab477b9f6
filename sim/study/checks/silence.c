#include "sim/study/checks/silence.h"

#include "sim/base/text.h"

#include <string.h>

bool silence_lists(const char *list, const char *check)
{
    static const char SEPARATORS[] = ", \t\n";
    while (list && *list) {
        size_t length = strcspn(list, SEPARATORS);
        if (length == strlen(check) && strncmp(list, check, length) == 0)
            return true;
        list += length + strspn(list + length, SEPARATORS);
    }
    return false;
}

static bool comment_covers(const Node *node, const Diagnostic *warning)
{
    if (node->comment && node->origin.line == warning->origin.line &&
        text_equal(node->origin.file, warning->origin.file) &&
        silence_lists(strstr(node->comment, SILENCE_ANNOTATION ":"), warning->check))
        return true;
    for (size_t i = 0; i < node_count(node); i++)
        if (comment_covers(node->entries[i].value, warning))
            return true;
    return false;
}

bool silence_covers(const Node *document, const Diagnostic *warning)
{
    const Node *annotations = node_at(document, "metadata.annotations");
    return document && warning->check &&
           (silence_lists(node_text(node_get(annotations, SILENCE_ANNOTATION)), warning->check) ||
            comment_covers(document, warning));
}
