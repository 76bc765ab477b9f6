/* Trees from YAML written in a test, and comparisons with it. */
#pragma once

#include "sim/input/document/node.h"
#include "tests/support/testing.h"

/* The one document of `text`, read as the file "test.yaml". Fails the test when it cannot be. */
const Node *yaml_document(Context *ctx, const char *text);

/* Fails the test, showing both, unless `node` holds the same data as the YAML `expected`. */
#define assert_yaml(ctx, node, expected) check_yaml(ctx, node, expected, __FILE__, __LINE__)
void check_yaml(Context *ctx, const Node *node, const char *expected, const char *file, int line);
