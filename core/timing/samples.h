/* Times by name. Several samples of one name settle to their median. A zeroed set is empty. */
#pragma once

#include "core/base/names.h"
#include "core/timing/seconds.h"

typedef struct {
    Strings names;    /* once settled, sorted and unique */
    VEC(Nanos) times; /* parallel to `names`; NO_RECORD for a name that was never timed */
    Names copies;
} Samples;

/* With NO_RECORD, only the name becomes known. */
void samples_add(Samples *samples, Str name, Nanos time);
/* As samples_add, for a name that outlives the samples. */
void samples_add_borrowed(Samples *samples, const char *name, Nanos time);
/* Call this after the last sample. Of two middle samples the lower counts, so that a slow run
 * never decides. */
void samples_settle(Samples *samples);
/* The settled time, or NO_RECORD. */
Nanos samples_find(const Samples *samples, Str name);
/* As samples_find, and quicker for names that come in order. Start `cursor` at 0. */
Nanos samples_find_next(const Samples *samples, const char *name, size_t *cursor);
void samples_release(Samples *samples);
