/* Parked processes that have made the first moves of a trial, so that later trials which start
 * the same way fork from them instead of repeating those moves. Start zeroed. */
#pragma once

#include "runner/process/worker.h"
#include "runner/trials/trial.h"

typedef struct {
    Worker *worker;
    Source source;
    Moves moves;
    unsigned last_used;
} Checkpoint;

typedef struct {
    VEC(Checkpoint) all;
    unsigned clock;
} Checkpoints;

/* The one that has made the most of the trial's shared moves, or NULL. It lasts until an add. */
const Checkpoint *checkpoints_find(Checkpoints *checkpoints, const Trial *trial);
/* Takes over `worker`, which has made the trial's shared moves; NULL is allowed. The least
 * recently used are dropped. */
void checkpoints_add(Checkpoints *checkpoints, Worker *worker, const Trial *trial);
void checkpoints_release(Checkpoints *checkpoints);
