/* The queue of steps that ostraka sends, and running it. */
#pragma once

#include "core/protocol/message.h"

void steps_add(const Message *command);
/* Runs and empties the queue. Returns the position of the first step that it left undone,
 * because it must stop or ostraka has taken the rest back; else NO_INDEX. */
uint32_t steps_run(void);
/* Closes what running steps opened. */
void steps_finish(void);
