/* Forking a worker that has already imported, and telling when that would change results. */
#pragma once

#include "core/protocol/message.h"

/* Call it before the user's code is imported, in a worker that may be forked. */
void forking_note_baseline(void);
/* What would set a fork apart from a fresh interpreter; its cause is appended to `why`. */
Hazard forking_hazard(Buf *why);
/* Obeys DO_FORK. It returns in both processes, each on its own channel. */
void forking_fork(const Message *command);
