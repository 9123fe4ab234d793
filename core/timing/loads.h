/* The shards' loads, kept as a tournament so that the lightest is always at hand. */
#pragma once

#include "core/timing/seconds.h"

typedef struct {
    Nanos *of;        /* by shard; change it only through loads_add */
    uint32_t *winner; /* of each match, in heap order; the shards themselves from `width` on */
    uint32_t width;   /* a power of two */
} Loads;

#define AUTO_LOADS AUTO(loads_release)

/* All at 0. */
Loads loads_make(uint32_t count);
void loads_add(Loads *loads, uint32_t shard, Nanos time);
void loads_release(Loads *loads);

/* The lowest index among equals. */
static inline uint32_t loads_lightest(const Loads *loads) {
    return loads->winner[1];
}
