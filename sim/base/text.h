/* Comparing, splitting and cleaning UTF-8 text. Results live in the arena. */
#pragma once

#include "sim/base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* Null equals only null. */
bool text_equal(const char *a, const char *b);

/* What follows `prefix` in `text`, or null when `text` does not begin with it. */
const char *text_after(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

char *text_trimmed(Arena *arena, const char *text, size_t length);

/* With its ASCII letters in lower case, and `joiner` in place of each space, "-" and "_". */
char *text_as_name(Arena *arena, const char *text, char joiner);

/* The trimmed pieces between each `separator`; at least one. */
Words text_split(Arena *arena, const char *text, char separator);

/* "a, b or c", with `last` (" or ", " and ", ", ") before the last word. */
char *text_join(Arena *arena, const char *const *words, size_t count, const char *last);

/* The words with `separator` between each two. */
char *text_join_by(Arena *arena, Words words, const char *separator);

/* FNV-1a, for tables and to notice accidents. It is no guard against forgery. */
uint64_t text_hash(const char *bytes, size_t length);

/* The position of `word` among `words`, or -1. */
int text_index(const char *word, const char *const *words, size_t count);

/* The known word that `word` is most likely a slip for, or null when none is close. */
const char *text_nearest(const char *word, const char *const *known, size_t count);

/* The remedy for an unknown word: `did you mean "behavior"?`, or else `use a, b or c`. */
const char *text_suggest(Arena *arena, const char *word, const char *const *known, size_t count);

/* The word as a POSIX shell must be given it. */
const char *text_quoted_for_shell(Arena *arena, const char *word);

/* Decodes one character and steps past it. A byte that is not UTF-8 gives U+FFFD. */
uint32_t text_next_character(const char **cursor);

/* False for a control character, a mark that reorders text, one that XML forbids, and U+FFFD. */
bool text_is_printable(uint32_t character);

/* Valid UTF-8 with no control characters: each becomes U+FFFD. For any text shown to a person. */
char *text_printable(Arena *arena, const char *text);

/* The columns that printable text takes on a terminal. */
size_t text_width(const char *text);
