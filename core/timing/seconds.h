/* Durations as whole nanoseconds, so that sums and ties are the same on every machine. */
#pragma once

#include <stdint.h>

#include "core/base/buf.h"

typedef int64_t Nanos;

#define NO_RECORD ((Nanos)-1)
#define NANOS_PER_SECOND ((Nanos)1000000000)
/* Sums stop here, at some nine years, which leaves room to add and scale a few of them. */
#define NANOS_LIMIT ((Nanos)1 << 58)

static inline Nanos nanos_add(Nanos a, Nanos b) {
    return MIN(a + b, NANOS_LIMIT);
}

static inline double nanos_to_seconds(Nanos time) {
    return (double)time / (double)NANOS_PER_SECOND;
}

/* Clamped to the range from 0 to NANOS_LIMIT. */
Nanos nanos_from_seconds(double seconds);

/* Reads 1.5, 1,5, 2,503.1 or 1.7e-05. Returns NULL, or the end of a sentence that starts with
 * the text and says what is wrong with it. */
const char *seconds_parse(Str text, Nanos *time);
/* Appends the seconds with six decimals. */
void seconds_write(Buf *out, Nanos time);
