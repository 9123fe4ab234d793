#include "core/junit/stamp.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>

const char *const stamp_properties[STAMP_FIELD_COUNT] = {
    [STAMP_INDEX] = "ostraka.shard.index", [STAMP_COUNT] = "ostraka.shard.count",
    [STAMP_LIST] = "ostraka.list.sha256",  [STAMP_SPLIT] = "ostraka.split.sha256",
    [STAMP_RUN] = "ostraka.run.id",
};

static void finish_digest(struct sha256_ctx *hash, char *hex) {
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(hash, sizeof digest, digest);
    base16_encode_update(hex, sizeof digest, digest);
}

/* The split's digest covers membership alone, since shards may order their tests as they like. */
Stamp stamp_make(const Strings *ids, const Split *split, const char *run_id) {
    Stamp stamp = {.count = split->count, .run_id = run_id};
    struct sha256_ctx list, membership;
    sha256_init(&list);
    sha256_init(&membership);
    for (size_t i = 0; i < ids->count; i++) {
        sha256_update(&list, strlen(ids->at[i]), (const uint8_t *)ids->at[i]);
        sha256_update(&list, 1, (const uint8_t *)"\n");
        uint32_t shard = split->shard_of[i];
        uint8_t bytes[] = {shard >> 24, shard >> 16, shard >> 8, shard};
        sha256_update(&membership, sizeof bytes, bytes);
    }
    finish_digest(&list, stamp.list_digest);
    finish_digest(&membership, stamp.split_digest);
    return stamp;
}

void stamp_apply(const Stamp *stamp, uint32_t index, Results *results) {
    AUTO_FREE char *index_text = xformat("%u", index), *count_text = xformat("%u", stamp->count);
    const char *values[STAMP_FIELD_COUNT] = {
        [STAMP_INDEX] = index_text,        [STAMP_COUNT] = count_text,
        [STAMP_LIST] = stamp->list_digest, [STAMP_SPLIT] = stamp->split_digest,
        [STAMP_RUN] = stamp->run_id,
    };
    for (StampField field = 0; field < STAMP_FIELD_COUNT; field++)
        if (values[field])
            results_add_property(results, stamp_properties[field], values[field]);
}
