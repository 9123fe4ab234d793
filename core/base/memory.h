/* Allocation that cannot fail, and freeing at the end of a scope.
 * Running out of memory ends the process with a message and status 2. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, for comparison functions. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define PRINTF(format_at, args_at) __attribute__((format(printf, format_at, args_at)))
#define UNUSED __attribute__((unused))
/* Calls `release(&variable)` when the variable leaves scope. Always initialise such a variable. */
#define AUTO(release) __attribute__((cleanup(release)))
#define AUTO_FREE AUTO(free_pointer_at)

/* Zeroed memory for `count` items; never NULL. */
__attribute__((returns_nonnull)) void *xcalloc(size_t count, size_t size);
__attribute__((returns_nonnull)) void *xreallocarray(void *old, size_t count, size_t size);
/* NULL stays NULL. */
char *xstrdup(const char *text);
/* A new string, which the caller frees. */
PRINTF(1, 2) __attribute__((returns_nonnull)) char *xformat(const char *format, ...);

void free_pointer_at(void *address);
