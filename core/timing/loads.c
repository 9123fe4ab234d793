#include "core/timing/loads.h"

Loads loads_make(uint32_t count) {
    uint32_t width = 1;
    while (width < count)
        width *= 2;
    Loads loads = {xcalloc(width, sizeof(Nanos)), xcalloc(width, 2 * sizeof(uint32_t)), width};
    for (uint32_t shard = 0; shard < width; shard++) {
        loads.of[shard] = shard < count ? 0 : 2 * NANOS_LIMIT;
        loads.winner[width + shard] = shard;
    }
    for (uint32_t match = width; --match;)
        loads.winner[match] = loads.winner[2 * match];
    return loads;
}

void loads_add(Loads *loads, uint32_t shard, Nanos time) {
    Nanos load = loads->of[shard] = nanos_add(loads->of[shard], time);
    for (uint32_t at = loads->width + shard; at > 1; at /= 2) {
        uint32_t rival = loads->winner[at ^ 1];
        Nanos rival_load = loads->of[rival];
        /* An odd place is on the right, where a tie is lost. */
        bool loses = rival_load < load + (at & 1);
        shard = loses ? rival : shard;
        load = loses ? rival_load : load;
        loads->winner[at / 2] = shard;
    }
}

void loads_release(Loads *loads) {
    free(loads->of);
    free(loads->winner);
}
