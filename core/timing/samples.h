/* Times by name. Several samples of one name settle to their median. A zeroed set is empty. */
#pragma once

#include "core/base/names.h"
#include "core/ids/sort.h"
#include "core/timing/seconds.h"

typedef struct {
    Names names;
    VEC(Nanos) times;   /* parallel to `names`; NO_RECORD for a name that was never timed */
    VEC(Keyed) repeats; /* until settled: later samples, with the index of their name */
} Samples;

/* Returns the name's index. With NO_RECORD, only the name becomes known. */
uint32_t samples_add(Samples *samples, Str name, Nanos time);
/* Call this after the last sample. Of two middle samples the lower counts, so that a slow run
 * never decides. */
void samples_settle(Samples *samples);
/* The settled time, or NO_RECORD. */
Nanos samples_find(const Samples *samples, Str name);
void samples_release(Samples *samples);
