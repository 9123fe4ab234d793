/* Dividing ids among shards, and ordering them by time. The same inputs give the same result on
 * every machine. */
#pragma once

#include "core/timing/hash_split.h"
#include "core/timing/timings.h"

typedef struct {
    uint32_t count;
    SplitBy by;
    bool balance;           /* by time rather than by hash */
    const Timings *timings; /* or NULL */
} SplitRule;

typedef struct {
    uint32_t count;
    Strings *shards;    /* each shard's ids in the order to run them, borrowed from the input */
    uint32_t *shard_of; /* parallel to the input */
} Split;

/* Splits `ids`, which are sorted and unique, as `gate` does. */
Split split_make(const Strings *ids, const SplitRule *rule);
void split_release(Split *split);
/* Appends lines that give each shard's predicted load beside the hash split's, and the share of
 * tests that have a record. The rule must have timings. */
void split_describe(Buf *out, const Strings *ids, const SplitRule *rule, const Split *split);

/* Sorts by recorded time, ascending, ties by id; a test with no record counts as 0 seconds. */
void order_by_time(Strings *ids, const Timings *timings);
/* As order_by_time, but tests that share a recorded fixture stay together. */
void order_by_time_and_fixture(Strings *ids, const Timings *timings);
