#include "python/state/pointers.h"

static PointerSlot *slot_for(const Pointers *pointers, const void *key) {
    size_t mask = pointers->capacity - 1, at = hash_mix(0, (uintptr_t)key) & mask;
    while (pointers->slots[at].key && pointers->slots[at].key != key)
        at = (at + 1) & mask;
    return &pointers->slots[at];
}

uint32_t pointers_find(const Pointers *pointers, const void *key) {
    const PointerSlot *slot = pointers->count ? slot_for(pointers, key) : NULL;
    return slot && slot->key ? slot->index : NO_INDEX;
}

static void grow(Pointers *pointers) {
    Pointers old = *pointers;
    pointers->capacity = MAX(old.capacity * 2, 16);
    pointers->slots = xcalloc(pointers->capacity, sizeof *pointers->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *slot_for(pointers, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

bool pointers_add(Pointers *pointers, const void *key, uint32_t index) {
    if (pointers->count * 3 >= pointers->capacity * 2)
        grow(pointers);
    PointerSlot *slot = slot_for(pointers, key);
    if (slot->key)
        return false;
    *slot = (PointerSlot){key, index};
    pointers->count++;
    return true;
}

void pointers_release(Pointers *pointers) {
    free(pointers->slots);
    *pointers = (Pointers){0};
}
