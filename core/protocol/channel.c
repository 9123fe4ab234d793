#include "core/protocol/channel.h"

size_t ring_write(Ring *ring, Str bytes) {
    uint64_t written = atomic_load_explicit(&ring->written, memory_order_relaxed);
    uint64_t used = written - atomic_load_explicit(&ring->read, memory_order_acquire);
    size_t length = used > RING_SIZE ? 0 : MIN(bytes.length, RING_SIZE - used);
    size_t start = written % RING_SIZE, before_wrap = MIN(length, RING_SIZE - start);
    memcpy(ring->bytes + start, bytes.at, before_wrap);
    memcpy(ring->bytes, bytes.at + before_wrap, length - before_wrap);
    atomic_store_explicit(&ring->written, written + length, memory_order_release);
    return length;
}

bool ring_read(Ring *ring, Buf *out) {
    uint64_t read = atomic_load_explicit(&ring->read, memory_order_relaxed);
    uint64_t length = atomic_load_explicit(&ring->written, memory_order_acquire) - read;
    if (length > RING_SIZE)
        return false;
    size_t start = read % RING_SIZE, before_wrap = MIN(length, RING_SIZE - start);
    buf_add(out, ring->bytes + start, before_wrap);
    buf_add(out, ring->bytes, length - before_wrap);
    atomic_store_explicit(&ring->read, read + length, memory_order_release);
    return true;
}

bool channel_claim(Channel *channel, uint32_t position) {
    uint64_t last = channel->claimed & ~CLAIMS_CLOSED;
    return atomic_compare_exchange_strong(&channel->claimed, &last, position);
}

uint32_t channel_close_claims(Channel *channel) {
    return (uint32_t)atomic_fetch_or(&channel->claimed, CLAIMS_CLOSED);
}
