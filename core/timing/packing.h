/* Splitting tests that share fixtures. The best split is NP-hard to find, so one step builds good
 * ones, and a second improves on the best of them. Both use whole numbers and a fixed amount of
 * work, never the clock, so that every machine arrives at the same split. */
#pragma once

#include "core/timing/tree.h"

/* The best split so far. Each step changes it only for a better one. */
typedef struct {
    uint32_t count;
    uint32_t *shard_of; /* borrowed */
    Nanos heaviest;
    Nanos good_enough; /* so near to what is possible that the search may end */
} Packing;

/* Fills shards up to a capacity, dividing a fixture's tests only where they do not fit together,
 * and looks for the least capacity that will do. */
void packing_fill(Packing *best, Tree *tree);
/* Moves and swaps tests, alone and by fixture. Call it after packing_fill. */
void packing_anneal(Packing *best, const Tree *tree);
