/* A set of strings, numbered from 0 in the order first added, so that facts about them can live
 * in plain arrays. It owns NUL-terminated copies, which never move. A zeroed set is empty. */
#pragma once

#include "core/base/buf.h"
#include "core/base/vec.h"

#define NO_INDEX UINT32_MAX

typedef struct {
    uint32_t hash;
    uint32_t number; /* index + 1; 0 marks a free slot */
} NameSlot;

typedef struct {
    Str *at; /* at[index] is the string, for index < count */
    size_t count;
    size_t capacity;
    NameSlot *slots;
    size_t slot_count;
    VEC(char *) blocks;
    char *spare;
    size_t spare_length;
} Names;

#define AUTO_NAMES AUTO(names_release)

/* The index of `name`, which is added if new: then the index equals the count before the call. */
uint32_t names_add(Names *names, Str name);
/* The index of `name`, or NO_INDEX. */
uint32_t names_find(const Names *names, Str name);
/* The set's own copy of `name`, added if new. */
const char *names_keep(Names *names, Str name);
void names_release(Names *names);
