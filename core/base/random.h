/* Seeded random numbers that are the same on every machine (SplitMix64). */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state; /* the seed, at first */
} Random;

static inline uint64_t random_next(Random *random) {
    uint64_t mixed = random->state += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
    return mixed ^ mixed >> 31;
}

/* From 0 to `bound` - 1. */
static inline size_t random_below(Random *random, size_t bound) {
    return (size_t)(random_next(random) % bound);
}
