/* Text of any length in bounded memory: its head and its tail are kept, and the cut is marked.
 * A zeroed Clip is empty. */
#pragma once

#include <stdint.h>

#include "core/base/buf.h"

enum {
    CLIP_HALF = 64 * 1024 /* bytes kept at each end */
};

typedef struct {
    Buf kept;
    uint64_t total;
} Clip;

void clip_add(Clip *clip, Str text);
/* Appends the raw text to `out`, with a line in place of what was cut. */
void clip_write(const Clip *clip, Buf *out);
void clip_clear(Clip *clip);
void clip_release(Clip *clip);
