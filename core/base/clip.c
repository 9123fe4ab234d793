#include "core/base/clip.h"

#include <inttypes.h>

static const size_t half = CLIP_HALF;

void clip_add(Clip *clip, Str text) {
    Buf *kept = &clip->kept;
    clip->total += text.length;
    if (kept->length + text.length <= 4 * half) {
        buf_add_str(kept, text);
        return;
    }
    size_t to_head = kept->length < half ? half - kept->length : 0;
    buf_add(kept, text.at, to_head);
    size_t new_tail = MIN(text.length - to_head, half), old_tail = half - new_tail;
    memmove(kept->at + half, kept->at + kept->length - old_tail, old_tail);
    kept->length = half + old_tail;
    buf_add(kept, text.at + text.length - new_tail, new_tail);
}

void clip_write(const Clip *clip, Buf *out) {
    const Buf *kept = &clip->kept;
    /* The slack lets text that was clipped once pass through another Clip whole. */
    if (clip->total <= 2 * half + half / 4) {
        buf_add_str(out, buf_str(kept));
        return;
    }
    buf_add(out, kept->at, half);
    buf_format(out, "\n[... %" PRIu64 " bytes cut ...]\n", clip->total - 2 * half);
    buf_add(out, kept->at + kept->length - half, half);
}

void clip_clear(Clip *clip) {
    buf_clear(&clip->kept);
    clip->total = 0;
}

void clip_release(Clip *clip) {
    buf_release(&clip->kept);
    clip->total = 0;
}
