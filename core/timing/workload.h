/* What running some tests costs: each test's own time, and the fixtures that tests share. A shard
 * pays for a fixture once if it has any test under it. */
#pragma once

#include "core/timing/hash_split.h"
#include "core/timing/timings.h"

/* All that is paid once for a class, a module or a package. */
typedef struct {
    Nanos cost;
    uint32_t parent; /* the fixture around it, which comes earlier; or NO_INDEX */
    uint32_t name_length;
} Fixture;

typedef struct {
    size_t count;         /* of tests */
    Nanos *times;         /* a typical time where there is no record */
    uint32_t *fixture_of; /* each test's innermost, or NO_INDEX */
    VEC(Fixture) fixtures;
    Nanos imports;   /* what every shard pays */
    size_t recorded; /* tests that have a record */
} Workload;

#define AUTO_WORKLOAD AUTO(workload_release)

/* The tests are numbered as `ids`. */
Workload workload_make(const Strings *ids, const Timings *timings);
/* Joins the tests that `by` keeps together, and sets `unit_of` to each one's number in the result.
 */
Workload workload_join(const Workload *tests, const Strings *ids, SplitBy by, uint32_t *unit_of);
/* Each shard's load without `imports`, in an array that the caller frees. */
Nanos *workload_loads(const Workload *workload, const uint32_t *shard_of, uint32_t count);
Nanos workload_heaviest(const Workload *workload, const uint32_t *shard_of, uint32_t count);
void workload_release(Workload *workload);
