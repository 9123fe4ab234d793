/* The memory that ostraka shares with one worker. It needs no descriptor once mapped, so it
 * survives whatever a test does to its process, and an event costs no system call. */
#pragma once

#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>

#include "core/base/buf.h"

/* A worker sends this when ostraka should look at its channel now. Its default is harmless. */
#define SIGNAL_DOORBELL SIGURG
/* Makes a worker write its Python stack to STREAM_STACK. */
#define SIGNAL_DUMP_STACK (SIGRTMAX - 3)

#define CLAIMS_CLOSED (UINT64_C(1) << 32)

enum {
    RING_SIZE = 256 * 1024,
    STRAY_LIMIT = 256,
};

typedef enum {
    STREAM_OUT,
    STREAM_ERR,
    STREAM_STACK,
    STREAM_COUNT,
    CAPTURED_STREAMS = STREAM_STACK,
} Stream;

/* A byte queue with one writer and one reader. */
typedef struct {
    _Alignas(64) _Atomic uint64_t written;
    _Alignas(64) _Atomic uint64_t read;
    char bytes[RING_SIZE];
} Ring;

typedef struct {
    int pipes[STREAM_COUNT]; /* as ostraka numbers them; the worker opens them from there */
    bool captures;
    _Atomic bool stop;    /* start no further step */
    _Atomic bool backlog; /* commands are waiting for room in the ring */
    /* The position of the last unit that the worker has begun, with CLAIMS_CLOSED once ostraka has
     * taken the later ones back. */
    _Atomic uint64_t claimed;
    sem_t commanded;
    /* Twice the bytes that ostraka has read from the pipe, plus one while it is reading. */
    _Atomic uint64_t drained[CAPTURED_STREAMS];
    /* A forked child may not write events, so it leaves its step's position, plus one, here. */
    _Atomic uint32_t stray_count, strays[STRAY_LIMIT];
    Ring commands, events;
} Channel;

/* Writes as much as fits, and returns how much that was. */
size_t ring_write(Ring *ring, Str bytes);
/* Moves all that was written to `out`; false if the ring's counters make no sense. */
bool ring_read(Ring *ring, Buf *out);

/* Units of steps are sent ahead, but one is the worker's only once it has claimed it. */
bool channel_claim(Channel *channel, uint32_t position);
/* Allows no further claims, and returns the position of the last. */
uint32_t channel_close_claims(Channel *channel);
