#include "core/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void *checked(void *memory) {
    if (!memory) {
        fputs("ostraka: out of memory\n", stderr);
        _exit(2);
    }
    return memory;
}

void *xcalloc(size_t count, size_t size) {
    return checked(calloc(MAX(count, 1), size));
}

void *xreallocarray(void *old, size_t count, size_t size) {
    return checked(reallocarray(old, MAX(count, 1), size));
}

char *xstrdup(const char *text) {
    return text ? checked(strdup(text)) : NULL;
}

char *xformat(const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = NULL;
    int length = vasprintf(&text, format, args);
    va_end(args);
    return checked(length < 0 ? NULL : text);
}

void free_pointer_at(void *address) {
    void *pointer;
    memcpy(&pointer, address, sizeof pointer);
    free(pointer);
}
