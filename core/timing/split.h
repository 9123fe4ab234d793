/* Dividing ids among shards, and ordering them by time. The same inputs give the same result on
 * every machine. */
#pragma once

#include "core/timing/timings.h"

enum {
    SHARD_COUNT_LIMIT = 100000
};

typedef enum {
    BY_TEST,
    BY_CLASS,
    BY_MODULE,
} SplitBy;

typedef struct {
    uint32_t count;
    SplitBy by;
    bool balance;           /* by time rather than by hash */
    const Timings *timings; /* or NULL */
} SplitRule;

typedef struct {
    uint32_t count;
    Strings *shards; /* each shard's ids in the order to run them, borrowed from the input */
} Split;

/* Reads the value of --by; NULL means BY_TEST. */
bool split_by_parse(const char *text, SplitBy *by, Error *error);
/* Splits `ids`, which are sorted and unique, as `gate` does. */
Split split_make(const Strings *ids, const SplitRule *rule);
void split_release(Split *split);

/* Sorts by recorded time, ascending, ties by id; a test with no record counts as 0 seconds. */
void order_by_time(Strings *ids, const Timings *timings);
