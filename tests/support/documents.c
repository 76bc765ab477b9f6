#include "tests/support/documents.h"

#include "sim/input/document/read.h"
#include "sim/input/document/write.h"

#include <stdio.h>
#include <string.h>

const Node *yaml_document(Context *ctx, const char *text)
{
    Documents documents = {0};
    if (document_read_bytes(ctx, "test.yaml", text, strlen(text), &documents) &&
        documents.count == 1)
        return documents.items[0];
    fail_msg("not one document:\n%s\n%s", text, diagnostics_text(ctx));
    return NULL;
}

void check_yaml(Context *ctx, const Node *node, const char *expected, const char *file, int line)
{
    if (node_equal(node, yaml_document(ctx, expected)))
        return;
    fprintf(stderr, "found    %s\nexpected %s\n%s", node_to_flow(&ctx->arena, node), expected,
            diagnostics_text(ctx));
    _fail(file, line);
}
