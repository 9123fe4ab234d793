/* Sorting that stays quick for millions of ids. */
#pragma once

#include "core/base/vec.h"

enum {
    PREFETCH_DISTANCE = 16
};

/* An index into some array, and the number to sort it by. */
typedef struct __attribute__((packed, aligned(4))) {
    uint64_t key;
    uint32_t index;
} Keyed;

/* Ascending by key; equal keys keep their order. */
void keyed_sort(Keyed *items, size_t count);

/* Sorts bytewise. */
void ids_sort(Strings *ids);
/* As ids_sort. Returns where each id was before, in an array that the caller frees, or NULL if
 * none moved. */
uint32_t *ids_sort_tracked(Strings *ids);
/* Puts the id from the place `origins[i]` at each place `i`. */
void ids_rearrange(Strings *ids, const uint32_t *origins);
/* Keeps one of each id in a sorted list. */
void ids_drop_repeats(Strings *ids);

/* Call it at each step of a loop over ids that lie scattered in memory. */
static inline void ids_prefetch(const Strings *ids, size_t current) {
    if (current + PREFETCH_DISTANCE < ids->count)
        __builtin_prefetch(ids->at[current + PREFETCH_DISTANCE]);
}
