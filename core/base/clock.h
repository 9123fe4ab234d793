/* The monotonic clock, in nanoseconds. It reads the same in every process. */
#pragma once

#include <stdint.h>
#include <time.h>

#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)

static inline int64_t clock_read(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

static inline int64_t clock_now(void) {
    return clock_read(CLOCK_MONOTONIC);
}

/* Seconds from one reading to another, never negative. */
static inline double clock_between(int64_t from, int64_t to) {
    return to > from ? ((double)to - (double)from) / (double)SECOND : 0;
}

static inline void clock_sleep(int64_t duration) {
    nanosleep(&(struct timespec){duration / SECOND, duration % SECOND}, NULL);
}
