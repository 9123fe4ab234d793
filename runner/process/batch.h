/* How steps move from a job's queue to a lane, and on to its worker, a batch at a time. */
#pragma once

#include "runner/process/lane.h"

/* Gives a lane that has nothing to do its next share of the queue. */
void batch_take(Lane *lane);
void batch_take_all(Lane *lane);
/* Sends the lane's next steps to its idle worker, once what they need is free. */
void batch_send(Lane *lane);
/* Returns to the queue the whole units that the worker left undone. */
void batch_hand_back(Lane *lane);
