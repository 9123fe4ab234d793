/* What `merge` needs to know of one file, gathered in one pass and in constant memory. */
#pragma once

#include "core/junit/roll.h"
#include "core/junit/stamp.h"
#include "core/junit/totals.h"

enum {
    EXAMPLE_LIMIT = 10,  /* of one kind of fault */
    EXAMPLE_LENGTH = 300 /* bytes of an id in a message */
};

/* How many there are of something, and the first few as lines. */
typedef struct {
    size_t count;
    Buf lines;
} Examples;

typedef struct {
    Error fault; /* why the file is unusable; then nothing else is set */
    Counter counter;
    bool declares_trouble; /* some header counts a failure or an error */
    bool is_ours, has_time;
    char *stamp[STAMP_FIELD_COUNT]; /* each may be NULL */
    char *merged_beside;
    uint64_t fingerprint; /* of a sharded run's process times, which no other run repeats; or 0 */
    Examples failed, unlisted;
} Tally;

/* Fills a zeroed tally. `roll` may be NULL. */
void tally_read(Tally *tally, const char *path, const Roll *roll);
void tally_release(Tally *tally);
