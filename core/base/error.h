/* Why an operation failed, in words for the user. A function that takes an Error returns false
 * (or NULL) after setting it; `main` prints it and chooses the exit status. */
#pragma once

#include <stdbool.h>

#include "core/base/memory.h"

typedef struct {
    char *message; /* owned; NULL while nothing has failed */
} Error;

#define AUTO_ERROR AUTO(error_release)

/* Replaces the message, which the arguments may mention. */
#define error_set(error, ...) error_take(error, xformat(__VA_ARGS__))
/* As error_set, followed by ": " and the meaning of errno. */
PRINTF(2, 3) void error_describe_errno(Error *error, const char *format, ...);
#define error_set_errno(error, ...) (error_describe_errno(error, __VA_ARGS__), (bool)false)
void error_release(Error *error);

/* Always false, so that `return error_set(...)` reports a failure. */
static inline bool error_take(Error *error, char *message) {
    free(error->message);
    error->message = message;
    return false;
}
