/* A map from addresses to indexes. A zeroed one is empty. */
#pragma once

#include "core/base/names.h"

typedef struct {
    const void *key;
    uint32_t index;
} PointerSlot;

typedef struct {
    PointerSlot *slots;
    size_t count;
    size_t capacity; /* a power of two */
} Pointers;

#define AUTO_POINTERS AUTO(pointers_release)

/* Folds one more word into a hash. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

/* NO_INDEX if `key` is absent. */
uint32_t pointers_find(const Pointers *pointers, const void *key);
/* False, and nothing changes, if `key` is there already. */
bool pointers_add(Pointers *pointers, const void *key, uint32_t index);
void pointers_release(Pointers *pointers);
