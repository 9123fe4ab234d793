/* Stamps: suite properties by which `merge` tells that reports are the shards of one run. */
#pragma once

#include "core/timing/split.h"

typedef enum {
    STAMP_INDEX,
    STAMP_COUNT,
    STAMP_LIST,
    STAMP_SPLIT,
    STAMP_RUN,
    STAMP_FIELD_COUNT,
} StampField;

/* The name of each field's property. */
extern const char *const stamp_properties[STAMP_FIELD_COUNT];

typedef struct {
    uint32_t count;
    char list_digest[65], split_digest[65];
    const char *run_id; /* borrowed, or NULL */
} Stamp;

/* `ids` is the whole sorted list that `split` divides. */
Stamp stamp_make(const Strings *ids, const Split *split, const char *run_id);
/* Marks `results` as those of shard `index`. */
void stamp_apply(const Stamp *stamp, uint32_t index, Results *results);
