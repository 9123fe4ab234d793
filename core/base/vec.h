/* Growable arrays. A zeroed one is empty; growing invalidates pointers to its items.
 * The macros evaluate `vec` more than once. */
#pragma once

#include <stdint.h>

#include "core/base/memory.h"

#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Frees the array, but not what its items own, at the end of the scope. */
#define AUTO_VEC AUTO_FREE

#define vec_reserve(vec, extra)                                                                    \
    ((vec)->count + (extra) > (vec)->capacity                                                      \
         ? (void)((vec)->at = vec_grown((vec)->at, &(vec)->capacity, (vec)->count + (extra),       \
                                        sizeof(__typeof__(*(vec)->at))))                           \
         : (void)0)
#define vec_push(vec, ...)                                                                         \
    (vec_reserve(vec, 1), (vec)->at[(vec)->count] = (__VA_ARGS__), (void)(vec)->count++)
#define vec_last(vec) (&(vec)->at[(vec)->count - 1])
#define vec_release(vec)                                                                           \
    (free((vec)->at), (vec)->at = NULL, (void)((vec)->count = (vec)->capacity = 0))
#define vec_sort(vec, compare)                                                                     \
    ((vec)->count > 1 ? qsort((vec)->at, (vec)->count, sizeof(__typeof__(*(vec)->at)), compare)    \
                      : (void)0)
/* Loops with `item` pointing at each element. The loop must not grow the vector. */
#define vec_each(item, vec)                                                                        \
    for (__auto_type item = (vec)->at; item && item < (vec)->at + (vec)->count; item++)

typedef VEC(uint32_t) Indexes;
/* Strings owned elsewhere. */
typedef VEC(const char *) Strings;

static inline void *vec_grown(void *items, size_t *capacity, size_t needed, size_t size) {
    *capacity = MAX(needed, *capacity * 2 + 4);
    return xreallocarray(items, *capacity, size);
}
