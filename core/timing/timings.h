/* Recorded times of tests, imports and fixtures. */
#pragma once

#include "core/base/error.h"
#include "core/ids/list.h"
#include "core/run/results.h"
#include "core/timing/samples.h"

typedef struct Timings {
    Samples tests;
    Samples aliases; /* the ids that pytest's node ids would have under a deeper top folder */
    Samples costs[COST_KIND_COUNT];
    Buf text;        /* of the file that was read, if ids point into it */
    size_t recorded; /* tests that have a time */
    Nanos *typical;  /* what timings_typical found, or 0 */
} Timings;

#define AUTO_TIMINGS AUTO(timings_free_at)

/* Reads any TIMINGS form. With `may_be_absent`, a missing path holds no records.
 * Free the result with timings_free. */
Timings *timings_read(const char *path, bool may_be_absent, Error *error);
/* As timings_read, while another thread reads `list_path`, unless it is NULL, and sorts it. */
Timings *timings_read_with_list(const char *path, const char *list_path, IdList *list,
                                Error *error);
/* As timings_read, from the content of the file called `name`. */
Timings *timings_parse(const char *name, Str content, Error *error);
/* Call this after adding the last sample. */
void timings_settle(Timings *timings);
void timings_free(Timings *timings);
void timings_free_at(Timings **timings);

/* How many tests have a record. */
size_t timings_count(const Timings *timings);
/* Every test that the timings name, timed or not, sorted. The caller frees the array. */
Strings timings_ids(const Timings *timings);
/* The test's recorded time, or NO_RECORD. */
Nanos timings_find(const Timings *timings, const char *id);
/* timings_find for each id, quickest if they are sorted, in an array that the caller frees. */
Nanos *timings_find_all(const Timings *timings, const Strings *ids);
/* The median of the times above 0, or a second if there are none. */
Nanos timings_typical(const Timings *timings);
/* The test's recorded seconds, or a typical time if it has no record. */
double timings_estimate(const Timings *timings, const char *id);
/* What paying that cost once takes, in seconds; 0 if it has no record. */
double timings_cost(const Timings *timings, CostKind kind, const char *name);
