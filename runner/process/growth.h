/* -j auto: more workers while cores sit idle, since waiting costs nothing. */
#pragma once

#include "runner/process/schedule.h"

/* Starts zeroed. */
typedef struct {
    unsigned cores;
    int64_t since;
    unsigned samples, runnable; /* since then: how many looks, and the runnable threads seen */
    int64_t cpu_time;           /* of the workers, then */
} Growth;

/* Call it often. Returns how many lanes should run. */
unsigned growth_advise(Growth *growth, const Schedule *schedule);
