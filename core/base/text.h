/* Users' text, made fit to show. Whatever goes into XML, HTML or a terminal passes text_clean. */
#pragma once

#include "core/base/buf.h"

/* Appends `raw` as valid UTF-8 that holds no control character but tab and newline. Anything
 * else is written as Python would escape it (\x1b, \ufffe); CRLF becomes a newline.
 * Cleaning twice changes nothing more. */
void text_clean(Buf *out, Str raw);
/* As text_clean, and newlines are written \n too. */
void text_clean_line(Buf *out, Str raw);
bool text_is_utf8(Str raw);
/* At most the first `limit` bytes, ending at a whole character. */
Str text_head(Str text, size_t limit);

/* Appends `word` so that a POSIX shell reads it back as one word. */
void text_shell_quote(Buf *out, const char *word);

/* Finds what a mistyped word most likely meant: set `word`, offer candidates, read `best`. */
typedef struct {
    const char *word;
    const char *best; /* borrowed from the offers; NULL while none is close */
    size_t distance;
} Nearest;

void nearest_offer(Nearest *nearest, const char *candidate);
