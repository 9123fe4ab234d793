/* Counted strings. A Str borrows its bytes; a Buf owns them, and is NUL-terminated once it holds
 * any. Both may contain NULs. A zeroed one of either is empty. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "core/base/memory.h"

typedef struct {
    const char *at;
    size_t length;
} Str;

typedef struct {
    char *at;
    size_t length;
    size_t capacity;
} Buf;

#define AUTO_BUF AUTO(buf_release)
/* The arguments for a "%.*s" conversion. */
#define STR_ARGS(text) (int)(text).length, (text).length ? (text).at : ""

/* NULL gives the empty string. */
static inline Str str(const char *text) {
    return text ? (Str){text, strlen(text)} : (Str){"", 0};
}

static inline bool str_equal(Str a, Str b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.at, b.at, a.length) == 0);
}

bool str_starts_with(Str text, const char *prefix);
bool str_ends_with(Str text, const char *suffix);
/* Without spaces, tabs and line endings at either end. */
Str str_trim(Str text);
/* Moves what precedes the next `separator` from `rest` to `field`; false once `rest` is empty. */
bool str_next(Str *rest, char separator, Str *field);
/* A NUL-terminated copy, which the caller frees. */
char *str_copy(Str text);
/* Frees `*owned`, and puts a copy of `text` there. */
void str_replace(char **owned, Str text);

void buf_reserve(Buf *buf, size_t extra);
void buf_add(Buf *buf, const void *bytes, size_t length);
void buf_add_str(Buf *buf, Str text);
void buf_add_text(Buf *buf, const char *text);
void buf_add_char(Buf *buf, char byte);
PRINTF(2, 3) void buf_format(Buf *buf, const char *format, ...);
/* Removes the first `length` bytes. */
void buf_consume(Buf *buf, size_t length);
/* Empties the buffer and keeps its memory. */
void buf_clear(Buf *buf);
void buf_release(Buf *buf);
/* Hands the contents, never NULL, to the caller, and leaves the buffer empty. */
char *buf_take(Buf *buf);

static inline const char *buf_text(const Buf *buf) {
    return buf->at ? buf->at : "";
}

static inline Str buf_str(const Buf *buf) {
    return (Str){buf_text(buf), buf->length};
}
