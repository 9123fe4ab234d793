#include "core/base/buf.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/base/vec.h"

bool str_starts_with(Str text, const char *prefix) {
    Str start = str(prefix);
    return text.length >= start.length && str_equal((Str){text.at, start.length}, start);
}

bool str_ends_with(Str text, const char *suffix) {
    Str end = str(suffix);
    return text.length >= end.length &&
           str_equal((Str){text.at + text.length - end.length, end.length}, end);
}

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

Str str_trim(Str text) {
    while (text.length && is_blank(text.at[text.length - 1]))
        text.length--;
    while (text.length && is_blank(*text.at))
        text = (Str){text.at + 1, text.length - 1};
    return text;
}

bool str_next(Str *rest, char separator, Str *field) {
    if (!rest->length)
        return false;
    const char *end = memchr(rest->at, separator, rest->length);
    *field = (Str){rest->at, end ? (size_t)(end - rest->at) : rest->length};
    size_t taken = field->length + (end ? 1 : 0);
    *rest = (Str){rest->at + taken, rest->length - taken};
    return true;
}

char *str_copy(Str text) {
    Buf copy = {0};
    buf_add_str(&copy, text);
    return buf_take(&copy);
}

void str_replace(char **owned, Str text) {
    char *copy = str_copy(text);
    free(*owned);
    *owned = copy;
}

void buf_reserve(Buf *buf, size_t extra) {
    if (!buf->at || buf->length + extra >= buf->capacity)
        buf->at = vec_grown(buf->at, &buf->capacity, buf->length + extra + 1, 1);
}

void buf_add(Buf *buf, const void *bytes, size_t length) {
    buf_reserve(buf, length);
    if (length)
        memcpy(buf->at + buf->length, bytes, length);
    buf->length += length;
    buf->at[buf->length] = '\0';
}

void buf_add_str(Buf *buf, Str text) {
    buf_add(buf, text.at, text.length);
}

void buf_add_text(Buf *buf, const char *text) {
    buf_add_str(buf, str(text));
}

void buf_add_char(Buf *buf, char byte) {
    buf_add(buf, &byte, 1);
}

void buf_format(Buf *buf, const char *format, ...) {
    for (size_t needed = 64;;) {
        buf_reserve(buf, needed);
        size_t room = buf->capacity - buf->length;
        va_list args;
        va_start(args, format);
        int length = vsnprintf(buf->at + buf->length, room, format, args);
        va_end(args);
        needed = (size_t)MAX(length, 0);
        if (needed < room) {
            buf->length += needed;
            return;
        }
    }
}

void buf_consume(Buf *buf, size_t length) {
    if (!length)
        return;
    buf->length -= length;
    memmove(buf->at, buf->at + length, buf->length);
    buf->at[buf->length] = '\0';
}

void buf_clear(Buf *buf) {
    buf_consume(buf, buf->length);
}

void buf_release(Buf *buf) {
    free(buf->at);
    *buf = (Buf){0};
}

char *buf_take(Buf *buf) {
    char *text = buf->at ? buf->at : xstrdup("");
    *buf = (Buf){0};
    return text;
}
