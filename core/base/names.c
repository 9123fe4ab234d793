#include "core/base/names.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    FIRST_BLOCK_SIZE = 1024,
    BLOCK_DOUBLINGS = 10,
    FIRST_SLOT_COUNT = 64,
};

static uint32_t hash_of(Str name) {
    return name.length ? (uint32_t)XXH3_64bits(name.at, name.length) : 0;
}

/* The slot that holds `name`, or the free one where it belongs. */
static NameSlot *slot_for(const Names *names, Str name, uint32_t hash) {
    size_t mask = names->slot_count - 1;
    for (size_t i = hash & mask;; i = (i + 1) & mask) {
        NameSlot *slot = &names->slots[i];
        if (!slot->number || (slot->hash == hash && str_equal(names->at[slot->number - 1], name)))
            return slot;
    }
}

static void grow_slots(Names *names) {
    size_t count = names->slot_count ? names->slot_count * 4 : FIRST_SLOT_COUNT;
    NameSlot *slots = xcalloc(count, sizeof *slots);
    for (size_t old = 0; old < names->slot_count; old++) {
        if (!names->slots[old].number)
            continue;
        size_t i = names->slots[old].hash & (count - 1);
        while (slots[i].number)
            i = (i + 1) & (count - 1);
        slots[i] = names->slots[old];
    }
    free(names->slots);
    names->slots = slots;
    names->slot_count = count;
}

static Str store(Names *names, Str name) {
    if (name.length >= names->spare_length) {
        size_t block = (size_t)FIRST_BLOCK_SIZE << MIN(names->blocks.count, BLOCK_DOUBLINGS);
        names->spare_length = MAX(name.length + 1, block);
        names->spare = xcalloc(names->spare_length, 1);
        vec_push(&names->blocks, names->spare);
    }
    char *copy = names->spare;
    if (name.length)
        memcpy(copy, name.at, name.length);
    names->spare += name.length + 1;
    names->spare_length -= name.length + 1;
    return (Str){copy, name.length};
}

uint32_t names_add(Names *names, Str name) {
    if (names->count * 3 >= names->slot_count * 2)
        grow_slots(names);
    uint32_t hash = hash_of(name);
    NameSlot *slot = slot_for(names, name, hash);
    if (!slot->number) {
        vec_push(names, store(names, name));
        *slot = (NameSlot){hash, (uint32_t)names->count};
    }
    return slot->number - 1;
}

uint32_t names_find(const Names *names, Str name) {
    return names->count ? slot_for(names, name, hash_of(name))->number - 1 : NO_INDEX;
}

const char *names_keep(Names *names, Str name) {
    uint32_t index = names_add(names, name);
    return names->at[index].at;
}

void names_release(Names *names) {
    vec_each (block, &names->blocks)
        free(*block);
    free(names->blocks.at);
    free(names->slots);
    free(names->at);
    *names = (Names){0};
}
