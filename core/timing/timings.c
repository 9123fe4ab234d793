#include "core/timing/timings.h"

#include "core/base/parallel.h"

enum {
    LOOKUP_BATCH = 16384
};

void timings_settle(Timings *timings) {
    samples_settle(&timings->tests);
    samples_settle(&timings->aliases);
    for (int kind = 0; kind < COST_KIND_COUNT; kind++)
        samples_settle(&timings->costs[kind]);
    vec_each (time, &timings->tests.times)
        timings->recorded += *time != NO_RECORD;
    timings->typical = xcalloc(1, sizeof *timings->typical);
}

void timings_free(Timings *timings) {
    if (!timings)
        return;
    samples_release(&timings->tests);
    samples_release(&timings->aliases);
    for (int kind = 0; kind < COST_KIND_COUNT; kind++)
        samples_release(&timings->costs[kind]);
    buf_release(&timings->text);
    free(timings->typical);
    free(timings);
}

void timings_free_at(Timings **timings) {
    timings_free(*timings);
}

size_t timings_count(const Timings *timings) {
    return timings->recorded;
}

Strings timings_ids(const Timings *timings) {
    Strings ids = {0};
    vec_reserve(&ids, timings->tests.names.count);
    vec_each (name, &timings->tests.names)
        vec_push(&ids, *name);
    return ids;
}

static Nanos find(const Timings *timings, const char *id, size_t *cursor) {
    Nanos time = samples_find_next(&timings->tests, id, cursor);
    return time == NO_RECORD ? samples_find(&timings->aliases, str(id)) : time;
}

Nanos timings_find(const Timings *timings, const char *id) {
    return find(timings, id, &(size_t){0});
}

typedef struct {
    const Timings *timings;
    const Strings *ids;
    Nanos *times;
} Lookup;

static void look_up(void *context, size_t first, size_t end) {
    const Lookup *lookup = context;
    for (size_t i = first, cursor = 0; i < end; i++) {
        ids_prefetch(lookup->ids, i);
        lookup->times[i] = find(lookup->timings, lookup->ids->at[i], &cursor);
    }
}

Nanos *timings_find_all(const Timings *timings, const Strings *ids) {
    Lookup lookup = {timings, ids, xcalloc(ids->count, sizeof(Nanos))};
    parallel_for(ids->count, LOOKUP_BATCH, look_up, &lookup);
    return lookup.times;
}

/* Worked out when first wanted, since most commands never ask. */
Nanos timings_typical(const Timings *timings) {
    if (*timings->typical)
        return *timings->typical;
    AUTO_VEC VEC(Keyed) times = {0};
    vec_each (time, &timings->tests.times)
        if (*time > 0)
            vec_push(&times, (Keyed){(uint64_t)*time, 0});
    keyed_sort(times.at, times.count);
    *timings->typical = times.count ? (Nanos)times.at[(times.count - 1) / 2].key : NANOS_PER_SECOND;
    return *timings->typical;
}

double timings_estimate(const Timings *timings, const char *id) {
    Nanos time = timings_find(timings, id);
    return nanos_to_seconds(time == NO_RECORD ? timings_typical(timings) : time);
}

double timings_cost(const Timings *timings, CostKind kind, const char *name) {
    Nanos time = samples_find(&timings->costs[kind], str(name));
    return time == NO_RECORD ? 0 : nanos_to_seconds(time);
}
