/* Reading YAML and JSON into trees, within the limits of sim/base/limits.h. */
#pragma once

#include "sim/input/document/node.h"

typedef LIST(const Node *) Documents;

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* The file in the origin of what came from standard input. */
#define STANDARD_INPUT_NAME "<stdin>"

/* Appends each document of the file that is not empty; "-" is standard input. `asked` is where the
 * file was named, for the message when it cannot be opened. */
bool document_read_file(Context *ctx, const char *path, Origin asked, Documents *documents);

/* The same from UTF-8 in memory. `name` stands in messages. */
bool document_read_bytes(Context *ctx, const char *name, const char *bytes, size_t length,
                         Documents *documents);

/* One value in flow YAML, as an option gives it; every node of it gets `origin`. The empty text
 * gives a NODE_NULL. Null on failure. */
const Node *document_read_value(Context *ctx, const char *text, Origin origin);
