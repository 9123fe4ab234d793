#include "core/timing/hash_split.h"

#include <nettle/sha2.h>

#include "core/base/parallel.h"
#include "core/ids/id.h"
#include "core/ids/sort.h"

enum {
    HASH_BATCH = 16384
};

bool split_by_parse(const char *text, SplitBy *by, Error *error) {
    static const char *const names[] = {
        [BY_TEST] = "test", [BY_CLASS] = "class", [BY_MODULE] = "module"};
    for (*by = BY_TEST; *by <= BY_MODULE; ++*by)
        if (!text || strcmp(text, names[*by]) == 0)
            return true;
    return error_set(error, "--by must be test, class or module, not '%s'", text);
}

Str split_key(Str id, SplitBy by) {
    return by == BY_TEST ? id : by == BY_CLASS ? id_parent(id) : id_parent(id_parent(id));
}

static uint32_t hash_of(Str key) {
    struct sha256_ctx hash;
    uint8_t bytes[4];
    sha256_init(&hash);
    sha256_update(&hash, key.length, (const uint8_t *)key.at);
    sha256_digest(&hash, sizeof bytes, bytes);
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

typedef struct {
    const Strings *ids;
    uint32_t count;
    SplitBy by;
    uint32_t *shard_of;
} Hashing;

static void hash_ids(void *context, size_t first, size_t end) {
    const Hashing *job = context;
    Str previous = {0};
    for (size_t i = first; i < end; i++) {
        ids_prefetch(job->ids, i);
        Str key = split_key(str(job->ids->at[i]), job->by);
        bool repeated = i > first && job->by != BY_TEST && str_equal(key, previous);
        job->shard_of[i] = repeated ? job->shard_of[i - 1] : hash_of(key) % job->count;
        previous = key;
    }
}

uint32_t *hash_split(const Strings *ids, uint32_t count, SplitBy by) {
    Hashing job = {ids, count, by, xcalloc(ids->count, sizeof(uint32_t))};
    parallel_for(ids->count, HASH_BATCH, hash_ids, &job);
    return job.shard_of;
}
