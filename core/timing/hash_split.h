/* The split by hash, in which an id's shard depends on nothing but the id. */
#pragma once

#include "core/base/buf.h"
#include "core/base/error.h"
#include "core/base/vec.h"

enum {
    SHARD_COUNT_LIMIT = 100000
};

typedef enum {
    BY_TEST,
    BY_CLASS,
    BY_MODULE,
} SplitBy;

/* Reads the value of --by; NULL means BY_TEST. */
bool split_by_parse(const char *text, SplitBy *by, Error *error);
/* The part of `id` that decides its shard. */
Str split_key(Str id, SplitBy by);
/* Each id's shard, in an array that the caller frees. */
uint32_t *hash_split(const Strings *ids, uint32_t count, SplitBy by);
