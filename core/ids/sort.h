/* Sorting that stays quick for millions of ids. */
#pragma once

#include "core/base/vec.h"

/* An index into some array, and the number to sort it by. */
typedef struct __attribute__((packed, aligned(4))) {
    uint64_t key;
    uint32_t index;
} Keyed;

/* Ascending by key; equal keys keep their order. */
void keyed_sort(Keyed *items, size_t count);

/* Sorts bytewise. */
void ids_sort(Strings *ids);
/* Keeps one of each id in a sorted list. */
void ids_drop_repeats(Strings *ids);
