/* Timings in any form are refused by name, or give each id one sound time and one shard. */
#include <assert.h>

#include "core/timing/split.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    AUTO_ERROR Error error = {0};
    AUTO_TIMINGS Timings *timings = timings_parse("timings", (Str){data, size}, &error);
    if (!timings) {
        assert(str_starts_with(str(error.message), "timings:"));
        return 0;
    }
    AUTO_VEC Strings ids = timings_ids(timings);
    AUTO_FREE Nanos *times = timings_find_all(timings, &ids);
    for (size_t i = 0; i < ids.count; i++) {
        assert(*ids.at[i] && !strpbrk(ids.at[i], "\r\n"));
        assert(i == 0 || strcmp(ids.at[i - 1], ids.at[i]) < 0);
        assert(times[i] >= NO_RECORD && times[i] <= NANOS_LIMIT);
        assert(times[i] == timings_find(timings, ids.at[i]));
    }
    SplitRule rule = {1 + size % 4, size % 3, true, timings};
    AUTO(split_release) Split split = split_make(&ids, &rule);
    size_t placed = 0;
    for (uint32_t shard = 0; shard < split.count; shard++)
        placed += split.shards[shard].count;
    assert(placed == ids.count);
    return 0;
}
