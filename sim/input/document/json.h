/* Mending the few places where JSON is not YAML, so that one parser reads both; serves read.c. */
#pragma once

/* Null unless `text` looks like JSON objects. Otherwise the same data as YAML, with every line
 * where it was, for the caller to free. Objects may follow one another, as jq prints them. */
char *document_json_as_yaml(const char *text);
