/* Independent pieces of work, shared among a few threads. */
#pragma once

#include <stddef.h>

/* Does the work for the indexes from `first` up to, but without, `end`. */
typedef void ParallelWork(void *context, size_t first, size_t end);

/* Covers the indexes below `count`, `batch` at a time. No thread outlives the call, and where none
 * can be started the caller's does it all. */
void parallel_for(size_t count, size_t batch, ParallelWork *work, void *context);
