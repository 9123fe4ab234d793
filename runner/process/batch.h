/* How steps move from a job's queue to a lane, and on to its worker, a batch at a time. */
#pragma once

#include "runner/process/lane.h"

/* Gives a lane that has nothing to do its next share of the queue. */
void batch_take(Lane *lane);
void batch_take_all(Lane *lane);
/* Sends the lane's next steps to its idle worker, once what they need is free. */
void batch_send(Lane *lane);
/* Takes back, for other workers, the units that a busy worker has not begun. */
void batch_share_if_slow(Lane *lane);
/* The worker has fallen idle, or ended. */
void batch_end(Lane *lane);
