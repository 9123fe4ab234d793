#include "core/base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_describe_errno(Error *error, const char *format, ...) {
    const char *cause = strerror(errno);
    char what[4096];
    va_list args;
    va_start(args, format);
    vsnprintf(what, sizeof what, format, args);
    va_end(args);
    error_set(error, "%s: %s", what, cause);
}

void error_release(Error *error) {
    error_take(error, NULL);
}
