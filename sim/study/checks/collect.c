#include "sim/study/checks/collect.h"

#include "sim/base/text.h"
#include "sim/input/kubernetes/hpa.h"
#include "sim/input/unchecked.h"

#include <stdlib.h>
#include <string.h>

/* The annotation holds check names, separated by commas. */
#define SILENCE_ANNOTATION "hpasim/ignore"

/* Whether `list` ("a, b") holds `check`. */
static bool silence_lists(const char *list, const char *check)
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

static const char *place_of(Arena *arena, Origin origin)
{
    return arena_printf(arena, "%s:%d", origin.file ? origin.file : "", origin.line);
}

static void index_comments(Arena *arena, Index *comments, const Node *node)
{
    const char *list = node->comment ? strstr(node->comment, SILENCE_ANNOTATION ":") : NULL;
    if (list)
        index_put(arena, comments, place_of(arena, node->origin), (void *)list);
    for (size_t i = 0; i < node->count; i++)
        index_comments(arena, comments, node_item(node, i));
}

/* Whether `document` silences the warning: by its annotation, or by "# hpasim/ignore: NAME" after
 * the value on the warning's line, which serves files that have no annotations. */
static bool silence_covers(Validation *validation, const Node *document, const Diagnostic *warning)
{
    if (!document)
        return false;
    Arena *arena = &validation->ctx->arena;
    const char *address = arena_printf(arena, "%p", (const void *)document);
    Index *comments = index_find(&validation->comments, address);
    if (!comments) {
        index_put(arena, &validation->comments, address, comments = ARENA_NEW(arena, Index));
        index_comments(arena, comments, document);
    }
    const Node *annotations = node_at(document, "metadata.annotations");
    return silence_lists(node_text(node_get(annotations, SILENCE_ANNOTATION)), warning->check) ||
           silence_lists(index_find(comments, place_of(arena, warning->origin)), warning->check);
}

static bool is_silenced(Validation *validation, const Diagnostic *warning, const Node *document,
                        const Node *another)
{
    for (size_t i = 0; i < validation->ignored.count; i++)
        if (silence_lists(validation->ignored.items[i], warning->check))
            return true;
    return silence_covers(validation, document, warning) ||
           silence_covers(validation, another, warning);
}

void findings_collect(Validation *validation, const Node *document, const Node *another)
{
    Context *ctx = validation->ctx;
    unchecked_blame_placeholders(ctx, 0, document);
    unchecked_blame_placeholders(ctx, 0, another);
    for (size_t i = 0; i < ctx->diagnostics.count; i++) {
        Diagnostic found = ctx->diagnostics.items[i];
        if (text_equal(found.check, CHECK_NOT_CHECKED))
            found.severity = SEVERITY_WARNING;
        if (text_equal(found.check, CHECK_PLACEHOLDER) && found.severity == SEVERITY_ERROR) {
            found.check = CHECK_UNREADABLE;
            validation->is_unreadable = true;
        }
        if (text_equal(found.check, HPA_CHECK_REFUSED))
            found.severity = SEVERITY_ERROR;
        found.check = found.check ? found.check : CHECK_INVALID;

        if (found.severity == SEVERITY_ASSUMPTION)
            LIST_ADD(&ctx->arena, validation->assumptions, found);
        else if (found.severity == SEVERITY_WARNING &&
                 is_silenced(validation, &found, document, another))
            validation->silenced++;
        else
            LIST_ADD(&ctx->arena, validation->findings, found);
    }
    findings_discard(validation, 0);
}

void findings_collect_unreadable(Validation *validation)
{
    Context *ctx = validation->ctx;
    for (size_t i = 0; i < ctx->diagnostics.count; i++) {
        Diagnostic *found = &ctx->diagnostics.items[i];

        /* A key given twice is well-formed YAML, which the real systems read and then refuse. */
        if (found->severity == SEVERITY_ERROR && !text_equal(found->check, "duplicate-key")) {
            found->check = CHECK_UNREADABLE;
            validation->is_unreadable = true;
        }
    }
    findings_collect(validation, NULL, NULL);
}

void findings_discard(Validation *validation, size_t first)
{
    validation->ctx->diagnostics.count = first;
    validation->ctx->errors = 0;
}

static int by_place(const void *a, const void *b)
{
    const Diagnostic *left = a, *right = b;
    int files = strcmp(left->origin.file ? left->origin.file : "",
                       right->origin.file ? right->origin.file : "");
    if (files != 0)
        return files;
    if (left->origin.line != right->origin.line)
        return left->origin.line - right->origin.line;
    if (left->severity != right->severity)
        return (int)right->severity - (int)left->severity;
    return strcmp(left->message, right->message);
}

void findings_finish(Validation *validation)
{
    for (size_t i = 0; i < validation->assumptions.count; i++)
        report_again(validation->ctx, &validation->assumptions.items[i]);
    Findings *findings = &validation->findings;
    if (findings->count == 0)
        return;
    qsort(findings->items, findings->count, sizeof *findings->items, by_place);
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++) {
        if (kept > 0 && by_place(&findings->items[kept - 1], &findings->items[i]) == 0)
            continue;
        validation->errors += findings->items[i].severity == SEVERITY_ERROR;
        findings->items[kept++] = findings->items[i];
    }
    findings->count = kept;
    validation->warnings = kept - validation->errors;
}
