/* Recorded times of tests, imports and fixtures. */
#pragma once

#include "core/base/error.h"
#include "core/run/results.h"

typedef struct Timings Timings;

/* Reads any TIMINGS form. With `may_be_absent`, a missing path holds no records.
 * Free the result with timings_free. */
Timings *timings_read(const char *path, bool may_be_absent, Error *error);
void timings_free(Timings *timings);

/* How many tests have a record. */
size_t timings_count(const Timings *timings);
/* The test's recorded seconds, or a typical time if it has no record. */
double timings_estimate(const Timings *timings, const char *id);
/* What paying that cost once takes, in seconds; 0 if it has no record. */
double timings_cost(const Timings *timings, CostKind kind, const char *name);
