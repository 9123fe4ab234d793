#include "core/ids/sort.h"

#include <endian.h>
#include <stdbool.h>
#include <string.h>

enum {
    DIGIT_BITS = 8,
    DIGIT_COUNT = 1 << DIGIT_BITS,
    FEW = 40, /* below this, insertion beats a radix pass */
    KEY_BYTES = sizeof(uint64_t),
};

static void insertion_sort(Keyed *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        Keyed item = items[i];
        size_t place = i;
        for (; place && items[place - 1].key > item.key; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

/* Distributes by the highest bits in which keys differ, then sorts each bucket. */
static void radix_sort(Keyed *items, Keyed *scratch, size_t count) {
    if (count < FEW) {
        insertion_sort(items, count);
        return;
    }
    uint64_t differing = 0;
    bool sorted = true;
    for (size_t i = 1; i < count; i++) {
        differing |= items[i].key ^ items[0].key;
        sorted &= items[i - 1].key <= items[i].key;
    }
    if (sorted)
        return;
    int shift = MAX(64 - DIGIT_BITS - __builtin_clzll(differing), 0);
    uint32_t ends[DIGIT_COUNT] = {0};
    for (size_t i = 0; i < count; i++)
        ends[(items[i].key >> shift) % DIGIT_COUNT]++;
    for (uint32_t digit = 0, start = 0; digit < DIGIT_COUNT; digit++) {
        uint32_t size = ends[digit];
        ends[digit] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++)
        scratch[ends[(items[i].key >> shift) % DIGIT_COUNT]++] = items[i];
    memcpy(items, scratch, count * sizeof *items);
    for (uint32_t digit = 0, start = 0; digit < DIGIT_COUNT; start = ends[digit++])
        if (ends[digit] - start > 1)
            radix_sort(items + start, scratch, ends[digit] - start);
}

void keyed_sort(Keyed *items, size_t count) {
    AUTO_FREE Keyed *scratch = xreallocarray(NULL, count, sizeof *scratch);
    radix_sort(items, scratch, count);
}

/* The first bytes of `text` as a number that sorts as they do. */
static uint64_t prefix_of(const char *text) {
    uint64_t key = 0;
    size_t length = strnlen(text, KEY_BYTES);
    if (length == KEY_BYTES)
        memcpy(&key, text, KEY_BYTES); /* one instruction, which the general case is not */
    else
        memcpy(&key, text, length);
    return be64toh(key);
}

/* Items whose ids agree in their first `depth` bytes. */
typedef struct {
    size_t first, count, depth;
} Tie;

static void sort_by_id(Keyed *items, const Strings *ids) {
    AUTO_FREE Keyed *scratch = xreallocarray(NULL, ids->count, sizeof *scratch);
    AUTO_VEC VEC(Tie) ties = {0};
    vec_push(&ties, (Tie){0, ids->count, 0});
    while (ties.count) {
        Tie tie = ties.at[--ties.count];
        Keyed *part = items + tie.first;
        for (size_t i = 0; i < tie.count; i++)
            part[i].key = (uintptr_t)(ids->at[part[i].index] + tie.depth);
        for (size_t i = 0; i < tie.count; i++) {
            if (i + PREFETCH_DISTANCE < tie.count)
                __builtin_prefetch((const char *)(uintptr_t)part[i + PREFETCH_DISTANCE].key);
            part[i].key = prefix_of((const char *)(uintptr_t)part[i].key);
        }
        radix_sort(part, scratch, tie.count);
        for (size_t start = 0, end = 0; start < tie.count; start = end) {
            while (end < tie.count && part[end].key == part[start].key)
                end++;
            bool ids_go_on = part[start].key & 0xff;
            if (end - start > 1 && ids_go_on)
                vec_push(&ties, (Tie){tie.first + start, end - start, tie.depth + KEY_BYTES});
        }
    }
}

static bool is_sorted(const Strings *ids) {
    for (size_t i = 1; i < ids->count; i++) {
        ids_prefetch(ids, i);
        if (strcmp(ids->at[i - 1], ids->at[i]) > 0)
            return false;
    }
    return true;
}

uint32_t *ids_sort_tracked(Strings *ids) {
    if (is_sorted(ids))
        return NULL;
    AUTO_FREE Keyed *items = xcalloc(ids->count, sizeof *items);
    for (uint32_t i = 0; i < ids->count; i++)
        items[i].index = i;
    sort_by_id(items, ids);
    uint32_t *origins = xcalloc(ids->count, sizeof *origins);
    for (size_t i = 0; i < ids->count; i++)
        origins[i] = items[i].index;
    ids_rearrange(ids, origins);
    return origins;
}

void ids_sort(Strings *ids) {
    free(ids_sort_tracked(ids));
}

void ids_rearrange(Strings *ids, const uint32_t *origins) {
    AUTO_FREE const char **arranged = xcalloc(ids->count, sizeof *arranged);
    for (size_t i = 0; i < ids->count; i++)
        arranged[i] = ids->at[origins[i]];
    for (size_t i = 0; i < ids->count; i++)
        ids->at[i] = arranged[i];
}

void ids_drop_repeats(Strings *ids) {
    size_t kept = 0;
    vec_each (id, ids)
        if (!kept || strcmp(ids->at[kept - 1], *id) != 0)
            ids->at[kept++] = *id;
    ids->count = kept;
}
