/* Telling when a fork would not behave as a fresh interpreter does. */
#pragma once

#include "python/worker/py.h"

#include "core/protocol/message.h"

/* Call it before the user's code is imported, in a worker that may be forked. */
void hazards_start_watching(void);
/* Ends the watch, and appends the cause of any hazard to `why`. */
Hazard hazards_judge(Buf *why);
/* Why a fork made now would share or lose threads, connections or children; or NULL. */
const char *hazards_shared_resource(void);
/* The random module's state if the user's code has seeded or used it, else NULL. */
PyObject *hazards_chosen_random_state(void);
/* Call it in a fork that was reseeded, so that the new seed is not taken for the user's. */
void hazards_note_fork(void);
